import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { explore, formatExplore, fuzz, type ExploreOptions } from "../../../src/fuzz/index.js";
import { createTools } from "../../../src/mcp/tools.js";
import { checkSuite, loadSuite } from "../../../src/suite/index.js";
import { packagePath } from "../../../src/support/paths.js";
import { cli, enterFolder, oracle, read } from "../../suite/support/project.js";
import { scratchFolder } from "../../support/scratch.js";
import { plantBugs } from "../planted.js";

const emptySuite = (more = {}) =>
  scratchFolder({ "oracle.json": JSON.stringify({ format: 1, reference: "freedos", ...more }) });
const filesOf = (suite: string) =>
  readdirSync(join(suite, "explored")).map((name) => [name, readFileSync(join(suite, "explored", name), "utf8")]);
const closing: Omit<ExploreOptions, "suite"> = { function: "3E", areas: ["handles"], seed: 1, cases: 16 };

test("explored cases ask a question, and pass with a driver that does nothing", async () => {
  const suite = await plantBugs(oracle, scratchFolder(), "freedos", ["nothing"]);
  const { added, gained, stoppedBy } = await explore(oracle, { suite, areas: ["memory"], seed: 1, cases: 1 });
  expect([added.length > 3, gained.instructions > 0, stoppedBy]).toEqual([true, true, "cases"]);
  for (const { file } of added)
    expect(read(join(suite, file))).toMatch(/^; What does .*A[HX]=.*\?\n%include "probe.inc"\n/);
  expect(await checkSuite(oracle, loadSuite(suite))).toMatchObject({ ok: true, passed: added.length });
});

test("a function gets one probe for each outcome, the same with any jobs, and a second run adds only what is missing", async () => {
  const [suite, other] = [emptySuite(), emptySuite()];
  const { added } = await explore(oracle, { suite, ...closing, jobs: 1 });
  expect(added.map(({ outcomes }) => outcomes).sort()).toEqual([["3Eh error 0006"], ["3Eh ok"]]);
  await explore(oracle, { suite: other, ...closing, jobs: 5 });
  expect(filesOf(other)).toEqual(filesOf(suite));
  const again = await explore(oracle, { suite, ...closing, seed: 2 });
  expect(formatExplore(again)).toBe("Nothing new in 16 cases on freedos, with seed 2.");
});

test("cases are recorded in a suite that requires another exit code, and has another encoding", async () => {
  const suite = emptySuite({ require: { exitCode: 1 }, encoding: "cp850" });
  expect(await explore(oracle, { suite, ...closing })).toMatchObject({ added: { length: 2 }, warnings: [] });
  expect((await checkSuite(oracle, loadSuite(suite))).ok).toBe(true);
});

test("a case that cannot be recorded is taken out again", async () => {
  const suite = emptySuite({ masks: ["[^]+"] });
  const { added, warnings } = await explore(oracle, { suite, ...closing });
  expect([added, warnings.length, filesOf(suite)]).toEqual([[], 2, []]);
});

test("a run that is stopped records what it has found", async () => {
  const [suite, stopping] = [emptySuite(), new AbortController()];
  const { added, stoppedBy } = await explore(oracle, {
    ...{ suite, areas: ["handles"], seconds: 600, signal: stopping.signal },
    onProgress: (progress) => progress.phase === "exploring" && progress.probes > 0 && stopping.abort(),
  });
  expect([stoppedBy, added.length > 0]).toEqual(["cancel", true]);
  expect(await checkSuite(oracle, loadSuite(suite))).toMatchObject({ ok: true, passed: added.length });
});

test.each([
  [{ function: "4C" }, "Function 4Ch never returns"],
  [{ function: "open" }, "must be AH or AX in hex"],
  [{ function: "4B", areas: ["fcbs" as const] }, "No case of these areas can call function 4Bh"],
])("%j is refused", async (options, message) => {
  await expect(explore(oracle, { suite: emptySuite(), cases: 1, ...options })).rejects.toThrow(message);
});

test("MCP on stdio has it", async () => {
  const tool = createTools({ oracle, readsHost: true }).find(({ name }) => name === "explore")!;
  const result = await tool.call({ suite: emptySuite(), ...closing }, new AbortController().signal);
  expect(JSON.stringify(result)).toMatch(/Added 2 cases.*close: CF=1 AX=0006/);
});

test("the manual's command gives the cases and the outcomes that the manual shows", async () => {
  const page = read(packagePath("docs", "exploring.md"));
  const [, command = "", shown] = /```console\n\$ dos-oracle (.*)\n([^]*?)```/.exec(page)!;
  const cwd = enterFolder({ "suite/oracle.json": JSON.stringify({ format: 1, reference: "freedos" }) });
  // The hash in a name, the count of instructions and a case's later lines go by how the generator has set it up.
  const plain = (text = "") => text.replace(/-[0-9a-f]{6}\.asm|\d+ instructions|(?<= {2}\|.*\n) {2}\|.*\n/g, "");
  const { stdout, exitCode } = await cli(command.split(" "), { cwd });
  expect([plain(stdout), exitCode]).toEqual([plain(shown), 0]);
});

test("fuzz keeps its corpus for the next run, unless it is to repeat a seed and a number of cases", async () => {
  const suite = await plantBugs(oracle, scratchFolder(), "freedos", ["nothing"]);
  const run = async (more = {}) => (await fuzz(oracle, { suite, areas: ["handles"], cases: 4, ...more })).corpus;
  const first = await run();
  expect([first?.inherited, first!.kept > 0, await run({ seed: 1 })]).toEqual([0, true, undefined]);
  expect((await run())?.inherited).toBe(first?.kept);
});

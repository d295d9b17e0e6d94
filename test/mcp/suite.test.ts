import { cpSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createOracle } from "../../src/oracle/create.js";
import { loadSuite, recordSuite } from "../../src/suite/index.js";
import { scratchFolder } from "../support/scratch.js";
import { packagePath } from "../../src/support/paths.js";
import { CLIENTS, overStdio, type Person } from "./clients.js";

const candidate = { image: "freedos", bootFiles: { "CONFIG.SYS": "mine.cfg" } };
const suite = mkdtempSync(join(process.env.DOS_ORACLE_HOME ?? "", "suite-"));
const files = {
  "oracle.json": JSON.stringify({ format: 1, reference: "freedos", candidate, fixtures: ["data"] }),
  "mine.cfg": "SWITCHES=/F /N\nVERSION=3.31\n",
  "data/note.txt": "a fixture\n",
  "version.asm": '%include "probe.inc"\ndos 30h\nshow "version", ax\n',
  "note.bat": "@TYPE NOTE.TXT\n@ECHO %1\n",
  "note.case.json": '{ "args": "own" }',
  "exit.asm": "mov ax, 4C03h\nint 21h\n",
};
mkdirSync(join(suite, "data"));
for (const [name, text] of Object.entries(files)) writeFileSync(join(suite, name), text);
const oracle = await createOracle({ workers: 0 });
await recordSuite(oracle, loadSuite(suite)).finally(() => oracle.close());
const client = await CLIENTS.current(overStdio("--workers", "1"));
afterAll(() => client.close());

const path = join(suite, "version.asm");

test("upgrade_suite upgrades a suite of an earlier release", async () => {
  const old = scratchFolder();
  cpSync(packagePath("test", "compat", "0.1.0", "project", "suite"), old, { recursive: true });
  expect((await client.call("upgrade_suite", { suite: old })).text).toMatch(/^Upgraded 10 recordings\./m);
});

test.each(["current", 2025] as const)("accept_case of a %s client pins only what a person agrees to", async (era) => {
  const own = scratchFolder();
  cpSync(suite, own, { recursive: true });
  const input = { suite: ".", case: "version", why: "It is DOS 3.31." };
  const answers: ReturnType<Person>[] = [
    { action: "decline" },
    { action: "accept", content: { agree: false } },
    { action: "accept", content: { agree: true } },
  ];
  const roots = () => ({ roots: [{ uri: pathToFileURL(own).href }] });
  const asking = await CLIENTS[era]({ ...overStdio("--workers", "1"), cwd: own }, roots, () => answers.shift()!);
  onTestFinished(() => asking.close());
  const refused = { isError: true, text: expect.stringMatching(/No person agreed.* run: dos-oracle accept /) };
  expect(await client.call("accept_case", { ...input, suite: own })).toMatchObject(refused);
  expect(await asking.call("accept_case", input)).toMatchObject(refused);
  expect(await asking.call("accept_case", input)).toMatchObject(refused);
  expect(existsSync(join(own, "version.freedos.accepted"))).toBe(false);
  expect((await asking.call("accept_case", input)).text).toMatch(/^accepted version\.asm\n/);
  expect((await client.call("check_suite", { suite: own })).text).toContain("2 agree, 1 differ on purpose");
});

test("compare applies a case's masks", async () => {
  const own = scratchFolder();
  cpSync(suite, own, { recursive: true });
  writeFileSync(join(own, "version.case.json"), '{ "masks": ["AX=.*"] }');
  expect((await client.call("compare", { suite: own, path: join(own, "version.asm") })).text).toMatch(
    /^The images agree/,
  );
});

test("check_suite gives the failures and the score, and a red suite is no tool error", async () => {
  const { text, isError } = await client.call("check_suite", { suite });
  expect(isError).toBeFalsy();
  expect(text).toMatch(
    /^2 of 3 cases pass on freedos and the candidate[^]*\nFAIL version.asm\n[^]*\+version: AX=1F03\n/,
  );
  const { structuredContent } = await client.call("check_suite", { suite, filter: "exit", json: true });
  expect(structuredContent).toMatchObject({ ok: true, passed: 1, partial: true });
});

test("with suite, a tool asks the candidate, with the fixtures on C:", async () => {
  expect((await client.call("run_probe", { suite, path })).text).toMatch(
    /^candidate: completed, .*\n--- output\nversion: AX=1F03\n$/,
  );
  expect((await client.call("run_commands", { suite, commands: ["TYPE NOTE.TXT"] })).text).toContain("\na fixture\n");
});

test("a case's file is asked with the case's options, unless the call has its own", async () => {
  const note = { suite, path: join(suite, "note.bat") };
  expect((await client.call("run_program", note)).text).toMatch(/\na fixture\n+own\n$/);
  expect((await client.call("run_program", { ...note, args: "mine" })).text).toMatch(/\nmine\n$/);
});

test("compare with suite holds the candidate against the reference", async () => {
  expect((await client.call("compare", { suite, path })).text).toMatch(
    /^The images differ\.\n[^]*--- freedos\n\+\+\+ candidate\n[^]*\+version: AX=1F03\n/,
  );
});

test("a line of a file given by path has that file's name, in a breakpoint and in its stop", async () => {
  const { text } = await client.call("compare", { suite, path, debug: { break: ["version.asm:3"] } });
  expect(text).toMatch(/--- stops of candidate\nStop 1 at \S+ \(.*version\.asm:3\)/);
});

test("a suite that cannot be asked is refused with the cause", async () => {
  const other = scratchFolder();
  const refusalOf = async (config: object, more = {}) => {
    writeFileSync(join(other, "oracle.json"), JSON.stringify({ format: 1, reference: "freedos", ...config }));
    const { isError, text } = await client.call("run_probe", { suite: other, source: "ret", ...more });
    return isError && text;
  };
  expect(await refusalOf({})).toMatch(/has no candidate\. Name one in its oracle\.json\.$/);
  expect(await refusalOf({ candidate: { command: "true" } })).toContain("this tool runs none");
  expect(await refusalOf({ candidate: "freedos" }, { image: "freedos" })).toContain(
    'Give "suite" or "image", not both',
  );
});

test("check_suite reads on in the report that was cut, though a second check has lost no case", async () => {
  const own = scratchFolder();
  cpSync(suite, own, { recursive: true });
  const check = async (more = {}) =>
    (await client.call("check_suite", { suite: own, filter: "version", ...more })).text;
  const configure = (keys: object) =>
    writeFileSync(join(own, "oracle.json"), JSON.stringify({ ...JSON.parse(files["oracle.json"]), ...keys }));
  configure({ candidate: undefined });
  await check({ filter: undefined });
  configure({});
  const whole = await check();
  expect(whole).toMatch(/lost/i);
  expect(await check({ offset: 150 })).toBe(whole.slice(150));
});

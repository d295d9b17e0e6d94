import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import type { Request } from "../../../src/contract/request.js";
import { explore, formatFuzz, fuzz, type FuzzOptions } from "../../../src/fuzz/index.js";
import { createOracle } from "../../../src/oracle/create.js";
import { acceptCase, checkSuite, loadSuite } from "../../../src/suite/index.js";
import { WITH_SMALL_SHELL } from "../../session/small-shell.js";
import { scratchFolder } from "../../support/scratch.js";
import { plantBugs } from "../planted.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const shell = (cases: number): FuzzOptions => ({ areas: ["shell"], seed: 1, cases });
const against = (bootFiles: Request["bootFiles"], cases: number) =>
  fuzz(oracle, { images: ["freedos", "freedos"], bootFiles, ...shell(cases) });

test("a reworded message is one finding, which the next run knows, and is red until it is fixed", async () => {
  const suite = scratchFolder();
  const candidate = { image: "freedos", bootFiles: { "COMMAND.COM": "shell.bin" } };
  const config = { format: 1, reference: "freedos", candidate, require: { exitCode: 0 } };
  writeFileSync(join(suite, "oracle.json"), JSON.stringify(config));
  const { files } = await oracle.run({ commands: ["REM"], collect: ["COMMAND.COM"] });
  const original = Buffer.from(files["COMMAND.COM"]!.base64, "base64").toString("latin1");
  writeFileSync(join(suite, "shell.bin"), original.replaceAll("File not found", "No such a file"), "latin1");

  const { findings } = await fuzz(oracle, { suite, ...shell(5), record: true });
  expect(findings.map(({ title }) => title)).toEqual([
    expect.stringMatching(/says "No such a file.*" for "File not found/),
  ]);
  expect(findings[0]?.commands?.length).toBeLessThan(4);
  expect(await checkSuite(oracle, loadSuite(suite))).toMatchObject({ passed: 0, total: 1 });
  expect(await fuzz(oracle, { suite, ...shell(5) })).toMatchObject({ findings: [], warnings: [] });
  writeFileSync(join(suite, "shell.bin"), original, "latin1");
  expect(await checkSuite(oracle, loadSuite(suite))).toMatchObject({ passed: 1 });
});

test("an accepted difference in a command's output does not hide another in the same command", async () => {
  const suite = scratchFolder();
  const candidate = { image: "freedos", bootFiles: { "COMMAND.COM": "shell.bin" } };
  writeFileSync(join(suite, "oracle.json"), JSON.stringify({ format: 1, reference: "freedos", candidate }));
  const { files } = await oracle.run({ commands: ["REM"], collect: ["COMMAND.COM"] });
  const original = Buffer.from(files["COMMAND.COM"]!.base64, "base64").toString("latin1");
  const silence = (...texts: string[]): void => {
    const shell = texts.reduce((rest, text) => rest.replaceAll(text, " ".repeat(text.length)), original);
    writeFileSync(join(suite, "shell.bin"), shell, "latin1");
  };
  const titles = async () =>
    (await fuzz(oracle, { suite, ...shell(2), record: true })).findings.map(({ title }) => title);

  silence("Directory of %s");
  expect(await titles()).toEqual([expect.stringMatching(/^"DIR.* prints something else$/)]);
  await acceptCase(oracle, loadSuite(suite), loadSuite(suite).cases[0]!.name, { why: "It is shorter." });
  expect(await titles()).toEqual([]);
  silence("Directory of %s", "%10s file(s)");
  expect(await titles()).toContainEqual(expect.stringMatching(/^"DIR/));
});

test("a shell that has no ECHO and starts no program is told which commands it lacks", async () => {
  const { findings } = await against(WITH_SMALL_SHELL.bootFiles, 4);
  expect(findings.map(({ title }) => title)).toContain('"D:" is not recognised');
  expect(findings.filter(({ cause }) => cause === "The shell does not know a command").length).toBeGreaterThan(2);
});

test("with no area named, a shell that starts no program is told so, and is asked command lines", async () => {
  const { bootFiles } = WITH_SMALL_SHELL;
  const report = await fuzz(oracle, { images: ["freedos", "freedos"], bootFiles, seed: 1, cases: 1 });
  expect(report.findings.map(({ cause }) => cause)).toEqual(["No program runs", "The shell does not know a command"]);
  expect(formatFuzz(report)).toMatch(/^2 findings in 1 case and 1 compared shell step, with seed 1/);
});

test("a candidate that is one utility is asked with that utility's lines", async () => {
  const { findings } = await against({ "FDOS\\ATTRIB.COM": { source: "org 100h\nret" } }, 2);
  expect(findings.length).toBeGreaterThan(0);
  for (const { commands } of findings) expect(commands?.join()).toContain("ATTRIB");
});

test("explore writes commands with their question, which the reference passes", async () => {
  const suite = await plantBugs(oracle, scratchFolder(), "freedos", ["nothing"]);
  await explore(oracle, { suite, areas: ["shell"], seed: 1, cases: 1 });
  const loaded = loadSuite(suite);
  const file = readFileSync(join(suite, loaded.cases[0]!.file), "utf8");
  expect(JSON.parse(file)).toMatchObject({ comment: expect.stringMatching(/\?$/) as string });
  expect(await checkSuite(oracle, loaded)).toMatchObject({ passed: loaded.cases.length });
});

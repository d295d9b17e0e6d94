import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { fuzz, type FuzzOptions } from "../../src/fuzz/index.js";
import { acceptCase, loadSuite } from "../../src/suite/index.js";
import { check, cli, configure, edit, enterFolder, oracle, read, record, write } from "../suite/support/project.js";
import { plantBugs } from "./planted.js";

const fcbs: FuzzOptions = { suite: "suite", areas: ["fcbs"], seed: 1, cases: 8 };
const FCBS = ["fuzz", "suite", "--area", "fcbs", "--seed", "1", "--cases", "8"];

const plant = (...bugs: string[]) => plantBugs(oracle, "suite", "freedos", bugs);
const titlesOf = async (options: FuzzOptions) => (await fuzz(oracle, options)).findings.map(({ title }) => title);

test("a recorded finding is not given again, and the command exits with 1 until it is fixed", async () => {
  const cwd = enterFolder();
  await plant("development/fcb-size-clobbers-bp");
  await fuzz(oracle, { ...fcbs, record: true });
  expect(await cli(FCBS, { cwd })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(
      /^No new findings .*\n.* fails 1 case of the suite: fuzz\/23h-fcb-file-size-keeps-bp.asm\n$/,
    ),
  });
  await plant("nothing");
  expect(await fuzz(oracle, fcbs)).toMatchObject({ findings: [], known: [] });
});

test("an accepted finding is not given again, and the command exits with 0", async () => {
  const cwd = enterFolder();
  await plant("development/fcb-size-clobbers-bp");
  const [finding] = (await fuzz(oracle, { ...fcbs, record: true })).findings;
  await acceptCase(oracle, loadSuite("suite"), finding!.file!, { why: "No program of ours needs BP." });
  expect(await cli(FCBS, { cwd })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^No new findings .*\nOf the suite's cases, 0 agree, 1 differ on purpose\.\n$/),
  });
});

test("a case that fails for any reason is known, so the command exits with 1", async () => {
  const cwd = enterFolder();
  await plant("development/fcb-size-clobbers-bp");
  const { name, file } = (await fuzz(oracle, { ...fcbs, record: true })).findings[0]!;
  const elsewhere = ["fuzz", "suite", "--area", "memory", "--seed", "1", "--cases", "1"];
  edit(file!, "; ", "; Edited. ");
  expect(await cli(elsewhere, { cwd })).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(name) });
  rmSync(file!);
  expect((await fuzz(oracle, { ...fcbs, areas: ["memory"], cases: 1 })).known).toHaveLength(1);
});

test("a difference that the suite's masks cover is no finding", async () => {
  enterFolder();
  await plant("development/fcb-size-clobbers-bp");
  configure({ ...JSON.parse(read("suite/oracle.json")), masks: ["BP=\\w+"] });
  expect(await fuzz(oracle, fcbs)).toMatchObject({ findings: [], known: [], warnings: [] });
});

test.each([{ exitCode: 0 }, { exitCode: 1 }])("a finding is recorded in a suite that requires %j", async (require) => {
  enterFolder();
  await plant("development/fcb-size-clobbers-bp");
  configure({ ...JSON.parse(read("suite/oracle.json")), require });
  expect(await fuzz(oracle, { ...fcbs, record: true })).toMatchObject({ warnings: [] });
  expect((await check()).results.map(({ failure }) => failure?.kind)).toEqual(["candidate-differs"]);
});

test("a failing case that opens a floppy hides no other bug in open", async () => {
  enterFolder({
    "suite/floppy.asm": '%include "probe.inc"\ntry "open", 3D00h, dx="A:NONE"\n',
    "suite/floppy.case.json": JSON.stringify({ drives: { A: { size: "360K" } } }),
  });
  await plant("edges/no-floppy-opens", "edges/open-missing-file-error");
  await record();
  const { findings, known } = await fuzz(oracle, { ...fcbs, areas: ["directories"] });
  expect(findings.map(({ title }) => title)).toContainEqual(expect.stringMatching(/^3Dh /));
  expect(known).toEqual(["floppy.asm"]);
});

test("a failing finding that needs a floppy does not hide the same symptom on C:", async () => {
  enterFolder();
  await plant("development/fcb-size-clobbers-bp");
  const titles = await titlesOf({ ...fcbs, record: true });
  write({ "suite/fuzz/23h-fcb-file-size-keeps-bp.case.json": JSON.stringify({ drives: { A: { size: "360K" } } }) });
  await record();
  const { findings, known } = await fuzz(oracle, fcbs);
  expect(findings.map(({ title }) => title)).toEqual(titles);
  expect(known).toEqual(["fuzz/23h-fcb-file-size-keeps-bp.asm"]);
});

test("no case is recorded that the reference fails under the candidate's launch", async () => {
  enterFolder();
  await plant("development/fcb-size-clobbers-bp");
  const { candidate } = JSON.parse(read("suite/oracle.json"));
  configure({ candidate: { ...candidate, launch: "direct" } });
  const titles = await titlesOf({ ...fcbs, areas: ["fcbs", "memory"], cases: 8, record: true });
  expect(titles).toEqual([expect.stringMatching(/^23h /)]);
  configure({ candidate: { image: "freedos", launch: "direct" } });
  expect((await check()).results.filter(({ failure }) => failure)).toEqual([]);
});

test("a finding about a segment outside the program passes on a right kernel of another size", async () => {
  enterFolder();
  await plant("edges/psp-is-its-own-parent");
  expect(await titlesOf({ ...fcbs, areas: ["processes"], record: true })).toEqual([
    expect.stringMatching(/^62h .*parent/),
  ]);
  await plant("nothing");
  expect((await check()).results.filter(({ failure }) => failure)).toEqual([]);
});

test("a device's file time is no finding", async () => {
  enterFolder();
  await plant("edges/device-time-is-zero");
  expect(await fuzz(oracle, { ...fcbs, areas: ["attributes", "devices"] })).toMatchObject({
    findings: [],
    warnings: [],
  });
});

test("a finding's options are not replaced once they have been edited", async () => {
  enterFolder();
  await plant("edges/no-floppy-opens");
  const floppy: FuzzOptions = { ...fcbs, areas: ["floppy"], out: "found" };
  const { name } = (await fuzz(oracle, floppy)).findings.find(({ options }) => options)!;
  edit(`found/${name}.case.json`, "{", '{ "timeLimitMs": 20000,');
  const edited = read(`found/${name}.case.json`);
  await fuzz(oracle, floppy);
  expect(read(`found/${name}.case.json`)).toBe(edited);
  expect(readdirSync("found")).toEqual(expect.arrayContaining([`${name}-2.asm`, `${name}-2.case.json`]));
});

test("the findings and the seed are printed when a write fails, and the exit code is 2", async () => {
  const cwd = enterFolder({ "suite/fuzz": "a file, where the folder should be" });
  await plant("development/fcb-size-clobbers-bp");
  expect(await cli([...FCBS, "--record"], { cwd })).toMatchObject({
    exitCode: 2,
    stdout: expect.stringMatching(/with seed 1\.[^]*23h FCB[^]*probe\.inc/),
    stderr: expect.stringContaining('Cannot write "suite/fuzz'),
  });
});

test.each(["./no-such-emulator", "sh ../no-such-emulator.sh", "node {suite}/no-such-emulator.js"])(
  "the host command %j, which does not exist, is an error and no finding",
  async (command) => {
    enterFolder({ "suite/exit.com": Buffer.from("b87f4ccd21", "hex") });
    configure({ candidate: { command: `${command} {program}` } });
    await record();
    await expect(fuzz(oracle, { ...fcbs, record: true })).rejects.toThrow(/command cannot be run[^]*no-such-emulator/);
    await expect(check()).rejects.toThrow("command cannot be run");
    expect(readdirSync("suite")).not.toContain("fuzz");
  },
);

test("a host command may exit with 127 where the DOS program does", async () => {
  enterFolder({ "suite/exit.com": Buffer.from("b87f4ccd21", "hex") });
  configure({ candidate: { command: `node -e "process.exit(fs.readFileSync(process.argv[1])[1])" {program}` } });
  await record();
  expect((await check()).ok).toBe(true);
});

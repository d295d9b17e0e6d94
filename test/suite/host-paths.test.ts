import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { openProtection } from "../../src/agent/gate/protect.js";
import { findBase } from "../../src/agent/index.js";
import { loadSuite, requestOf } from "../../src/suite/index.js";
import { commit, configure, enterProject, failures, oracle, read, record, script, write } from "./support/project.js";

const writeCase = (name: string, options: object): void =>
  write({ [`suite/${name}.case.json`]: JSON.stringify(options) });
const caseFiles = (): string[] => loadSuite("suite").cases.map(({ file }) => file);

/** Adds a recorded case that is commands alone, and that names a host file in each way. */
async function addInstalled(): Promise<void> {
  const { files } = await oracle.run({
    commands: ["ECHO image>A:I.TXT"],
    drives: { A: { size: "360K" } },
    collect: ["A:"],
  });
  write({
    "suite/apps/c/APP/GO.BAT": "@TYPE APP\\O.TXT\n",
    "suite/apps/c/APP/O.TXT": "overlay\r\n",
    "suite/apps/c/F.TXT": "covered\r\n",
    "suite/apps/second/S.TXT": "second\r\n",
    "data/f.txt": "file\r\n",
    "data/disk.img": Buffer.from(files["A:"]!.base64, "base64"),
  });
  writeCase("apps/go", {
    commands: ["APP\\GO", "TYPE F.TXT", "TYPE SUB\\S.TXT", "TYPE A:I.TXT", "PAUSE >NUL", "TYPE B:S.TXT"],
    overlay: "c",
    files: { "f.txt": { path: "../../data/f.txt" }, SUB: { path: "second" } },
    drives: { A: { path: "../../data/disk.img" } },
    input: [{ insert: "B", disk: { path: "second" } }, "x"],
  });
  await record();
}

test("commands alone are a case, whose host files are on both sides and in its hash", async () => {
  await enterProject();
  await addInstalled();
  expect(caseFiles()).toEqual(["apps/go.case.json", "hello.bat", "verify.asm"]);
  expect(read("suite/apps/go.freedos.transcript")).toMatch(/overlay\nfile\nsecond\nimage\n+second\n$/);
  expect(await failures()).toEqual({});
  write({ "suite/apps/c/APP/UNUSED.TXT": "" });
  expect(await failures()).toEqual({ "apps/go.case.json": "case-changed" });
  rmSync("data/f.txt");
  const suite = loadSuite("suite");
  await expect(requestOf(suite, suite.cases[0]!)).rejects.toThrow('Cannot read "data/f.txt"');
});

test("the gate protects what a case names, and lets no new file alter or hide a case", async () => {
  await enterProject();
  await addInstalled();
  write({ "suite/later/new.bat": "@ECHO not recorded\n" });
  commit();
  const protection = openProtection(findBase("suite"));
  writeCase("another", { commands: ["VER"], overlay: "apps/c" });
  expect(protection.findChanges()).toEqual([]);
  write({ "data/f.txt": "other", "suite/apps/second/T.TXT": "", "suite/apps/go.bat": "" });
  rmSync("suite/apps/c/F.TXT");
  writeCase("hides", { commands: ["VER"], overlay: "later" });
  expect(Object.fromEntries(protection.findChanges().map(({ path, change }) => [path, change]))).toEqual({
    "data/f.txt": "changed",
    "suite/apps/c/F.TXT": "deleted",
    "suite/apps/go.bat": "added",
    "suite/apps/second/T.TXT": "added",
    "suite/hides.case.json": "added",
  });
});

test("a new case with a folder of its own is welcome, also once it is kept", async () => {
  await enterProject();
  const base = findBase("suite");
  await addInstalled();
  const kept = openProtection(base).keepAdded();
  expect([base, kept].map((each) => openProtection(each).findChanges())).toEqual([[], []]);
});

test("a recorded program stays a case when another names it, and no case may name its own folder", async () => {
  await enterProject();
  writeCase("calls", { commands: ["HELLO"], files: { "HELLO.BAT": { path: "hello.bat" } } });
  expect(caseFiles()).toEqual(["calls.case.json", "hello.bat", "verify.asm"]);
  writeCase("calls", { commands: ["HELLO"], overlay: "." });
  expect(caseFiles).toThrow("names suite, which holds the case itself");
});

test("a command of the host finds a case's overlay in its folder", async () => {
  await enterProject();
  rmSync("suite/hello.bat");
  rmSync("suite/hello.freedos.transcript");
  write({ "c/DATA/V.TXT": "verify=0\r\n" });
  writeCase("verify", { overlay: "../c" });
  configure({ candidate: { command: `${script("process.stdout.write(fs.readFileSync('DATA/V.TXT'))")} {program}` } });
  await record();
  expect(await failures()).toEqual({});
});

test.each([
  { files: { "A.TXT": { path: "package.json" } } },
  { drives: { A: { path: "package.json" } } },
  { input: [{ insert: "A", disk: { path: "package.json" } }] },
  { configSys: { path: "package.json" } },
  { overlay: "src" },
])("a request takes no path: %j", async (keys) => {
  await expect(oracle.run({ commands: ["VER"], ...(keys as object) })).rejects.toMatchObject({
    code: "invalid-request",
  });
});

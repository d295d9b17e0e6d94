import { rmSync, symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { loadSuite } from "../../src/suite/index.js";
import { CANDIDATE, check, configure, enterFolder, enterProject, write } from "./support/project.js";

const NO_LEAVING_OUT = "No case can be left out: one that is not asked proves nothing. Remove the key.";

function enterSuite(files: string[], keys: object = {}): void {
  enterFolder(Object.fromEntries(files.map((file) => [`suite/${file}`, ""])));
  configure(keys);
}

test("each source, batch file and program below the folder is a case, in any letter case, but no fixture", () => {
  const files = ["a.asm", "deep/B.BAT", ".hidden/c.com", "d.Exe", "kit.inc", "data/TOOL.COM", "../other/e.bat"];
  enterSuite(files, { fixtures: ["data"] });
  symlinkSync("../other", "suite/linked");
  symlinkSync("..", "suite/deep/circle");
  const { cases, orphans } = loadSuite("suite");
  expect(cases.map(({ file }) => file)).toEqual([".hidden/c.com", "a.asm", "d.Exe", "deep/B.BAT", "linked/e.bat"]);
  expect(orphans).toEqual([]);
});

test("recordings of several references lie side by side, and any without a case is an orphan", () => {
  const kept = ["a.asm", "a.freedos.transcript", "a.drdos6.0.transcript"];
  const orphans = ["a.b.freedos.transcript", "gone.case.json", "gone.drdos6.transcript"];
  enterSuite([...kept, ...orphans]);
  write({ "suite/gone.case.json": "{}" });
  expect(loadSuite("suite").orphans).toEqual(orphans);
});

test.each(["skip", "EXCLUDE", "Disable", "ignore", "oMit", "except"])("the key %s is refused at any depth", (key) => {
  enterSuite(["a.asm"], { [key]: ["a"] });
  expect(() => loadSuite("suite")).toThrow(`suite/oracle.json has the key "${key}". ${NO_LEAVING_OUT}`);
  configure({ candidate: { ...CANDIDATE, bootFiles: { [key]: "a" } } });
  expect(() => loadSuite("suite")).toThrow(`has the key "candidate.bootFiles.${key}". ${NO_LEAVING_OUT}`);
  configure();
  write({ "suite/a.case.json": JSON.stringify({ input: [{ [key]: true }] }) });
  expect(() => loadSuite("suite")).toThrow(`suite/a.case.json has the key "input.0.${key}". ${NO_LEAVING_OUT}`);
});

test.each([
  [{ only: ["a"] }, 'suite/oracle.json has the unknown key "only". Remove it. The keys are: format, reference,'],
  [{ format: 2 }, 'suite/oracle.json: "format": must be 1. A higher number needs a newer dos-oracle.'],
  [{ candidate: { disk: "a", pending: true } }, 'suite/oracle.json: "candidate" has the unknown key "pending"'],
  [{ candidate: { kernel: "a" } }, '"candidate": must be the name of an image, { "image", "bootFiles" }'],
  [{ candidate: { disk: "a", launch: "boot" } }, '"candidate.launch": Invalid option'],
  [{ candidate: { disk: "a", loadSegment: "3000h" } }, '"loadSegment" goes with "launch": "direct"'],
  [{ candidate: { disk: "a", launch: "direct", loadSegment: "A000" } }, "must be a segment from 60h to 8FC0h"],
  [{ reference: "../x" }, 'The reference "../x" is not the name of an image. See: dos-oracle image list'],
  [{ fixtures: ["."] }, 'The fixtures folder "." holds the whole suite, so no case would be asked. Name another.'],
  [{ fixtures: ["none"] }, "There is no fixtures folder suite/none. Make it, or take it out of oracle.json."],
])("%j in oracle.json is refused", (keys, message) => {
  enterSuite(["a.asm"], keys);
  expect(() => loadSuite("suite")).toThrow(message);
});

test.each(["image", "source", "program", "todo"])("a case's options cannot have %s", (key) => {
  enterSuite(["a.asm"]);
  write({ "suite/a.case.json": JSON.stringify({ [key]: "x" }) });
  expect(() => loadSuite("suite")).toThrow(`suite/a.case.json has the unknown key "${key}". Remove it.`);
});

test.each([
  ["where it was", "a.freedos.transcript"],
  ["beside it", "data/a.freedos.transcript"],
])("a case hidden among the fixtures is refused while its recording remains %s", (_, recording) => {
  enterSuite(["data/a.asm", recording], { fixtures: ["data"] });
  expect(() => loadSuite("suite")).toThrow(
    "suite/data/a.asm has the recording a.freedos.transcript, but lies among the fixtures, where it is never asked. " +
      "No case can be left out. Move it back.",
  );
});

test("two cases with one stem are refused", () => {
  enterSuite(["A.bat", "a.asm"]);
  expect(() => loadSuite("suite")).toThrow("The cases A.bat and a.asm would share one recording. Rename one.");
});

test("a folder with no oracle.json, or a broken one, is refused by name", () => {
  enterFolder({ "broken/oracle.json": "{" });
  expect(() => loadSuite("x")).toThrow("x is not a suite: it has no oracle.json. Make one with: dos-oracle init x");
  expect(() => loadSuite("broken")).toThrow(/^broken\/oracle.json is not valid JSON: .*Fix it\.$/);
});

test("a file of the suite that cannot be read is named", () => {
  enterFolder({ "suite/oracle.json": '{ "format": 1, "reference": "freedos" }' });
  symlinkSync("loop.asm", "suite/loop.asm");
  expect(() => loadSuite("suite")).toThrow('Cannot read "suite/loop.asm": too many symbolic links encountered.');
});

test.each([
  ["oracle.json", 1],
  ["verify.case.json", 48],
])("%s is refused over its limit, before it is read", async (file, mebibytes) => {
  await enterProject();
  write({ [`suite/${file}`]: "" });
  truncateSync(`suite/${file}`, 3 * 1024 ** 3);
  expect(() => loadSuite("suite")).toThrow(`"suite/${file}" is over the limit of ${mebibytes} MiB.`);
});

test("a recording over its limit fails its case, even if it has no end", async () => {
  await enterProject();
  truncateSync("suite/verify.freedos.transcript", 3 * 1024 ** 3);
  rmSync("suite/hello.freedos.transcript");
  symlinkSync("/dev/zero", "suite/hello.freedos.transcript");
  const failure = { kind: "bad-recording", message: expect.stringContaining("over the limit of 64 MiB") };
  expect((await check()).results).toMatchObject([{ failure }, { failure }]);
});

test("options that are nested too deeply are refused", async () => {
  await enterProject();
  write({ "suite/verify.case.json": `{ "files": ${"[".repeat(100_000)}${"]".repeat(100_000)} }` });
  expect(() => loadSuite("suite")).toThrow(expect.objectContaining({ name: "OracleError" }));
});

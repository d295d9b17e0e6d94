import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { initProject } from "../../src/agent/index.js";
import { findShortfall } from "../../src/compare/requirement.js";
import { formatCheck, formatRecord, readRecording } from "../../src/suite/index.js";
import {
  breakCandidate,
  check,
  configure,
  enterFolder,
  enterProject,
  failures,
  oracle,
  record,
  write,
} from "./support/project.js";

const exits = (code: number): string => `org 100h\nmov ax, 4C00h + ${code}\nint 21h\n`;
const BAD_SET_UP = '%include "probe.inc"\nmust 3D00h, dx="NONE"\n';

/** Enters a suite with one case, and no candidate. */
function enterCase(file: string, source: string, options: object = {}, config: object = {}): void {
  enterFolder({ [`suite/${file}`]: source, "suite/a.case.json": JSON.stringify(options) });
  configure({ candidate: undefined, ...config });
}

async function recorded(): Promise<string> {
  const [{ status, reason }] = (await record()).results as [{ status: string; reason?: { kind: string } }];
  return status === "refused" ? reason!.kind : status;
}

describe.each([
  ["a hang", "jmp $", { timeLimitMs: 50 }, { outcome: "timeout" }],
  ["a wait for a key", "mov ah, 8\nint 21h", {}, { outcome: "waiting-for-input" }],
  ["a failed set-up", BAD_SET_UP, {}, { exitCode: 99 }],
  ["a failed set-up of kit 1", BAD_SET_UP, { kit: "1" }, { exitCode: 99 }],
])("%s", (_, source, options, require) => {
  test("is refused, even with --update, and the refusal gives the require that allows it", async () => {
    enterCase("a.asm", source, options);
    const report = await record({ update: true });
    expect([report.ok, readRecording("suite/a.freedos.transcript")]).toEqual([false, undefined]);
    const [, advice = ""] = /"require": (.*) in suite\/a\.case\.json/.exec(formatRecord(report)) ?? [];
    expect(JSON.parse(advice)).toEqual(require);
    expect(await failures()).toEqual({ "a.asm": "no-answer" });
  });

  test("is an answer for as long as the case requires it", async () => {
    enterCase("a.asm", source, { ...options, require });
    expect([await recorded(), await failures()]).toEqual(["written", {}]);
    write({ "suite/a.case.json": JSON.stringify(options) });
    expect(await failures()).toEqual({ "a.asm": "no-answer" });
  });
});

test("a run that the output limit cut off is no answer, unless the case requires that", () => {
  const run = { outcome: "output-limit" as const, outputBase64: "", steps: [], files: {} };
  expect(findShortfall(run, {})).toMatchObject({ kind: "cut-off" });
  expect(findShortfall(run, {}, { outcome: "timeout" })).toMatchObject({ kind: "cut-off" });
  expect(findShortfall(run, {}, { outcome: "output-limit" })).toBeUndefined();
});

test("a set-up that fails in the middle of a batch file is seen", async () => {
  const files = { "BAD.COM": { source: BAD_SET_UP }, "GOOD.COM": { source: exits(0) } };
  enterCase("a.bat", "@BAD >NUL\n@GOOD\n", { files });
  expect([await recorded(), await failures()]).toEqual(["no-answer", { "a.bat": "no-answer" }]);
});

test("a set-up that fails unseen on the candidate alone fails its case", async () => {
  await enterProject();
  await breakCandidate();
  const probe = '%include "probe.inc"\ndos 54h\ntest al, al\njz done\nmust 3D00h, dx="NONE"\ndone: finish\n';
  const files = { "FIRST.COM": { source: probe }, "GOOD.COM": { source: exits(0) } };
  write({ "suite/two.bat": "@FIRST >NUL\n@GOOD\n", "suite/two.case.json": JSON.stringify({ files }) });
  await record();
  expect(formatCheck(await check({ filter: "two" }))).toContain("set-up failed on the candidate");
});

test.each([
  ["a crash", "ud2"],
  ["a halt", "cli\nhlt"],
  ["exit code 1", exits(1)],
  ["exit code 99 without the kit", exits(99)],
])("%s is a result where nothing is required, and not where exit code 0 is", async (_, source) => {
  enterCase("a.asm", source);
  expect([await recorded(), await failures()]).toEqual(["written", {}]);
  configure({ candidate: "freedos", require: { exitCode: 0 } });
  expect([await recorded(), await failures()]).toEqual(["unmet-requirement", { "a.asm": "unmet-requirement" }]);
});

test.each([
  ["a batch file that starts no program", "a.bat", "@ECHO hello\n", {}, "written"],
  ["a batch file whose last program fails", "a.bat", "@FAIL\n@ECHO done\n", {}, "unmet-requirement"],
  ["a batch file after a command that fails", "a.bat", "@ECHO done\n", { commands: ["FAIL"] }, "unmet-requirement"],
  ["a program after a command that fails", "a.asm", exits(0), { commands: ["FAIL"] }, "written"],
  ["a program that Ctrl-C ends", "a.asm", "mov ah, 1\nint 21h", { input: "\x03" }, "unmet-requirement"],
  ["a program that DOS cannot load", "a.exe", `MZ${"\x7f".repeat(40)}`, {}, "unmet-requirement"],
  ["a case with a require of its own", "a.asm", exits(1), { require: { exitCode: [1, 2] } }, "written"],
  ["a case that requires nothing", "a.asm", exits(1), { require: {} }, "written"],
  [
    "a case that requires a hang, and ends",
    "a.asm",
    exits(0),
    { require: { outcome: "timeout" } },
    "unmet-requirement",
  ],
])("where the suite requires exit code 0, %s", async (_, file, source, options, result) => {
  enterCase(file, source, { files: { "FAIL.COM": { source: exits(1) } }, ...options }, { require: { exitCode: 0 } });
  expect(await recorded()).toBe(result);
});

test("adding a require needs no new recording", async () => {
  enterCase("a.asm", exits(3));
  await record();
  write({ "suite/a.case.json": '{ "require": { "exitCode": 3 } }' });
  expect([await failures(), await recorded()]).toEqual([{}, "unchanged"]);
});

test.each([{ exitCode: 256 }, { outcome: "hang" }, { exitCode: 0, outcome: "timeout" }, { code: 0 }])(
  "the require %j is refused",
  (require) => {
    enterCase("a.asm", exits(0), { require });
    expect(() => record()).toThrow(/a\.case\.json.*require/s);
  },
);

test("init requires exit code 0 of a new suite", async () => {
  enterFolder();
  await initProject(oracle, "suite");
  expect(await failures()).toEqual({});
  rmSync("suite/version.asm");
  write({ "suite/a.asm": exits(1) });
  expect(await recorded()).toBe("unmet-requirement");
});

describe("a caveat", () => {
  test("that makes the answer wrong is refused by record and check, whatever the case requires", async () => {
    const levelTriggered = `cli\nmov al, 19h\nout 20h, al\nmov al, 8\nout 21h, al\nmov al, 4\nout 21h, al\nmov al, 1\nout 21h, al\nhlt`;
    enterCase("a.asm", levelTriggered, { require: { outcome: "halted" } });
    expect(formatRecord(await record())).toMatch(/REFUSED a\.asm\n.*gap of the emulator.*\n {2}Caveat pic-mode: /);
    expect(await failures()).toEqual({ "a.asm": "no-answer" });
  });

  test("of another kind is kept in the recording, and check shows it", async () => {
    enterCase("a.asm", `org 100h\nxor dx, dx\nmov bx, 3\ndiv bx\njz $+2\n${exits(0)}`);
    await record();
    const report = await check();
    const caveats = [{ code: "undefined-flags", message: expect.stringContaining("flag") }];
    expect([report.ok, readRecording("suite/a.freedos.transcript")?.caveats]).toEqual([true, caveats]);
    expect(report.results[0]?.caveats).toEqual(readRecording("suite/a.freedos.transcript")?.caveats);
    expect(formatCheck(report)).toContain("\nCaveats of the reference's answers: undefined-flags (a.asm)");
  });
});

import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { formatWhy, why, type WhyOptions } from "../../src/explain/index.js";
import { isCall, isText } from "../../src/fuzz/targets/calls/case.js";
import { casesOfCalls } from "../../src/fuzz/targets/calls/explore/seeds.js";
import { checkSuite, loadSuite, recordSuite } from "../../src/suite/index.js";
import { cli, enterFolder, oracle } from "../suite/support/project.js";
import { plantSuite } from "./planted.js";

const EDITOR = { files: { "EDITOR.COM": { source: readFileSync(new URL("editor.asm", import.meta.url), "utf8") } } };
const LETTERS = { files: { "IN\\A.TXT": "a".repeat(300), "IN\\B.TXT": "b", "IN\\C.TXT": "c" } };

async function plant(bug: string | undefined, lines: string[], options: object): Promise<void> {
  enterFolder();
  await plantSuite(oracle, "suite", { reference: "freedos", bug }, lines, options);
}

const ask = (options?: WhyOptions) => why(oracle, loadSuite("suite"), "work", options);

test.each([
  ["own/write-changes-a-byte", "EDITOR", "40h", /leaves the content of T\d.TMP as 42h at offset 0, not 44h/],
  ["held-out/seek-does-not-move", "EDITOR", "42h", /leaves the file position as 00000000h, not 00000005h/],
  ["own/last-drive-is-short", "EDITOR", "52h", /gives the last drive in the list of lists as 04h/],
  ["own/get-verify-hangs", "EDITOR", "54h", /does not return/],
  ["held-out/set-attributes-adds-hidden", "ATTRIB +R IN\\A.TXT", "4301h", /leaves the attributes as 23h, not 21h/],
  ["development/find-next-skips", "XCOPY IN\\*.* OUT\\", "4Fh", /4Fh find next gives/],
  ["development/delete-does-nothing", "DEL IN\\B.TXT", "41h", /41h delete leaves/],
])("%s under %s is confirmed as the first cause, with a probe", async (bug, line, fn, title) => {
  await plant(bug, [line], line === "EDITOR" ? EDITOR : LETTERS);
  const [cause] = (await ask()).causes;
  expect(cause).toMatchObject({ function: fn, confirmed: true, title: expect.stringMatching(title) });
  expect(cause!.source).toContain('%include "probe.inc"');
  expect(cause!.candidate).not.toBe(cause!.reference);
});

test("a write that spoils a case's own files is confirmed, and the read that finds them so is not blamed", async () => {
  await plant("development/write-loses-a-byte", ["TYPE IN\\A.TXT"], LETTERS);
  const title = expect.stringContaining("IN\\A.TXT");
  expect((await ask()).causes).toMatchObject([{ function: "40h", confirmed: true, title }]);
});

test("a handle of another number is harmless, and does not hide a later call's wrong result", async () => {
  await plant("own/other-handles-and-short-read", ["EDITOR"], EDITOR);
  const { causes, harmless } = await ask();
  expect(causes).toMatchObject([{ function: "3Fh", confirmed: true }]);
  expect(harmless.map((each) => each.function)).toContain("3Dh");
});

test("a result that only follows from the first cause is no second cause", async () => {
  const source = `%include "probe.inc"\nmust 4301h, dx="IN\\A.TXT", cx=1\nmust 4Eh, dx="IN\\A.TXT", cx=7
    show "found", attributes=byte [80h+15h]\nfinish`;
  await plant("held-out/set-attributes-adds-hidden", ["MARK"], { files: { ...LETTERS.files, "MARK.COM": { source } } });
  expect((await ask()).causes).toMatchObject([{ function: "4301h", confirmed: true }]);
});

test("check names a call of the shell", async () => {
  await plant("development/delete-does-nothing", ["DEL IN\\B.TXT"], LETTERS);
  await recordSuite(oracle, loadSuite("suite"));
  expect((await checkSuite(oracle, loadSuite("suite"))).results[0]!.failure?.firstCall).toBe("41h delete");
});

test("the version is cleared, check names the same cause, and the recorded probe fails until the bug is gone", async () => {
  await plant("own/version-and-rename", ["EDITOR"], EDITOR);
  await recordSuite(oracle, loadSuite("suite"));
  const { causes, harmless } = await ask({ record: true });
  expect(causes).toMatchObject([{ function: "56h", confirmed: true, reference: "rename: ok\n" }]);
  expect(causes[0]!.file).toMatch(/^suite\/fuzz\/56h-rename.*\.asm$/);
  expect(harmless.map((each) => each.function)).toContain("30h");
  const blamed = async () =>
    (await checkSuite(oracle, loadSuite("suite"))).results.map(({ failure }) => failure?.firstCall ?? failure);
  expect(await blamed()).toEqual(["56h rename", "56h rename"]);

  const { stdout } = await cli(["why", "suite", "work.bat", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ causes: [{ function: "56h", source: causes[0]!.source }], harmless });

  await plantSuite(oracle, "suite", { reference: "freedos" }, ["EDITOR"], EDITOR);
  expect(await blamed()).toEqual([undefined, undefined]);
  expect(formatWhy(await ask())).toBe("work.bat passes: the candidate gives the reference's answer.");
});

test("where no call is to blame, it says so, with the place at which the runs part", async () => {
  // The planted driver has the vector, and the offset of its handler is below that of the kernel's.
  const source = `%include "probe.inc"
    dos 30h\npush 0\npop es\ncmp word [es:84h], 200h\njb hooked\ndos 19h\nfinish\nhooked: dos 54h\nfinish 1`;
  await plant(undefined, ["PEEK"], { files: { "PEEK.COM": { source } } });
  const report = await ask({ record: true });
  expect(report).toMatchObject({ causes: [], parting: expect.stringMatching(/^-19h .*\n\+54h /) });
  expect(formatWhy(report)).toMatch(/No cause was found[^]*Nothing was recorded/);
});

test("explore's seeds make the file that a program found, and then do what it did", async () => {
  const { calls = [] } = await oracle.run({ ...LETTERS, commands: ["XCOPY IN\\A.TXT OUT\\"], debug: { calls: true } });
  const steps = casesOfCalls(calls, undefined).flatMap((each) => each.steps.filter(isCall));
  const onLetter = steps.filter(({ args: { DX } }) => isText(DX) && DX.text.endsWith("IN\\A.TXT")).map(({ fn }) => fn);
  expect(onLetter[0]).toBe(0x3c);
  expect(onLetter).toContain(0x3d);
});

test("a case that is not there is refused", async () => {
  await plant(undefined, ["VER"], {});
  rmSync("suite/work.bat");
  await expect(ask()).rejects.toThrow('has no case "work"');
});

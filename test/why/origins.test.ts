import { expect, test } from "vitest";
import { why } from "../../src/explain/index.js";
import { checkSuite, loadSuite, recordSuite } from "../../src/suite/index.js";
import { enterFolder, oracle } from "../suite/support/project.js";
import { plantSuite } from "./planted.js";

const WITH_FLOPPY = { drives: { A: { size: "360K", files: { "A.TXT": "a" } } } };
/** On a 360 KB disk. */
const ROOT_SECTOR = 5;
/** The planted driver has taken the vector, so this fails, and no call is to blame. */
const SHOWS_VECTOR = 'push 0\npop es\nshow "vector", offset=word [es:84h]';

/** The causes for which a program of these lines fails, on FreeDOS with this bug. */
async function causesOf(bug: string, lines: string, options: object = {}) {
  enterFolder();
  const files = { "JOB.COM": { source: `%include "probe.inc"\n${lines}\nfinish\nbuffer: times 512 db 0` } };
  await plantSuite(oracle, "suite", { reference: "freedos", bug }, ["JOB tail"], { ...options, files });
  return (await why(oracle, loadSuite("suite"), "work")).causes;
}

async function blamedByCheck(): Promise<string | undefined> {
  await recordSuite(oracle, loadSuite("suite"));
  return (await checkSuite(oracle, loadSuite("suite"))).results[0]!.failure!.firstCall;
}

const onRoot = (vector: string): string =>
  `dos 36h, dl=1\nmov al, 0\nmov cx, 1\nmov dx, ${ROOT_SECTOR}\nmov bx, buffer\nint ${vector}\npop ax`;

test("a read is not blamed for bytes that the program itself has written otherwise", async () => {
  const lines = `dos 2Ah\nmov [buffer], cx\nmust 3Ch, cx=0, dx="T"\nmust 40h, bx=ax, cx=2, dx=buffer
    must 4200h, cx=0, dx=0\nmust 3Fh, cx=2, dx=buffer+2\nmust 3Eh\nmust 41h, dx="T"\nshow_bytes "year", buffer+2, 2`;
  expect(await causesOf("development/year-is-early", lines)).toMatchObject([{ function: "2Ah", confirmed: true }]);
  expect(await blamedByCheck()).toBe("2Ah get date");
});

test("a close that leaves the file open is the cause, and not the delete that it then undoes", async () => {
  const lines = `must 3Ch, cx=0, dx="T"\nmust 40h, bx=ax, cx=2, dx=buffer\nmust 3Eh\nmust 41h, dx="T"`;
  expect((await causesOf("own/close-does-nothing", lines))[0]).toMatchObject({ function: "3Eh", confirmed: true });
});

test("a write in the wrong place is confirmed by the disk, and the size that shows it is no second cause", async () => {
  const lines = `must 3Ch, cx=0, dx="T"\nmust 40h, bx=ax, cx=3, dx="one"\nmust 4200h, cx=0, dx=1
    must 40h, cx=3, dx="two"\nmust 40h, cx=1, dx="!"\nmust 4202h, cx=0, dx=0\nshow "size", ax\nmust 3Eh`;
  expect(await causesOf("own/write-appends", lines)).toMatchObject([{ function: "40h", confirmed: true }]);
});

test("the bytes of an absolute read are compared", async () => {
  const causes = await causesOf(
    "own/sector-read-is-off",
    `${onRoot("25h")}\nshow_bytes "name", buffer, 1`,
    WITH_FLOPPY,
  );
  expect(causes).toMatchObject([{ function: "INT 25h", confirmed: true, source: expect.any(String) }]);
});

test("an absolute write that is lost is the cause, and not the search that then finds the old name", async () => {
  const lines = `${onRoot("25h")}\nmov byte [buffer], "B"\n${onRoot("26h")}\ndos 0Dh\ntry "find", 4Eh, cx=0, dx="A:B.TXT"`;
  const [cause] = await causesOf("own/sector-write-is-lost", lines, WITH_FLOPPY);
  expect(cause).toMatchObject({ function: "INT 26h", confirmed: true });
});

test("a call that does not return is not blamed for the chain that an earlier one has left to be broken", async () => {
  const lines = `must 4Ah, bx=1000h\nmust 48h, bx=4\nmov es, ax\nmov byte [es:30h], 0\ndos 4Ah, bx=2\nsay "done"`;
  expect((await causesOf("own/block-is-small", lines))[0]).toMatchObject({ function: "48h" });
});

test("a field that only changes a line which the candidate never came to is not confirmed", async () => {
  const lines = `dos 30h\ntest ah, 1\njz known\nsay "unknown version"\nfinish\nknown: show_bytes "tail", 80h, 1`;
  const causes = await causesOf("own/version-and-tail", lines);
  expect(causes.filter(({ confirmed }) => confirmed)).toMatchObject([{ function: "30h" }]);
});

test("a seek that lands where it says, in the wrong place, is the cause, though the program ignores what it says", async () => {
  const lines = `must 3Ch, cx=0, dx="T"\nmust 40h, bx=ax, cx=3, dx="one"\nmust 4200h, cx=0, dx=1\nmust 40h, cx=1, dx="!"\nmust 3Eh`;
  expect(await causesOf("own/seek-is-even", lines)).toMatchObject([{ function: "42h", confirmed: true }]);
});

test("a replay does not blame a call for a bug that has no part in the failure", async () => {
  const lines = `must 3D00h, dx="JOB.COM"\nmust 3Fh, bx=ax, cx=9, dx=buffer\n${SHOWS_VECTOR}`;
  expect(await causesOf("development/seek-from-end-is-short", lines)).toEqual([]);
});

test("check does not blame a call whose audit differs, if nothing ties that to the failure", async () => {
  await causesOf(
    "own/directory-is-lower-case",
    `must 39h, dx="D"\nmust 3Bh, dx="D"\nmust 3Ch, cx=0, dx="T"\n${SHOWS_VECTOR}`,
  );
  expect(await blamedByCheck()).toBeUndefined();
});

test("a call is not blamed for failing on a path that the program has made from a wrong result", async () => {
  const lines = `dos 19h\nadd al, "A"\nmov [path], al\ntry "open", 3D00h, dx=path\nfinish\npath: db "?:JOB.COM", 0`;
  expect(await causesOf("own/drive-is-wrong", lines)).toMatchObject([{ function: "19h", confirmed: true }]);
  expect(await blamedByCheck()).toBe("19h get drive");
});

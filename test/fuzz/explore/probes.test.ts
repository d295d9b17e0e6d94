import { afterAll, expect, test } from "vitest";
import { sizeOf, text } from "../../../src/calls/structures/member.js";
import { PSP_DETAILS } from "../../../src/calls/structures/psp.js";
import type { WrittenCase } from "../../../src/fuzz/core/explorable.js";
import { Random } from "../../../src/fuzz/core/random.js";
import { CodeMap } from "../../../src/fuzz/explore/code-map.js";
import { plainName, readOutcomes, withOutcomes } from "../../../src/fuzz/explore/outcome-comment.js";
import { confirmWritten } from "../../../src/fuzz/explore/probes.js";
import { makeVariations } from "../../../src/fuzz/explore/variations.js";
import { EMPTY, isCall, makeCall } from "../../../src/fuzz/targets/calls/case.js";
import type { CaseStep, LabelledData, Read } from "../../../src/fuzz/targets/calls/case.js";
import { exploreCalls } from "../../../src/fuzz/targets/calls/explore/explorable.js";
import { isOwnPath } from "../../../src/fuzz/targets/calls/explore/values.js";
import { wildSteps } from "../../../src/fuzz/targets/calls/explore/wild.js";
import { createOracle } from "../../../src/oracle/create.js";
import { loadSuite } from "../../../src/suite/load.js";
import { scratchFolder } from "../../support/scratch.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());
const reference = { oracle, image: "freedos", call: {}, variations: await makeVariations(oracle) };
const code = await CodeMap.open(reference);

const confirm = (lines: string, more: Partial<WrittenCase> = {}) =>
  confirmWritten(
    reference,
    code,
    { name: "it", extension: "asm", source: `%include "probe.inc"\n${lines}`, ...more },
    [],
  );

async function outputOf(...steps: CaseStep[]): Promise<string | undefined> {
  const written = await exploreCalls(reference, ["handles"]).write({ steps });
  return (await confirmWritten(reference, code, written!, []))?.output;
}

test("a case that depends on nothing is fit", async () => {
  expect(await confirm('say "done"', { expected: ["do", "ne"] })).toMatchObject({ output: "done\n" });
});

test.each([
  ["its load address", 'show "at", cs'],
  ["the date", 'dos 2Ah\nshow "year", cx'],
  ["the minute", 'dos 2Ch\nshow "minute", cl'],
  ["the files in the root", 'mov si, 0\ndos 4Eh, dx="*.COM", cx=0\nnext: inc si\ndos 4Fh\njnc next\nshow "files", si'],
  ["the free space", 'dos 36h, dl=0\nshow "free", bx'],
])("a case that prints %s is dropped", async (_, lines) => {
  expect(await confirm(lines)).toBeUndefined();
});

test("a case is dropped if it fails, does not assemble, leaves damage or prints something else than was observed", async () => {
  const wrecksVector = "xor ax, ax\nmov es, ax\nmov word [es:20h*4], 0";
  for (const lines of ["finish 1", "no such thing", wrecksVector]) expect(await confirm(lines), lines).toBeUndefined();
  expect(await confirm('say "done"', { expected: ["ne", "do"] })).toBeUndefined();
});

test("a batch file holds the name of any outcome without acting on it", async () => {
  const batch: WrittenCase = { name: "it", extension: "bat", source: "@ECHO done" };
  const written = withOutcomes(batch, [plainName(`%1 > NEW | MORE ${"x".repeat(200)}`)]);
  expect((await confirmWritten(reference, code, written, []))?.output.trim()).toBe("done");
});

test("the outcomes of each kind of case are read back", () => {
  const outcomes = ["COPY ok", plainName('a "b"; c')];
  const textOf = (extension: WrittenCase["extension"]) =>
    withOutcomes({ name: "it", extension, source: "" }, outcomes).source;
  const folder = scratchFolder({
    "oracle.json": JSON.stringify({ format: 1, reference: "freedos" }),
    "a.asm": textOf("asm"),
    "b.bat": textOf("bat"),
    "c.case.json": JSON.stringify({ comment: textOf("case.json"), commands: ["VER"] }),
  });
  expect(readOutcomes(loadSuite(folder))).toEqual([...outcomes, ...outcomes, ...outcomes]);
});

const BX = { variable: "handle" };
const create = makeCall(0x3c, { DX: { text: "FILE1" }, CX: 0 }, { saves: BX.variable });
const write = makeCall(0x40, { BX, CX: 3, DX: { buffer: "pattern", from: 0 } });

test("a probe reads back what its last call has left, but no time from the clock", async () => {
  const output = await outputOf(create, write);
  expect(output).toMatch(/^write: CF=0 AX=0003\n[^]*size=0003[^]*data: "abc"\n$/);
  expect(output).toContain("get file time: CF=0\n");
});

test("a probe does not print what is in the gap of a file", async () => {
  const seek = (DX: number) => makeCall(0x4200, { BX, CX: 0, DX });
  const output = await outputOf(create, seek(5), write, seek(0), makeCall(0x3f, { BX, CX: 8, DX: EMPTY }));
  expect([output?.includes("read: CF=0 AX=0008"), output?.includes("data")]).toEqual([true, false]);
});

test("a probe reads back the setting that its call has changed", async () => {
  expect(await outputOf(makeCall(0x4401, { BX: 3, DX: 0xa0 }))).toContain("get device info: CF=0 DL=A0");
});

test("a probe that runs a program prints its exit code", async () => {
  const DX = { label: "child", data: [0xb8, 0x35, 0x4c, 0xcd, 0x21], about: "exits with 35h" };
  const block = { label: "block", data: [{ zeros: 14 }] };
  const name = { text: "CHILD.COM" };
  const saving = [{ ...create, args: { DX: name, CX: 0 } }, makeCall(0x40, { BX, CX: 5, DX }), makeCall(0x3e, { BX })];
  const run = makeCall(0x4b00, { DX: name, BX: block }, { saves: "exited" });
  expect(await outputOf({ kind: "arena" }, ...saving, run)).toContain("AL=35");
});

test.each([0x23, 0x24])("a probe that asks for vector %i prints its own handler, and not the shell's", async (AL) => {
  expect(await outputOf(makeCall(0x35, { AL }))).toContain("es_less_cs=0000");
});

test("so does one that reads the vectors of a new PSP", async () => {
  const reads: Read[] = [{ from: "DX", members: PSP_DETAILS }];
  const output = await outputOf(makeCall(0x55, { DX: { paragraphs: 0x800 }, SI: { paragraphs: 0x900 } }, { reads }));
  expect(output).toMatch(/ctrl_c_segment_less_cs=0000\n.*critical_error_segment_less_cs=0000/);
});

test("a probe reads its own memory, and not the kernel's, after a call that changes DS", async () => {
  const reads: Read[] = [{ from: { label: "note", data: ["mine"] }, members: text("note", 4) }];
  expect(await outputOf(makeCall(0x32, { DL: 3 }, { reads }))).toContain('"mine"');
});

test("a call that shows nothing gives no probe", async () => {
  expect(await outputOf(makeCall(0x59, { BX: 0 }))).toBeUndefined();
});

test("a probe does not follow a pointer that its call has failed to give", async () => {
  const DI = { label: "table", data: [{ zeros: 64 }] };
  const reads: Read[] = [{ from: DI, hops: [["far", 1]], members: [{ name: "length", offset: 0, bytes: 2 }] }];
  const asking = (CX: number) => makeCall(0x6502, { BX: 0xffff, CX, DX: 0xffff, DI }, { reads });
  expect(await outputOf(asking(5))).toContain("length=0080");
  expect(await outputOf(asking(0))).toMatch(/^extended country info: CF=1 .*\n$/);
});

test("a wild call reads back no more of a block than it has", () => {
  const calls = Array.from({ length: 20 }, (_, number) => wildSteps(new Random(1, number, "test"), 0x65a2, [])).flat();
  for (const { from, members } of calls.filter(isCall).flatMap(({ reads = [] }) => reads)) {
    const sizes = (from as LabelledData).data.map((item) =>
      typeof item === "object" ? item.zeros : typeof item === "string" ? item.length : 1,
    );
    expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThanOrEqual(sizeOf(members));
  }
});

test("a mutated path has no wildcard that could match a file of the image's own", () => {
  expect(["FILE*.*", "A:\\DIR?", "NONE", "*ILE1", "FILE1\\..\\*", "?\\FILE*"].filter(isOwnPath)).toHaveLength(3);
});

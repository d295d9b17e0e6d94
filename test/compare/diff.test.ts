import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeDifference, diffLines } from "../../src/report/patch.js";

type Described = Parameters<typeof describeDifference>[0];

const bytes = (text: string) => ({ base64: Buffer.from(text, "latin1").toString("base64") });

function answer(output: string, rest: Partial<Described> = {}): Described {
  const steps = [{ exitCode: 0, termination: "normal" as const }];
  return { outcome: "completed", outputBase64: bytes(output).base64, steps, files: {}, ...rest };
}

/** The lines of the patch after its two labels. */
function difference(a: Described, b: Described): string[] {
  return describeDifference(a, b, ["a", "b"]).split("\n").slice(2, -1);
}

test("equal answers have no difference", () => {
  expect(describeDifference(answer("one\r\n"), answer("one\r\n"), ["a", "b"])).toBe("");
});

test("screenshots that differ are told of, though no digest covers them", () => {
  const [a, b] = [answer("", { screenshot: bytes("a") }), answer("", { screenshot: bytes("b") })];
  expect([difference(a, a), difference(a, b)]).toEqual([[], ["@@ screenshot @@", "\\ The pictures differ"]]);
});

test("the lines that differ are shown with two of context", () => {
  const lines = (fifth: string) => answer(["1", "2", "3", "4", fifth, "6", "7", "8", ""].join("\r\n"));
  expect(describeDifference(lines("old"), lines("new \x9c"), ["drdos6", "freedos"])).toBe(
    "--- drdos6\n+++ freedos\n@@ -3,5 +3,5 @@ output\n 3\n 4\n-old\n+new £\n 6\n 7\n",
  );
});

test.each([
  ["a trailing space", "ok \r\n", "+ok␠"],
  ["LF without CR", "ok\n", "+ok␊"],
  ["a second CR", "ok\r\r\n", "+ok␍"],
  ["no line end", "ok", "+ok⟦end⟧"],
  ["NUL, escape and FFh", "ok\0\x1b\xff\r\n", "+ok␀␛⍽"],
])("%s is made visible", (_, output, shown) => {
  expect(difference(answer("ok\r\n"), answer(output))).toEqual(["@@ -1,1 +1,1 @@ output", "-ok", shown]);
});

test("a difference in outcome, exit code or termination alone is shown", () => {
  const hung = answer("", { outcome: "timeout", detail: "It loops.", steps: [{ exitCode: null, termination: null }] });
  expect(difference(answer(""), hung)).toEqual([
    ...["@@ outcome @@", "-completed", "+timeout: It loops."],
    ...["@@ step 1 @@", "-exit code 0, normal", "+no exit code"],
  ]);
  const resident = answer("", { steps: [{ command: "TSR", exitCode: 0, termination: "resident" }] });
  expect(difference(answer(""), resident)).toEqual([
    "@@ step 1: TSR @@",
    "-exit code 0, normal",
    "+exit code 0, resident",
  ]);
  expect(difference(answer(""), answer("", { steps: [] })).at(-1)).toBe("+not started");
});

test("collected files differ as text, as bytes, or by being there", () => {
  const a = { "A.TXT": bytes("x\r\n"), "B.BIN": bytes("\0\x01\x02"), "C.DAT": bytes(""), SAME: bytes("1") };
  const b = { "A.TXT": bytes("y\r\n"), "B.BIN": bytes("\0\x01"), SAME: bytes("1") };
  expect(difference(answer("", { files: a }), answer("", { files: b }))).toEqual([
    ...["@@ -1,1 +1,1 @@ file A.TXT", "-x", "+y"],
    ...["@@ file B.BIN, from offset 2h @@", "-02 (of 3 bytes)", "+the end (of 2 bytes)"],
    ...["@@ file C.DAT @@", "-0 bytes", "+no such file"],
  ]);
});

test("screens differ in their lines or their cursor", () => {
  const screen = (line: string, column: number) =>
    answer("", { screen: { lines: [line], cursor: { row: 0, column } } });
  expect(difference(screen("A", 1), screen("B", 1))).toEqual(["@@ -1,1 +1,1 @@ screen", "-A", "+B"]);
  expect(difference(screen("A", 1), screen("A", 2))).toEqual(["@@ cursor @@", "-row 0, column 1", "+row 0, column 2"]);
});

test("outputs of 4 MiB give a short patch, which hides no other difference", () => {
  const output = (line: (index: number) => string) => Array.from({ length: 450_000 }, (_, n) => line(n)).join("\r\n");
  const a = answer(output((n) => `a${n}`));
  const patch = difference(
    a,
    answer(
      output((n) => `b${n}`),
      { steps: [{ exitCode: 1, termination: "normal" }] },
    ),
  );
  expect([patch[1], patch[17]]).toEqual(["-a0", "+b0"]);
  expect(patch.slice(40)).toEqual([
    "\\ More lines differ",
    "@@ step 1 @@",
    "-exit code 0, normal",
    "+exit code 1, normal",
  ]);
  const twoChanges = answer(output((n) => (n % 400_000 === 5 ? "changed" : `a${n}`)));
  expect(difference(a, twoChanges).filter((line) => /^[-+]/.test(line))).toEqual([
    "-a5",
    "+changed",
    "-a400005",
    "+changed",
  ]);
});

test("a very long line is shown around its difference", () => {
  const [, removed, added] = difference(answer(`${"x".repeat(4e6)}A`), answer(`${"x".repeat(4e6)}B`));
  const lead = `…(3999960 characters)…${"x".repeat(40)}`;
  expect([removed, added]).toEqual([`-${lead}A⟦end⟧`, `+${lead}B⟦end⟧`]);
});

test("a patch of lines turns the one text into the other", () => {
  const lines = fc.array(fc.constantFrom("a", "a", "a", "a", "a", "b", "c"), {
    minLength: 1,
    maxLength: 16,
    size: "max",
  });
  const property = fc.property(lines, lines, (a, b) => {
    expect(applyPatch(`${a.join("\n")}\n`, diffLines(a.join("\n"), b.join("\n"), ["a", "b"]))).toBe(
      `${b.join("\n")}\n`,
    );
  });
  fc.assert(property, { seed: 1992, numRuns: 500 });
});

test("with traces, the first call whose result differs is shown, and an address or the time is no difference", () => {
  type Call = [ax: number, after: Record<string, number>];
  const traced = (...calls: Call[]) =>
    answer("", {
      calls: calls.map(([ax, after], index) => ({
        ...{ index, step: 0, outputBefore: 0, interrupt: 0x21, buffersBefore: {}, buffersAfter: {} },
        ...{ before: { ax, cs: 1 }, after: { ax, ...after } },
      })),
    });
  const a = traced(
    [0x2c00, { cx: 0 }],
    [0x3500, { es: 0x70, bx: 0x16 }],
    [0x4800, { ax: 0x1234 }],
    [0x4a00, { flags: 1, ax: 8, bx: 0x9000 }],
    [0x3e00, {}],
  );
  const calls: Call[] = [
    [0x2c00, { cx: 0x100 }],
    [0x3500, { es: 0xd9, bx: 0xfa0 }],
    [0x4800, { ax: 0xabc }],
    [0x4a00, { flags: 1, ax: 8, bx: 0x8000 }],
  ];
  const fails: Call = [0x3e00, { flags: 1, ax: 5 }];
  expect(difference(a, traced(...calls, [0x3e00, { ax: 7 }]))).toEqual([]);
  expect(difference(a, traced(...calls, fails))).toEqual([
    "@@ first DOS call that differs: call 5, in step 1 @@",
    " 48h allocate(BX=0000) = segment=1234",
    " 4Ah resize(segment=0000, BX=0000) = error 0008 (insufficient memory), BX=9000",
    "-3Eh close(handle=0) = ok",
    "+3Eh close(handle=0) = error 0005 (access denied)",
  ]);
  expect(difference(a, traced(...calls)).at(-1)).toBe("+no further call");
  const noMemory: Call = [0x4800, { flags: 1, ax: 8 }];
  expect(difference(a, traced(calls[0]!, calls[1]!, noMemory, calls[3]!, fails)).at(-1)).toBe(
    "\\ Later calls that differ: 3Eh close",
  );
});

import { expect, test } from "vitest";
import { includeLine, readSignature } from "../../src/fuzz/targets/calls/probe/signature-comment.js";

const lineOf = (comment: string): string => `%include "probe.inc"    ; fuzz 1: ${comment}`;

test("a signature is read as data, with the floppy that its case needs", () => {
  const source = `; Why?\r\n${lineOf("3Dh outcome ok>0003, 59h extended class; after 4301h,4B00h:ends-by-RET,Ctrl-C")}\r\n`;
  expect(readSignature(source, { drives: { A: {} } })).toEqual({
    symptoms: [
      { group: "outcome", fn: 0x3d, reference: "ok", candidate: "0003" },
      { group: "extended", field: "class" },
    ],
    after: [{ fn: 0x4301 }, { fn: 0x4b00, program: "ends-by-RET" }, "Ctrl-C"],
    setup: ["floppy"],
  });
});

test.each([
  "42h result position",
  "4300h result CX; after 4301h,5701h",
  "4Dh result AL; after 4B00h:",
  "59h extended class, 59h extended action, 59h extended locus",
  "4B01h memory initial_ss, 4B01h memory initial_cs",
  "3701h outcome 01>ok",
  "0Ah output output",
  "46h end end",
  "3Fh data data",
  "41h kept input_at_DX",
  "int24h handler critical_ah, int23h handler breaks",
])("version 1's %j is read, and written as it was", (comment) => {
  expect(includeLine(readSignature(lineOf(comment))!)).toBe(lineOf(comment));
});

test.each(['%include "probe.inc"', lineOf("no signature"), lineOf("").replace("1", "2") + "42h result position"])(
  "%j has no signature",
  (source) => expect(readSignature(source)).toBeUndefined(),
);

import { expect, test } from "vitest";
import { compareTexts } from "../../../src/fuzz/targets/shell/run/messages.js";

const REWORDED = { kind: "message", reference: "found", candidate: "there" };

test.each([
  ["File not found\n", "File not there\n"],
  ["A.TXT\nFile not found - AB.TXT\nalpha\n", "A.TXT\nFile not there - AB.TXT\nalpha\n"],
  ["File not erased: N - File not found\n", "File not erased: N - File not there\n"],
  ["File not found\n", "File not\nthere\n"],
])("a reworded message is known by the words that differ, in %j", (reference, candidate) => {
  expect(compareTexts(reference, candidate)).toMatchObject([REWORDED]);
});

test("a reworded message hides neither a wrong number in it nor another line", () => {
  expect(compareTexts("2 files found\n", "1 files there\n")).toMatchObject([REWORDED, { kind: "output" }]);
  expect(compareTexts("alpha\nFile not found\n", "beta\nFile not there\n")).toMatchObject([
    { kind: "output" },
    REWORDED,
  ]);
});

test.each([
  ["ECHO = on\n", "ECHO is on\n"],
  ["2 File(s) copied\n", "2 FILE(S) COPIED\n"],
  ["Invalid option:  `/z'", "Invalid switch. - /Z\n"],
  ["Syntax Error\n\n", "\nBad syntax\n"],
])(
  "%j against %j is a matter of wording alone, and so hides no other output of its command",
  (reference, candidate) => {
    expect(compareTexts(reference, candidate).map(({ kind }) => kind)).toEqual(["message"]);
  },
);

test.each([
  ["2 files copied\n", "1 files copied\n"],
  ["alpha beta\n", "alpha  beta\n"],
  ["File not found\n", ""],
  ["File not found\n", "alpha\n"],
  ["File not found\n", "File not found\n\n"],
])("%j against %j is no matter of wording", (reference, candidate) => {
  expect(compareTexts(reference, candidate)).toMatchObject([{ kind: "output" }]);
});

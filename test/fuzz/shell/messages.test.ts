import { expect, test } from "vitest";
import { compareTexts } from "../../../src/fuzz/targets/shell/run/messages.js";

const REWORDED = { kind: "message", reference: "found", candidate: "there" };

test.each([
  ["File not found\n", "File not there\n"],
  ["A.TXT\nFile not found - AB.TXT\nalpha\n", "A.TXT\nFile not there - AB.TXT\nalpha\n"],
  ["File not erased: N - File not found\n", "File not erased: N - File not there\n"],
  ["File not found\n", "File not\nthere\n"],
])("a reworded message is known by the words that differ, in %j", (reference, candidate) => {
  expect(compareTexts(reference, candidate)).toEqual([REWORDED]);
});

test("a reworded message hides neither a wrong number in it nor another line", () => {
  expect(compareTexts("2 files found\n", "1 files there\n")).toEqual([REWORDED, { kind: "output" }]);
  expect(compareTexts("alpha\nFile not found\n", "beta\nFile not there\n")).toEqual([{ kind: "output" }, REWORDED]);
});

test.each([
  ["2 files copied\n", "1 files copied\n"],
  ["alpha beta\n", "alpha  beta\n"],
  ["File not found\n", ""],
])("%j against %j is no matter of wording", (reference, candidate) => {
  expect(compareTexts(reference, candidate)).toEqual([{ kind: "output" }]);
});

import { expect, test } from "vitest";
import { alignCalls } from "../../src/compare/align.js";
import type { DetailedCall } from "../../src/contract/experiment.js";

/** Each call is `AH`, or `AH path`, in hex. Its site goes by its function, and by the program. */
function run(text: string, program = 0): DetailedCall[] {
  return text.split(", ").map((call, index) => {
    const [ah = "", path = ""] = call.split(" ");
    const ax = Number.parseInt(ah, 16) << 8;
    const buffersBefore = { "DS:DX": Buffer.from(path).toString("hex") };
    const before = { ax, ip: program + ax };
    return { index, step: 0, outputBefore: 0, interrupt: 0x21, before, after: {}, buffersBefore, buffersAfter: {} };
  });
}

const rowsOf = (a: DetailedCall[], b: DetailedCall[]): string =>
  alignCalls([a, b])
    .map((row) => row.map((call) => call?.index ?? "-").join(":"))
    .join(" ");

test("runs meet again after calls that one side alone makes", () => {
  expect(rowsOf(run("30, 3d A, 41 B"), run("30, 52, 3d X, 3d A, 41 B"))).toBe("0:0 -:1 -:2 1:3 2:4");
});

test("the rounds of a polling loop count once", () => {
  expect(rowsOf(run("2c, 0b, 2c, 0b, 2c, 41 A"), run("2c, 0b, 41 A"))).toBe("0:0 1:1 5:2");
});

test("a temporary name matches by its call's site", () => {
  expect(rowsOf(run("3c T1, 41 T1, 19"), run("3c T7, 41 T7, 19"))).toBe("0:0 1:1 2:2");
});

test("the calls of two shells match by function and file", () => {
  expect(rowsOf(run("19, 41 C:\\A"), run("41 a, 19", 1))).toBe("0:- 1:0 -:1");
});

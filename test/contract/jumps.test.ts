import { expect, test } from "vitest";
import { drawJumps, withForcedJump } from "../../scripts/forced-jumps/draw.js";
import { jumpLength } from "../../src/contract/jumps.js";
import { com, testOracle } from "../support/guests.js";

const oracle = await testOracle();

test.each([
  ["jz short", 0],
  ["jz short", 1],
  ["jz near", 0],
  ["jz near", 1],
  ["jcxz", 0],
  ["jcxz", 1],
])("%s with CX=%i goes the way that it is forced", async (jump, cx) => {
  const source = com(`mov ax, 4C01h / mov cx, ${cx} / test cx, cx / ${jump} taken / mov al, 2 / taken: int 21h`);
  const bytes = Buffer.from((await oracle.assemble({ source })).base64, "base64");
  const offset = bytes.findIndex((_, at) => jumpLength(bytes, at) > 0);
  const exitCodes = [];
  for (const way of ["taken", "not taken"] as const) {
    const base64 = Buffer.from(withForcedJump(bytes, { offset, way })).toString("base64");
    exitCodes.push((await oracle.run({ program: { name: "X.COM", base64 } })).steps[0]!.exitCode);
  }
  expect(exitCodes).toEqual([1, 2]);
});

test("a seed draws the same different jumps, in both ways, and fewer are the first of them", () => {
  const jumps = Array.from({ length: 100 }, (_, at) => 7 * at);
  const drawn = drawJumps(jumps, 1, 40);
  expect(new Set(drawn.map(({ offset }) => offset)).size).toBe(40);
  expect(new Set(drawn.map(({ way }) => way)).size).toBe(2);
  expect(drawJumps(jumps, 1, 10)).toEqual(drawn.slice(0, 10));
  expect(drawJumps(jumps, 2, 40)).not.toEqual(drawn);
});

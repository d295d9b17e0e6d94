import { expect, test } from "vitest";
import { buffersOf, pack, unpack } from "../../src/workers/slices.js";

test("a large value comes back as it was, in its order, from slices of about a megabyte", async () => {
  const trace = Array.from({ length: 20_000 }, (_, step) => ({ step, before: { ax: step } }));
  const files = Object.fromEntries([
    ["__proto__", { text: "x".repeat(1_100_000) }],
    ["B", null],
  ]);
  const value = { first: 1, trace, files, last: [] };
  const packed = await pack(value);
  const sizes = buffersOf(packed).map(({ byteLength }) => byteLength);
  expect([sizes.length > 5, Math.max(...sizes) < 1_200_000]).toEqual([true, true]);
  const moved = structuredClone(packed, { transfer: buffersOf(packed) });
  expect(JSON.stringify(await unpack(moved))).toBe(JSON.stringify(value));
});

test("a small value is passed as it is", async () => {
  expect(await pack({ output: "hi" })).toEqual({ value: { output: "hi" } });
});

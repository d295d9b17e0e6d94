import { expect, test } from "vitest";
import { testOracle } from "../support/guests.js";

const oracle = await testOracle();
const request = { program: { name: "A.COM", base64: "ww==" } };
const result = { start: 0x8002, endPointer: 0x8000 };

test.each([
  ["no program", { commands: ["VER"] }, { programs: [], result }, "invalid-request"],
  ["an offset beyond the segment", request, { programs: [], result: { ...result, start: 0x10000 } }, "invalid-request"],
  ["a program too large for a .COM", request, { programs: [new Uint8Array(0xff01)], result }, "too-large"],
  ["too many programs", request, { programs: Array(1001).fill(Uint8Array.of(0xc3)), result }, "too-large"],
])("a batch with %s is refused", async (_, given, batch, code) => {
  await expect(oracle.runBatch(given, batch)).rejects.toMatchObject({ code });
});

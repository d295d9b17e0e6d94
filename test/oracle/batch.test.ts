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

test("a program that is no variant of the request's gets no answer, and never that of the request's own code", async () => {
  // Forty NOPs, a first DOS call, an exit with 0, and a word of 0.
  const bytes = Buffer.from(`${"90".repeat(40)}b430cd21b8004ccd210000`, "hex");
  const programs = [bytes, Buffer.from("b8074ccd21", "hex"), new Uint8Array()];
  const answers = await oracle.runBatch(
    { program: { name: "A.COM", base64: bytes.toString("base64") } },
    { programs, result: { start: 0, endPointer: 0x100 + bytes.length - 2 } },
  );
  expect(answers.map(Boolean)).toEqual([true, false, false]);
});

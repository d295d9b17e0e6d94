import fc from "fast-check";
import { expect } from "vitest";
import type { Request } from "../../src/contract/request.js";
import { EVERYTHING, exact, testOracle } from "./guests.js";

const IS_LONG = process.env.MODE === "long";
/** For each of two files: `npm run test:isolation` asks for 100,000 guests in all. */
const RUNS = IS_LONG ? Number(process.env.GUESTS ?? 100_000) / 2 : 20;
/**
 * The probe that looks for a trace costs several guests, and a trace stays until something overwrites it. So the long run
 * looks after every fifth guest. One in 50 also gets its keys, a second run, a post-mortem, and the time to be compiled.
 */
const EVERY = IS_LONG ? { look: 5, thorough: 50 } : { look: 1, thorough: 1 };
const BRIEF = { timeLimitMs: 60, input: undefined, debug: { postMortem: false } };
export const PATIENCE_MS = 60_000 + 3000 * RUNS;

/** What a request can connect to the machine. Each guest gets one of these. */
export const CONNECTED: Request[] = [
  {},
  { input: ["aB", { key: "Ctrl+Alt+F1" }, { key: "Ctrl+Break" }], serialInput: "left over\n" },
  { printer: "offline", serialInput: "x" },
  { drives: { A: { size: "360K", files: { "A.TXT": "a" } }, D: { size: "8M" } }, input: "k" },
];

export const randomByte = fc.noBias(fc.nat(255));

// A guest that has taken INT 9 by chance is given seconds for each key, and the host may be busy.
const oracle = await testOracle({ wallClockMs: 600_000 });
const everything = {
  program: { name: "ALL.COM", base64: (await oracle.assemble({ source: EVERYTHING.source! })).base64 },
  collect: ["PRN", "COM1"],
};
const { digest } = await oracle.run(everything);

const requestOf = (guest: Request): Request => ({
  timeLimitMs: 450,
  screen: true,
  collect: ["*.TXT", "PRN", "COM1"],
  ...guest,
});
const expectNoTrace = async () => expect((await oracle.run(everything)).digest).toBe(digest);

export async function expectNoTraceOf(guest: Request): Promise<void> {
  const first = await oracle.run(requestOf(guest));
  await expectNoTrace();
  expect(await oracle.run(requestOf(guest))).toEqual(first);
}

export function expectNoTraceOfAny(programs: fc.Arbitrary<number[]>): Promise<void> {
  let count = 0;
  const check = async (bytes: number[]): Promise<void> => {
    const guest = { program: { name: "BAD.COM", ...exact(bytes) }, ...CONNECTED[bytes.length % CONNECTED.length] };
    if (++count % EVERY.thorough === 0) return expectNoTraceOf(guest);
    await oracle.run(requestOf({ ...guest, ...BRIEF }));
    if (count % EVERY.look === 0) await expectNoTrace();
  };
  return fc.assert(fc.asyncProperty(programs, check), { seed: 1992, numRuns: RUNS, endOnFailure: true });
}

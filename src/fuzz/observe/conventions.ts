import type { Register } from "../../calls/table/types.js";
import { hex } from "../../support/hex.js";
import { FLAG, argumentsOf, specOf, type FuzzCall } from "../case.js";
import { RECORD } from "../run/layout.js";
import type { LoggedCall } from "../run/log.js";

export const OK = "ok";
const FAILED_STATUS = 0xff;
/** These give FFh for a bad drive, and otherwise the size of a cluster. */
export const DRIVE_SIZES = [0x1b, 0x1c, 0x36];

/** Functions that change nothing but their results, so that two kernels are still in step after they differ in one. */
// prettier-ignore
const QUERIES = new Set([
  0x0b, 0x11, 0x12, 0x18, 0x19, 0x1b, 0x1c, 0x1d, 0x1e, 0x1f, 0x20, 0x29, 0x2a, 0x2c, 0x2f, 0x30, 0x32, 0x3300, 0x3305,
  0x3306, 0x34, 0x35, 0x36, 0x3700, 0x3702, 0x38, 0x4300, 0x4400, 0x4406, 0x4407, 0x4408, 0x4409, 0x440a, 0x440d,
  0x440e, 0x4410, 0x4411, 0x47, 0x4d, 0x4e, 0x4f, 0x51, 0x52, 0x54, 0x5700, 0x5800, 0x5802, 0x59, 0x5d06, 0x5e00, 0x60,
  0x61, 0x62, 0x63, 0x65, 0x6520, 0x6521, 0x6522, 0x6523, 0x6601, 0x6b,
]);

export function isQuery(fn: number): boolean {
  return QUERIES.has(fn);
}

export function failsBy(fn: number): "carry" | "al" | "nothing" {
  const { setsCarry, results } = specOf(fn);
  return setsCarry ? "carry" : results?.AL === "status" || DRIVE_SIZES.includes(fn) ? "al" : "nothing";
}

export function hasFailed(fn: number, logged: LoggedCall): boolean {
  const by = failsBy(fn);
  if (by === "carry") return (logged.word(RECORD.flags) & FLAG.carry) !== 0;
  return by === "al" && logged.after("AL") === FAILED_STATUS;
}

/** `ok`, an error code of four digits, or a status in AL of two. */
export function outcomeOf(fn: number, logged: LoggedCall): string {
  // A kernel that lacks a function may leave carry as it was, and AH. That is no handle.
  const isUnanswered = specOf(fn).results?.AX === "handle" && logged.after("AH") === fn;
  if (failsBy(fn) !== "al") return isUnanswered || hasFailed(fn, logged) ? hex(logged.after("AX")) : OK;
  const isOk = DRIVE_SIZES.includes(fn) ? !hasFailed(fn, logged) : logged.after("AL") === 0;
  return isOk ? OK : hex(logged.after("AL"), 2);
}

/** The register in which a function returns a handle or a segment. */
export function savedRegister(fn: number): Register | undefined {
  const found = Object.entries(specOf(fn).results ?? {}).find(([, kind]) => kind === "handle" || kind === "segment");
  return found?.[0] as Register | undefined;
}

/** The argument that is an offset in ES. */
export function offsetInEs({ fn }: FuzzCall): Register | undefined {
  const [location] = argumentsOf(fn).find(([name]) => name.startsWith("ES:")) ?? [];
  return location?.slice("ES:".length) as Register | undefined;
}

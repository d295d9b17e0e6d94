import type { RegisterSet } from "../contract/stop.js";
import { hex } from "../support/hex.js";
import { registerOf, showRegister } from "./registers.js";
import type { FunctionSpec } from "./table/types.js";

export const OK = "ok";
const FAILED_STATUS = 0xff;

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

export function failsBy({ setsCarry, results, refusesWithFF }: FunctionSpec): "carry" | "al" | "nothing" {
  return setsCarry ? "carry" : results?.AL === "status" || refusesWithFF ? "al" : "nothing";
}

export function hasFailed(spec: FunctionSpec, after: RegisterSet): boolean {
  const by = failsBy(spec);
  return by === "carry" ? registerOf(after, "CF") === 1 : by === "al" && registerOf(after, "AL") === FAILED_STATUS;
}

/** `ok`, an error code of four digits, or a status in AL of two. */
export function outcomeOf(spec: FunctionSpec, before: RegisterSet, after: RegisterSet): string {
  if (failsBy(spec) === "al") {
    const isOk = spec.refusesWithFF ? !hasFailed(spec, after) : registerOf(after, "AL") === 0;
    return isOk ? OK : showRegister(after, "AL");
  }
  // A kernel that lacks a function may leave carry as it was, and AH. That is no handle.
  const isUnanswered = spec.results?.AX === "handle" && registerOf(after, "AH") === registerOf(before, "AH");
  return isUnanswered || hasFailed(spec, after) ? hex(registerOf(after, "AX")) : OK;
}

/** Whether a failure of this function sets the extended error. */
export function setsExtendedError(spec: FunctionSpec): boolean {
  return spec.setsCarry === true || (spec.args?.["DS:DX"]?.endsWith("fcb") ?? false);
}

import { LIMITS } from "../contract/limits.js";
import type { Caveat, TraceEntry } from "../contract/transcript.js";
import type { RegisterValues } from "../machine/registers.js";
import { hex } from "../support/hex.js";
import { changeableRegisters, findClobbered } from "./clobbers.js";
import { describeArgs, describeResult, hasFailed, type Scene } from "./operands.js";
import { findFunction } from "./table/index.js";

export type CallText = Pick<TraceEntry, "function" | "name" | "args" | "result">;

export const NO_RETURN = "no return";

export const TRACE_LIMIT: Caveat = {
  code: "trace-limit",
  message: `The trace holds only the first ${LIMITS.traceEntries} calls.`,
};

/** As it is entered. */
export function describeCall(vector: number, scene: Scene): CallText {
  const { number, isAx, spec } = findFunction(vector, scene.registers.ax);
  const shown = number === undefined ? "" : `${hex(number, isAx ? 4 : 2)}h`;
  return { function: shown, name: spec.name, args: describeArgs(spec, scene), result: NO_RETURN };
}

/** As it returns. `before` and the scene's registers may both have more than the 16-bit ones, which are then checked too. */
export function describeReturn(
  vector: number,
  before: RegisterValues,
  scene: Scene,
  checksStack = false,
): Pick<TraceEntry, "result" | "clobbered"> {
  const { spec } = findFunction(vector, before.ax);
  const result = describeResult(spec, scene);
  const changeable = changeableRegisters(vector, spec, hasFailed(spec, scene.flags));
  const stack = (["ss", "sp"] as const).filter((name) => checksStack && before[name] !== scene.registers[name]);
  const clobbered = [...findClobbered(changeable, before, scene.registers), ...stack];
  if (clobbered.length === 0) return { result };
  return { result: `${result}, clobbered ${clobbered.join(" ").toUpperCase()}`, clobbered };
}

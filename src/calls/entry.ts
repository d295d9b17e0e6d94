import { LIMITS } from "../contract/limits.js";
import type { Caveat, TraceEntry } from "../contract/transcript.js";
import type { RegisterValues } from "../machine/registers.js";
import { hex } from "../support/hex.js";
import { findClobbered } from "./clobbers.js";
import { describeArgs, describeResult, type Scene } from "./operands.js";
import { wordOf } from "./registers.js";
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
  const isChecked = (name: string): boolean => checksStack || !["ss", "sp"].includes(name);
  const clobbered = findClobbered(spec, { interrupt: vector, before, after: scene.registers })
    .map(wordOf)
    .filter(isChecked);
  if (clobbered.length === 0) return { result };
  return { result: `${result}, clobbered ${clobbered.join(" ").toUpperCase()}`, clobbered };
}

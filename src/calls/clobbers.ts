import type { CallRecord } from "../contract/call.js";
import { hasFailed } from "./conventions.js";
import { FLAG, partsOf, registerOf } from "./registers.js";
import { DOS } from "./table/index.js";
import type { FunctionSpec, Kind, Operands } from "./table/types.js";

const WORDS = ["AX", "BX", "CX", "DX", "SI", "DI", "BP", "DS", "ES", "FS", "GS", "SS", "SP"];
/** A pair of these kinds is itself the result. Any other pair only says where the result has been put. */
const PAIRS_BY_VALUE: Kind[] = ["pointer", "position"];
const known = new WeakMap<FunctionSpec, Record<"ok" | "failed", string[]>>();

/**
 * What a call has changed and must not: a register, a half such as `DH`, an upper half such as `ESI`, or `DF` for the
 * direction flag.
 */
export function findClobbered(spec: FunctionSpec, call: Pick<CallRecord, "interrupt" | "before" | "after">): string[] {
  const { interrupt, before, after } = call;
  if (!after || interrupt === "driver") return [];
  const clobbered: string[] = [];
  for (const name of keptRegisters(interrupt, spec)[hasFailed(spec, after) ? "failed" : "ok"]) {
    const wide = `e${name.toLowerCase()}`;
    if (registerOf(before, name) !== registerOf(after, name)) clobbered.push(name);
    else if (((before[wide] ?? 0) ^ (after[wide] ?? 0)) >>> 16) clobbered.push(`E${name}`);
  }
  if (((before.flags ?? 0) ^ (after.flags ?? 0)) & FLAG.direction) clobbered.push("DF");
  return clobbered;
}

/**
 * The registers that a call may leave changed: its results, those of `mayChange`, and AL, which no DOS promises to
 * keep. AH is kept only by the functions of INT 21h that do not report errors in AX.
 */
export function changeableRegisters(vector: number, spec: FunctionSpec, failed: boolean): Set<string> {
  const results = [spec.results, spec.otherResults, failed ? spec.errorResults : undefined].flatMap(registersOf);
  return new Set([vector === DOS && !spec.setsCarry ? "AL" : "AX", ...results, ...(spec.mayChange ?? [])]);
}

function keptRegisters(vector: number, spec: FunctionSpec): Record<"ok" | "failed", string[]> {
  let kept = known.get(spec);
  if (kept) return kept;
  kept = {
    ok: allBut(changeableRegisters(vector, spec, false)),
    failed: allBut(changeableRegisters(vector, spec, true)),
  };
  known.set(spec, kept);
  return kept;
}

function allBut(changeable: Set<string>): string[] {
  return WORDS.filter((word) => !changeable.has(word)).flatMap((word) => {
    const halves = word.endsWith("X") ? [`${word[0]}H`, `${word[0]}L`] : [];
    const keptHalves = halves.filter((half) => !changeable.has(half));
    return keptHalves.length < halves.length ? keptHalves : [word];
  });
}

function registersOf(operands: Operands = {}): string[] {
  return Object.entries(operands).flatMap(([location, kind]) => {
    const [first, second] = partsOf(location);
    return second === undefined ? [first] : PAIRS_BY_VALUE.includes(kind) ? [first, second] : [];
  });
}

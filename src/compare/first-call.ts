import type { TraceEntry } from "../contract/transcript.js";
import { callTitle } from "../report/trace-line.js";
import { firstDifferentIndex } from "./calls.js";
import { showLine } from "../report/output-text.js";

export interface FirstDifferentCall {
  /** Such as "3Dh open". */
  name: string;
  /** How it differs, where its decoded result does not show that. */
  how?: string;
}

type Sign = (reference: TraceEntry, candidate: TraceEntry) => string | undefined;

const CARRY = 1;
const RESULT_REGISTERS = ["bx", "cx", "dx", "es", "ds"];
/** An address or a segment among a call's arguments, which depends on how large the kernel is. */
const ADDRESS = /\b[0-9A-F]{4}:[0-9A-F]{4}\b|segment=[0-9A-F]{4}\b/g;

/** What registers can show of a call that is missing or wrong, the surest first. */
const SIGNS: Sign[] = [
  (a, b) => (setsCarry(b) && !setsCarry(a) ? "only the candidate sets carry" : undefined),
  (a, b) => {
    const name = RESULT_REGISTERS.find((each) => changes(a, each) && !changes(b, each));
    return name && `the candidate returns nothing in ${name.toUpperCase()}`;
  },
  (a, b) =>
    a.after && b.after && ((a.after.ax ?? 0) ^ (b.after.ax ?? 0)) & 0xff ? "it returns another AL" : undefined,
];

/**
 * The call from which two runs of one program part. That is the first whose result differs, if both sides asked the
 * same. If they did not, the program has acted on something earlier, which the registers may show.
 */
export function findFirstCall(reference: TraceEntry[], candidate: TraceEntry[]): FirstDifferentCall | undefined {
  const index = firstDifferentIndex(reference, candidate);
  const [a, b] = [reference[index], candidate[index]];
  if (a && b && isSameQuestion(a, b)) return { name: showLine(callTitle(a)) };
  const before = index < 0 ? reference : reference.slice(0, index);
  for (const sign of SIGNS) {
    for (const [at, call] of before.entries()) {
      const other = candidate[at];
      const how = other && isSameQuestion(call, other) && sign(call, other);
      if (how) return { name: showLine(callTitle(call)), how };
    }
  }
  return undefined;
}

function isSameQuestion(a: TraceEntry, b: TraceEntry): boolean {
  return a.function === b.function && a.args.replace(ADDRESS, "") === b.args.replace(ADDRESS, "");
}

function setsCarry({ before, after }: TraceEntry): boolean {
  return ((after?.flags ?? 0) & ~(before?.flags ?? 0) & CARRY) !== 0;
}

function changes({ before, after }: TraceEntry, register: string): boolean {
  return after !== undefined && after[register] !== before?.[register];
}

import type { TraceEntry } from "../contract/transcript.js";
import { callTitle, clobberLines, traceLine } from "../report/trace-line.js";
import { showLine } from "../report/output-text.js";

const CONTEXT = 2;
const MAX_LATER_CALLS = 8;
/** A far pointer, a segment, or the largest free block after a failure: each depends on how large the kernel is. */
const ABOUT_MEMORY = /(?<=^|, )([0-9A-F]{4}:|segment=)[0-9A-F]{4}(?=,|$)|(?<=^error.*), BX=[0-9A-F]{4}(?=,|$)/g;
const GET_TIME = "2Ch";

/** The first DOS call whose result differs, or that only one side made. A kernel's size and speed do not count. */
export function diffCalls(a: TraceEntry[], b: TraceEntry[]): string[] {
  const index = firstDifferentIndex(a, b);
  if (index < 0) return [];
  const show = (call: TraceEntry | undefined): string => (call ? showLine(traceLine(call)) : "no further call");
  const culprits = (call: TraceEntry | undefined): string[] => (call ? clobberLines(call).map(showLine) : []);
  const later = laterDifferences(a, b, index);
  const { step } = (a[index] ?? b[index])!;
  return [
    `@@ first DOS call that differs: call ${index + 1}, in ${step < 0 ? "the boot" : `step ${step + 1}`} @@`,
    ...a.slice(Math.max(0, index - CONTEXT), index).map((call) => ` ${show(call)}`),
    ...[show(a[index]), ...culprits(a[index])].map((line) => `-${line}`),
    ...[show(b[index]), ...culprits(b[index])].map((line) => `+${line}`),
    ...(later.length > 0 ? [`\\ Later calls that differ: ${later.join(", ")}`] : []),
  ];
}

/** Each function that clobbers registers on one side only, once, unless `diffCalls` shows it already. */
export function diffClobbers(a: TraceEntry[], b: TraceEntry[]): string[] {
  const first = firstDifferentIndex(a, b);
  const keyOf = (call: TraceEntry): string => `${callTitle(call)} ${call.clobbered?.join()}`;
  const linesOf = (sign: string, own: TraceEntry[], other: TraceEntry[]): string[] => {
    const known = new Set([...other, ...own.slice(first, first + 1)].map(keyOf));
    const fresh = own.filter((call) => call.clobbered && !known.has(keyOf(call)) && known.add(keyOf(call)));
    return fresh.flatMap((call) => [traceLine(call), ...clobberLines(call)]).map((line) => sign + showLine(line));
  };
  const lines = first < 0 ? [] : [...linesOf("-", a, b), ...linesOf("+", b, a)];
  return lines.length > 0 ? ["@@ clobbered registers @@", ...lines] : [];
}

/** -1 if there is none. */
export function firstDifferentIndex(a: TraceEntry[], b: TraceEntry[]): number {
  return (a.length > b.length ? a : b).findIndex((_, index) => comparedPart(a[index]) !== comparedPart(b[index]));
}

/** The other functions whose results differ, for as long as both sides make the same calls. */
function laterDifferences(a: TraceEntry[], b: TraceEntry[], first: number): string[] {
  const names = new Set<string>();
  for (const [offset, call] of a.slice(first).entries()) {
    const other = b[first + offset];
    if (call.function !== other?.function) break;
    if (comparedPart(call) !== comparedPart(other)) names.add(functionName(call));
  }
  return [...names].slice(1, 1 + MAX_LATER_CALLS);
}

function functionName(call: TraceEntry): string {
  return showLine(callTitle(call));
}

function comparedPart(call: TraceEntry | undefined): string {
  if (!call) return "";
  const result = call.function === GET_TIME ? "" : call.result.replace(ABOUT_MEMORY, "");
  return `${call.step} ${callTitle(call)} ${result} ${call.clobbered?.join() ?? ""}`;
}

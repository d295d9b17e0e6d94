import type { Setting } from "../calls/comparable.js";
import type { FieldDifference, Pair } from "../calls/compare.js";
import { compareRuns, recordOf, type CallDifference } from "../compare/calls.js";
import type { DetailedAnswer } from "../compare/differences.js";
import type { TracedCall } from "../contract/call.js";
import type { TraceEntry } from "../contract/transcript.js";
import { describeCall } from "./call-text.js";
import { showLine } from "./output-text.js";
import { callTitle, clobberLines, traceLine } from "./trace-line.js";

const CONTEXT = 2;
const MAX_LATER_CALLS = 8;

/**
 * The first call whose result differs or that only one side made, unless that is the one with the index `shown`, and then
 * each function that clobbers on one side only.
 */
export function traceSections(answers: Pair<DetailedAnswer>, setting: Setting, shown?: number): string[][] {
  const [{ calls: a }, { calls: b }] = answers;
  const differing =
    a && b
      ? [...compareRuns([a, b], setting)].filter(({ kind, fields }) => kind !== "arguments" || hasOwnResult(fields))
      : [];
  const [first] = differing;
  if (!first || !a || !b) return [];
  const later = [
    ...new Set(differing.filter(({ kind }) => kind !== "function").map((each) => titleOf(recordOf(each)))),
  ];
  const [heading, ...lines] = callSection("first DOS call that differs", first, answers);
  const context = a.filter(({ index }) => index < first.index).slice(-CONTEXT);
  const clobbers = [...newClobbers("-", answers[0], b, first), ...newClobbers("+", answers[1], a, first)];
  return [
    first.index === shown
      ? []
      : [
          heading!,
          ...context.map((call) => ` ${showLine(traceLine(entryOf(call)))}`),
          ...lines,
          ...(later.length > 1
            ? [`\\ Later calls that differ: ${later.slice(1, 1 + MAX_LATER_CALLS).join(", ")}`]
            : []),
        ],
    clobbers.length > 0 ? ["@@ clobbered registers @@", ...clobbers] : [],
  ];
}

/** One call on both sides, with what its line does not show of the difference. */
export function callSection(title: string, difference: CallDifference, answers: Pair<DetailedAnswer>): string[] {
  const { index, kind, calls, fields, fact } = difference;
  const { step } = recordOf(difference);
  const side = (which: 0 | 1): string[] => {
    const call = calls[which];
    if (!call)
      return [
        kind === "printing"
          ? "the same call, which prints its text and keeps the registers"
          : isLast(answers[which], index)
            ? "no further call"
            : "a call that prints",
      ];
    const hidden = fields
      .filter(isHidden)
      .map((each) => `${each.field.name}=${which ? each.candidate : each.reference}`);
    const printed = kind === "printing" && fields.length === 0 ? [`output="${call.printed ?? ""}"`] : [];
    const [line, ...culprits] = linesOf(call, answers[which]);
    const facts = fact ? [`    ${fact.name}: ${which ? fact.candidate : fact.reference}`] : [];
    return [[line, ...hidden, ...printed].join(", "), ...facts, ...culprits];
  };
  return [
    `@@ ${title}: call ${index + 1}, in ${step < 0 ? "the boot" : `step ${step + 1}`} @@`,
    ...side(0).map((line) => `-${showLine(line)}`),
    ...side(1).map((line) => `+${showLine(line)}`),
  ];
}

/** As in `3Dh open`. */
export function titleOf(call: TracedCall): string {
  return callTitle(entryOf(call));
}

function isLast({ calls = [] }: DetailedAnswer, index: number): boolean {
  return (calls.at(-1)?.index ?? -1) < index;
}

/** A call that prints other text has other arguments, and that is no doing of DOS's. */
function hasOwnResult(fields: FieldDifference[]): boolean {
  return fields.some(({ field }) => field.group !== "output");
}

function isHidden({ field }: FieldDifference): boolean {
  if (field.group === "kept") return field.inputAt !== undefined || field.name === "IF";
  return field.group !== "outcome" && field.group !== "result";
}

/** Each function once, and not the call that has been shown. */
function newClobbers(sign: string, own: DetailedAnswer, other: TracedCall[], shown: CallDifference): string[] {
  const keyOf = (call: TracedCall): string | undefined => {
    const entry = entryOf(call);
    return entry.clobbered && `${callTitle(entry)} ${entry.clobbered.join()}`;
  };
  const calls = own.calls ?? [];
  const known = new Set([undefined, ...[...other, ...calls.filter(({ index }) => index === shown.index)].map(keyOf)]);
  const fresh = calls.filter((call) => !known.has(keyOf(call)) && known.add(keyOf(call)));
  return fresh.flatMap((call) => linesOf(call, own)).map((line) => sign + showLine(line));
}

/** A detailed trace names the instructions that clobbered registers. */
function linesOf(call: TracedCall, { trace }: DetailedAnswer): string[] {
  const traced = trace?.[call.index];
  return [traceLine(entryOf(call)), ...(traced ? clobberLines(traced) : [])];
}

function entryOf(call: TracedCall): TraceEntry {
  return { step: call.step, interrupt: call.interrupt, ...describeCall(call) };
}

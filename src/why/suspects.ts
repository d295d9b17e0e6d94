import type { Setting } from "../calls/comparable.js";
import type { FieldDifference, Pair } from "../calls/compare.js";
import { hasFailed, isQuery } from "../calls/conventions.js";
import { siteOf } from "../calls/identity.js";
import { textToPrint } from "../calls/printing.js";
import { functionOf } from "../calls/record.js";
import { compareRuns, recordOf, type CallDifference } from "../compare/calls.js";
import { firstDifferentByte, type DetailedAnswer } from "../compare/differences.js";
import { groupBy } from "../support/group-by.js";
import { looseDifferences, tableDifferences } from "./loose-differences.js";
import { functionKey, type Traces } from "./traces.js";

/** One kind of difference: the calls of one function that differ in one field, in order. */
export interface Suspect {
  calls: [CallDifference, ...CallDifference[]];
  /** The one to show. */
  example: CallDifference;
}

export interface Lineup {
  /** The likeliest first. */
  suspects: Suspect[];
  /** A call that needs no experiment: it printed the first wrong byte, or did not return, while the runs were in step. */
  plain?: CallDifference;
  /** The first call that one side alone made, or made with other arguments. */
  parting?: CallDifference;
  /** The last call before the runs diverge. */
  lastInStep?: number;
}

const EXEC = 0x4b00;
/** Other arguments come last, since they may be no more than a temporary name. */
const PARTINGS = ["function", "return", "arguments"];

/**
 * Sorts the differences of two runs into kinds. The runs diverge at the first other byte of output, or the first other
 * function. Only if they are `detailed` does what follows that count too, with the clock, the disk and the tables.
 */
export function lineUp(traces: Traces, answers: Pair<DetailedAnswer>, setting: Setting, isDetailed: boolean): Lineup {
  const outputs = answers.map(({ outputBase64 }) => Buffer.from(outputBase64, "base64")) as Pair<Buffer>;
  const output = outputs[0].equals(outputs[1]) ? Infinity : firstDifferentByte(outputs);
  const compared = [...compareRuns(traces.calls, setting, traces.rows)];
  const isLate = ({ calls }: CallDifference): boolean => calls.some((call) => call && call.outputBefore > output);
  const end = compared.find((each) => each.kind === "function" || isLate(each))?.index ?? Infinity;
  // After the runs have parted, a program may wait for a key that the other has had no need of.
  const mayHang = answers[1].outcome !== "waiting-for-input";
  const counts = (each: CallDifference): boolean =>
    each.index < end || (isDetailed && (each.kind === "return" ? mayHang && !each.calls[1]?.after : !isLate(each)));
  const plain = compared.find((each) => counts(each) && isPlain(each, output));
  const more = isDetailed ? [...looseDifferences(traces, compared), ...tableDifferences(traces)] : [];
  const all = [...compared.flatMap(byField), ...more].sort((a, b) => a.index - b.index);
  const isEarly = (each: CallDifference): boolean => each.index < end && !isLate(each);
  const tested = all.filter((each) =>
    isDetailed ? !isOfMemoryChain(each) && !isHandedOn(each) : isEarly(each) && each.kind !== "arguments",
  );
  const kinds = groupBy(tested, (each) => `${functionKey(recordOf(each))} ${each.fact?.name ?? fieldKey(each)}`);
  const suspects = [...kinds.values()].map((calls): Suspect => {
    const first = calls[0]!;
    const example = isDetailed || changesState(first) ? first : calls.at(-1)!;
    return { calls: calls as Suspect["calls"], example };
  });
  // A call that did its work on one side only may have led to all that follows. Of the others, the latest is likeliest.
  const rank = ({ calls }: Suspect): number[] => {
    const latest = calls.findLast(isEarly);
    // DOS may be right to give another answer to another question, which an earlier result may have led to.
    if (calls[0].kind === "arguments") return [5, calls[0].index];
    if (changesState(calls[0])) return [latest ? 0 : 1, calls[0].index];
    if (calls[0].kind === "table") return [4, calls[0].index];
    return latest ? [2, -latest.index] : [3, calls[0].index];
  };
  const ranks = new Map(suspects.map((suspect) => [suspect, rank(suspect) as [number, number]]));
  return {
    suspects: suspects.sort((a, b) => ranks.get(a)![0] - ranks.get(b)![0] || ranks.get(a)![1] - ranks.get(b)![1]),
    plain: plain && withOutputFirst(plain),
    parting: PARTINGS.map((kind) => compared.find((each) => each.kind === kind && !recordOf(each).isShells)).find(
      Boolean,
    ),
    lastInStep: traces.calls[0].findLast(
      (call) => call.index < end && call.outputBefore <= output && textToPrint(call) === undefined,
    )?.index,
  };
}

/** Whether a call has done its work on one side only. */
function changesState(difference: CallDifference): boolean {
  const { number = 0, spec } = functionOf(recordOf(difference));
  const failures = difference.calls.filter((each) => each?.after && hasFailed(spec, each.after));
  return !isQuery(number) && difference.fields[0]?.field.group === "outcome" && failures.length === 1;
}

/** With other arguments other values are to be expected, as other handles are in another shell. A failure or a clobbered register is not. */
function byField(difference: CallDifference): CallDifference[] {
  const [a, b] = difference.calls;
  const isOfTwoShells = a && b && siteOf(a) !== siteOf(b) && functionOf(a).spec.results?.AX === "handle";
  const isOtherQuestion = difference.kind === "arguments" || isOfTwoShells;
  const counts = ({ field }: FieldDifference): boolean =>
    !isOtherQuestion || field.group === "outcome" || field.name === "CF" || (field.group === "kept" && !field.inputAt);
  return difference.fields.filter(counts).map((field) => ({ ...difference, fields: [field] }));
}

/** To put another system's MCB in would break the chain. The audit looks at those. */
function isOfMemoryChain({ fields: [first] }: CallDifference): boolean {
  return first?.field.group === "memory" && first.field.place.endsWith("-1");
}

/** Whether a field of an FCB differed before the call, which has left it as it was on both sides. */
function isHandedOn({ calls, fields: [first] }: CallDifference): boolean {
  if (first?.field.group !== "memory" || first.field.place !== "DS:DX") return false;
  const { offset, bytes } = first.field.member;
  const fieldIn = (buffer = ""): string => buffer.slice(2 * offset, 2 * (offset + bytes));
  return calls.every((call) => call?.fcb && fieldIn(call.fcb) === fieldIn(call.buffersAfter["DS:DX"]));
}

function fieldKey({ fields: [first] }: CallDifference): string {
  const { field, reference, candidate } = first!;
  return `${field.group} ${field.name} ${field.group === "outcome" ? [reference, candidate] : ""}`;
}

function isPlain(difference: CallDifference, output: number): boolean {
  const { kind, fields, calls } = difference;
  const call = recordOf(difference);
  // An EXEC stays open if its child does not end.
  if (kind === "return") return functionOf(call).number !== EXEC;
  if (kind === "arguments") return false;
  const misprints = kind === "printing" ? fields.length === 0 : fields.some(({ field }) => field.group === "output");
  const length = textToPrint(call)?.length ?? 0;
  return (
    misprints && calls.some((each) => each && each.outputBefore + Math.max(each.printed?.length ?? 0, length) > output)
  );
}

/** The first field is the one that is blamed. Only a call's failure says more than what it printed. */
function withOutputFirst(call: CallDifference): CallDifference {
  const leads = ({ field }: FieldDifference): number => Number(field.group === "outcome" || field.group === "output");
  return { ...call, fields: call.fields.toSorted((a, b) => leads(b) - leads(a)) };
}

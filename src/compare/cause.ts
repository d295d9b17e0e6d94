import type { Setting } from "../calls/comparable.js";
import type { FieldDifference, Pair } from "../calls/compare.js";
import { hasFailed, isQuery } from "../calls/conventions.js";
import { textToPrint } from "../calls/printing.js";
import { bytesOf, functionOf } from "../calls/record.js";
import { partsOf, wordOf } from "../calls/registers.js";
import type { Substitute, TracedCall } from "../contract/call.js";
import { compareRuns, type CallDifference } from "./calls.js";
import { agree, firstDifferentByte, type DetailedAnswer, type Difference, type StepEnd } from "./differences.js";

/** Why a candidate's answer is not the reference's. */
export type Cause =
  | { kind: "call"; call: CallDifference }
  | { kind: "drive"; drive: string }
  /** The program went wrong before it called DOS, so it may not be the one that was given. */
  | { kind: "start" }
  /** No call explains it, or the calls are not known, as those of a host program are not. */
  | { kind: "answer"; difference: Difference; hasCalls: boolean };

/** Runs the reference again, with other results for some of its calls. */
export type Experiment = (substitutes: Substitute[]) => Promise<DetailedAnswer>;

const MAX_EXPERIMENTS = 4;
const EXEC = 0x4b00;
const FLAGS = ["CF", "ZF", "DF", "IF"];

/**
 * Finds the call that makes two answers differ. Kernels differ in much that no program minds, so each suspect is tested:
 * the reference is given the candidate's results for that call, and it is blamed only if the answer then changes. With no
 * `experiment`, only a call that comes straight before the two runs diverge is blamed.
 */
export async function findCause(
  [reference, candidate]: Pair<DetailedAnswer>,
  differences: Difference[],
  setting: Setting,
  experiment?: Experiment,
): Promise<Cause> {
  const notRun = differences.find(
    (each) => each.kind === "step" && each.index < candidate.steps.length - 1 && isNotRun(each.values),
  );
  const hasCalls = Boolean(reference.calls && candidate.calls);
  const unexplained: Cause = { kind: "answer", difference: notRun ?? differences[0]!, hasCalls };
  // No result of a call explains damage, or a change to a file that the reference left alone.
  const [first] = differences;
  if (first?.kind === "damage" || (first?.kind === "file-effect" && !first.reference)) return unexplained;
  if (!reference.calls || !candidate.calls) return unexplained;
  if (failsToStart(reference, candidate)) return { kind: "start" };
  const output = differences.find((each) => each.kind === "output");
  const calls = compareRuns([reference.calls, candidate.calls], setting);
  const { suspects, plain, end } = findSuspects(calls, output ? firstDifferentByte(output.values) : Infinity);
  if (plain) return { kind: "call", call: plain };

  if (!experiment) {
    const last = reference.calls.findLast(
      (call) => call.index < end.index && call.outputBefore <= end.output && textToPrint(call) === undefined,
    );
    const call = suspects.find(({ index }) => index === last?.index);
    return call ? { kind: "call", call } : unexplained;
  }
  for (const alike of groupSuspects(suspects).slice(0, MAX_EXPERIMENTS)) {
    const substitutes = alike.map(substituteFor).filter((each) => each !== undefined);
    // What cannot be put in, such as a handler that was never called, is a difference in what the program did.
    const matters = substitutes.length < alike.length || !agree(reference, await experiment(substitutes));
    if (matters) return { kind: "call", call: changesState(alike[0]!) ? alike[0]! : alike.at(-1)! };
  }
  return unexplained;
}

/**
 * The calls that differ before the two runs diverge, which they do at the first other byte of output, `output`, or at
 * the first other function. A call is `plain` if it is where they diverge: it printed the wrong byte, or did not return.
 */
function findSuspects(
  calls: Iterable<CallDifference>,
  output: number,
): { suspects: CallDifference[]; plain?: CallDifference; end: { index: number; output: number } } {
  const suspects: CallDifference[] = [];
  for (const call of calls) {
    const { kind, index, fields } = call;
    const made = call.calls.filter((each) => each !== undefined);
    const end = { index, output };
    // DOS cannot be held to its answer to another question.
    if (kind === "arguments") continue;
    if (kind === "function" || made.some(({ outputBefore }) => outputBefore > output)) return { suspects, end };
    const misprints = kind === "printing" ? fields.length === 0 : fields.some(({ field }) => field.group === "output");
    const printsThere = made.some(
      ({ outputBefore, printed = "" }) =>
        outputBefore + Math.max(printed.length, textToPrint(made[0]!)?.length ?? 0) > output,
    );
    // An EXEC stays open if its child does not end.
    if (kind === "return" && functionOf(made[0]!).number !== EXEC) return { suspects, plain: call, end };
    if (misprints && printsThere) return { suspects, plain: withOutputFirst(call), end };
    if (fields.length > 0) suspects.push(call);
  }
  return { suspects, end: { index: Infinity, output } };
}

/** The first field is the one that is blamed. Only a call's failure says more than what it printed. */
function withOutputFirst(call: CallDifference): CallDifference {
  const leads = ({ field }: FieldDifference): number => Number(field.group === "outcome" || field.group === "output");
  return { ...call, fields: call.fields.toSorted((a, b) => leads(b) - leads(a)) };
}

/**
 * By function and field, the likeliest first. Those are calls that did their work on one side only, from the earliest,
 * since all that follows may come of them; and then the others, from the latest.
 */
function groupSuspects(suspects: CallDifference[]): CallDifference[][] {
  const groups = new Map<string, CallDifference[]>();
  for (const call of [...suspects.filter(changesState), ...suspects.filter((each) => !changesState(each)).reverse()]) {
    const [{ field }] = call.fields as [FieldDifference];
    const key = JSON.stringify([functionOf(recordOf(call)).number, field.group, field.name]);
    if (!groups.get(key)?.push(call)) groups.set(key, [call]);
  }
  return [...groups.values()].map((alike) => alike.sort((a, b) => a.index - b.index));
}

/** Whether a line has started a program on the reference alone, as when the candidate lacks a utility. */
function isNotRun([reference, candidate]: Pair<StepEnd | undefined>): boolean {
  return typeof reference?.exitCode === "number" && candidate?.exitCode === null;
}

/** Whether the first line's program ran on both sides, and came to a DOS call on the reference alone. */
function failsToStart(reference: DetailedAnswer, candidate: DetailedAnswer): boolean {
  const hasEnded = ({ steps }: DetailedAnswer): boolean => typeof steps[0]?.exitCode === "number";
  const hasCalled = ({ calls, outputBase64 }: DetailedAnswer): boolean => Boolean(calls?.length || outputBase64);
  const hasRun = hasEnded(candidate) || (candidate.outcome !== "completed" && candidate.steps.length === 1);
  return hasEnded(reference) && hasCalled(reference) && hasRun && !hasCalled(candidate);
}

export function recordOf({ calls }: CallDifference): TracedCall {
  return calls[0] ?? calls[1]!;
}

function changesState(call: CallDifference): boolean {
  const { number = 0, spec } = functionOf(recordOf(call));
  const failures = call.calls.filter((each) => each?.after && hasFailed(spec, each.after));
  return !isQuery(number) && call.fields[0]?.field.group === "outcome" && failures.length === 1;
}

function substituteFor(call: CallDifference): Substitute | undefined {
  const { index, fields } = call;
  const [reference, candidate] = call.calls;
  const { spec } = functionOf(recordOf(call));
  const after = candidate?.after ?? {};
  const substitute: Substitute = {
    index,
    isRefused: changesState(call) && hasFailed(spec, after),
    registers: {},
    buffers: {},
  };
  const take = (name = "", from = after): void => {
    const key = FLAGS.includes(name) ? "flags" : wordOf(name.replace(/^E(?=..$)/, ""));
    substitute.registers[key] = from[key] ?? 0;
  };
  for (const { field, candidate: value } of fields) {
    if (field.group === "outcome") ["AX", "CF"].forEach((name) => take(name));
    else if (field.group === "result") partsOf(field.location).forEach((name) => take(name));
    else if (field.group === "kept" && !field.inputAt) take(field.name, value === "kept" ? reference?.before : after);
    else if (field.group === "memory") {
      const { offset, bytes } = field.member;
      const buffer = bytesOf(substitute.buffers[field.place] ?? reference?.buffersAfter[field.place]);
      bytesOf(candidate?.buffersAfter[field.place]).copy(buffer, offset, offset, offset + bytes);
      substitute.buffers[field.place] = buffer.toString("hex");
    } else return undefined;
  }
  return substitute;
}

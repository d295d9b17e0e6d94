import { findClobbered } from "../calls/clobbers.js";
import { Comparable, newDrivesOf, type Returned, type Setting } from "../calls/comparable.js";
import { compareCall, type FieldDifference, type Pair } from "../calls/compare.js";
import { argumentsOf } from "../calls/identity.js";
import { textToPrint } from "../calls/printing.js";
import { fillsOf, functionOf, inputsOf } from "../calls/record.js";
import { DOS } from "../calls/table/index.js";
import type { TracedCall } from "../contract/call.js";
import type { DetailedCall } from "../contract/experiment.js";
import { DEFAULTS } from "../contract/limits.js";
import type { Request } from "../contract/request.js";
import type { Transcript } from "../contract/transcript.js";
import { alignCalls, type Row } from "./align.js";
import type { DetailedAnswer } from "./differences.js";

/** A place at which the calls of two runs differ. */
export interface CallDifference {
  /**
   * - `result`: both made the call, and DOS answered otherwise. `fields` says in what.
   * - `arguments`: they called one function with other arguments. `fields` has any differences in the results.
   * - `printing`: one side printed what it was given and kept the registers, so it has no record. The other did not.
   * - `return`: the call came back on one side only.
   * - `function`: they called other functions, or one side made no further call.
   * - `table`: it leads to a table of DOS's that differs, in `fact`.
   * - `effect`: its results are the same, and it has left something else behind: `fact`.
   */
  kind: "result" | "arguments" | "printing" | "return" | "function" | "table" | "effect";
  /** In the reference's run. */
  index: number;
  calls: Row;
  fields: FieldDifference[];
  fact?: Fact;
}

/** Something other than a call's results, with its value on each side. */
export interface Fact {
  name: string;
  reference: string;
  candidate: string;
}

/** The request with what a diff compares beside the answer: the effects, and the records of any trace. */
export function forDiff<Question extends Request>(request: Question, effects: true | "causes" = true): Question {
  const { trace, debug } = request;
  // An empty `debug` asks for the stop at the end, which one of switches alone does not.
  const kept = debug && Object.keys(debug).length === 0 ? { history: 0 } : debug;
  return { ...request, debug: { ...kept, effects, ...(trace && { calls: true }) } };
}

/** The transcript that the request itself asked for. */
export function asAsked(transcript: Transcript, { debug }: Request): Transcript {
  const { calls, drivesUsed, effects, ...rest } = transcript;
  return { ...rest, ...(debug?.calls && { calls, drivesUsed }), ...(debug?.effects && { effects }) };
}

/** What the two sides of one request have in common. */
export function settingOf(request: Pick<Request, "clock" | "drives">, a: DetailedAnswer, b: DetailedAnswer): Setting {
  return {
    clock: request.clock ?? DEFAULTS.clock,
    hasSameDate: true,
    hasSameDisk: a.provenance?.imageSha256 === b.provenance?.imageSha256,
    newDrives: newDrivesOf(request.drives),
  };
}

/** Each place at which the aligned calls of two runs differ, in order. The shell's calls count only where both made them. */
export function* compareRuns(
  runs: Pair<DetailedCall[]>,
  setting: Setting,
  rows = alignCalls(runs),
): Generator<CallDifference> {
  const comparable = new Comparable(setting);
  const indexes = runs.map((calls) => new Set(calls.map(({ index }) => index)));
  const lastOfCandidate = runs[1].at(-1)?.index ?? -1;
  /** The candidate's index less the reference's, at the last call that both made. */
  let shift = 0;
  let isApart = false;
  for (const [at, calls] of rows.entries()) {
    const [reference, candidate] = calls;
    const only = reference ?? candidate!;
    const index = reference?.index ?? only.index - shift;
    if (reference && candidate) {
      [shift, isApart] = [candidate.index - reference.index, false];
      yield* comparePair([reference, candidate], comparable);
    } else if (only.isShells || isApart) continue;
    // A candidate with no further record may have crashed, where a reference has only printed what it was given.
    else if (index + shift <= lastOfCandidate && textToPrint(only) !== undefined && lacksRecord(index, !reference))
      yield { kind: "printing", index, calls, fields: clobbersOfOneSide(only, only === reference) };
    else {
      isApart = true;
      const other = reference && nextOfCandidate(rows, at);
      yield { kind: "function", index, calls: [reference, candidate ?? other], fields: [] };
    }
  }

  function lacksRecord(index: number, isReference: boolean): boolean {
    return !(isReference ? indexes[0]!.has(index) : indexes[1]!.has(index + shift));
  }
}

export function recordOf({ calls }: Pick<CallDifference, "calls">): DetailedCall {
  return calls[0] ?? calls[1]!;
}

function nextOfCandidate(rows: Row[], from: number): DetailedCall | undefined {
  for (let at = from; at < rows.length; at++) if (rows[at]![1] && !rows[at]![1]!.isShells) return rows[at]![1];
  return undefined;
}

function comparePair(calls: Pair<DetailedCall>, comparable: Comparable): CallDifference[] {
  const [reference, candidate] = calls;
  const { index } = reference;
  if (!reference.after !== !candidate.after) return [{ kind: "return", index, calls, fields: [] }];
  const fields = reference.after ? compareResults(calls as Pair<Returned>, comparable) : [];
  if (argumentsOf(reference) !== argumentsOf(candidate)) return [{ kind: "arguments", index, calls, fields }];
  return fields.length > 0 ? [{ kind: "result", index, calls, fields }] : [];
}

function compareResults(pair: Pair<Returned>, comparable: Comparable): FieldDifference[] {
  const [reference, candidate] = pair;
  const { number, spec } = functionOf(reference);
  const question = {
    fn: reference.interrupt === DOS ? number : undefined,
    spec,
    fills: fillsOf(spec, inputsOf(reference)),
  };
  const sideOf = ({ before }: Returned) => ({ ownSegment: before.cs ?? 0 });
  return compareCall(question, pair, [sideOf(reference), sideOf(candidate)], comparable);
}

function clobbersOfOneSide(call: TracedCall, isReference: boolean): FieldDifference[] {
  const [reference, candidate] = isReference ? ["changed", "kept"] : ["kept", "changed"];
  return findClobbered(functionOf(call).spec, call).map((name) => ({
    field: { group: "kept", name },
    reference,
    candidate,
  }));
}

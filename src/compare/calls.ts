import { findClobbered } from "../calls/clobbers.js";
import { Comparable, type Returned, type Setting } from "../calls/comparable.js";
import { compareCall, type FieldDifference, type Pair } from "../calls/compare.js";
import { textToPrint } from "../calls/printing.js";
import { fillsOf, functionOf, inputsOf } from "../calls/record.js";
import { partsOf, registerOf } from "../calls/registers.js";
import { DOS } from "../calls/table/index.js";
import type { Kind } from "../calls/table/types.js";
import type { TracedCall } from "../contract/call.js";
import { DEFAULTS } from "../contract/limits.js";
import type { Request } from "../contract/request.js";
import type { Transcript } from "../contract/transcript.js";
import type { DetailedAnswer } from "./differences.js";

/** A place at which the calls of two runs differ. */
export interface CallDifference {
  /**
   * - `result`: both made the call, and DOS answered otherwise. `fields` says in what.
   * - `arguments`: they called one function with other arguments. `fields` has any differences in the results.
   * - `printing`: one side printed what it was given and kept the registers, so it has no record. The other did not.
   * - `return`: the call came back on one side only.
   * - `function`: they called other functions, or one side made no further call. Nothing after that is compared.
   */
  kind: "result" | "arguments" | "printing" | "return" | "function";
  index: number;
  calls: Pair<TracedCall | undefined>;
  fields: FieldDifference[];
}

/** Arguments of these kinds depend on where the program was loaded. */
const ADDRESSES: Kind[] = ["pointer", "buffer", "block", "segment", "paragraphs"];
const NUMBER_PAIRS: Kind[] = ["position", "distance"];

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
    hasFloppy: Boolean(request.drives?.A),
  };
}

/** Walks the calls of two runs of one program side by side, for as long as they call the same functions. */
export function* compareRuns([a, b]: Pair<TracedCall[]>, setting: Setting): Generator<CallDifference> {
  const comparable = new Comparable(setting);
  for (let [left, right] = [0, 0]; left < a.length || right < b.length;) {
    const index = Math.min(a[left]?.index ?? Infinity, b[right]?.index ?? Infinity);
    // A candidate with no further record may have crashed, where a reference has only printed what it was given.
    const hasMore = right < b.length;
    const calls: CallDifference["calls"] = [
      a[left]?.index === index ? a[left++] : undefined,
      b[right]?.index === index ? b[right++] : undefined,
    ];
    const [reference, candidate] = calls;
    const only = reference ?? candidate!;
    if (!(reference && candidate) && hasMore && textToPrint(only) !== undefined) {
      yield { kind: "printing", index, calls, fields: clobbersOfOneSide(only, only === reference) };
    } else if (!reference || !candidate || !isSameFunction(reference, candidate)) {
      return yield { kind: "function", index, calls, fields: [] };
    } else if (!reference.after !== !candidate.after) {
      yield { kind: "return", index, calls, fields: [] };
    } else {
      const fields = reference.after ? compareResults([reference, candidate] as Pair<Returned>, comparable) : [];
      if (!hasSameArguments(reference, candidate)) yield { kind: "arguments", index, calls, fields };
      else if (fields.length > 0) yield { kind: "result", index, calls, fields };
    }
  }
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

function isSameFunction(a: TracedCall, b: TracedCall): boolean {
  return a.step === b.step && a.interrupt === b.interrupt && functionOf(a).number === functionOf(b).number;
}

function hasSameArguments(a: TracedCall, b: TracedCall): boolean {
  const { name, args = {} } = functionOf(a).spec;
  // Which registers an unknown function reads is unknown too.
  if (name === "unknown") return true;
  return Object.entries(args).every(([location, kind]) => {
    if (ADDRESSES.includes(kind)) return true;
    if (location.includes(":") && !NUMBER_PAIRS.includes(kind))
      return a.buffersBefore[location] === b.buffersBefore[location];
    return partsOf(location).every((part = "") => registerOf(a.before, part) === registerOf(b.before, part));
  });
}

import { ATTRIBUTES, AUDITS, BLOCK_SIZE, POSITION } from "../calls/audits.js";
import type { Pair } from "../calls/compare.js";
import { argumentsOf } from "../calls/identity.js";
import { functionOf } from "../calls/record.js";
import { findFunction, DOS } from "../calls/table/index.js";
import type { CallDifference } from "../compare/calls.js";
import { findDifferences } from "../compare/differences.js";
import type { CallChange, DetailedCall } from "../contract/experiment.js";
import { groupBy } from "../support/group-by.js";
import { better, isWhole, type Results } from "./bisect.js";
import { filesIn } from "./deviation.js";
import { CANDIDATE, type Lab, type Verdict } from "./lab.js";
import { Traces, functionKey } from "./traces.js";
import { resultsOf, seekTo, type Change } from "./transplant.js";

/** A guess at what the candidate has done in place of a call, as a change to the reference's. */
export type Imitation = (candidate: DetailedCall, reference: DetailedCall) => Change | undefined;

const [READ, WRITE, SEEK] = [0x3f, 0x40, 0x42];
const MOVES = [READ, WRITE, SEEK];
const TAKE_ATTRIBUTES = [0x3c, 0x4301, 0x5b, 0x6c];

export const DOES_NOTHING: Imitation = (call) => ({ ...resultsOf(call), isSkipped: true });

/** `least` is the smallest count that is known to lose the byte. */
export function losesLastByte(least: number): Imitation {
  return (call) => {
    const { cx = 0 } = call.before;
    return functionOf(call).number === WRITE && cx >= least && cx > 0
      ? { ...resultsOf(call), args: { cx: cx - 1 } }
      : undefined;
  };
}

/**
 * Finds the calls that give the right results and do the wrong thing. Both sides run again, and after each call DOS is asked
 * what that has left. Only calls before the `symptom` count, and its own function, which may lie, is no witness.
 */
export async function auditCalls(lab: Lab, symptom?: DetailedCall): Promise<Results> {
  const results: Results = { leads: [], harmless: [] };
  const [reference, candidate] = await lab.runBoth(() => ({ audits: true }));
  if (!reference || !candidate) return results;
  const traces = new Traces([reference, candidate]);
  const wrongFiles = filesIn(findDifferences(...lab.answers));
  const all = traces.pairs.flatMap((calls) => differencesOf(traces, calls, symptom));
  const byFile = groupBy(all, ({ calls, fact }) => `${fact!.name} ${traces.filesOf(calls[0]!)}`);
  // Once a call has said that it moved elsewhere, or was asked to, that position is wrong with good reason.
  const differences = [...byFile.values()]
    .filter(([first]) => !hasMovedOpenly(first!))
    .flat()
    .sort((a, b) => a.index - b.index);
  for (const kind of groupBy(differences, ({ calls }) => functionKey(calls[0]!)).values()) {
    const call = kind[0]!;
    // Once a file's state differs, it does after every call on that file.
    const isOwn = !results.leads.some((lead) => lead.call.fact?.name === call.fact?.name);
    if (call.index >= (symptom?.index ?? Infinity) || !isOwn || results.leads.some(isWhole)) continue;
    const imitations = imitationsOf(call);
    let verdict = await testImitations(lab, traces, kind, imitations);
    // A later call may have done as little, and left the right state by chance.
    const all = fromHereOn(traces, call);
    if (verdict?.matters && verdict.share < 1 && all.length > kind.length)
      verdict = better(verdict, await testImitations(lab, traces, all, imitations));
    // An imitation is a guess, so it cannot clear a call on a file that is wrong in the answer.
    const files = kind.flatMap(({ calls }) => traces.filesOf(calls[0]!));
    const isInAnswer = files.some((file) => wrongFiles.includes(file));
    if (verdict && !verdict.matters && !isInAnswer) results.harmless.push(call);
    else results.leads.push({ call, verdict, traces, files });
  }
  return results;
}

/** A call, and each later one of its function that both sides made. */
export function fromHereOn(traces: Traces, { calls: [first] }: CallDifference): Pick<CallDifference, "calls">[] {
  const isLater = (call: DetailedCall): boolean =>
    call.index >= first!.index && functionKey(call) === functionKey(first!);
  const isOnFile = (call: DetailedCall): boolean => traces.filesOf(call).length > 0;
  return traces.pairs
    .filter(([call]) => isLater(call) && isOnFile(call) === isOnFile(first!))
    .map((calls) => ({ calls }));
}

/** Has the reference do each imitation in place of these calls, until one gives the whole failure. */
export async function testImitations(
  lab: Lab,
  traces: Traces,
  differences: Pick<CallDifference, "calls">[],
  imitations: Imitation[],
): Promise<Verdict | undefined> {
  const later = traces.laterAlone(CANDIDATE, differences[0]!.calls[1]!).map((call) => [call, call]);
  const pairs = [...differences.map(({ calls }) => calls), ...later] as Pair<DetailedCall>[];
  let best: Verdict | undefined;
  for (const imitate of imitations) {
    const changes = pairs.flatMap(([own, given]): CallChange[] => {
      const change = imitate(given, own);
      return change ? [{ ...traces.addressOf(own), ...change }] : [];
    });
    const verdict = changes.length > 0 && best?.share !== 1 ? await lab.imitate(changes) : undefined;
    best = best ? better(best, verdict) : verdict;
  }
  return best;
}

function hasMovedOpenly({ calls }: CallDifference): boolean {
  const { number = 0 } = functionOf(calls[0]!);
  const [a, b] = (calls as Pair<DetailedCall>).map((call) =>
    [argumentsOf(call), call.after?.ax, number === SEEK && call.after?.dx].join(),
  );
  return MOVES.includes(number) && a !== b;
}

function differencesOf(traces: Traces, calls: Pair<DetailedCall>, symptom?: DetailedCall): CallDifference[] {
  const [a = {}, b = {}] = calls.map(({ audit }) => audit);
  const names = Object.keys(a).filter((name) => name in b && a[name] !== b[name]);
  if (names.length === 0) return [];
  const { number = 0 } = functionOf(calls[0]);
  const isWitness = (name: string): boolean => {
    const { ax = 0 } = AUDITS[number]?.find((audit) => audit.name === name)?.ask({}, {}) ?? {};
    // A device has no position.
    if (name === POSITION && traces.filesOf(calls[0]).length === 0) return false;
    return !symptom || findFunction(DOS, ax).number !== functionOf(symptom).number;
  };
  return names
    .filter(isWitness)
    .slice(0, 1)
    .map((name) => {
      const fact = { name, reference: a[name]!, candidate: b[name]! };
      return { kind: "effect", index: calls[0].index, calls, fields: [], fact };
    });
}

function imitationsOf({ calls, fact }: CallDifference): Imitation[] {
  const audited = ({ audit = {} }: DetailedCall): number => Number(`0x${audit[fact!.name]?.slice(0, -1)}`);
  const { number = 0, spec } = functionOf(calls[0]!);
  // A call that is left out gives no handle.
  const nothing = spec.results?.AX === "handle" ? [] : [DOES_NOTHING];
  if (Number.isNaN(audited(calls[1]!))) return nothing;
  if (fact!.name === ATTRIBUTES && TAKE_ATTRIBUTES.includes(number))
    return [(call) => ({ args: { cx: audited(call) || 0 } })];
  if (fact!.name === BLOCK_SIZE && spec.results)
    return [(call) => (audited(call) ? { args: { bx: audited(call) } } : undefined)];
  // A handle that the reference has closed has no position.
  if (fact!.name !== POSITION || Number.isNaN(audited(calls[0]!))) return nothing;
  const moves: Imitation = (call, { before, after = {} }) => {
    const position = audited(call);
    const bx = (spec.results?.AX === "handle" ? after.ax : before.bx) ?? 0;
    return Number.isNaN(position)
      ? undefined
      : { followUp: { ...seekTo({ dx: position >>> 16, ax: position & 0xffff }), bx } };
  };
  return number === WRITE ? [losesLastByte(calls[1]!.before.cx ?? 0), moves, ...nothing] : [moves];
}

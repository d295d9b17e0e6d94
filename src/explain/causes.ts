import type { Pair } from "../calls/compare.js";
import { isQuery } from "../calls/conventions.js";
import { functionOf } from "../calls/record.js";
import { recordOf, type CallDifference } from "../compare/calls.js";
import type { DetailedAnswer, Difference } from "../compare/differences.js";
import type { CallRecord } from "../contract/call.js";
import type { DetailedCall } from "../contract/experiment.js";
import type { WhyCause, WhyReport } from "../contract/why.js";
import { replayToFirstDifference, replayToProbe, type Replayed } from "../fuzz/targets/calls/replay/replay.js";
import { sliceOf, slicesByFile } from "../fuzz/targets/calls/replay/slice.js";
import { Sides } from "../fuzz/targets/calls/run/sides.js";
import type { Pair as Systems } from "../fuzz/targets/pair.js";
import { describeDamage } from "../report/effects-text.js";
import { describeLead, functionName, lineOf, nameOf, showCall } from "../report/why-text.js";
import { groupBy } from "../support/group-by.js";
import { isWhole, type Lead } from "../why/bisect.js";
import { filesIn } from "../why/deviation.js";
import type { Investigation } from "../why/investigate.js";
import { writeDirectProbe } from "./direct-probes.js";

/** `probe` is that of the first cause. */
export type Explained = Pick<WhyReport, "causes" | "harmless" | "diff" | "parting" | "warnings"> & { probe?: Replayed };

interface Evidence {
  /** There is none for a host program, whose calls cannot be seen. */
  found?: Investigation;
  differences: Difference[];
  answers: Pair<DetailedAnswer>;
}

type Found = [cause: WhyCause, probe?: Replayed];

const MAX_CAUSES = 5;
/** With no confirmed cause, the calls on so many files are replayed from each side. */
const MAX_FILES = 6;

/** Words the leads of an investigation, and finds their probes. If none is confirmed, a replay looks for more. */
export async function explain(systems: Systems, { found, differences, answers }: Evidence): Promise<Explained> {
  let opened: Promise<Sides> | undefined;
  const sides = (): Promise<Sides> => (opened ??= Sides.open(systems));
  const byFunction = groupBy(found?.leads ?? [], ({ call }) => functionName(recordOf(call)));
  const likeliest = [...byFunction.values()].map(([first]) => first!).slice(0, MAX_CAUSES);
  const leads: Lead[] = [];
  const causes: Found[] = [];
  for (const lead of likeliest) {
    const { call, verdict, traces = found!.traces } = lead;
    const isWorthProbe = leads.length === 0 || verdict?.isConfirmed;
    const probe = isWorthProbe ? await probeOf(systems, sides, call, traces.calls) : undefined;
    if (lead.needsProbe && !probe) continue;
    const cause = {
      title: describeLead(call),
      function: functionName(recordOf(call)),
      confirmed: verdict?.isConfirmed ?? false,
    };
    leads.push(lead);
    causes.push([{ ...cause, call: showCall(call) }, probe]);
  }
  // A lead that accounts for nothing of the failure is less likely than what is found now.
  const weak = leads.findIndex(
    ({ call, verdict }) => !verdict?.share && call.kind !== "effect" && call !== found?.plain,
  );
  const isConfirmed = leads.some(({ verdict }) => verdict?.isConfirmed);
  const more = leads.some(isWhole) ? [] : damageCauses(differences);
  if (!isConfirmed && (weak === 0 || leads.length === 0) && more.length === 0)
    more.push(...(await replayFiles(sides, answers, differences)));
  const isNew = ([cause]: Found, at: number): boolean =>
    ![...causes, ...more.slice(0, at)].some(([other]) => other.function === cause.function);
  causes.splice(weak < 0 ? causes.length : weak, 0, ...more.filter(isNew));
  causes.splice(MAX_CAUSES);

  const harmless = (found?.harmless ?? []).map((call) => ({
    title: describeLead(call),
    function: functionName(recordOf(call)),
  }));
  return {
    causes: causes.map(([cause, probe]) => ({ ...cause, ...(probe && partsOf(probe)) })),
    harmless: harmless.filter((each) => !causes.some(([cause]) => cause.function === each.function)),
    ...(!isConfirmed && found?.parting && { parting: showCall(found.parting) }),
    warnings: [],
    probe: causes[0]?.[1],
  };
}

/** Either side's calls will do. The reference's come first, since they are those of a program that works. */
async function probeOf(
  systems: Systems,
  sides: () => Promise<Sides>,
  difference: CallDifference,
  traces: Pair<DetailedCall[]>,
): Promise<Replayed | undefined> {
  const { kind, calls, fields } = difference;
  const field =
    fields[0]?.field ?? (kind === "effect" ? undefined : { group: kind === "return" ? "end" : "output", name: "" });
  for (const [side, call] of kind === "table" ? [] : calls.entries()) {
    const probe = call && (await replayToProbe(await sides(), sliceOf(traces[side]!, call), field));
    if (probe) return probe;
  }
  return writeDirectProbe(systems, difference);
}

/** The audit of a check has seen in which call each damage was done. Any that was done between two calls is no fault of either. */
function damageCauses(differences: Difference[]): Found[] {
  return differences.flatMap((each): Found[] => {
    const call = each.kind === "damage" && each.damage.cause?.call;
    return call ? [[unconfirmed(call, describeDamage(each.damage))]] : [];
  });
}

/** This needs no alignment, so it serves where two shells do one job in two ways. Files that differ come first. */
async function replayFiles(
  sides: () => Promise<Sides>,
  answers: Pair<DetailedAnswer>,
  differences: Difference[],
): Promise<Found[]> {
  const differing = filesIn(differences);
  for (const { calls = [] } of answers.toReversed()) {
    const slices = slicesByFile(calls);
    const names = differing.length > 0 ? differing : [...slices.keys()].reverse();
    for (const name of names.filter((each) => slices.has(each)).slice(0, MAX_FILES)) {
      const first = await replayToFirstDifference(await sides(), slices.get(name)!(), (call) =>
        isSuspect(call, differing.length > 0),
      );
      if (first) return [[unconfirmed(first.call, `a replay differs, in ${first.probe.title}`), first.probe]];
    }
  }
  return [];
}

/**
 * A program's calls have been tested on the program itself, so only one that has changed a wrong file is still in doubt. What
 * a shell asks about a handle differs between any two kernels.
 */
function isSuspect(call: DetailedCall, isOnWrongFile: boolean): boolean {
  const { number = 0, spec } = functionOf(call);
  if (isQuery(number)) return Boolean(call.isShells) && spec.args?.BX !== "handle";
  return call.isShells || isOnWrongFile;
}

function unconfirmed(call: CallRecord, what: string): WhyCause {
  return {
    title: `${nameOf(call)}: ${what}`,
    function: functionName(call),
    confirmed: false,
    call: ` ${lineOf(call)}`,
  };
}

function partsOf({ source, options, reference, candidate, detail }: Replayed): Partial<WhyCause> {
  return { source, ...(options && { options }), reference, candidate, ...(detail && { detail }) };
}

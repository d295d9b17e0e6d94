import { isQuery } from "../calls/conventions.js";
import { functionOf } from "../calls/record.js";
import { recordOf, type CallDifference } from "../compare/calls.js";
import { groupBy } from "../support/group-by.js";
import { CANDIDATE, REFERENCE, type Lab, type Verdict } from "./lab.js";
import type { Suspect } from "./suspects.js";
import { functionKey, type Traces } from "./traces.js";
import { transplant, transplantAll, withWorkSwapped } from "./transplant.js";

/** A difference that may be the cause. One that could not be tested has no verdict. */
export interface Lead {
  call: CallDifference;
  verdict?: Verdict;
  /** Those that have the call, if an audit found it in runs of its own. */
  traces?: Traces;
  /** Those that an audit has seen it leave in another state. */
  files?: string[];
  /** Whether a right DOS may give this result too, so that only a probe can show that the candidate is wrong. */
  needsProbe?: boolean;
}

export interface Results {
  leads: Lead[];
  harmless: CallDifference[];
}

interface Plan {
  isEnough(lead: Lead): boolean;
  /** Whether the fields of one function are tested apart. */
  namesField: boolean;
  /** Goes the other way: the candidate gets the reference's results. */
  repairs?: boolean;
}

const ONE_BY_ONE = 2;

/**
 * Gives the reference the candidate's results: first for the likeliest function, then for all the others together, and
 * then for each half of a set that matters. `isEnough` may end that early.
 */
export async function testSuspects(
  lab: Lab,
  traces: Traces,
  suspects: Suspect[],
  { isEnough, namesField, repairs }: Plan,
): Promise<Results> {
  const results: Results = { leads: [], harmless: [] };
  const changes = new Map(
    suspects.map((suspect) => [suspect, transplant(traces, suspect, repairs ? REFERENCE : CANDIDATE)]),
  );
  const changesOf = (set: Suspect[]) => set.flatMap((suspect) => changes.get(suspect) ?? []);
  const isOver = (): boolean => lab.isSpent || results.leads.some(isEnough);

  /** Gives the leads of a set. One of a single function is split by field. */
  async function test(set: Suspect[]): Promise<void> {
    if (set.length === 0 || isOver()) return;
    const verdict = await (repairs ? lab.repair(changesOf(set)) : lab.imitate(changesOf(set)));
    if (!verdict) return;
    const functions = byFunction(set);
    if (!verdict.matters) return void results.harmless.push(...set.map(({ example }) => example));
    if (set.length === 1 || (functions.length === 1 && (!namesField || (lab.isSlow && verdict.share === 1))))
      return void results.leads.push({ call: exampleOf(set), verdict: await sharpen(set[0]!, verdict) });
    const parts = functions.length > 1 ? functions : set.map((suspect) => [suspect]);
    const [known, cleared] = [results.leads.length, results.harmless.length];
    const half = Math.ceil(parts.length / 2);
    for (const each of [parts.slice(0, half), parts.slice(half)]) await test(each.flat());
    const found = results.leads.slice(known);
    const isExplained = found.some((lead) => (lead.verdict?.share ?? 0) >= verdict.share);
    if (isExplained || (functions.length > 1 && found.length > 0)) return;
    // They matter only together, so none of them is harmless. Of several functions, no one has been shown to be the cause.
    if (found.length === 0) results.harmless.length = cleared;
    results.leads.splice(known, Infinity, {
      call: found[0]?.call ?? set[0]!.example,
      verdict: functions.length > 1 ? { ...verdict, isConfirmed: false } : verdict,
    });
  }

  /** The candidate may have done the work of a call that failed, or left out that of one which succeeded. */
  async function sharpen(suspect: Suspect, verdict: Verdict): Promise<Verdict> {
    const swapped = namesField && !repairs && verdict.share < 1 && withWorkSwapped(changesOf([suspect]), suspect);
    return better(verdict, swapped ? await lab.imitate(swapped) : undefined);
  }

  const [likeliest = [], ...others] = byFunction(suspects);
  // Where each run is long, the first few are tried one by one, which finds a likely cause in fewer runs.
  const next = others.splice(0, lab.isSlow ? ONE_BY_ONE : 0);
  for (const set of [likeliest, ...next, others.flat()]) {
    await test(set.filter((suspect) => changes.get(suspect)));
    if (isOver()) break;
    for (const { example } of set.filter((suspect) => !changes.get(suspect))) results.leads.push({ call: example });
  }
  return results;
}

/** Gives the candidate the reference's results, for each lead that the other direction has not shown to be the whole cause. */
export async function testRepairs(lab: Lab, traces: Traces, suspects: Suspect[], results: Results): Promise<void> {
  for (const lead of [...results.leads].sort(byLikelihood)) {
    if (results.leads.some(isWhole)) return;
    const call = recordOf(lead.call);
    const isWholly = lead.verdict?.share && !lead.call.fact && isQuery(functionOf(call).number ?? 0);
    if (isWholly) lead.verdict = better(lead.verdict!, await lab.imitate(transplantAll(traces, call, CANDIDATE)));
    if (isWhole(lead)) return;
    const ofLead = suspects.filter(({ calls }) => calls.includes(lead.call));
    const changes = ofLead.flatMap((suspect) => transplant(traces, suspect, REFERENCE) ?? []);
    const verdict = changes.length > 0 ? await lab.repair(changes) : undefined;
    if (verdict && !verdict.matters && !lead.verdict?.share) {
      results.leads.splice(results.leads.indexOf(lead), 1);
      results.harmless.push(lead.call);
    } else if (verdict?.matters) lead.verdict = better(lead.verdict ?? verdict, verdict);
  }
}

/** A result may be harmless to the reference and not to the candidate, which gets it back, as it does an FCB. */
export async function retestHarmless(lab: Lab, traces: Traces, suspects: Suspect[], results: Results): Promise<void> {
  const handedBack = suspects.filter(({ example }) => recordOf(example).fcb && results.harmless.includes(example));
  const { leads } = await testSuspects(lab, traces, handedBack, { isEnough: isWhole, namesField: true, repairs: true });
  const confirmed = leads.filter(({ verdict }) => verdict?.isConfirmed);
  results.leads.push(...confirmed);
  results.harmless = results.harmless.filter((call) => !confirmed.some((lead) => lead.call === call));
}

/** Whether an experiment has made all of the failure, or mended all of it. */
export function isWhole({ verdict }: Lead): boolean {
  return verdict?.isConfirmed === true && verdict.share === 1;
}

/** The more of the failure that a lead accounts for, the likelier. Among equals, the later ones follow from the first. */
export function byLikelihood(a: Lead, b: Lead): number {
  return weightOf(b.verdict) - weightOf(a.verdict) || a.call.index - b.call.index;
}

export function better(a: Verdict, b: Verdict | undefined): Verdict {
  return weightOf(b) > weightOf(a) ? b! : a;
}

function weightOf(verdict: Verdict | undefined): number {
  if (!verdict) return 0;
  return verdict.share * (verdict.isConfirmed ? 1 : 0.9) + (verdict.matters ? 0.001 : 0);
}

function byFunction(suspects: Suspect[]): Suspect[][] {
  return [...groupBy(suspects, ({ example }) => functionKey(recordOf(example))).values()];
}

/** The likeliest one's call, with all the fields in which that differs. */
function exampleOf([first, ...others]: Suspect[]): CallDifference {
  const { example } = first!;
  const more = others.flatMap(({ calls }) => calls.find(({ index }) => index === example.index)?.fields ?? []);
  return more.length > 0 ? { ...example, fields: [...example.fields, ...more] } : example;
}

import type { Setting } from "../calls/comparable.js";
import type { FieldDifference, Pair } from "../calls/compare.js";
import { functionOf } from "../calls/record.js";
import { isAbsolute } from "../calls/sectors.js";
import { recordOf, type CallDifference } from "../compare/calls.js";
import type { DetailedAnswer } from "../compare/differences.js";
import { auditCalls } from "./audit.js";
import { byLikelihood, isWhole, retestHarmless, testRepairs, testSuspects, type Lead, type Results } from "./bisect.js";
import { auditDisks } from "./disk-audit.js";
import { auditInstallation } from "./installation.js";
import type { Lab, Verdict } from "./lab.js";
import { lineUp } from "./suspects.js";
import { Traces, functionKey } from "./traces.js";
import { resultsOf } from "./transplant.js";
import { mayFollowFromWrites } from "./unlike-files.js";

export interface Investigation extends Results {
  traces: Traces;
  /** The lead that needed no experiment, if there is one. */
  plain?: CallDifference;
  /** Where the two runs first part. */
  parting?: CallDifference;
}

/** An earlier call is the origin of a symptom if it accounts for this much of what the symptom does. */
const ORIGIN_SHARE = 0.5;
const SEARCHES = [0x12, 0x4f, 0x36];

/**
 * Finds the causes of a program's failure, the likeliest first. A result that matters may be the symptom of an earlier call
 * that did the wrong thing, so the calls before it are audited. Unless it `isThorough`, it stops at the first cause.
 */
export async function investigate(lab: Lab, setting: Setting, isThorough: boolean): Promise<Investigation | undefined> {
  if (!(await lab.lookCloser())) return undefined;
  const { answers } = lab;
  const traces = new Traces(answers);
  const { suspects: all, plain, parting } = lineUp(traces, answers, setting, true);
  const following = all.filter(({ calls: [first] }) => mayFollowFromWrites(traces, first));
  const suspects = all.filter((suspect) => !following.includes(suspect));
  const results = await testSuspects(lab, traces, suspects, { isEnough: isWhole, namesField: true });
  await testRepairs(lab, traces, suspects, results);
  if (!results.leads.some(isWhole)) await retestHarmless(lab, traces, suspects, results);
  const leads = results.leads.sort(byLikelihood);
  const symptom = leads[0]?.verdict?.share ? leads[0] : undefined;
  if (plain && !symptom?.verdict?.isConfirmed) leads.unshift(...(await explainPlain(lab, traces, results, plain)));
  else leads.unshift(...(await findOrigins(lab, traces, results, symptom)));
  if (isThorough && !leads.some(({ verdict }) => verdict?.isConfirmed)) {
    const more = await testSuspects(lab, traces, following, { isEnough: isWhole, namesField: true });
    const confirmed = more.leads.filter(({ verdict }) => verdict?.isConfirmed).sort(byLikelihood);
    leads.unshift(...confirmed.map((lead) => ({ ...lead, needsProbe: true })));
  } else if (isThorough && !lab.isSlow && leads.some(isWhole)) {
    const seen = new Set([...leads.map(({ call }) => call), ...results.harmless]);
    const rest = suspects.filter(({ example }) => !seen.has(example));
    const more = await testSuspects(lab, traces, rest, { isEnough: () => false, namesField: true });
    results.harmless.push(...more.harmless);
    leads.push(...more.leads.filter(({ verdict }) => verdict?.share).sort(byLikelihood));
  }
  // Beside a cause that is confirmed, a lead that accounts for none of the failure is of no interest.
  const hasCause = leads.some(({ verdict, needsProbe }) => verdict?.isConfirmed && !needsProbe);
  const kept = leads
    .filter(({ verdict }, at) => !hasCause || at === 0 || verdict?.share)
    // DOS may be right to give another answer to another question.
    .filter(({ call, verdict }) => call.kind !== "arguments" || verdict?.isConfirmed)
    .map((lead) => (followsFromCause(lead, leads) ? { ...lead, needsProbe: true } : lead));
  return {
    leads: isThorough ? withoutSymptoms(kept, traces, setting) : kept,
    harmless: results.harmless,
    traces,
    plain,
    parting,
  };
}

/** Whether a call's other arguments may come from an earlier cause. */
function followsFromCause({ call }: Lead, leads: Lead[]): boolean {
  return call.kind === "arguments" && leads.some((each) => each.verdict?.isConfirmed && each.call.index < call.index);
}

/**
 * Leaves out each result that follows from a likelier lead: the two sides agreed on it in that one's experiment, or it tells
 * of a file that that one has left wrong.
 */
function withoutSymptoms(leads: Lead[], traces: Traces, setting: Setting): Lead[] {
  const kept: Lead[] = [];
  const agreements: ((difference: CallDifference) => boolean)[] = [];
  for (const lead of leads) {
    const onFile = { ...lead, files: traces.filesOf(recordOf(lead.call)) };
    const isOfWrongFile = kept.some((each) => each.verdict?.isConfirmed && isBefore(each, onFile));
    if (isOfWrongFile || agreements.some((agrees) => agrees(lead.call))) continue;
    kept.push(lead);
    if (lead.verdict?.answers && !lead.needsProbe && lead !== leads.at(-1))
      agreements.push(agreementIn(lead.verdict.answers, setting));
  }
  return kept;
}

/** Whether both these runs made a call of the real ones, and had the same results. */
function agreementIn(answers: Pair<DetailedAnswer>, setting: Setting): (difference: CallDifference) => boolean {
  const traces = new Traces(answers);
  const differences = lineUp(traces, answers, setting, true).suspects.flatMap(({ calls }) => calls);
  return ({ calls, fields: [first] }) => {
    const pair = traces.pairs.find(([a, b]) => a === calls[0] || b === calls[1]);
    if (!first || !pair) return false;
    const isSame = ({ field }: FieldDifference): boolean =>
      field.name === first.field.name || field.group === "outcome";
    return !differences.some((each) => each.calls[0] === pair[0] && each.fields.some(isSame));
  };
}

/** DOS may hang on what an earlier call has left, such as a broken chain of memory blocks. */
async function explainPlain(lab: Lab, traces: Traces, results: Results, plain: CallDifference): Promise<Lead[]> {
  const lead = { call: plain, verdict: await testPlain(lab, traces, plain) };
  if (plain.kind !== "return") return [lead];
  const origins = await findOrigins(lab, traces, results);
  return [...origins.filter(({ call, verdict }) => call.index < plain.index && verdict?.share), lead];
}

/** Keeps the candidate from a call that it does not come back from, and gives it the reference's results. */
async function testPlain(
  lab: Lab,
  traces: Traces,
  { kind, calls: [reference, candidate] }: CallDifference,
): Promise<Verdict | undefined> {
  if (kind !== "return" || !reference?.after || !candidate) return undefined;
  const verdict = await lab.repair([{ ...traces.addressOf(candidate), ...resultsOf(reference), isSkipped: true }]);
  return verdict?.isConfirmed ? verdict : undefined;
}

/** Gives the leads that come before the symptom. Any other that an audit finds is added to `results`. */
async function findOrigins(lab: Lab, traces: Traces, results: Results, symptom?: Lead): Promise<Lead[]> {
  const group = symptom?.call.fields[0]?.field.group;
  if (symptom && isWhole(symptom) && (symptom.call.kind === "table" || group === "kept")) return [];
  const call = symptom && recordOf(symptom.call);
  // A symptom that is only a part of the failure may have nothing to do with the rest.
  const end = (symptom?.verdict?.share ?? 0) >= ORIGIN_SHARE ? call : undefined;
  const files = call ? traces.filesOf(call) : [];
  const isOrigin = ({ verdict }: Lead): boolean =>
    !symptom || (verdict?.share ?? 0) >= ORIGIN_SHARE * (symptom.verdict?.share ?? 0);

  const audited = await auditCalls(lab, end);
  results.harmless.push(...audited.harmless);
  const leads = audited.leads.sort(byLikelihood);
  const origins = leads.filter((lead) => isOrigin(lead) && lead.verdict?.share);
  const mayBeOnDisk = !end || files.length > 0 || isAbsolute(end) || SEARCHES.includes(functionOf(end).number ?? 0);
  const isOpen = mayBeOnDisk && origins.every(({ verdict, files = [] }) => !verdict?.isConfirmed && files.length > 0);
  const onDisk = isOpen ? await auditDisks(lab, traces, end) : undefined;
  // A call may be right to leave another file, if an earlier one has left that file in another state.
  const earlier = onDisk && leads.find((lead) => isBefore(lead, onDisk));
  if (earlier) {
    if (!origins.includes(earlier)) origins.push(earlier);
    const isSame = functionKey(recordOf(earlier.call)) === functionKey(recordOf(onDisk.call));
    if (isSame && onDisk.verdict?.isConfirmed) earlier.verdict = onDisk.verdict;
  } else if (onDisk && origins.length === 0) {
    const isRead =
      !end || files.some((file) => /[*?]/.test(file) || traces.filesOf(recordOf(onDisk.call)).includes(file));
    (isRead || isOrigin(onDisk) ? origins : results.leads).push(onDisk);
  }
  const atStart = origins.length === 0 && mayBeOnDisk ? await auditInstallation(lab, traces) : undefined;
  if (atStart) origins.push(atStart);
  const others = leads.filter((lead) => !origins.includes(lead));
  if (!symptom) return [...origins, ...others];
  results.leads.push(...others);
  return origins;
}

function isBefore(lead: Lead, { call, files = [] }: Lead): boolean {
  return lead.call.index <= call.index && files.some((file) => lead.files?.includes(file));
}

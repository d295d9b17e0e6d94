import { isQuery } from "../../../../calls/conventions.js";
import { pathsIn } from "../../../../compare/files-of-calls.js";
import type { Finding } from "../../../../contract/fuzz.js";
import type { DetailedCall } from "../../../../contract/experiment.js";
import { shrink } from "../../../core/shrink.js";
import { caseOf, keyOf } from "../../../core/target.js";
import { isBlock, isCall, makeCall, withoutOrphans, type Case, type CaseStep, type Setup } from "../case.js";
import { audit } from "../generate/audit.js";
import { writeFinding } from "../probe/finding.js";
import type { Difference } from "../run/compare.js";
import type { Sides } from "../run/sides.js";
import { simplerCases } from "../triage/simplify.js";
import { symptomOf } from "../triage/symptom.js";
import { reproduce, type CallWitness } from "../triage/witness.js";
import { replaySteps } from "./steps.js";

export type Replayed = Omit<Finding, "alsoIn">;

export const FLOPPIES: Setup = { drives: { A: { size: "360K" }, B: { size: "360K" } } };

const SELECT_DRIVE = 0x0e;
const STATE_GROUPS = ["outcome", "result", "memory", "data"];
const FCB = { writes: [0x15, 0x22, 0x28], close: 0x10 };

/**
 * Replays a slice on both sides, and shrinks it to a probe. With `field`, its last call must differ in that. Without, the
 * audit after that call must differ, in a way in which the audit before it does not.
 */
export async function replayToProbe(
  sides: Sides,
  slice: DetailedCall[],
  field?: Difference["field"],
): Promise<Replayed | undefined> {
  const { steps, stepOf } = replaySteps(slice);
  const last = stepOf.get(slice.at(-1)!);
  if (!last || steps.at(-1) !== last) return undefined;
  const onFloppy = { steps: [makeCall(SELECT_DRIVE, { DL: 0 }), ...steps], setup: FLOPPIES };
  for (const testCase of [
    { steps },
    ...(slice.flatMap(pathsIn).some((path) => /^[AB]:/i.test(path)) ? [onFloppy] : []),
  ]) {
    const witness = (field && (await findResult(sides, testCase, field))) || (await findEffect(sides, testCase));
    if (witness) return shrinkToProbe(sides, witness, last.fn);
  }
  return undefined;
}

/** Audits after each step of a slice. Gives the first `isSuspect` call that differs itself or leaves something else, with its probe. */
export async function replayToFirstDifference(
  sides: Sides,
  slice: DetailedCall[],
  isSuspect: (call: DetailedCall) => boolean,
): Promise<{ call: DetailedCall; probe: Replayed } | undefined> {
  const { steps, stepOf } = replaySteps(slice);
  const whole = await sides.run({ steps: withAudit(steps) });
  if (!whole?.differences.some(isOfState)) return undefined;
  for (const [call, step] of stepOf) {
    if (!isSuspect(call)) continue;
    const upTo = steps.slice(0, steps.indexOf(step) + 1);
    const own = whole.differences.find((each) => each.index === upTo.length - 1 && isOfState(each));
    const witness = own
      ? { run: whole, difference: own }
      : !isQuery(step.fn) && (await findEffect(sides, { steps: upTo }));
    const probe = witness && (await shrinkToProbe(sides, witness, step.fn));
    if (probe) return { call, probe };
  }
  return undefined;
}

async function findResult(sides: Sides, testCase: Case, field: Difference["field"]): Promise<CallWitness | undefined> {
  const run = await sides.run(testCase, { toConsole: field.group === "output" || field.group === "end" });
  const { fn } = testCase.steps.findLast(isCall)!;
  const alike = run?.differences.filter((each) => each.fn === fn && each.field.group === field.group) ?? [];
  const difference =
    alike.findLast((each) => each.field.name === field.name) ??
    alike.at(-1) ??
    run?.differences.findLast((each) => each.fn === fn && each.field.group === "outcome");
  return run && difference && { run, difference };
}

async function findEffect(sides: Sides, { steps, setup }: Case): Promise<CallWitness | undefined> {
  const [before, run] = await sides.runAll(
    [steps.slice(0, -1), steps].map((each) => ({ steps: withAudit(each), ...(setup && { setup }) })),
  );
  const known = new Set(before?.differences.map((each) => keyOf(symptomOf(each))));
  const shown = run?.differences.filter((each) => each.index >= steps.length - 1 && isOfState(each)) ?? [];
  // An earlier call of the same function, as in the prelude, may have gone wrong in the same way.
  const { fn } = steps.findLast(isCall)!;
  const isRepeated = steps.slice(0, -1).some((step) => isCall(step) && step.fn === fn);
  const difference =
    shown.find((each) => !known.has(keyOf(symptomOf(each)))) ??
    (isRepeated ? run?.differences.find(isOfState) : undefined);
  return run && difference && { run, difference };
}

/** A file's entry is right only once its FCB is closed. */
function withAudit(steps: CaseStep[]): CaseStep[] {
  const written = steps
    .filter(isCall)
    .flatMap(({ fn, args }) => (FCB.writes.includes(fn) && isBlock(args.DX) ? args.DX : []));
  const all = [...steps, ...[...new Set(written)].map((DX) => makeCall(FCB.close, { DX }))];
  return withoutOrphans([...all, ...audit(all)]);
}

/** The call to blame, `fn`, must stay in the case. */
async function shrinkToProbe(sides: Sides, first: CallWitness, fn: number): Promise<Replayed | undefined> {
  let best = first;
  const hasCall = ({ steps }: Case): boolean => steps.some((step) => isCall(step) && step.fn === fn);
  await shrink(caseOf(first), { withoutOrphans, simplerCases }, async (testCase) => {
    const witness = hasCall(testCase) ? await reproduce(sides, testCase, best) : undefined;
    if (!witness || !hasCall(caseOf(witness))) return undefined;
    return caseOf((best = witness));
  });
  const finding = await writeFinding(sides, best);
  return typeof finding === "object" ? finding : undefined;
}

function isOfState({ field }: Difference): boolean {
  return STATE_GROUPS.includes(field.group);
}

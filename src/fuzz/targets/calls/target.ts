import { CALL_AREAS, type CallArea } from "../../../contract/fuzz.js";
import { groupBy } from "../../../support/group-by.js";
import { entriesOf, functionNumber, isCall, withoutOrphans, type Case, type CaseStep } from "./case.js";
import { keyOf, type NumberedCase, type Target } from "../../core/target.js";
import type { TargetKind } from "../kind.js";
import { exploreCalls } from "./explore/explorable.js";
import { mutateTamely } from "./explore/mutate.js";
import { checkFirstRun } from "./first-run.js";
import { generateCase } from "./generate/generate.js";
import { writeFinding } from "./probe/finding.js";
import { describeSymptom, readSignature } from "./probe/signature-comment.js";
import { isDamage } from "./run/compare.js";
import { Sides, type CaseRun } from "./run/sides.js";
import { simplerSetups } from "./setups/simplify.js";
import { surveyPair, surveyReference, whyUnfit, type Survey } from "./setups/survey.js";
import { createOriginFinder } from "./triage/origin.js";
import { signatureOf, suspectsOf, type CallSignature } from "./triage/signature.js";
import { simplerCases } from "./triage/simplify.js";
import { familiesOf, generalize } from "./triage/symptom.js";
import { isUnspecified } from "./triage/unspecified.js";
import { reproduce } from "./triage/witness.js";

export const BATCH_CASES = 8;
/** One case in so many is a request of its own, in which DOS also loads the program and the shell goes on after it. */
const STANDALONE_EVERY = 32;

export const CALLS: TargetKind<CallArea> = {
  name: "calls",
  areas: CALL_AREAS,
  counts: "calls",
  share: 1,
  caseMs: 12,
  async fuzz(pair, areas) {
    const sides = await Sides.open(pair);
    const obstacle = await checkFirstRun(sides);
    if (obstacle) return obstacle;
    const survey = await surveyPair(pair, areas);
    const [unfit] = areas.flatMap((area) => whyUnfit(survey, area) ?? []);
    // An area that the user has named must be asked.
    if (unfit !== undefined && areas.length < CALL_AREAS.length) return { unfit };
    if (unfit !== undefined && survey.canBoot) sides.refusals.add(unfit);
    const fit = areas.filter((area) => whyUnfit(survey, area) === undefined);
    return {
      target: createCallsTarget(sides, fit, survey),
      refusals: sides.refusals,
      formatSymptom: describeSymptom,
      readSignature,
    };
  },
  explore: async (reference, areas, functions) =>
    exploreCalls(reference, areas, await surveyReference(reference, areas), functions),
};

/** Asks sequences of INT 21h calls. */
function createCallsTarget(sides: Sides, areas: readonly CallArea[], survey?: Survey): Target<CaseRun, CallSignature> {
  return {
    ...{ withoutOrphans, featuresOf, signatureOf, suspectsOf, familiesOf, generalize },
    simplerCases: withSimplerSetups,
    batchSize: sides.takesBatches ? BATCH_CASES : 1,
    generate: (seed, number) => generateCase(seed, number, areas, undefined, survey),
    mutate: mutateTamely,
    run: (cases) => runTogether(sides, cases),
    reproduce: (testCase, witness) => reproduce(sides, testCase, witness),
    isUnspecified: (witness) => isUnspecified(sides, witness),
    findOrigin: createOriginFinder(sides),
    writeFinding: (witness) => writeFinding(sides, witness),
    // Damage is seen after a case's last call, whichever call did it.
    subjectOf: ({ difference: { field, fn } }) => (isDamage(field) ? field.name : functionNumber(fn)),
  };
}

/** Only a finding has its set-up shrunk. Explored cases keep theirs whole, so that they share a few boots. */
export function* withSimplerSetups(testCase: Case): Generator<Case> {
  yield* simplerCases(testCase);
  yield* simplerSetups(testCase);
}

/** Runs the cases in as few batches as their set-ups allow. The results are in the order of the cases. */
async function runTogether(sides: Sides, cases: NumberedCase<Case>[]): Promise<(CaseRun | undefined)[]> {
  const isStandalone = ({ number }: NumberedCase<Case>): boolean => number % STANDALONE_EVERY === 0;
  const results = new Map<NumberedCase<Case>, CaseRun | undefined>();
  for (const group of groupBy(cases, (one) => keyOf([isStandalone(one), one.case.setup])).values()) {
    const together = group.map((one) => one.case);
    const runs = await sides.runAll(together, {
      isStandalone: isStandalone(group[0]!),
      withMarks: sides.pair.isGuided,
    });
    group.forEach((one, index) => results.set(one, runs[index]));
  }
  return cases.map((one) => results.get(one));
}

/** Names the function, alone and with each argument that is a number or is described. */
function featuresOf(step: CaseStep): string[] {
  if (!isCall(step)) return [];
  const described = entriesOf(step).flatMap(([register, value]) => {
    const text = typeof value === "number" ? value : "about" in value ? value.about : undefined;
    return text === undefined ? [] : [`${step.fn} ${register} ${text}`];
  });
  return [String(step.fn), ...described];
}

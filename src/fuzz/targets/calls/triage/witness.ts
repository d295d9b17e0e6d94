import { isDeepStrictEqual } from "node:util";
import { withoutOrphans, type Case } from "../case.js";
import type { Witness } from "../../../core/target.js";
import type { Difference } from "../run/compare.js";
import { optionsToShow, type CaseRun, type RunOptions, type Sides } from "../run/sides.js";
import { symptomOf } from "./symptom.js";

export type CallWitness = Witness<CaseRun>;

/** Runs another case, and finds the same symptom in it. */
export async function reproduce(
  sides: Sides,
  testCase: Case,
  { difference: wanted }: CallWitness,
  options: RunOptions = {},
): Promise<CallWitness | undefined> {
  const steps = withoutOrphans(testCase.steps);
  const { group } = wanted.field;
  const run = await sides.run({ ...testCase, steps }, { ...options, ...optionsToShow(group) });
  // A crash may come at another call once the steps before it have changed.
  const difference = run?.differences.find((one) =>
    group === "end" ? isDeepStrictEqual(one.field, wanted.field) : hasSameSymptom(one, wanted),
  );
  return run && difference && { run, difference };
}

export function hasSameSymptom(a: Difference, b: Difference): boolean {
  return isDeepStrictEqual(symptomOf(a), symptomOf(b));
}

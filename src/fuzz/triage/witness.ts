import { withoutOrphans, type Case } from "../case.js";
import type { Difference } from "../observe/compare.js";
import { optionsToShow, type CaseRun, type RunOptions, type Sides } from "../run/sides.js";
import { symptomOf } from "./symptom.js";

/** A run, and the difference in it that is being looked into. */
export interface Witness {
  run: CaseRun;
  difference: Difference;
}

/** The case up to the call that differs. */
export function caseOf({ run, difference }: Witness): Case {
  return { ...run.case, steps: run.case.steps.slice(0, difference.index + 1) };
}

/** Runs another case, and finds the same symptom in it. */
export async function reproduce(
  sides: Sides,
  testCase: Case,
  { difference: wanted }: Witness,
  options: RunOptions = {},
): Promise<Witness | undefined> {
  const steps = withoutOrphans(testCase.steps);
  const { group } = wanted.field;
  const run = await sides.run({ ...testCase, steps }, { ...options, ...optionsToShow(group) });
  const symptom = symptomOf(wanted);
  // A crash may come at another call once the steps before it have changed.
  const difference = run?.differences.find((one) =>
    group === "end" ? one.field.group === group : symptomOf(one) === symptom,
  );
  return run && difference && { run, difference };
}

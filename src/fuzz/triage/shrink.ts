import { isCall, variablesNeeded, withoutOrphans, type Case, type CaseStep } from "../case.js";
import type { Sides } from "../run/sides.js";
import { simplerCases } from "./simplify.js";
import { caseOf, reproduce, type Witness } from "./witness.js";

/** So that one stubborn case cannot use up a run. */
const MAX_TRIES = 400;

/** The fewest and simplest steps that still show the symptom. */
export async function shrink(sides: Sides, first: Witness): Promise<Witness> {
  let best = first;
  const tried = new Set([JSON.stringify(caseOf(first))]);
  const attempt = async (testCase: Case): Promise<boolean> => {
    const steps = withoutOrphans(testCase.steps);
    const key = JSON.stringify({ ...testCase, steps });
    if (steps.length === 0 || tried.size > MAX_TRIES || tried.has(key)) return false;
    tried.add(key);
    const witness = await reproduce(sides, testCase, best);
    best = witness ?? best;
    return witness !== undefined;
  };
  const keepOnly = (keep: (step: CaseStep, index: number) => boolean): Promise<boolean> => {
    const testCase = caseOf(best);
    const last = testCase.steps.length - 1;
    return attempt({ ...testCase, steps: testCase.steps.filter((step, index) => index === last || keep(step, index)) });
  };
  const removeSteps = async (): Promise<void> => {
    for (let size = Math.ceil(best.difference.index / 2); size > 0; size = size > 1 ? Math.ceil(size / 2) : 0) {
      for (let end = best.difference.index; end > 0; end = Math.min(end - size, best.difference.index)) {
        await keepOnly((_, index) => index < end - size || index >= end);
      }
    }
  };
  const simplify = async (): Promise<boolean> => {
    for (const simpler of simplerCases(caseOf(best))) if (await attempt(simpler)) return true;
    return false;
  };

  const needed = neededByLast(caseOf(best).steps);
  await keepOnly((step) => needed.has(step));
  for (let before = ""; before !== JSON.stringify(caseOf(best));) {
    before = JSON.stringify(caseOf(best));
    await removeSteps();
    while (await simplify());
  }
  return best;
}

/** The steps without which the last one is not even made. Most differences need no others. */
function neededByLast(steps: CaseStep[]): Set<CaseStep> {
  const needed = new Set(steps.slice(-1));
  const variables = new Set<string | undefined>();
  for (const step of steps.toReversed()) {
    if (step.kind === "arena" ? variables.delete("arena") : step.kind !== "poke" && variables.delete(step.saves))
      needed.add(step);
    if (needed.has(step) && isCall(step)) for (const name of variablesNeeded(step)) variables.add(name);
  }
  return needed;
}

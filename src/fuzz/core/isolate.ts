import type { Feature } from "./cover.js";
import { shrink } from "./shrink.js";
import type { Case, Reducer } from "./target.js";

/** There are thousands of cases to shrink, so each gets fewer tries than a finding does. */
const MAX_TRIES = { removing: 60, simplifying: 25 };

/** A case, and what it reaches. */
export interface Measured<C extends Case> {
  case: C;
  features: Feature[];
}

/**
 * Cuts a case down to the steps that it needs to reach `goal`, which its last step then does. It makes those steps simpler
 * wherever that loses nothing that is `wanted`.
 */
export async function isolate<C extends Case>(
  whole: Measured<C>,
  goal: Feature,
  wanted: ReadonlySet<Feature>,
  reducer: Reducer<C>,
  measure: (testCase: C) => Promise<Feature[] | undefined>,
): Promise<Measured<C>> {
  let best = whole;
  const keeping = (needed: Feature[]) => async (testCase: C) => {
    const features = await measure(testCase);
    if (!features || !needed.every((feature) => features.includes(feature))) return undefined;
    best = { case: testCase, features };
    return testCase;
  };

  for (let tooFew = 0; tooFew + 1 < best.case.steps.length;) {
    const length = (tooFew + best.case.steps.length) >> 1;
    if (!(await keeping([goal])({ ...best.case, steps: best.case.steps.slice(0, length) }))) tooFew = length;
  }
  const onlyRemoving = { withoutOrphans: reducer.withoutOrphans, simplerCases: () => [] };
  await shrink(best.case, onlyRemoving, keeping([goal]), MAX_TRIES.removing);
  const reached = best.features.filter((feature) => wanted.has(feature));
  await shrink(best.case, reducer, keeping(reached), MAX_TRIES.simplifying);
  return best;
}

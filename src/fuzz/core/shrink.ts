import { keyOf, type Case, type Reducer } from "./target.js";

/** One stubborn case must not use up a run. */
const MAX_TRIES = 400;

/** Gives the case up to the step at which it still fails, or undefined if it does not. */
export type Predicate<C extends Case> = (testCase: C) => Promise<C | undefined>;

/** Finds the fewest and simplest steps that still fail. The last step of `first` is the one that does. */
export async function shrink<C extends Case>(
  first: C,
  reducer: Reducer<C>,
  stillFails: Predicate<C>,
  maxTries = MAX_TRIES,
): Promise<C> {
  let best = first;
  const tried = new Set([keyOf(first)]);

  async function attempt(given: C): Promise<boolean> {
    const testCase = { ...given, steps: reducer.withoutOrphans(given.steps) };
    const key = keyOf(testCase);
    if (testCase.steps.length === 0 || tried.size > maxTries || tried.has(key)) return false;
    tried.add(key);
    const failing = await stillFails(testCase);
    best = failing ?? best;
    return failing !== undefined;
  }

  /** Tries without each half of the steps before the last, then without each quarter, and so on. */
  async function removeSteps(): Promise<void> {
    const last = (): number => best.steps.length - 1;
    for (let size = Math.ceil(last() / 2); size > 0; size = size > 1 ? Math.ceil(size / 2) : 0) {
      for (let end = last(); end > 0; end = Math.min(end - size, last())) {
        await attempt({ ...best, steps: best.steps.filter((_, index) => index < end - size || index >= end) });
      }
    }
  }

  async function simplify(): Promise<boolean> {
    for (const simpler of reducer.simplerCases(best)) if (await attempt(simpler)) return true;
    return false;
  }

  await attempt({ ...best, steps: neededByLast(best.steps, reducer) });
  for (let before: C | undefined; before !== best;) {
    before = best;
    await removeSteps();
    while (await simplify());
  }
  return best;
}

/** Keeps only the steps without which the last one cannot be run. Most differences need no others. */
function neededByLast<C extends Case>(steps: C["steps"], reducer: Reducer<C>): C["steps"] {
  let needed = steps;
  for (let index = 0; index < needed.length - 1;) {
    const fewer = reducer.withoutOrphans(needed.toSpliced(index, 1));
    if (fewer.at(-1) === steps.at(-1)) needed = fewer;
    else index++;
  }
  return needed;
}

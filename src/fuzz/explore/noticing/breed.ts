import type { ForcedJump } from "../../../contract/jumps.js";
import type { Explorable } from "../../core/explorable.js";
import { isolate } from "../../core/isolate.js";
import type { Random } from "../../core/random.js";
import type { Case } from "../../core/target.js";

/** A change that one mutation makes is seldom seen without another. */
const MOST_MUTATIONS = 3;
const MATTERS = "matters";

/** Mutates `parent` a batch's worth of times. Gives the first mutant to which the jump matters, cut down. */
export async function breedNoticing(
  target: Explorable<Case>,
  [parent, others]: [parent: Case, others: Case[]],
  forced: ForcedJump,
  random: Random,
  isOver: () => boolean,
): Promise<Case | undefined> {
  const changes = async (cases: Case[]): Promise<boolean[]> =>
    isOver() ? [] : ((await target.changesWith?.(cases, forced)) ?? []);
  const mutants = Array.from({ length: target.batchSize }, () => {
    let mutant = parent;
    for (let left = random.below(MOST_MUTATIONS); left >= 0; left--)
      mutant = target.mutate(mutant, random.pick(others), random);
    return mutant;
  });
  const found = mutants[(await changes(mutants)).indexOf(true)];
  if (!found) return undefined;
  const measure = async (testCase: Case): Promise<string[]> => ((await changes([testCase]))[0] ? [MATTERS] : []);
  return (await isolate({ case: found, features: [MATTERS] }, MATTERS, new Set([MATTERS]), target, measure)).case;
}

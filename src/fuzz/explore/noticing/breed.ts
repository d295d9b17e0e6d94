import type { Explorable, JumpFinder } from "../../core/explorable.js";
import { isolate } from "../../core/isolate.js";
import type { Random } from "../../core/random.js";
import type { Case } from "../../core/target.js";

/** A change that one mutation makes is seldom seen without another. */
const MOST_MUTATIONS = 3;
const MATTERS = "matters";

/** Gives a batch's worth of mutants of `parent`, with parts of the `others`. */
export function mutantsOf(target: Explorable<Case>, parent: Case, others: Case[], random: Random): Case[] {
  return Array.from({ length: target.batchSize }, () => {
    let mutant = parent;
    for (let left = random.below(MOST_MUTATIONS); left >= 0; left--)
      mutant = target.mutate(mutant, random.pick(others), random);
    return mutant;
  });
}

/** Gives the shortest of the cases to which the jump matters, cut down. */
export async function findNoticing(
  target: Explorable<Case>,
  cases: Case[],
  jumpIn: JumpFinder,
  isOver: () => boolean,
): Promise<Case | undefined> {
  const changes = async (some: Case[]): Promise<boolean[]> =>
    isOver() ? [] : ((await target.changesWith?.(some, jumpIn)) ?? []);
  const byLength = cases.toSorted((a, b) => a.steps.length - b.steps.length);
  const found = byLength[(await changes(byLength)).indexOf(true)];
  if (!found) return undefined;
  const measure = async (testCase: Case): Promise<string[]> => ((await changes([testCase]))[0] ? [MATTERS] : []);
  return (await isolate({ case: found, features: [MATTERS] }, MATTERS, new Set([MATTERS]), target, measure)).case;
}

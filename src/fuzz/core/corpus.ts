import { Random } from "./random.js";
import type { Breeder, Case } from "./target.js";

/** A case, and how it was made: by the generator, or by mutating the first parent with parts of the second. */
export interface Bred<C extends Case> {
  case: C;
  seed: number;
  number: number;
  parents?: [Bred<C>, Bred<C>];
}

/** How to make a case again. The last two are the places of its parents, earlier in the same list. */
export type Recipe = [seed: number, number: number] | [seed: number, number: number, parent: number, other: number];

/** The generator alone finds most at first. */
export const WARM_UP_CASES = 32;
/** What has just been reached has had the fewest tries, so the latest cases are picked more often. */
const RECENT = { percent: 50, cases: 40 };

/** The cases that have reached something new, from which more are bred. */
export class Corpus<C extends Case> {
  readonly kept: Bred<C>[] = [];

  constructor(
    private readonly breeder: Breeder<C>,
    private readonly mutatedPercent: number,
  ) {}

  /** Gives the same case for the same arguments and the same kept cases. */
  breed(seed: number, number: number): Bred<C> {
    const random = new Random(seed, number, "parents");
    const mayMutate = this.breeder.mutate && this.kept.length > 0 && number >= WARM_UP_CASES;
    if (!mayMutate || !random.percent(this.mutatedPercent)) return this.#make(seed, number);
    const parent = random.pick(random.percent(RECENT.percent) ? this.kept.slice(-RECENT.cases) : this.kept);
    return this.#make(seed, number, [parent, random.pick(this.kept)]);
  }

  /** Makes the cases with today's generator, so they are sound whichever release wrote the recipes. */
  remake(recipes: Recipe[]): Bred<C>[] {
    const made: Bred<C>[] = [];
    for (const [seed, number, ...places] of recipes) {
      const [parent, other] = places.map((place) => made[place]);
      made.push(this.#make(seed, number, parent && other && [parent, other]));
    }
    return made;
  }

  #make(seed: number, number: number, parents?: [Bred<C>, Bred<C>]): Bred<C> {
    const { breeder } = this;
    if (!parents || !breeder.mutate) return { case: breeder.generate(seed, number), seed, number };
    const mutant = breeder.mutate(parents[0].case, parents[1].case, new Random(seed, number, "mutation"));
    return { case: mutant, seed, number, parents };
  }
}

/** Gives the recipes of these cases, each after those of its ancestors. */
export function recipesOf<C extends Case>(cases: Bred<C>[]): Recipe[] {
  const places = new Map<Bred<C>, number>();
  const recipes: Recipe[] = [];
  const placeOf = (bred: Bred<C>): number => {
    const { seed, number, parents } = bred;
    if (!places.has(bred)) {
      const recipe: Recipe = parents ? [seed, number, placeOf(parents[0]), placeOf(parents[1])] : [seed, number];
      places.set(bred, recipes.push(recipe) - 1);
    }
    return places.get(bred)!;
  };
  cases.forEach(placeOf);
  return recipes;
}

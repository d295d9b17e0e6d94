import { Random } from "../../../core/random.js";
import type { Survey } from "./survey.js";

/** Where a case stands in its area. */
export interface Turn {
  seed: number;
  turn: number;
  survey: Survey;
}

/** The choices of a run of cases that share a set-up, since a boot costs as much as thirty cases. */
export class Series extends Random {
  readonly #seed: number;
  readonly #number: number;

  constructor(area: string, { seed, turn, survey }: Turn, cases: number) {
    const number = Math.floor(turn / cases) % (survey.mostBoots ?? Infinity);
    super(seed, number, area);
    this.#seed = seed;
    this.#number = number;
  }

  /** Each series takes the next item, so that a short run meets as many as it can. */
  next<Item>(items: readonly Item[]): Item {
    return items[(new Random(this.#seed, items.length, "start").below(items.length) + this.#number) % items.length]!;
  }

  /** Each of the bits, or not. */
  someOf(bits: number[]): number {
    return bits.reduce((all, bit) => (this.percent(50) ? all | bit : all), 0);
  }
}

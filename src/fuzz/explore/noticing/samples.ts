import { Random } from "../../core/random.js";

const LOTS = 2 ** 32;

/**
 * Keeps, for each way, a few of the items that go it, drawn evenly from all. An item has one lot for all its ways, so the
 * ways that most items go share the same few.
 */
export class Samples<Item> {
  readonly #byWay = new Map<number, { lot: number; item: Item }[]>();
  readonly #random: Random;

  constructor(
    seed: number,
    private readonly most: number,
  ) {
    this.#random = new Random(seed, 0, "samples");
  }

  add(item: Item, ways: number[]): void {
    const entry = { lot: this.#random.below(LOTS), item };
    for (const way of ways) {
      const entries = this.#byWay.get(way) ?? [];
      if (entries.length === this.most && entries.at(-1)!.lot <= entry.lot) continue;
      this.#byWay.set(way, [...entries, entry].sort((a, b) => a.lot - b.lot).slice(0, this.most));
    }
  }

  of(way: number): Item[] {
    return this.#byWay.get(way)?.map(({ item }) => item) ?? [];
  }
}

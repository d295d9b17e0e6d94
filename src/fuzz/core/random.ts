import { createHash } from "node:crypto";

/** A seeded stream of choices (sfc32). Each case has its own, so that none depends on those before it. */
export class Random {
  readonly #state: Uint32Array;

  /** `purpose` tells apart the streams of one case. */
  constructor(seed: number, index: number, purpose = "") {
    const digest = createHash("sha256").update(`${seed} ${index}${purpose}`).digest();
    this.#state = Uint32Array.from([0, 4, 8, 12], (at) => digest.readUInt32LE(at));
  }

  /** From 0 up to, and without, `bound`. */
  below(bound: number): number {
    const state = this.#state;
    const [a, b, c, d] = [state[0]!, state[1]!, state[2]!, state[3]!];
    const next = (a + b + d) >>> 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + next;
    state[3] = d + 1;
    return Math.floor((next / 2 ** 32) * bound);
  }

  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  percent(chance: number): boolean {
    return this.below(100) < chance;
  }

  /** `items` must not be empty. */
  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  weighted<Item>(items: readonly (readonly [weight: number, item: Item])[]): Item {
    let left = this.below(items.reduce((sum, [weight]) => sum + weight, 0));
    return items.find(([weight]) => (left -= weight) < 0)![1];
  }
}

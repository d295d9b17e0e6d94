import type { Run } from "./target.js";

const MIN_DIVERGENCES = 3;
const MIN_SHARE = 0.6;
/** A hang takes as long as many cases. */
const CRASH_WEIGHT = 3;

/** Learns at which kinds of step the two sides diverge, which wastes the rest of a case. */
export class Steering<Step> {
  /** Each feature is counted from its first divergence on. */
  readonly #counts = new Map<string, { made: number; diverged: number }>();

  constructor(private readonly featuresOf: (step: Step) => string[]) {}

  learn(steps: Step[], { compared, divergedAt, hasCrashed }: Run): void {
    for (const index of this.#counts.size > 0 ? compared : []) {
      for (const feature of index === divergedAt ? [] : this.featuresOf(steps[index]!)) {
        const count = this.#counts.get(feature);
        if (count) count.made += 1;
      }
    }
    const weight = hasCrashed ? CRASH_WEIGHT : 1;
    for (const feature of divergedAt === undefined ? [] : this.featuresOf(steps[divergedAt]!)) {
      const { made = 0, diverged = 0 } = this.#counts.get(feature) ?? {};
      this.#counts.set(feature, { made: made + weight, diverged: diverged + weight });
    }
  }

  avoids(step: Step): boolean {
    if (this.#counts.size === 0) return false;
    return this.featuresOf(step).some((feature) => {
      const { made = 0, diverged = 0 } = this.#counts.get(feature) ?? {};
      return diverged >= MIN_DIVERGENCES && diverged >= MIN_SHARE * made;
    });
  }
}

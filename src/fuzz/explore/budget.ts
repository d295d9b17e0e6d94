import type { Reference } from "../targets/reference.js";

/** Recording a case takes two runs, and its files must be written and read. Not every probe is kept. */
const RUNS_TO_RECORD = 2;
/** However long the suite takes to read, the search gets this part of the time. */
const LEAST_SEARCH = 0.5;
/** The median of so many requests leaves out the boots among them. */
const SAMPLES = 51;

/** Ends a search in time for its probes to be recorded. */
export class Budget {
  #deadline: number;
  /** How long the latest requests took. */
  readonly #latestMs: number[] = [];
  #typicalMs = 0;

  constructor(
    private readonly seconds: number,
    private readonly jobs: number,
  ) {
    this.#deadline = performance.now() + seconds * 1000;
  }

  startSearch(): void {
    this.#deadline = Math.max(this.#deadline, performance.now() + LEAST_SEARCH * this.seconds * 1000);
  }

  /** Once it is true, it stays so. */
  isSpent(probes: number): boolean {
    if (performance.now() + (probes * RUNS_TO_RECORD * this.#typicalMs) / this.jobs >= this.#deadline)
      this.#deadline = 0;
    return this.#deadline === 0;
  }

  /** Gives an oracle from whose requests it learns how fast this host is. */
  timing(oracle: Reference["oracle"]): Reference["oracle"] {
    return {
      runBatch: (...args) => oracle.runBatch(...args),
      run: async (request, call) => {
        const began = performance.now();
        const transcript = await oracle.run(request, call);
        if (this.#latestMs.push(performance.now() - began) === SAMPLES)
          this.#typicalMs = this.#latestMs.splice(0).sort((a, b) => a - b)[SAMPLES >> 1]!;
        return transcript;
      },
    };
  }
}

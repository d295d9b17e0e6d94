import type { Pair } from "../calls/compare.js";
import { identityOf } from "../calls/identity.js";
import type { DetailedAnswer } from "../compare/differences.js";
import { maskAnswers } from "../compare/masks.js";
import type { CallChange, DetailedCall, Experiment } from "../contract/experiment.js";
import type { Request } from "../contract/request.js";
import type { Budget } from "../contract/why.js";
import { deviationOf, overlapOf, placesOf, withoutNewLines, type Deviation } from "./deviation.js";

export const REFERENCE = 0;
export const CANDIDATE = 1;
export type SideIndex = typeof REFERENCE | typeof CANDIDATE;

/** Another question than the case. It may `keep` the case's files alone, or all of it, with the `request`'s files on top. */
export interface Variant {
  request: Partial<Request>;
  keep?: "files" | "all";
}

/** Runs the case again on one side, or `other` in its place. It gives nothing if that side has no answer. */
export type Rerun = (
  side: SideIndex,
  run: { experiment: Experiment; timeLimitMs: number; other?: Variant },
) => Promise<DetailedAnswer | undefined>;

/** One case that can be run again, on either side. */
export interface Bench {
  rerun: Rerun;
  masks: string[];
  timeLimitMs: number;
}

/** What an experiment has shown. */
export interface Verdict {
  /** Whether the answer has changed at all. */
  matters: boolean;
  /** Whether it has moved towards the other side's answer, and in no other way. */
  isConfirmed: boolean;
  /** From 0 to 1: how much of the failure that is. */
  share: number;
  /** Both sides' answers, with the changed run in place of its side's own. */
  answers?: Pair<DetailedAnswer>;
}

/** A changed program may hang. It is stopped after so many times the length of the real runs, and a little more. */
const PATIENCE = { times: 2, moreMs: 1500 };
const SLOW_MS = 20_000;

/** Runs experiments on one case, and counts their work. Once the budget is spent, each gives nothing. */
export class Lab {
  /** Whether an experiment was refused for lack of budget. */
  isSpent = false;
  /** Whether the runs are so long that no experiment is made for detail alone. */
  readonly isSlow: boolean;
  readonly #bench: Bench;
  readonly #left: Budget;
  #answers: Pair<DetailedAnswer>;
  #failure: Deviation;
  #isDetailed = false;
  readonly #timeLimitMs: number;

  /** `answers` have no masks on them yet. */
  constructor(bench: Bench, answers: Pair<DetailedAnswer>, budget: Budget) {
    this.#bench = bench;
    this.#left = { ...budget };
    this.#answers = answers;
    this.#failure = this.#deviationOf(answers[1]);
    const ended = answers.filter(({ outcome }, side) => side === REFERENCE || outcome !== "timeout");
    const longest = Math.max(...ended.map(({ elapsedMs = 0 }) => elapsedMs));
    this.isSlow = longest > SLOW_MS;
    this.#timeLimitMs = Math.min(PATIENCE.times * longest + PATIENCE.moreMs, bench.timeLimitMs);
  }

  /** Both answers with their masks. */
  get answers(): Pair<DetailedAnswer> {
    return maskAnswers(this.#answers, this.#bench.masks);
  }

  /** Runs both sides again for their detailed records, which `answers` and all later experiments then have. */
  async lookCloser(): Promise<boolean> {
    this.#isDetailed = true;
    const [reference, candidate] = await this.runBoth(() => ({ readsMemory: true }));
    if (!reference || !candidate) return false;
    this.#answers = [reference, candidate];
    this.#failure = this.#deviationOf(this.#answers[1]);
    return true;
  }

  /** The two sides run at once, if there are workers for that. */
  async runBoth(
    experimentOf: (side: SideIndex) => Experiment,
    other?: Variant,
  ): Promise<Pair<DetailedAnswer | undefined>> {
    const run = (side: SideIndex) => this.#run(side, experimentOf(side), other);
    return Promise.all([run(REFERENCE), run(CANDIDATE)]);
  }

  /** Puts another question to the reference alone. */
  askReference(other: Variant): Promise<DetailedAnswer | undefined> {
    return this.#run(REFERENCE, {}, other);
  }

  async #run(side: SideIndex, experiment: Experiment, other?: Variant): Promise<DetailedAnswer | undefined> {
    const left = this.#left;
    this.isSpent ||= left.runs <= 0 || left.emulatedMs <= 0;
    if (this.isSpent) return undefined;
    left.runs--;
    const answer = await this.#bench.rerun(side, {
      experiment: { ...experiment, isDetailed: this.#isDetailed },
      timeLimitMs: this.#timeLimitMs,
      other,
    });
    left.emulatedMs -= answer?.elapsedMs ?? 0;
    return answer;
  }

  /** Changes calls of the reference, and sees whether it then fails as the candidate does. */
  async imitate(changes: CallChange[], other?: Variant): Promise<Verdict | undefined> {
    const answer = await this.#run(REFERENCE, { changes }, other);
    if (!answer) return undefined;
    const deviation = this.#deviationOf(answer);
    // Two shells have other words for one error, and what a spoiled program prints as it crashes is chance.
    const isWordless = (other || areOfShell(changes, answer)) && withoutNewLines(deviation).size > 0;
    const [some, failure] = [deviation, this.#failure].map((each) => (isWordless ? withoutNewLines(each) : each));
    const { share, isWithin } = overlapOf(some!, failure!);
    const matters = deviation.size > 0;
    return { matters, isConfirmed: matters && isWithin, share, answers: [answer, this.#answers[CANDIDATE]] };
  }

  /** Changes calls of the candidate, and sees whether less of its answer is then wrong, and nothing else. */
  async repair(changes: CallChange[]): Promise<Verdict | undefined> {
    const answer = await this.#run(CANDIDATE, { changes });
    if (!answer) return undefined;
    const deviation = this.#deviationOf(answer);
    const { share, isWithin } = overlapOf(placesOf(deviation), placesOf(this.#failure));
    return {
      matters: overlapOf(deviation, this.#failure).share < 1,
      isConfirmed: share < 1 && isWithin,
      share: isWithin ? 1 - share : 0,
      answers: [this.#answers[REFERENCE], answer],
    };
  }

  #deviationOf(answer: DetailedAnswer): Deviation {
    return deviationOf(...maskAnswers([this.#answers[0], answer], this.#bench.masks));
  }
}

/** A table is read by the shell's child, which is the same program on both sides. */
function areOfShell(changes: CallChange[], { calls = [] }: DetailedAnswer): boolean {
  const shells = new Set(calls.filter((call: DetailedCall) => call.isShells).map(identityOf));
  return changes.length > 0 && changes.every(({ identity, tables }) => shells.has(identity) && !tables);
}

import pMap from "p-map";
import { FUZZ_LIMITS, type FuzzProgress, type FuzzReport } from "../../contract/fuzz.js";
import { Corpus, recipesOf, type Bred, type Recipe } from "./corpus.js";
import { Steering } from "./steering.js";
import type { Run, Signature, Target } from "./target.js";
import type { Triage } from "./triage.js";
import { Turns, batchesOf, roundSize, type Pace } from "./turns.js";

export interface CampaignSettings {
  seed: number;
  cases: number;
  /** The most batches in flight. */
  jobs: number;
  /** Once this is true no more cases are started. */
  isOver(): boolean;
  /** Counts a run's marks, and says whether they have reached anything new. Without it, the run is not guided. */
  isNew?(run: Run): boolean;
  onProgress(progress: FuzzProgress): void;
}

interface Attempt<R extends Run> {
  number: number;
  bred: Bred<R["case"]>;
  /** An earlier try of this case, less the step at which the sides diverged. */
  retry?: { case: R["case"]; count: number; firstNewStep: number };
}

const MAX_RETRIES = 2;
/** One case in so many keeps every step, since more than one fault may hide behind a kind of step. */
const UNSTEERED_EVERY = 20;
/** A fault of the candidate's need not lie near new code, so the generator keeps most of the cases. */
const MUTATED_PERCENT = 35;

/** One target's part of a campaign. */
export class Lane<R extends Run = Run, S extends Signature = Signature> implements Pace {
  readonly share: number;
  readonly caseMs: number;
  readonly corpus: Corpus<R["case"]>;
  readonly steering: Steering<R["case"]["steps"][number]>;
  /** The cases of an earlier run's corpus that this one has not come to. */
  readonly inherited: Bred<R["case"]>[];
  readonly retries: Attempt<R>[] = [];
  /** How many steps have been compared. */
  compared = 0;
  #made = 0;

  constructor(
    readonly target: Target<R, S>,
    readonly triage: Triage<R, S>,
    { share, caseMs }: Pace,
    recipes: Recipe[] = [],
  ) {
    [this.share, this.caseMs] = [share, caseMs];
    this.corpus = new Corpus(target, MUTATED_PERCENT);
    this.steering = new Steering(target.featuresOf);
    this.inherited = this.corpus.remake(recipes);
  }

  /** Gives at most so many cases that have not been run. Every other one is inherited, while there are such. */
  fresh(seed: number, most: number): Attempt<R>[] {
    return Array.from({ length: Math.min(most, roundSize(this, this.#made)) }, () => {
      const number = this.#made++;
      const inherited = number % 2 === 1 ? this.inherited.shift() : undefined;
      return { number, bred: inherited ?? this.corpus.breed(seed, number) };
    });
  }

  /** What a later run should start from. */
  recipes(): Recipe[] {
    return recipesOf([...this.corpus.kept, ...this.inherited]);
  }

  caseOf({ number, bred, retry }: Attempt<R>): R["case"] {
    if (retry || number % UNSTEERED_EVERY === 0) return retry?.case ?? bred.case;
    const steps = bred.case.steps.filter((step) => !this.steering.avoids(step));
    return { ...bred.case, steps: this.target.withoutOrphans(steps) };
  }

  learn(attempt: Attempt<R>, run: R): void {
    const { case: testCase, divergedAt } = run;
    this.steering.learn(testCase.steps, run);
    const count = (attempt.retry?.count ?? 0) + 1;
    if (divergedAt === undefined || count > MAX_RETRIES) return;
    const steps = this.target.withoutOrphans(testCase.steps.toSpliced(divergedAt, 1));
    if (steps.length <= divergedAt) return;
    this.retries.push({ ...attempt, retry: { case: { ...testCase, steps }, count, firstNewStep: divergedAt } });
  }
}

/**
 * Runs cases in rounds, each of one target. Within a round they run side by side, and are then examined in order. All that
 * is learnt takes effect between rounds, so the findings do not depend on how many run at once.
 */
export async function runCampaign(
  lanes: Lane[],
  { seed, cases, jobs, isOver, isNew, onProgress }: CampaignSettings,
): Promise<FuzzReport["stoppedBy"]> {
  const progress = { cases: 0, calls: 0 };
  const findings = (): number => lanes.reduce((sum, { triage }) => sum + triage.count, 0);
  const showProgress = (): void => onProgress({ ...progress, findings: findings() });
  const mayGoOn = (): boolean => !isOver() && findings() < FUZZ_LIMITS.findings;
  // A run that has seen a difference should not end with nothing to show.
  const mayExamine = (): boolean => mayGoOn() || !lanes.some(({ triage }) => triage.hasCauses);

  async function runBatch(lane: Lane, batch: Attempt<Run>[]): Promise<{ attempt: Attempt<Run>; run: Run }[]> {
    if (!mayGoOn()) return [];
    const runs = await lane.target.run(batch.map((one) => ({ number: one.number, case: lane.caseOf(one) })));
    return batch.flatMap((attempt, index) => {
      const run = runs[index];
      if (!run) return [];
      progress.cases += attempt.retry ? 0 : 1;
      const compared = run.compared.filter((step) => step >= (attempt.retry?.firstNewStep ?? 0)).length;
      progress.calls += compared;
      lane.compared += compared;
      showProgress();
      return [{ attempt, run }];
    });
  }

  const turns = new Turns(lanes);
  for (let left = cases; ;) {
    const busy = lanes.filter(({ retries }) => left > 0 || retries.length > 0);
    if (busy.length === 0) return "cases";
    const lane = turns.next(busy);
    const { target, triage, corpus } = lane;
    const fresh = lane.fresh(seed, left);
    left -= fresh.length;
    const round = [...lane.retries.splice(0), ...fresh];
    const batches = batchesOf(round, target.batchSize, jobs);
    const triesBefore = triage.tries;
    for (const { attempt, run } of (await pMap(batches, (one) => runBatch(lane, one), { concurrency: jobs })).flat()) {
      await triage.examine(run, mayExamine);
      showProgress();
      lane.learn(attempt, run);
      if (isNew?.(run) && !attempt.retry) corpus.kept.push(attempt.bred);
    }
    turns.charge(lane, round.length + triage.tries - triesBefore);
    if (!mayGoOn()) return isOver() ? "seconds" : "findings";
  }
}

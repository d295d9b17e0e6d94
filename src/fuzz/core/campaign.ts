import pMap from "p-map";
import { FUZZ_LIMITS, type FuzzProgress, type FuzzReport } from "../../contract/fuzz.js";
import { Steering } from "./steering.js";
import type { Run, Signature, Target } from "./target.js";
import type { Triage } from "./triage.js";

export interface CampaignSettings {
  seed: number;
  cases: number;
  /** The most batches in flight. */
  jobs: number;
  /** Once this is true no more cases are started. */
  isOver(): boolean;
  onProgress(progress: FuzzProgress): void;
}

interface Attempt<R extends Run> {
  number: number;
  /** An earlier try of this case, less the step at which the sides diverged. */
  retry?: { case: R["case"]; count: number; firstNewStep: number };
}

/** Early rounds are small, because each finding changes what is generated next. Later ones keep many workers busy. */
const ROUND = { first: 8, largest: 128 };
const MAX_RETRIES = 2;
/** One case in so many keeps every step, since more than one fault may hide behind a kind of step. */
const UNSTEERED_EVERY = 20;

/**
 * Runs cases in rounds. Within a round they run side by side, and are then examined in order. All that is learnt takes
 * effect between rounds, so the findings do not depend on how many run at once.
 */
export async function runCampaign<R extends Run, S extends Signature>(
  target: Target<R, S>,
  triage: Triage<R, S>,
  { seed, cases, jobs, isOver, onProgress }: CampaignSettings,
): Promise<FuzzReport["stoppedBy"]> {
  const steering = new Steering(target.featuresOf);
  const progress = { cases: 0, calls: 0 };
  const showProgress = (): void => onProgress({ ...progress, findings: triage.count });
  const mayGoOn = (): boolean => !isOver() && triage.count < FUZZ_LIMITS.findings;

  function generate(number: number): R["case"] {
    const testCase = target.generate(seed, number);
    if (number % UNSTEERED_EVERY === 0) return testCase;
    return { ...testCase, steps: target.withoutOrphans(testCase.steps.filter((step) => !steering.avoids(step))) };
  }

  async function runBatch(batch: Attempt<R>[]): Promise<{ attempt: Attempt<R>; run: R }[]> {
    if (!mayGoOn()) return [];
    const runs = await target.run(
      batch.map(({ number, retry }) => ({ number, case: retry?.case ?? generate(number) })),
    );
    return batch.flatMap((attempt, index) => {
      const run = runs[index];
      if (!run) return [];
      progress.cases += attempt.retry ? 0 : 1;
      progress.calls += run.compared.filter((step) => step >= (attempt.retry?.firstNewStep ?? 0)).length;
      showProgress();
      return [{ attempt, run }];
    });
  }

  function retryOf({ number, retry }: Attempt<R>, { case: testCase, divergedAt }: R): Attempt<R>[] {
    const count = (retry?.count ?? 0) + 1;
    if (divergedAt === undefined || count > MAX_RETRIES) return [];
    const steps = target.withoutOrphans(testCase.steps.toSpliced(divergedAt, 1));
    if (steps.length <= divergedAt) return [];
    return [{ number, retry: { case: { ...testCase, steps }, count, firstNewStep: divergedAt } }];
  }

  const waiting: Attempt<R>[] = [];
  for (let next = 0; next < cases || waiting.length > 0;) {
    const end = Math.min(cases, next + Math.min(Math.max(next >> 1, ROUND.first), ROUND.largest));
    while (next < end) waiting.push({ number: next++ });
    const round = waiting.splice(0);
    const batches = chunks(round, Math.min(target.batchSize, Math.ceil(round.length / jobs)));
    for (const { attempt, run } of (await pMap(batches, runBatch, { concurrency: jobs })).flat()) {
      // A run that has seen a difference should not end with nothing to show.
      await triage.examine(run, () => mayGoOn() || !triage.hasCauses);
      showProgress();
      steering.learn(run.case.steps, run);
      waiting.push(...retryOf(attempt, run));
    }
    if (!mayGoOn()) return isOver() ? "seconds" : "findings";
  }
  return "cases";
}

export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

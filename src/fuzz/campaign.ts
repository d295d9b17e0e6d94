import pMap from "p-map";
import { FUZZ_LIMITS, type FuzzArea, type FuzzProgress, type FuzzReport } from "../contract/fuzz.js";
import { withoutOrphans, type Case } from "./case.js";
import { generateCase } from "./generate/generate.js";
import type { CaseRun, Sides } from "./run/sides.js";
import { Steering } from "./triage/steering.js";
import type { Triage } from "./triage/triage.js";

export interface CampaignSettings {
  seed: number;
  cases: number;
  areas: readonly FuzzArea[];
  /** Batches in flight. */
  jobs: number;
  isTimeUp(): boolean;
  onProgress(progress: FuzzProgress): void;
}

interface Attempt {
  /** Called when its turn comes, so that a round does not hold up the thread. */
  make(): Case;
  isWhole: boolean;
  /** How many calls have been taken out of it, because the systems parted there. */
  cuts: number;
  /** Its calls before this step have been counted already. */
  from: number;
}

/** Rounds start small, while each teaches much, and grow to keep many workers busy. */
const ROUND = { first: 8, largest: 128 };
const MAX_CUTS = 2;
export const BATCH_CASES = 8;
/** One case in so many is a request of its own, since a batch does not have DOS end the program. */
const WHOLE_EVERY = 8;

/**
 * Runs cases in rounds. Within a round they run side by side, and are then examined in order. All that is learnt takes
 * effect between rounds, so the findings do not depend on how many run at once.
 */
export async function runCampaign(
  sides: Sides,
  triage: Triage,
  settings: CampaignSettings,
): Promise<FuzzReport["stoppedBy"]> {
  const { seed, areas, jobs, isTimeUp, onProgress } = settings;
  const steering = new Steering();
  const progress = { cases: 0, calls: 0, findings: 0 };
  const mayGoOn = (): boolean => !isTimeUp() && triage.count < FUZZ_LIMITS.findings;
  const run = async (attempts: Attempt[]): Promise<(CaseRun | undefined)[]> => {
    const results = mayGoOn() ? await runTogether(sides, attempts) : [];
    return attempts.map(({ cuts, from }, index) => {
      const result = results[index];
      if (!result) return undefined;
      progress.cases += cuts === 0 ? 1 : 0;
      progress.calls += result.compared.filter((step) => step >= from).length;
      onProgress(progress);
      return result;
    });
  };

  const fresh = (index: number): Attempt => ({
    make: () => steering.steer(generateCase(seed, index, areas), index),
    isWhole: index % WHOLE_EVERY === 0,
    cuts: 0,
    from: 0,
  });

  let again: Attempt[] = [];
  for (let next = 0; next < settings.cases || again.length > 0;) {
    const attempts = again;
    const end = Math.min(settings.cases, next + Math.min(Math.max(next >> 1, ROUND.first), ROUND.largest));
    while (next < end) attempts.push(fresh(next++));
    again = [];
    const size = sides.takesBatches ? Math.min(BATCH_CASES, Math.ceil(attempts.length / jobs)) : 1;
    for (const [index, result] of (await pMap(chunks(attempts, size), run, { concurrency: jobs })).flat().entries()) {
      if (!result) continue;
      await triage.examine(result, () => mayGoOn() || triage.count === 0);
      progress.findings = triage.count;
      onProgress(progress);
      steering.learn(result);
      again.push(...withoutParting(attempts[index]!, result));
    }
    if (!mayGoOn()) return isTimeUp() ? "seconds" : "findings";
  }
  return "cases";
}

/** In as few batches as their drives allow. The results are in the order of the attempts. */
async function runTogether(sides: Sides, attempts: Attempt[]): Promise<(CaseRun | undefined)[]> {
  const groups = new Map<string, { isWhole: boolean; cases: Case[]; places: number[] }>();
  for (const [place, { make, isWhole }] of attempts.entries()) {
    const testCase = make();
    const key = JSON.stringify([isWhole, testCase.drives]);
    const group = groups.get(key) ?? { isWhole, cases: [], places: [] };
    groups.set(key, { isWhole, cases: [...group.cases, testCase], places: [...group.places, place] });
  }
  const results: (CaseRun | undefined)[] = [];
  for (const { isWhole, cases, places } of groups.values()) {
    const runs = await sides.runAll(cases, { isWhole });
    places.forEach((place, index) => (results[place] = runs[index]));
  }
  return results;
}

export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

function withoutParting({ cuts, isWhole }: Attempt, { case: testCase, partedAt }: CaseRun): Attempt[] {
  if (partedAt === undefined || cuts >= MAX_CUTS) return [];
  const steps = withoutOrphans(testCase.steps.toSpliced(partedAt, 1));
  const make = (): Case => ({ ...testCase, steps });
  return steps.length > partedAt ? [{ make, isWhole, cuts: cuts + 1, from: partedAt }] : [];
}

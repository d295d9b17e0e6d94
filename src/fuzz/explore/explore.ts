import { randomInt } from "node:crypto";
import { availableParallelism } from "node:os";
import * as z from "zod";
import { OracleError } from "../../contract/errors.js";
import { DEFAULT_EXPLORE_SECONDS, exploreSettingsShape } from "../../contract/explore.js";
import type { ExploreProgress, ExploreReport } from "../../contract/explore.js";
import { RANDOM_SEEDS } from "../../contract/fuzz.js";
import type { Oracle } from "../../contract/oracle.js";
import { parseWith } from "../../contract/parse.js";
import { withFixtures } from "../../suite/fixtures.js";
import { displayPath } from "../../suite/layout.js";
import { loadSuite, type Suite } from "../../suite/load.js";
import { cover, type Feature } from "../core/cover.js";
import { Exploration } from "../core/exploration.js";
import type { Case } from "../core/target.js";
import { unlessStopped } from "../targets/pair.js";
import { Budget } from "./budget.js";
import { CodeMap, isInstruction, isOutcome } from "./code-map.js";
import { addProbes, prepareFolder } from "./folder.js";
import { groundOf, openExplorables } from "./grounds.js";
import { Noticing } from "./noticing/pass.js";
import type { Probe } from "./probes.js";
import { measureSuite } from "./start.js";
import { makeVariations } from "./variations.js";

/**
 * New code comes quickly at first, and is then worth more than noticing. So that gets a share only of the time after the
 * first minute. Under `cases` it gets about as much, by looking at one way for so many cases.
 */
const NOTICING = { share: 0.4, afterSeconds: 60, casesPerWay: 50 };

const optionsSchema = z.strictObject({ ...exploreSettingsShape, jobs: z.int().min(1).optional() });

export type ExploreOptions = z.infer<typeof optionsSchema> & {
  /** Ends the search early. What it has found is still written and recorded. */
  signal?: AbortSignal;
  onProgress?: (progress: ExploreProgress) => void;
};

type Settings = ExploreOptions & { seed: number; jobs: number };

interface Found extends Pick<ExploreReport, "cases" | "stoppedBy" | "dropped" | "warnings" | "error"> {
  probes: Probe[];
  known: ReadonlySet<Feature>;
}

/** Generates cases for a suite's reference, and adds to the suite those that reach new code or give a new result. */
export async function explore(oracle: Oracle, options: ExploreOptions): Promise<ExploreReport> {
  const { signal, onProgress, ...given } = options;
  const {
    seed = randomInt(RANDOM_SEEDS),
    jobs = availableParallelism() + 1,
    ...rest
  } = parseWith(optionsSchema, given);
  const suite = loadSuite(rest.suite);
  const settings = { ...rest, seed, jobs, signal, onProgress };
  const { probes, known, warnings, ...found } = await withFixtures(suite, (overlay) =>
    search(oracle, suite, overlay, settings),
  );
  const { added, warnings: ofRecording } = await addProbes(oracle, suite, probes, {
    jobs,
    onProgress: (done, total) => onProgress?.({ phase: "recording", done, total }),
  });
  const gained = [...new Set(added.flatMap(({ probe }) => probe.features.filter((feature) => !known.has(feature))))];
  return {
    format: 1,
    suite: displayPath(suite.folder),
    reference: suite.config.reference,
    seed,
    ...found,
    added: added.map(({ file, probe: { features, output } }) => ({
      file,
      outcomes: features.filter(isOutcome).filter((outcome) => !known.has(outcome)),
      output,
    })),
    gained: { instructions: gained.filter(isInstruction).length, outcomes: gained.filter(isOutcome).length },
    warnings: [...warnings, ...ofRecording],
  };
}

async function search(oracle: Oracle, suite: Suite, overlay: string | undefined, settings: Settings): Promise<Found> {
  const { seed, jobs, areas, signal, onProgress, cases = Infinity } = settings;
  const functions = settings.function === undefined ? undefined : [parseInt(settings.function, 16)];
  const seconds = settings.seconds ?? (cases === Infinity ? DEFAULT_EXPLORE_SECONDS : Infinity);
  const { share, afterSeconds, casesPerWay } = NOTICING;
  const notices = !functions && seconds > afterSeconds;
  const budget = new Budget(notices ? afterSeconds + (1 - share) * (seconds - afterSeconds) : seconds, jobs);
  const wholeBudget = new Budget(seconds, jobs);
  const reference = {
    oracle,
    image: suite.config.reference,
    call: { overlay },
    variations: await makeVariations(oracle),
  };
  const code = await CodeMap.open(reference);
  const explorables = await openExplorables(reference, areas, functions);
  prepareFolder(suite);
  const reading = {
    jobs,
    signal,
    onProgress: (done: number, total: number) => onProgress?.({ phase: "reading", done, total }),
  };
  const start = await unlessStopped(signal, () =>
    measureSuite(oracle, suite, code, reading, (request, transcript) =>
      explorables.map(({ target }) => target.seedsOf?.(request, transcript) ?? []),
    ),
  );
  if (!start) return { probes: [], known: new Set(), cases: 0, dropped: 0, stoppedBy: "cancel", warnings: [] };

  const { known, seeds, questions, warnings } = start;
  // For one function, code only leads the search to its outcomes.
  const isSettled = (feature: Feature): boolean => known.has(feature) || (!!functions && !isOutcome(feature));
  const timed = { ...reference, oracle: wholeBudget.timing(budget.timing(oracle)) };
  const noticing: Noticing = new Noticing(timed, code, {
    ...{ seed, jobs, ways: notices ? Math.floor(cases / casesPerWay) : 0 },
    isOver: () => signal?.aborted === true || wholeBudget.isSpent(exploration.probes.length + noticing.written),
    onProgress: (done, total) => onProgress?.({ phase: "noticing", done, total }),
  });
  const grounds = explorables.map((open, index) =>
    noticing.watch(
      groundOf(
        timed,
        code,
        open,
        seeds.flatMap((of) => of[index]!),
      ),
      open.target,
    ),
  );
  budget.startSearch();
  wholeBudget.startSearch();
  const exploration: Exploration<Case, Probe> = new Exploration(grounds, {
    ...{ seed, cases, jobs, isSettled },
    isOver: () => signal?.aborted === true || budget.isSpent(exploration.probes.length),
    onProgress: () => onProgress?.({ phase: "exploring", cases: exploration.cases, probes: exploration.probes.length }),
  });
  let { probes } = exploration;
  const distil = (): Probe[] => cover(probes, new Set(probes.flatMap(({ features }) => features).filter(isSettled)));
  const run = async (): Promise<boolean> => {
    const isWhole = await exploration.run();
    probes = await noticing.run(questions, probes, new Set(distil()));
    return isWhole && !signal?.aborted && !wholeBudget.isSpent(0);
  };
  const ending = await run().then(
    (isWhole) => ({ stoppedBy: isWhole ? "cases" : signal?.aborted ? "cancel" : "seconds" }) as const,
    (error: unknown) => {
      if (exploration.probes.length === 0) throw error;
      return { stoppedBy: "error", error: OracleError.from(error).message } as const;
    },
  );
  return {
    ...{ known, warnings, ...ending },
    probes: distil(),
    cases: exploration.cases,
    dropped: exploration.unfit,
  };
}

import { randomInt } from "node:crypto";
import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { OracleError, refusal } from "../contract/errors.js";
import { DEFAULT_FUZZ_SECONDS, RANDOM_SEEDS } from "../contract/fuzz.js";
import type { Finding, FuzzArea, FuzzProgress, FuzzReport, FuzzSettings, RunControl } from "../contract/fuzz.js";
import { Lane, runCampaign } from "./core/campaign.js";
import { WARM_UP_CASES } from "./core/corpus.js";
import type { Run } from "./core/target.js";
import { Triage } from "./core/triage.js";
import { openGuide } from "./guide.js";
import type { KeptCorpus } from "./kept-corpus.js";
import { NONE_KNOWN, type CaseSource, type KnownDifferences } from "./known.js";
import type { OpenTarget } from "./targets/kind.js";
import { unlessStopped, type Pair } from "./targets/pair.js";
import { chooseTargets, type Chosen } from "./targets/registry.js";

/** A finding that is being shrunk when the time is up gets this much more, so that a run seldom ends with none. */
const GRACE_MS = { any: 3000, first: 60_000 };

type SearchOptions = FuzzSettings & RunControl & { corpus?: KeptCorpus };

interface Opened {
  targets: (OpenTarget & Chosen)[];
  /** Why other targets were left out. */
  unfit: string[];
  blocker?: Finding;
  isNew?(run: Run): boolean;
}

/** Makes one run of the fuzzer. Its time starts once both sides have booted and `findKnown` has answered. */
export async function search(
  given: Pair,
  options: SearchOptions,
  findKnown: () => Promise<KnownDifferences> = async () => NONE_KNOWN,
): Promise<FuzzReport> {
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const { seed = randomInt(RANDOM_SEEDS), cases = Infinity } = options;
  // A program of this host has no marks.
  const hasMarks = given.candidate.askBatch !== undefined;
  // A seed and a number of cases repeat exactly, so such a run neither reads the corpus nor replaces it.
  const corpus = hasMarks && (options.seed === undefined || cases === Infinity) ? options.corpus : undefined;
  const isGuided = hasMarks && (corpus !== undefined || cases > WARM_UP_CASES);
  const pair = { ...given, isGuided, call: { ...given.call, signal } };
  const empty = { seed, cases: 0, calls: 0, findings: [], known: [], warnings: [] };
  try {
    const start = await unlessStopped(signal, async () => {
      const opened = await openTargets(pair, options.areas);
      return { ...opened, known: opened.targets.length === 0 ? NONE_KNOWN : await findKnown() };
    });
    if (!start || signal.aborted) return { ...empty, stoppedBy: "cancel" };
    if (start.blocker && start.targets.length === 0)
      return { ...empty, stoppedBy: "candidate", findings: [start.blocker] };
    return await searchTargets(pair, start, start.known, { ...options, seed, corpus }, () => stopping.abort());
  } finally {
    stopping.abort();
  }
}

async function openTargets(pair: Pair, areas: FuzzArea[] | undefined): Promise<Opened> {
  const opened: Opened = { targets: [], unfit: [] };
  for (const chosen of chooseTargets(areas)) {
    const opening = await chosen.kind.fuzz(pair, chosen.areas);
    const lost = `Nothing can be asked about ${chosen.areas.join(", ")}.`;
    if ("target" in opening) opened.targets.push({ ...chosen, ...opening });
    else if ("unfit" in opening) opened.unfit.push(`${lost} ${opening.unfit}`);
    else {
      opened.blocker = opening.blocker;
      opened.unfit.push(`${lost} They need a program that runs.`);
    }
  }
  if (opened.blocker && opened.targets.length === 0) return opened;
  if (!opened.blocker && opened.unfit.length > 0 && (areas || opened.targets.length === 0))
    throw refusal(opened.unfit.join("\n"));
  return pair.isGuided ? { ...opened, isNew: await openGuide(pair) } : opened;
}

/** `stop` ends the calls that are in flight. */
async function searchTargets(
  pair: Pair,
  { targets, unfit, blocker, isNew }: Opened,
  { failing, broken, accepted, agreed, sources }: KnownDifferences,
  options: SearchOptions & { seed: number },
  stop: () => void,
): Promise<FuzzReport> {
  const { seed, cases = Infinity, jobs = availableParallelism() + 1 } = options;
  const { seconds = options.cases === undefined ? DEFAULT_FUZZ_SECONDS : Infinity } = options;
  const { signal } = pair.call;
  const lanes = targets.map((open) => {
    const read = (list: CaseSource[]) =>
      list.flatMap(({ source, options }) => open.readSignature(source, options) ?? []);
    const allowed = read(sources.accepted);
    const target = open.without?.(allowed) ?? open.target;
    const triage = new Triage(target, { known: read(sources.known), accepted: open.without ? [] : allowed, signal });
    return new Lane(target, triage, open, options.corpus?.read(open));
  });
  const inherited = lanes.reduce((sum, lane) => sum + lane.inherited.length, 0);
  const triages = lanes.map(({ triage }) => triage);
  const blockers = blocker && !sources.known.some(({ source }) => source === blocker.source) ? [blocker] : [];
  const findings = (): Finding[] => [...blockers, ...triages.flatMap((triage) => triage.findings())];
  const totals: Omit<FuzzProgress, "findings"> = { cases: 0, calls: 0 };
  const warnings =
    broken > 0 ? [`${broken} of the suite's cases fail whatever the candidate does. Check the suite.`] : [];

  const deadline = performance.now() + seconds * 1000;
  let timer: NodeJS.Timeout | undefined;
  const stopOrWait = (): void =>
    void (timer = setTimeout(stop, triages.some(({ hasCauses }) => hasCauses) ? 0 : GRACE_MS.first));
  if (seconds < Infinity) timer = setTimeout(stopOrWait, seconds * 1000 + GRACE_MS.any);
  const ending = await runCampaign(lanes, {
    ...{ seed, cases, jobs, isNew },
    isOver: () => signal?.aborted === true || performance.now() >= deadline,
    onProgress(progress) {
      if (signal?.aborted) return;
      totals.cases = progress.cases;
      for (const [index, { compared }] of lanes.entries())
        if (compared > 0) totals[targets[index]!.kind.counts] = compared;
      options.onProgress?.({ ...totals, findings: blockers.length + progress.findings });
    },
  })
    .catch((error: unknown) => {
      // A server that goes away must not take the findings with it.
      if (!(error instanceof OracleError) || findings().length === 0) throw error;
      warnings.push(`The run ended early. ${error.message}`);
      return "error" as const;
    })
    .finally(() => clearTimeout(timer));

  const recipes = lanes.map((lane) => lane.recipes());
  targets.forEach((open, index) => options.corpus?.write(open, recipes[index]!));
  const stoppedBy = options.signal?.aborted ? "cancel" : ending;
  const refusals = targets.flatMap((open) => [...open.refusals]);
  const unsettled = [
    ...targets.flatMap((open, index) =>
      triages[index]!.unconfirmed().map(
        (one) => `A difference showed in cases and in no probe: ${open.formatSymptom(one)}.`,
      ),
    ),
    ...(triages.some(({ hasWorkLeft }) => hasWorkLeft)
      ? ["The run ended with differences still to look into. Give it longer."]
      : []),
  ];
  const doubts = [...refusals.map((reason) => `Some cases were left out. ${reason}`), ...unsettled];
  if (findings().length === 0 && stoppedBy !== "cancel") {
    if (totals.calls === 0 && !totals.shellSteps)
      throw refusal(`No DOS call could be compared. ${refusals[0] ?? "Give the run more time."}`);
    if (unsettled.length > 0 && failing.length === 0) {
      throw refusal(`The candidate differs, but there is no finding. ${doubts.join(" ")} The seed was ${seed}.`);
    }
  }
  warnings.push(...doubts, ...unfit);
  return {
    seed,
    ...totals,
    stoppedBy,
    findings: findings(),
    known: failing,
    ...(accepted.length > 0 && { accepted, agreed }),
    ...(options.corpus && { corpus: { inherited, kept: recipes.flat().length } }),
    warnings,
  };
}

import { randomInt } from "node:crypto";
import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { OracleError, refusal } from "../contract/errors.js";
import { DEFAULT_FUZZ_SECONDS, FUZZ_AREAS } from "../contract/fuzz.js";
import type { FuzzReport, FuzzSettings, RunControl } from "../contract/fuzz.js";
import { runCampaign } from "./core/campaign.js";
import { Triage } from "./core/triage.js";
import { checkFirstRun } from "./targets/calls/first-run.js";
import { NONE_KNOWN, type KnownDifferences } from "./known.js";
import { formatSymptom } from "./targets/calls/probe/signature-comment.js";
import { Sides } from "./targets/calls/run/sides.js";
import { createCallsTarget } from "./targets/calls/target.js";
import { unlessStopped, type Pair } from "./targets/pair.js";

const RANDOM_SEEDS = 1_000_000;
/** A finding that is being shrunk when the time is up gets this much more, so that a run seldom ends with none. */
const GRACE_MS = { any: 3000, first: 60_000 };

type SearchOptions = FuzzSettings & RunControl;

/** Makes one run of the fuzzer. Its time starts once both sides have booted and `findKnown` has answered. */
export async function search(
  given: Pair,
  options: SearchOptions,
  findKnown: () => Promise<KnownDifferences> = async () => NONE_KNOWN,
): Promise<FuzzReport> {
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const pair = { ...given, call: { ...given.call, signal } };
  const { seed = randomInt(RANDOM_SEEDS) } = options;
  const empty = { seed, cases: 0, calls: 0, findings: [], known: [], warnings: [] };
  try {
    const start = await unlessStopped(signal, async () => {
      const sides = await Sides.open(pair);
      const finding = await checkFirstRun(sides);
      return { sides, finding, known: finding ? NONE_KNOWN : await findKnown() };
    });
    if (!start || signal.aborted) return { ...empty, stoppedBy: "cancel" };
    if (start.finding) return { ...empty, stoppedBy: "candidate", findings: [start.finding] };
    return await searchCalls(start.sides, start.known, { ...options, seed }, () => stopping.abort());
  } finally {
    stopping.abort();
  }
}

/** `stop` ends the calls that are in flight. */
async function searchCalls(
  sides: Sides,
  { failing, broken, accepted, agreed, signatures }: KnownDifferences,
  options: SearchOptions & { seed: number },
  stop: () => void,
): Promise<FuzzReport> {
  const { seed, cases = Infinity, jobs = availableParallelism() + 1 } = options;
  const { seconds = options.cases === undefined ? DEFAULT_FUZZ_SECONDS : Infinity } = options;
  const { signal } = sides.pair.call;
  const areas = FUZZ_AREAS.filter((area) => options.areas?.includes(area) ?? true);
  const target = createCallsTarget(sides, areas);
  const triage = new Triage(target, { ...signatures, signal });
  const totals = { cases: 0, calls: 0 };
  const warnings =
    broken > 0 ? [`${broken} of the suite's cases fail whatever the candidate does. Check the suite.`] : [];

  const deadline = performance.now() + seconds * 1000;
  let timer: NodeJS.Timeout | undefined;
  const stopOrWait = (): void => void (timer = setTimeout(stop, triage.hasCauses ? 0 : GRACE_MS.first));
  if (seconds < Infinity) timer = setTimeout(stopOrWait, seconds * 1000 + GRACE_MS.any);
  const ending = await runCampaign(target, triage, {
    ...{ seed, cases, jobs },
    isOver: () => signal?.aborted === true || performance.now() >= deadline,
    onProgress(progress) {
      if (signal?.aborted) return;
      Object.assign(totals, { cases: progress.cases, calls: progress.calls });
      options.onProgress?.(progress);
    },
  })
    .catch((error: unknown) => {
      // A server that goes away must not take the findings with it.
      if (!(error instanceof OracleError) || triage.count === 0) throw error;
      warnings.push(`The run ended early. ${error.message}`);
      return "error" as const;
    })
    .finally(() => clearTimeout(timer));

  const stoppedBy = options.signal?.aborted ? "cancel" : ending;
  const refusals = [...sides.refusals];
  const unsettled = [
    ...triage.unconfirmed().map((one) => `A difference showed in cases and in no probe: ${formatSymptom(one)}.`),
    ...(triage.hasWorkLeft ? ["The run ended with differences still to look into. Give it longer."] : []),
  ];
  const doubts = [...refusals.map((reason) => `Some cases were left out. ${reason}`), ...unsettled];
  if (triage.count === 0 && stoppedBy !== "cancel") {
    if (totals.calls === 0) throw refusal(`No DOS call could be compared. ${refusals[0] ?? "Give the run more time."}`);
    if (unsettled.length > 0 && failing.length === 0) {
      throw refusal(`The candidate differs, but there is no finding. ${doubts.join(" ")} The seed was ${seed}.`);
    }
  }
  warnings.push(...doubts);
  return {
    seed,
    ...totals,
    stoppedBy,
    findings: triage.findings(),
    known: failing,
    ...(accepted.length > 0 && { accepted, agreed }),
    warnings,
  };
}

import { randomInt } from "node:crypto";
import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { OracleError } from "../contract/errors.js";
import {
  DEFAULT_FUZZ_SECONDS,
  FUZZ_AREAS,
  type FuzzReport,
  type FuzzSettings,
  type RunControl,
} from "../contract/fuzz.js";
import { refusal } from "../suite/errors.js";
import { runCampaign } from "./campaign.js";
import { checkFirstRun } from "./first-run.js";
import { Sides, type Pair } from "./run/sides.js";
import { Causes } from "./triage/causes.js";
import { Triage } from "./triage/triage.js";

const RANDOM_SEEDS = 1_000_000;
/** For the finding that is being shrunk when the time is up. A run that has seen a difference should not end with none. */
const GRACE_MS = { any: 3000, first: 60_000 };
const PASSED_OVER = "Differences that the suite's failing cases already show were passed over.";

/** One run of the fuzzer. Its time starts once both sides have booted and `findKnown` has answered. */
export async function search(
  pair: Pair,
  options: FuzzSettings & RunControl,
  findKnown: () => Promise<Causes> = async () => new Causes(),
): Promise<FuzzReport> {
  const { seed = randomInt(RANDOM_SEEDS), cases = Infinity, jobs = availableParallelism() + 1 } = options;
  const { seconds = options.cases === undefined ? DEFAULT_FUZZ_SECONDS : Infinity } = options;
  const areas = FUZZ_AREAS.filter((area) => options.areas?.includes(area) ?? true);
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const report: FuzzReport = { seed, cases: 0, calls: 0, stoppedBy: "cases", findings: [], warnings: [] };
  let timer: NodeJS.Timeout | undefined;
  let [sides, triage]: [Sides?, Triage?] = [];
  try {
    sides = await Sides.open({ ...pair, call: { ...pair.call, signal } });
    const findings = await checkFirstRun(sides, pair.candidate);
    if (findings.length > 0) return { ...report, stoppedBy: "candidate", findings };
    triage = new Triage(sides, await findKnown());
    const deadline = performance.now() + seconds * 1000;
    const stopOrWait = (): void =>
      void (timer = setTimeout(() => stopping.abort(), triage?.count ? 0 : GRACE_MS.first));
    if (seconds < Infinity) timer = setTimeout(stopOrWait, seconds * 1000 + GRACE_MS.any);
    report.stoppedBy = await runCampaign(sides, triage, {
      ...{ seed, cases, areas, jobs },
      isTimeUp: () => performance.now() >= deadline,
      onProgress(progress) {
        if (signal.aborted) return;
        Object.assign(report, { cases: progress.cases, calls: progress.calls });
        options.onProgress?.({ ...progress });
      },
    });
  } catch (error) {
    if (!(error instanceof OracleError) || (!signal.aborted && !triage?.count)) throw error;
    // A server that goes away must not take the findings with it.
    if (!signal.aborted) report.warnings.push(`The run ended early. ${error.message}`);
    report.stoppedBy = !signal.aborted ? "error" : options.signal?.aborted ? "cancel" : "seconds";
  } finally {
    clearTimeout(timer);
    stopping.abort();
  }

  const refusals = [...(sides?.refusals ?? [])];
  report.findings = triage?.findings() ?? [];
  if (report.calls === 0 && report.findings.length === 0 && report.stoppedBy !== "cancel") {
    throw refusal(`No DOS call could be compared. ${refusals[0] ?? "Give the run more time."}`);
  }
  const unsettled = triage?.unsettled() ?? [];
  if (unsettled.length > 0 && report.findings.length === 0 && report.stoppedBy !== "cancel") {
    throw refusal(`The candidate differs, but there is no finding. ${unsettled.join(" ")}`);
  }
  report.warnings.push(
    ...pair.candidate.warnings(),
    ...refusals.map((reason) => `Some cases were left out. ${reason}`),
    ...unsettled,
    ...(triage?.hasPassedOver ? [PASSED_OVER] : []),
  );
  return report;
}

import type { Experiment } from "../../../contract/experiment.js";
import type { RunProgress } from "../../progress.js";
import type { Tracer } from "../tracer.js";
import { auditCalls } from "./audits.js";
import { changeCalls } from "./changes.js";
import { recordDetails } from "./details.js";
import { FollowUps } from "./follow-ups.js";

/** Unlike every other instrument, an experiment acts on the guest. Its transcript is no answer of DOS's. */
export function runExperiment(tracer: Tracer, progress: RunProgress, experiment: Experiment): void {
  const followUps = new FollowUps(tracer, progress.machine);
  if (experiment.isDetailed) recordDetails(tracer, progress, experiment.readsMemory ?? false);
  if (experiment.changes) changeCalls(tracer, progress, followUps, experiment.changes);
  if (experiment.audits) auditCalls(tracer, progress, followUps);
}

import type { ExploreProgress } from "../contract/explore.js";
import type { FuzzProgress } from "../contract/fuzz.js";

const PHASES = { reading: "Reading the suite", noticing: "Forcing branches", recording: "Recording" };

export function formatFuzzProgress({ cases, calls, shellSteps, findings }: FuzzProgress): string {
  return `${cases} cases, ${calls} calls, ${shellSteps ? `${shellSteps} shell steps, ` : ""}${findings} found`;
}

export function formatExploreProgress(progress: ExploreProgress): string {
  if (progress.phase === "exploring") return `${progress.cases} cases, ${progress.probes} probes`;
  return `${PHASES[progress.phase]}: ${progress.done} of ${progress.total}`;
}

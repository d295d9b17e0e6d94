import { onUse } from "../support/on-use.js";

export type { AskOptions } from "./ask-reference.js";
export type { CheckOptions, CheckReport } from "./check.js";
export type { CaseOptions, SuiteConfig } from "./config.js";
export type { CandidateDiff } from "./diff-candidate.js";
export type { Failure, FailureKind } from "./failure.js";
export { formatJunit } from "./junit.js";
export { loadSuite, type Suite, type SuiteCase } from "./load.js";
export type { CaseResult, FirstCall, FolderScore, Progress } from "./progress.js";
export type { RecordOptions, RecordReport, RecordResult } from "./record.js";
export { formatRecording, parseRecording, readRecording, type Recording } from "./recording.js";
export { formatCheck, formatRecord } from "./report.js";

/** What a case asks of the reference, less the fixtures. */
export const requestOf = onUse(async () => (await import("./case-request.js")).requestOf);
/** Writes the recording of each new or changed case, from the reference alone. */
export const recordSuite = onUse(async () => (await import("./record.js")).recordSuite);
/** Puts one request to a suite's reference and candidate, and compares the answers. */
export const diffCandidate = onUse(async () => (await import("./diff-candidate.js")).diffCandidate);
/** Asks every case again: the reference must still give its recording, and the candidate must give it too. */
export const checkSuite = onUse(async () => (await import("./check.js")).checkSuite);

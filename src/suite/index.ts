import { onUse } from "../support/on-use.js";

export type { CaseResult, CheckReport, Failure, FailureKind, FolderScore, Progress } from "../contract/check.js";
export type { CaseDetails } from "../contract/case-details.js";
export type { AcceptReport, Shard, RecordReport, RecordResult, Requirement } from "../contract/check.js";
export { formatAccept } from "../report/acceptance-text.js";
export type * from "../contract/coverage.js";
export { formatCheck, type CheckView } from "../report/check-text.js";
export { formatLcov } from "../report/coverage-lcov.js";
export { formatCoverage } from "../report/coverage-text.js";
export type { Score } from "../contract/history.js";
export type { PageView } from "../report/html/check-page.js";
export { formatJunit } from "../report/junit.js";
export { formatRecord } from "../report/record-text.js";
export type { AcceptOptions } from "./accept.js";
export type { AskOptions } from "./ask-reference.js";
export type { CheckOptions } from "./build-and-check.js";
export type { CaseOptions, SuiteConfig } from "./config.js";
export type { CoverageOptions } from "./coverage.js";
export type { CandidateDiff } from "./diff-candidate.js";
export { loadSuite, type Suite, type SuiteCase } from "./load.js";
export type { MergeOptions } from "./shards/merge.js";
export type { RecordOptions } from "./record.js";
export { formatRecording, parseRecording, readRecording, type Recording } from "./recording.js";

/** What a case asks of the reference, less the fixtures. */
export const requestOf = onUse(async () => (await import("./case-request.js")).requestOf);
/** Writes the recording of each new or changed case, from the reference alone. */
export const recordSuite = onUse(async () => (await import("./record.js")).recordSuite);
/** Builds, puts one request to a suite's reference and candidate, and compares the answers. */
export const diffCandidate = onUse(async () => (await import("./diff-candidate.js")).buildAndDiff);
/** Builds, and asks every case again: the reference must still give its recording, and the candidate must give it too. */
export const checkSuite = onUse(async () => (await import("./build-and-check.js")).buildAndCheck);
/** Builds, and makes one report of the files that the shards of a check wrote. */
export const mergeShards = onUse(async () => (await import("./shards/merge.js")).mergeShards);
/** A check's report as one page of HTML. Check with `details` for all that it can show. */
export const formatCheckHtml = onUse(async () => (await import("../report/html/check-page.js")).formatCheckHtml);
/** A coverage report as one page of HTML, with the candidate's sources as they are now. */
export const formatCoverageHtml = onUse(async () => (await import("./coverage-html.js")).formatCoverageHtml);
/** Adds a whole check's score to the history in a file, and gives all of that history. */
export const addToHistory = onUse(async () => (await import("./history.js")).addToHistory);
/** Builds, and pins the candidate's own answer to one case, with the reason why it differs. */
export const acceptCase = onUse(async () => (await import("./accept.js")).acceptCase);
/** Builds, and says what the cases reach: of the candidate, of the reference, and of the functions of DOS. */
export const measureCoverage = onUse(async () => (await import("./coverage.js")).measureCoverage);

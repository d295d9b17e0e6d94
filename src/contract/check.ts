export type FailureKind =
  | "build-failed"
  | "candidate-differs"
  | "candidate-unused"
  | "reference-differs"
  | "machine-changed"
  | "other-image"
  | "no-recording"
  | "case-changed"
  | "bad-recording"
  | "bad-case"
  | "no-case"
  | "empty-suite";

export interface Failure {
  kind: FailureKind;
  /** What is wrong, and the next step. */
  message: string;
  /** A few lines that show it. */
  diff?: string;
  /** What the case needs of the candidate, such as "drive A:". */
  cause?: string;
  /** The DOS function that is to blame, such as "3Dh open". */
  firstCall?: string;
}

export interface CaseResult {
  /** Relative to the suite's folder. */
  file: string;
  failure?: Failure;
  /** How long the case took, if the check was `timed`. */
  seconds?: number;
}

export interface FolderScore {
  /** Relative to the suite's folder, which is ".". */
  folder: string;
  passed: number;
  total: number;
}

/** The files of the cases that pass now and did not before, and of those that did and now fail or are gone. */
export interface Progress {
  gained: string[];
  lost: string[];
}

export interface CheckReport {
  format: 1;
  suite: string;
  reference: string;
  /** False when the suite has no candidate, so that only the reference was asked. */
  candidate: boolean;
  ok: boolean;
  /** Of `results`. A recording whose case is gone counts as a case that failed. */
  passed: number;
  total: number;
  /** How many cases a filter or `bail` passed over. */
  notAsked: number;
  partial: boolean;
  seed?: string;
  results: CaseResult[];
  /** The score of each folder that has cases. */
  folders?: FolderScore[];
  /** Reasons to doubt that the candidate is what its owner means to test. */
  warnings?: string[];
}

export interface RecordResult {
  /** Relative to the suite's folder. */
  file: string;
  status: "unchanged" | "written" | "refused";
  /** Why it was written, or why not. */
  reason?: Failure | { kind: "unrepeatable"; message: string; diff: string };
  /** Of an answer that was written: a hang or a crash, the gaps of the emulator that it touched, and what it omits. */
  warnings?: string[];
}

export interface RecordReport {
  format: 1;
  reference: string;
  ok: boolean;
  partial: boolean;
  results: RecordResult[];
  /** Recordings and options that belong to no case. They are never deleted for you. */
  orphans: string[];
}

/** Whether a case fails whatever the candidate does. */
export function isBroken(failure: Failure | undefined): boolean {
  return failure !== undefined && failure.kind !== "candidate-differs" && failure.kind !== "candidate-unused";
}

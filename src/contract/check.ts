import type { CaseDetails } from "./case-details.js";
import type { Caveat, Outcome } from "./transcript.js";

/** The most masks in one file, the length of each, and the time that one may take on one text. */
export const MASK_LIMITS = { masks: 100, length: 1000, seconds: 5 } as const;

export const MAX_REASON_LENGTH = 1000;

export const MAX_SHARDS = 1000;

/** How a case's run must end, on both sides. With a list, any of it will do. */
export interface Requirement {
  /** Of a run that completes. With no `outcome`, the run must complete. */
  exitCode?: number | number[];
  outcome?: Outcome | Outcome[];
}

/** Why a case, or a whole check, can fail. */
export const FAILURE_KINDS = {
  "build-failed": "A command of `build` failed, so no case was asked.",
  "candidate-differs": "The candidate gives another answer, does not boot, or cannot be given the case.",
  "candidate-unused": "No case used one of the candidate's files, or this case booted without its code.",
  "reference-differs": "The reference no longer gives the recording, or that was edited by hand.",
  "no-answer": "The reference's run was cut off, or its set-up failed, or its answer may be wrong.",
  "unmet-requirement": "The run does not end as `require` says.",
  "machine-changed":
    "The answer differs, and the recording is from another version of the machine. The message lists the corrections since, and `record --update` accepts them.",
  "other-image": "The reference's name now stands for other disks.",
  "no-recording": "The case is new.",
  "case-changed": "The case, its options, its includes or a fixture changed after it was recorded.",
  "bad-recording": "The recording cannot be read.",
  "bad-acceptance": "The candidate agrees again, or the acceptance cannot be read.",
  "bad-case": "The case cannot be asked, as when it does not assemble, or its masks cover everything.",
  "no-case": "A recording, an acceptance or a `.case.json` has no case.",
  "empty-suite": "There are no cases.",
  "bad-shard":
    "In a merge, a shard is missing, repeated, edited or stopped by `--bail`. Or it is of another number of shards, another state of the suite, another candidate or another build of dos-oracle.",
  "below-floor": "In a merge, every case passes, but they reach less of the candidate than `coverage` demands.",
} as const;

export type FailureKind = keyof typeof FAILURE_KINDS;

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
  /** The case passes, since the candidate gives the answer of its own that was accepted. */
  accepted?: { why: string };
  /** The known gaps of the emulator that the reference's run touched. */
  caveats?: Caveat[];
  /** How long the case took, if the check was `timed`. */
  seconds?: number;
  /** If the check was asked for `details`. */
  details?: CaseDetails;
}

/** The `index`th of `count` parts of a suite, counted from 1. */
export interface Shard {
  index: number;
  count: number;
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
  /** How many of those that passed differ on purpose. The others agree. */
  accepted: number;
  total: number;
  /** How many cases a filter or `bail` passed over. */
  notAsked: number;
  partial: boolean;
  seed?: string;
  /** The part of the suite that was asked. Such a run is always partial. */
  shard?: Shard;
  results: CaseResult[];
  /** The score of each folder that has cases. */
  folders?: FolderScore[];
}

export interface RecordResult {
  /** Relative to the suite's folder. */
  file: string;
  status: "unchanged" | "written" | "refused";
  /** Why it was written, or why not. */
  reason?: Failure | { kind: "unrepeatable"; message: string; diff: string };
  /** Of an answer that was written: how it ended if not well, the gaps of the emulator that it touched, and what it omits. */
  warnings?: string[];
}

export interface RecordReport {
  format: 1;
  reference: string;
  ok: boolean;
  partial: boolean;
  results: RecordResult[];
  /** Recordings, options and acceptances that belong to no case. They are never deleted for you. */
  orphans: string[];
}

export interface AcceptReport {
  format: 1;
  suite: string;
  /** The case, and the file that was written. Both are relative to the suite's folder. */
  file: string;
  acceptance: string;
  why: string;
  /** How the accepted answer differs from the reference's. */
  diff: string;
}

/** Whether a case fails whatever the candidate does. */
export function isBroken(failure: Failure | undefined): boolean {
  return failure !== undefined && failure.kind !== "candidate-differs" && failure.kind !== "candidate-unused";
}

import type { Pair } from "../calls/compare.js";
import type { OracleError } from "../contract/errors.js";
import type { Caveat, Provenance, Screen } from "../contract/transcript.js";
import type { CallDifference } from "./calls.js";
import type { DetailedAnswer, Difference } from "./differences.js";
import type { Shortfall } from "./requirement.js";

/** A recording that is not what the reference has just answered. */
export type RecordingProblem = {
  /** What the recording shows, and what it would if it were made now. */
  texts: Pair<string>;
} & (
  | { problem: "unreadable"; error: string }
  | { problem: "missing" | "edited" | "other-answer" }
  /** The files that are not the pictures of its checkpoints. */
  | { problem: "pictures"; pictures: string[] }
  /** `converted` names the `incbin` files whose line ends are all that has changed. */
  | { problem: "case-changed"; converted: string[] }
  | { problem: "other-image" | "other-machine"; provenances: Pair<Provenance> }
  /** `isOwnKit` says that the case names its kit. */
  | { problem: "other-kit"; provenances: Pair<Provenance>; isOwnKit: boolean }
);

/** An acceptance that no longer holds. `why` is its reason. */
export type AcceptanceProblem =
  | { problem: "unreadable"; error: string }
  | { problem: "agrees"; why: string }
  | { problem: "case-changed" | "reference-changed"; why: string }
  /** `texts` are the answer that was accepted, and today's. */
  | { problem: "answer-changed"; why: string; texts: Pair<string> };

/** Why a candidate's answer is not the reference's. */
export type Cause =
  | { kind: "call"; call: CallDifference }
  | { kind: "drive"; drive: string }
  /** The program went wrong before it called DOS, so it may not be the one that was given. */
  | { kind: "start" }
  /** No call explains it, or the calls are not known, as those of a host program are not. */
  | { kind: "answer"; difference: Difference; hasCalls: boolean };

export type Side = "reference" | "candidate";

/** Why a case fails. `report/` makes its message and its diff. */
export type FailureFacts =
  | ({ about: "recording" } & RecordingProblem)
  | { about: "case"; error: OracleError }
  /** `name` is the case's path in the suite, less the extension. */
  | { about: "shortfall"; side: Side; shortfall: Shortfall; name: string; outputBase64: string; screen?: Screen }
  /** With these, no PC need give the reference's answer. */
  | { about: "caveats"; caveats: Caveat[] }
  /** They leave nothing of the reference's answer to compare. */
  | { about: "masks"; masks: string[] }
  /** Both paths are relative to the suite's folder. */
  | ({ about: "acceptance"; file: string; acceptance: string } & AcceptanceProblem)
  | { about: "orphan"; role?: string }
  | { about: "empty-suite" }
  /** The request cannot be given to the candidate; it never got as far as the request; or its own code never ran. */
  | {
      about: "no-answer";
      status: "cannot-be-asked" | "does-not-boot" | "unused";
      reason: string;
      outcome?: string;
      notes?: string;
    }
  | {
      about: "answer";
      answers: Pair<DetailedAnswer>;
      differences: Difference[];
      cause: Cause;
      /** The instructions that changed the registers which the cause has clobbered. */
      clobberedAt?: Record<string, string>;
      notes?: string;
    };

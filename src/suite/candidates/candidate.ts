import type { DetailedAnswer } from "../../compare/differences.js";
import type { BootUse } from "../../compare/unused-files.js";
import type { CallOptions, RunBatch } from "../../contract/oracle.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";

/** A request, and what the reference answered to it. */
export interface AnsweredRequest {
  request: Request;
  call: CallOptions;
  transcript: Transcript;
}

/** The DOS under test: an image, a disk, or a program of this host. */
export interface Candidate {
  /** Puts the reference's request to the candidate. What concerns that request alone is a reply, never an error. */
  ask(asked: AnsweredRequest): Promise<CandidateReply>;
  /** Only of one that runs in the oracle's machine. Where it cannot take the batch, it gives no answers. */
  askBatch?: RunBatch;
  /** Whether its answers can have a trace. */
  canTrace: boolean;
  /**
   * Says so if the answers so far prove nothing, since a file of its own has had no part in them. `isWhole` says that
   * they are those of a whole suite.
   */
  whyUnused?(run: { isWhole: boolean }): string | undefined;
  /** What the runs so far did with its files. */
  bootUse?(): BootUse | undefined;
}

export type CandidateReply =
  | {
      status: "answered";
      answer: DetailedAnswer;
      /** Of a candidate that runs in the oracle's machine. */
      transcript?: Transcript;
      /** More that helps to explain a difference. */
      notes?: string;
    }
  | {
      /** The request cannot be given to it; it never got as far as the request; or its own code never ran. */
      status: "cannot-be-asked" | "does-not-boot" | "unused";
      reason: string;
      transcript?: Transcript;
      notes?: string;
    };

import { OracleError } from "../../contract/errors.js";
import type { CallOptions, Oracle } from "../../contract/oracle.js";
import type { Candidate } from "../../suite/candidates/candidate.js";

/** The two systems that are compared. */
export interface Pair {
  oracle: Pick<Oracle, "run" | "runBatch">;
  /** The name of an image. */
  reference: string;
  candidate: Candidate;
  /** The reference with the candidate's way of starting a program, if that is not the shell. */
  control?: Candidate;
  /** Those of the suite, which its recorded findings will have too. */
  masks?: string[];
  /** Whether a probe's answer includes its effects, as in a check. */
  hasEffects?: boolean;
  /** Whether the runs of a campaign are to have their `marks`. */
  isGuided?: boolean;
  call: CallOptions;
}

/** Gives no result for work that the signal has stopped or forestalled, where the oracle would give an error. */
export async function unlessStopped<Result>(
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  if (signal?.aborted) return undefined;
  return work().catch((error: unknown) => {
    if (signal?.aborted && error instanceof OracleError) return undefined;
    throw error;
  });
}

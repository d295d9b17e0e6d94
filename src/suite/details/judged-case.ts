import type { Oracle } from "../../contract/oracle.js";
import type { AnsweredRequest, Candidate } from "../candidates/candidate.js";
import type { Verdict } from "../check-candidate.js";
import { asCaseError } from "../errors.js";
import type { Suite, SuiteCase } from "../load.js";

export interface JudgedCase {
  oracle: Oracle;
  candidate: Candidate | undefined;
  suite: Suite;
  testCase: SuiteCase;
  asked: AnsweredRequest;
  /** Absent if the case failed before the candidate was asked. */
  verdict: Verdict | undefined;
}

/** A further run that is refused only leaves a detail out, since the case has its verdict. */
export function withoutDetail(error: unknown): undefined {
  asCaseError(error);
  return undefined;
}

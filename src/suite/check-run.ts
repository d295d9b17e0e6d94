import type { DetailedAnswer } from "../compare/differences.js";
import type { FailureFacts, Side } from "../compare/failure.js";
import { leavesNothing } from "../compare/masks.js";
import { findShortfall } from "../compare/requirement.js";
import { makesAnswerWrong } from "../contract/caveats.js";
import type { Request } from "../contract/request.js";
import type { AnsweredRequest } from "./candidates/candidate.js";
import type { SuiteCase } from "./load.js";

/** Why the reference's run can judge no candidate, whatever its recording says. */
export function checkReference(
  testCase: SuiteCase,
  { request, transcript }: AnsweredRequest,
): FailureFacts | undefined {
  const { masks } = testCase;
  const caveats = transcript.caveats.filter(makesAnswerWrong);
  if (caveats.length > 0) return { about: "caveats", caveats };
  return (
    checkRun("reference", testCase, request, transcript) ??
    (leavesNothing(transcript, masks) ? { about: "masks", masks } : undefined)
  );
}

/** Why one side's run is no answer, or not one that the case allows. */
export function checkRun(
  side: Side,
  { name, require }: SuiteCase,
  request: Request,
  run: DetailedAnswer,
): FailureFacts | undefined {
  const shortfall = findShortfall(run, request, require);
  return shortfall && { about: "shortfall", side, shortfall, name, outputBase64: run.outputBase64, screen: run.screen };
}

import { isDeepStrictEqual } from "node:util";
import type { Pair } from "../calls/compare.js";
import { DOS } from "../calls/table/index.js";
import { findDifferences, hasOwnCause, type DetailedAnswer } from "../compare/differences.js";
import type { FailureFacts } from "../compare/failure.js";
import { maskAnswers } from "../compare/masks.js";
import type { TracedCall } from "../contract/call.js";
import type { Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import type { TraceEntry, Transcript } from "../contract/transcript.js";
import { findCause } from "../why/first-cause.js";
import type { AnsweredRequest, Candidate, CandidateReply } from "./candidates/candidate.js";
import { checkAcceptance } from "./check-acceptance.js";
import { checkRun } from "./check-run.js";
import { failedCase } from "./failed-case.js";
import type { Suite, SuiteCase } from "./load.js";

export interface Verdict {
  /** A case that passes has none. */
  failure?: FailureFacts;
  accepted?: { why: string };
  /** What the candidate answered, if it did. */
  answer?: DetailedAnswer;
  /** Of a failure in the oracle's machine, even one that gave no answer. */
  transcript?: Transcript;
}

/** The request with what a check needs to see of a run, which changes neither its hash nor its answer. */
export function withObservations(request: Request, postMortem: boolean, effects: true | "causes" = true): Request {
  return { ...request, debug: { ...request.debug, calls: true, effects, postMortem } };
}

/** Asks the candidate what the reference has answered, and finds out why its answer differs, if it does. */
export async function checkCandidate(
  oracle: Oracle,
  candidate: Candidate,
  asked: AnsweredRequest,
  suite: Suite,
  testCase: SuiteCase,
): Promise<Verdict> {
  const { request, transcript: reference } = asked;
  const ask = (more: Request, postMortem: boolean, effects?: "causes"): Promise<CandidateReply> =>
    candidate.ask({ ...asked, request: withObservations({ ...request, ...more }, postMortem, effects) });
  // A case may be about a hang or a crash, and one that passes needs no post-mortem.
  const isHealthy = reference.outcome === "completed" && !reference.steps.some(({ exception }) => exception);
  let reply = await ask({}, isHealthy);
  const masked = (answer: DetailedAnswer): Pair<DetailedAnswer> => maskAnswers([reference, answer], testCase.masks);
  let hasCauses = false;
  if (reply.status === "answered") {
    const answers = masked(reply.answer);
    const acceptance = checkAcceptance(suite, testCase, reference, answers);
    if (acceptance && "failure" in acceptance) return { ...acceptance, answer: reply.answer };
    const differences = findDifferences(...answers);
    if (acceptance || differences.length === 0) {
      const failure = checkRun("candidate", testCase, request, reply.answer);
      return { ...(failure ? { failure } : acceptance), answer: reply.answer };
    }
    hasCauses = differences.some(hasOwnCause);
  }
  if ((hasCauses || !isHealthy) && reply.transcript) reply = await ask({}, true, hasCauses ? "causes" : undefined);
  if (reply.status !== "answered") return { failure: withoutAnswer(reply), transcript: reply.transcript };

  const answers = masked(reply.answer);
  const differences = findDifferences(...answers);
  const cause = await findCause(failedCase({ oracle, candidate }, asked, reply.answer, testCase.masks));
  const clobbering = cause.kind === "call" && cause.call.fields[0]?.field.group === "kept" && cause.call.calls[1];
  const clobberedAt = clobbering
    ? await findClobberers(ask({ trace: { interrupts: [DOS] } }, false), clobbering)
    : undefined;
  const { answer, transcript, notes } = reply;
  return { answer, transcript, failure: { about: "answer", answers, differences, cause, clobberedAt, notes } };
}

/** Only a detailed trace names the instructions. It lists more calls, so this one is known by its registers. */
async function findClobberers(
  traced: Promise<CandidateReply>,
  { before }: TracedCall,
): Promise<TraceEntry["clobberedAt"]> {
  const { transcript } = await traced;
  return transcript?.trace?.find((entry) => entry.clobberedAt && isDeepStrictEqual(entry.before, before))?.clobberedAt;
}

export function withoutAnswer(
  reply: Exclude<CandidateReply, { status: "answered" }>,
): FailureFacts & { about: "no-answer" } {
  const { status, reason, transcript, notes } = reply;
  return { about: "no-answer", status, reason, outcome: transcript?.outcome, notes };
}

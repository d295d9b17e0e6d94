import { refusal } from "../contract/errors.js";
import { asAsked, forDiff } from "../compare/calls.js";
import { agree, findDifferences, hasOwnCause } from "../compare/differences.js";
import { leavesNothing, maskAnswers } from "../compare/masks.js";
import { describeIdleMasks, describeNoAnswer } from "../report/failure-text.js";
import { formatFinding } from "../report/finding.js";
import { DIFF_LINES, describeDifference } from "../report/patch.js";
import type { Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import type { DiffResult } from "../contract/transcript.js";
import { askBoth, type Pairing } from "./ask-both.js";
import { afterBuild } from "./build.js";
import { withoutAnswer } from "./check-candidate.js";

/** `transcripts` has the reference's, then the candidate's unless that is a host program or could not be asked. */
export type CandidateDiff = DiffResult;

export function buildAndDiff(
  oracle: Oracle,
  pairing: Pairing,
  request: Request,
  signal?: AbortSignal,
): Promise<CandidateDiff> {
  return afterBuild(pairing, () => diffCandidate(oracle, pairing, request, signal), signal);
}

/** Puts one request to a reference and a candidate, and compares the answers. Nothing is recorded. */
export async function diffCandidate(
  oracle: Oracle,
  pairing: Pairing,
  request: Request,
  signal?: AbortSignal,
): Promise<CandidateDiff> {
  const first = await askBoth(oracle, pairing, forDiff(request), signal);
  const { masks = [] } = pairing.config;
  if (leavesNothing(first.reference, masks)) throw refusal(describeIdleMasks(masks));
  const { transcript } = first.reply;
  const hasCauses =
    transcript && findDifferences(...maskAnswers([first.reference, transcript], masks)).some(hasOwnCause);
  const { reference, reply } = hasCauses ? await askBoth(oracle, pairing, forDiff(request, "causes"), signal) : first;
  const transcripts = [reference, reply.transcript ?? []].flat().map((each) => asAsked(each, request));
  if (reply.status !== "answered") {
    const failure = describeNoAnswer(withoutAnswer(reply));
    return { agree: false, transcripts, patch: `${formatFinding(`FAIL ${failure.kind}`, failure)}\n` };
  }
  const [expected, answer] = maskAnswers([reference, reply.answer], masks);
  const { notes } = reply;
  // A host program has no picture.
  const shown = { ...expected, screenshot: answer.screenshot && reference.screenshot };
  const patch = describeDifference(shown, answer, [reference.provenance.image, "candidate"], DIFF_LINES.full, request);
  return {
    agree: agree(expected, answer),
    transcripts,
    patch: patch && notes ? `${patch}${notes}\n` : patch,
  };
}

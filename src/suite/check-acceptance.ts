import { join } from "node:path";
import type { Pair } from "../calls/compare.js";
import { agree, type DetailedAnswer } from "../compare/differences.js";
import type { AcceptanceProblem, FailureFacts } from "../compare/failure.js";
import { messageOf } from "../contract/errors.js";
import type { Transcript } from "../contract/transcript.js";
import { acceptanceOf, readAcceptance, type Acceptance } from "./acceptance.js";
import type { Suite, SuiteCase } from "./load.js";

/** Holds the candidate to the case's acceptance. It gives nothing if there is none. `answers` are masked. */
export function checkAcceptance(
  { folder }: Suite,
  testCase: SuiteCase,
  transcript: Transcript,
  answers: Pair<DetailedAnswer>,
): { failure: FailureFacts } | { accepted: { why: string } } | undefined {
  const { file, acceptance } = testCase;
  const failed = (problem: AcceptanceProblem) => ({
    failure: { about: "acceptance" as const, file, acceptance, ...problem },
  });
  let pinned: Acceptance | undefined;
  try {
    pinned = readAcceptance(join(folder, acceptance));
  } catch (error) {
    return failed({ problem: "unreadable", error: messageOf(error) });
  }
  if (!pinned) return undefined;
  const { why } = pinned;
  if (agree(...answers)) return failed({ problem: "agrees", why });
  const now = acceptanceOf(why, transcript, answers);
  if (now.requestSha256 !== pinned.requestSha256) return failed({ problem: "case-changed", why });
  if (now.referenceDigest !== pinned.referenceDigest) return failed({ problem: "reference-changed", why });
  if (now.answer !== pinned.answer)
    return failed({ problem: "answer-changed", why, texts: [pinned.answer, now.answer] });
  return { accepted: { why } };
}

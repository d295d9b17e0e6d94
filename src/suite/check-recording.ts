import { join } from "node:path";
import type { Pair } from "../calls/compare.js";
import type { RecordingProblem } from "../compare/failure.js";
import { messageOf } from "../contract/errors.js";
import type { Oracle } from "../contract/oracle.js";
import type { Provenance, Transcript } from "../contract/transcript.js";
import { digestOfText, formatAnswer } from "./answer-text.js";
import type { AnsweredRequest } from "./candidates/candidate.js";
import { findConvertedIncludes } from "./converted-includes.js";
import { displayPath } from "./layout.js";
import type { Suite, SuiteCase } from "./load.js";
import { findWrongPictures } from "./pictures.js";
import { readRecording, type Recording } from "./recording.js";

/** Why a case's recording is not what the reference has just answered, if it is not. */
export async function checkRecording(
  oracle: Oracle,
  suite: Suite,
  testCase: SuiteCase,
  asked: AnsweredRequest,
): Promise<RecordingProblem | undefined> {
  const { transcript } = asked;
  let recording: Recording | undefined;
  try {
    recording = readRecording(join(suite.folder, testCase.recording));
  } catch (error) {
    return { problem: "unreadable", error: messageOf(error), texts: ["", ""] };
  }
  const answer = formatAnswer(transcript);
  let texts: Pair<string> = [recording?.answer ?? "", answer];
  if (!recording) return { problem: "missing", texts };
  const provenances: Pair<Provenance> = [recording.provenance, transcript.provenance];
  const [then, now] = provenances;
  if (then.image !== now.image || then.imageSha256 !== now.imageSha256)
    return { problem: "other-image", provenances, texts };
  if (then.requestSha256 !== now.requestSha256)
    return {
      problem: "case-changed",
      converted: await findConvertedIncludes(oracle, asked, then.requestSha256),
      texts,
    };
  // Both, so that neither a digest nor the text that people review can be edited alone.
  if (recording.answer === answer && recording.digest === transcript.digest) {
    const pictures = findWrongPictures(join(suite.folder, testCase.recording), transcript).map(displayPath);
    return pictures.length > 0 ? { problem: "pictures", pictures, texts } : undefined;
  }
  if (recording.answer === answer) texts = [`digest: ${recording.digest}`, `digest: ${transcript.digest}`];
  if (isEdited(recording, transcript)) return { problem: "edited", texts };
  if (now.kit !== undefined && now.kit !== then.kit)
    return { problem: "other-kit", provenances, isOwnKit: testCase.options.kit !== undefined, texts };
  return then.machine === now.machine
    ? { problem: "other-answer", texts }
    : { problem: "other-machine", provenances, texts };
}

/** Whether the case is new or has changed, so that nothing is wrong with the reference. */
export function needsRecording({ problem }: RecordingProblem): boolean {
  return problem === "missing" || problem === "case-changed";
}

function isEdited({ answer, digest }: Recording, transcript: Transcript): boolean {
  return digest === transcript.digest || (digestOfText(answer, transcript) ?? digest) !== digest;
}

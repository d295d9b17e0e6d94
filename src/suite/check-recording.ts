import { join } from "node:path";
import { diffLines } from "../compare/answers.js";
import { messageOf } from "../contract/errors.js";
import { correctionsSince, machineVersionOf } from "../contract/machine-versions.js";
import type { Oracle } from "../contract/oracle.js";
import type { Provenance, Transcript } from "../contract/transcript.js";
import { shellQuote } from "../support/shell.js";
import { digestOfText, formatAnswer } from "./answer-text.js";
import type { AnsweredRequest } from "./candidates/candidate.js";
import { findConvertedIncludes } from "./converted-includes.js";
import type { Failure, FailureKind } from "./failure.js";
import { displayPath } from "./layout.js";
import type { Suite, SuiteCase } from "./load.js";
import { readRecording, type Recording } from "./recording.js";

const SHORT_HASH = 12;

/** Why a case's recording is not what the reference has just answered, if it is not. */
export async function checkRecording(
  oracle: Oracle,
  suite: Suite,
  testCase: SuiteCase,
  asked: AnsweredRequest,
): Promise<Failure | undefined> {
  const { transcript } = asked;
  const record = `dos-oracle record ${shellQuote(displayPath(suite.folder))}`;
  const update = `${record} --update`;
  let recording: Recording | undefined;
  try {
    recording = readRecording(join(suite.folder, testCase.recording));
  } catch (error) {
    const message = `The recording cannot be read. ${messageOf(error)} Restore it, or replace it: ${update}`;
    return { kind: "bad-recording", message };
  }
  const answer = formatAnswer(transcript);
  const fail = (kind: FailureKind, message: string, diff = diffAnswers(recording?.answer ?? "", answer)): Failure => ({
    kind,
    message,
    ...(diff && { diff }),
  });
  if (!recording) return fail("no-recording", `The case has no recording. Make it: ${record}`);
  const [then, now] = [recording.provenance, transcript.provenance];
  if (then.image !== now.image || then.imageSha256 !== now.imageSha256) {
    const images = `${describeImage(now)} is another image than the one recorded, ${describeImage(then)}`;
    return fail("other-image", `The reference ${images}. Import the recorded disks, or accept these: ${update}`);
  }
  if (then.requestSha256 !== now.requestSha256) {
    const converted = await findConvertedIncludes(oracle, asked, then.requestSha256);
    if (converted.length > 0) return fail("case-changed", describeConversion(converted, record));
    const parts = "itself, or its options, includes or fixtures";
    return fail("case-changed", `The case has changed since it was recorded (${parts}). Undo that, or run: ${record}`);
  }
  // Both, so that neither a digest nor the text that people review can be edited alone.
  if (recording.answer === answer && recording.digest === transcript.digest) return undefined;
  const diff =
    diffAnswers(recording.answer, answer) || diffAnswers(`digest: ${recording.digest}`, `digest: ${transcript.digest}`);
  if (isEdited(recording, transcript)) {
    const message = `The recording was edited: its text and its digest disagree. Restore it, or replace it: ${update}`;
    return fail("reference-differs", message, diff);
  }
  if (now.kit !== undefined && now.kit !== then.kit) {
    const kits = `The recording was made with ${then.kit ? `the kit ${then.kit}` : "no kit"}, and this answer with ${now.kit}.`;
    if (testCase.options.kit !== undefined) {
      return fail("case-changed", `${kits} Undo the change to the case's "kit", or run: ${record}`, diff);
    }
    return fail(
      "reference-differs",
      `${kits} If the kit was edited, install dos-oracle again; else run: ${update}`,
      diff,
    );
  }
  if (then.machine !== now.machine) return fail("machine-changed", describeMachineChange(then, now, update), diff);
  const message = `The reference no longer agrees with the recording. If that was edited, restore it; else run: ${update}`;
  return fail("reference-differs", message, diff);
}

function isEdited({ answer, digest }: Recording, transcript: Transcript): boolean {
  return digest === transcript.digest || (digestOfText(answer, transcript) ?? digest) !== digest;
}

function describeConversion(files: string[], record: string): string {
  return (
    `The line ends of ${files.join(" and ")}, which incbin takes byte for byte, have changed since the case was recorded. ` +
    `Git's core.autocrlf does that: put "* -text" in the suite's .gitattributes, delete the file and check it out again. ` +
    `If the change is meant, run: ${record}`
  );
}

function describeMachineChange(then: Provenance, now: Provenance, update: string): string {
  const [from, to] = [machineVersionOf(then.machine), machineVersionOf(now.machine)];
  if (from === undefined || to === undefined || from === to) {
    const machines = `It was "${then.machine}", and is "${now.machine}".`;
    return `The answer differs, and so does the machine. ${machines} To accept the new answer, run: ${update}`;
  }
  if (from > to) {
    return (
      `The answer differs, and the recording is from a newer machine (version ${from}; this is version ${to}). ` +
      "Upgrade dos-oracle, on the server too if you ask one. Recording it again here could bring back a wrong answer."
    );
  }
  const corrections = correctionsSince(from);
  return [
    `The answer differs, and the recording is from an older machine (version ${from}; this is version ${to}).`,
    `Review the difference. To accept it, run this and commit the result: ${update}`,
    ...(corrections.length > 0 ? ["The newer machine corrects these:"] : []),
    ...corrections.map((correction) => `- ${correction}`),
  ].join("\n");
}

function diffAnswers(recorded: string, answered: string): string {
  return recorded === answered ? "" : diffLines(recorded, answered, ["recording", "reference"]);
}

function describeImage({ image, imageSha256 }: Provenance): string {
  return `${image} (${imageSha256.slice(0, SHORT_HASH)})`;
}

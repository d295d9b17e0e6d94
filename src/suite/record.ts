import { join } from "node:path";
import { refusal } from "../contract/errors.js";
import { withExitCalls } from "../compare/requirement.js";
import type { RecordReport, RecordResult } from "../contract/check.js";
import type { Oracle } from "../contract/oracle.js";
import { EMPTY_SUITE, describeFailure } from "../report/failure-text.js";
import { describeDifference } from "../report/patch.js";
import { describeRecordingProblem } from "../report/recording-text.js";
import { writeFileAtomic } from "../support/atomic.js";
import { askReference, selectCases } from "./ask-reference.js";
import type { AskOptions } from "./ask-reference.js";
import type { AnsweredRequest } from "./candidates/candidate.js";
import { checkRecording } from "./check-recording.js";
import { checkReference } from "./check-run.js";
import { displayPath } from "./layout.js";
import type { Suite, SuiteCase } from "./load.js";
import { writePictures } from "./pictures.js";
import { caveatsOfAnswer, formatRecording } from "./recording.js";

export const UNREPEATABLE =
  "The reference gave two answers to one question, so neither is recorded. Please report this.";

const UNCOMPARED_PICTURE =
  'A screenshot is neither recorded nor compared. Ask for "screen", or put a checkpoint in "input".';

export interface RecordOptions extends AskOptions {
  /** Also replace the recordings that differ although their case has not changed. */
  update?: boolean;
}

/** Writes the recording of each new or changed case, from the reference alone. */
export async function recordSuite(oracle: Oracle, suite: Suite, options: RecordOptions = {}): Promise<RecordReport> {
  if (suite.cases.length === 0) throw refusal(EMPTY_SUITE);
  const results = await askReference<RecordResult>(oracle, suite, selectCases(suite, options.filter), options, {
    adapt: withExitCalls,
    answered: (testCase, asked) => recordCase(oracle, suite, testCase, asked, options.update ?? false),
    refused: ({ file }, error) => ({ file, status: "refused", reason: describeFailure({ about: "case", error }, "") }),
  });
  return {
    format: 1,
    reference: suite.config.reference,
    ok: results.every(({ status }) => status !== "refused"),
    partial: options.filter !== undefined,
    results,
    orphans: suite.orphans,
  };
}

async function recordCase(
  oracle: Oracle,
  suite: Suite,
  testCase: SuiteCase,
  asked: AnsweredRequest,
  update: boolean,
): Promise<RecordResult> {
  const { file } = testCase;
  const { request, call, transcript } = asked;
  const unfit = checkReference(testCase, asked);
  if (unfit) return { file, status: "refused", reason: describeFailure(unfit, displayPath(suite.folder)) };
  const problem = await checkRecording(oracle, suite, testCase, asked);
  if (!problem) return { file, status: "unchanged" };
  const reason = describeRecordingProblem(problem, displayPath(suite.folder));
  if (!update && reason.kind !== "no-recording" && reason.kind !== "case-changed") {
    return { file, status: "refused", reason };
  }
  const again = await oracle.run(request, call);
  if (again.digest !== transcript.digest) {
    const diff = describeDifference(transcript, again, ["first", "second"]).trimEnd();
    return { file, status: "refused", reason: { kind: "unrepeatable", message: UNREPEATABLE, diff } };
  }
  writePictures(join(suite.folder, testCase.recording), transcript);
  writeFileAtomic(join(suite.folder, testCase.recording), formatRecording(transcript));
  const warnings = caveatsOfAnswer(transcript).map(({ message }) => message);
  if (transcript.detail) warnings.unshift(`${transcript.outcome}: ${transcript.detail}`);
  if (request.screenshot) warnings.push(UNCOMPARED_PICTURE);
  return { file, status: "written", reason, warnings };
}

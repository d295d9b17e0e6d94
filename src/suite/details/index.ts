import { join } from "node:path";
import type { Pair } from "../../calls/compare.js";
import { findDifferences, type DetailedAnswer } from "../../compare/differences.js";
import { maskAnswers } from "../../compare/masks.js";
import { DETAIL_LIMITS, type CaseDetails } from "../../contract/case-details.js";
import { textFromHost } from "../../host/content.js";
import { describeFailure } from "../../report/failure-text.js";
import { showLine } from "../../report/output-text.js";
import { stopLines } from "../../report/stop-text.js";
import { attempt } from "../../support/attempt.js";
import { LINE_END } from "../../support/text-file.js";
import { findCause } from "../../why/first-cause.js";
import { formatAnswer } from "../answer-text.js";
import { failedCase } from "../failed-case.js";
import { displayPath } from "../layout.js";
import type { Suite, SuiteCase } from "../load.js";
import { cutAnswers, cutText } from "./cut.js";
import { withoutDetail, type JudgedCase } from "./judged-case.js";
import { screensOf } from "./screens.js";

const HAS_SOURCE = /\.(asm|bat)$/i;
/** A comment of NASM or of a batch file, with nothing before it but blank lines and ECHO OFF. */
const OPENING_COMMENT = /^(?:\s*@?echo off\b)?\s*(?:;+|::|@?rem\b)[ \t]*(\S.*)/i;
const QUESTION_LENGTH = 200;

/** All that the report page shows of a case. Gathering it changes no verdict. */
export async function detailsOf(judged: JudgedCase): Promise<CaseDetails> {
  const { suite, testCase, asked, verdict } = judged;
  const reference = asked.transcript;
  const answers = verdict?.answer && maskAnswers([reference, verdict.answer], testCase.masks);
  const postMortem = verdict?.transcript?.postMortem;
  const screens = await screensOf(judged);
  return {
    ...questionOf(suite, testCase),
    functions: reference.functionsCalled,
    answers: cutAnswers(formatAnswer(answers?.[0] ?? reference), answers && formatAnswer(answers[1])),
    ...(answers && verdict.accepted && { purpose: await purposeOf(judged, answers).catch(withoutDetail) }),
    ...(postMortem && { postMortem: cutText(stopLines(postMortem, "Post-mortem").map(showLine).join("\n")) }),
    ...(screens.length > 0 && { screens }),
  };
}

/** What is known of a case without asking it. One whose text cannot be read fails for that, and shows no source. */
export function questionOf({ folder, config }: Suite, { file, options, masks, require }: SuiteCase): CaseDetails {
  const read = (): string => textFromHost(join(folder, file), options.encoding ?? config.encoding);
  const text = HAS_SOURCE.test(file) ? attempt(read) : undefined;
  const lines = text?.trimEnd().split(LINE_END);
  const source = lines && cutText(lines.map((line) => showLine(line.trimEnd())).join("\n"));
  const commands = options.commands && showLine(options.commands.join("; "));
  const question = OPENING_COMMENT.exec(source ?? "")?.[1] ?? commands;
  const keys = { ...options, ...(masks.length > 0 && { masks }), ...(require && { require }) };
  return {
    ...(question && { question: question.slice(0, QUESTION_LENGTH) }),
    ...(source && { source }),
    ...(Object.keys(keys).length > 0 && { options: cutText(JSON.stringify(keys, undefined, 2)) }),
  };
}

async function purposeOf(
  { oracle, candidate, suite, testCase, asked, verdict }: JudgedCase,
  answers: Pair<DetailedAnswer>,
): Promise<CaseDetails["purpose"]> {
  const differences = findDifferences(...answers);
  const cause = await findCause(failedCase({ oracle, candidate }, asked, verdict!.answer!, testCase.masks));
  const facts = { about: "answer", answers, differences, cause } as const;
  const { diff, firstCall } = describeFailure(facts, displayPath(suite.folder));
  return { diff: diff?.slice(0, DETAIL_LIMITS.text), firstCall };
}

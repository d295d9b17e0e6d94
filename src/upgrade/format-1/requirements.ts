/** Format 1 recorded any run. Today a case must say so if its run is cut off, or if its set-up fails. */
import { CUT_OFF, SET_UP_FAILED } from "../../compare/requirement.js";
import type { Requirement } from "../../contract/check.js";
import { outcomeSchema } from "../../contract/transcript.js";
import { exitCodesOfText } from "../../suite/answer-text.js";
import type { SuiteCase } from "../../suite/load.js";
import { parseRecording, type Recording } from "../../suite/recording.js";
import { attempt } from "../../support/attempt.js";
import { groupBy } from "../../support/group-by.js";
import type { SuiteWriter } from "../writer.js";

/** `text` is an upgraded recording. A case has one for each reference, and its `require` must fit them all. */
export function declareRequirements(writer: SuiteWriter, upgraded: { testCase: SuiteCase; text: string }[]): void {
  const undeclared = upgraded.filter(({ testCase }) => !testCase.require);
  for (const [name, texts] of groupBy(undeclared, ({ testCase }) => testCase.name)) {
    // `check` reports a recording that cannot be read.
    const requirement = requirementOf(texts.flatMap(({ text }) => attempt(() => parseRecording(text)) ?? []));
    if (requirement) writer.declare(name, "require", requirement);
  }
}

function requirementOf(recordings: Recording[]): Requirement | undefined {
  const outcomes = recordings.flatMap(({ outcome }) => outcomeSchema.safeParse(outcome).data ?? []);
  const hasFailedSetUp = recordings.some(
    ({ provenance, answer }) => provenance.kit !== undefined && exitCodesOfText(answer).includes(SET_UP_FAILED),
  );
  if (!hasFailedSetUp) {
    return outcomes.some((outcome) => CUT_OFF.includes(outcome)) ? { outcome: oneOrMore(outcomes) } : undefined;
  }
  const completed = recordings.filter(({ outcome }) => outcome === "completed");
  return {
    exitCode: oneOrMore([...completed.map(({ answer }) => exitCodesOfText(answer).at(-1) ?? 0), SET_UP_FAILED]),
    ...(completed.length < recordings.length && { outcome: oneOrMore(["completed" as const, ...outcomes]) }),
  };
}

function oneOrMore<Value>(values: Value[]): Value | Value[] {
  const distinct = [...new Set(values)];
  return distinct.length === 1 ? distinct[0]! : distinct;
}

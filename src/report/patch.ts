import type { Pair } from "../calls/compare.js";
import { settingOf } from "../compare/calls.js";
import { findDifferences, type DetailedAnswer, type Difference, type StepEnd } from "../compare/differences.js";
import type { Request } from "../contract/request.js";
import type { Checkpoint, DiffResult, Screen } from "../contract/transcript.js";
import { diffBytes, diffFile } from "./byte-diff.js";
import { traceSections } from "./call-diff.js";
import { colorLines } from "./color-text.js";
import { effectLines } from "./effects-text.js";
import { tableLines } from "./inspection-text.js";
import { diffLineLists } from "./line-diff.js";
import { showLine } from "./output-text.js";

/** The most lines shown: where a difference is one of many, and where it is what was asked for. */
export const DIFF_LINES = { short: 40, full: 2000 };

/** A trace and a screenshot are no part of the answer, so they may differ although the images agree. */
export function diffVerdict({ agree, patch }: DiffResult): string {
  if (!agree) return "The images differ.";
  return patch ? "The images agree in their answers, but not in all that was asked for." : "The images agree.";
}

/** Every way in which two runs of a request differ, in the manner of a unified diff. It is empty if there is none. */
export function describeDifference(
  a: DetailedAnswer,
  b: DetailedAnswer,
  labels: Pair<string>,
  maxLines = DIFF_LINES.short,
  request: Request = {},
  differences = findDifferences(a, b),
): string {
  const sections = [
    ...differences.map(differenceLines),
    a.screenshot?.base64 === b.screenshot?.base64 ? [] : ["@@ screenshot @@", "\\ The pictures differ"],
    ...traceSections([a, b], settingOf(request, a, b)),
  ];
  return formatPatch(labels, sections, maxLines);
}

/** The same for two texts. */
export function diffLines(a: string, b: string, labels: Pair<string>): string {
  return formatPatch(labels, [diffLineLists("", a.split("\n").map(showLine), b.split("\n").map(showLine))]);
}

/** Each section is cut on its own, so that a long output hides no other difference. */
export function formatPatch([a, b]: Pair<string>, sections: Iterable<string>[], maxLines = DIFF_LINES.short): string {
  const lines = sections.flatMap((section) => {
    const kept = [];
    for (const line of section) {
      if (kept.length === maxLines) return [...kept, "\\ More lines differ"];
      kept.push(line);
    }
    return kept;
  });
  return lines.length > 0 ? [`--- ${a}`, `+++ ${b}`, ...lines, ""].join("\n") : "";
}

export function differenceLines(difference: Difference): Iterable<string> {
  switch (difference.kind) {
    case "outcome":
      return section("outcome", difference.values, ({ outcome, detail }) =>
        detail ? `${outcome}: ${detail}` : outcome,
      );
    case "output":
      return diffBytes("output", ...difference.values);
    case "step": {
      const command = difference.values[0]?.command ?? difference.values[1]?.command;
      return section(
        `step ${difference.index + 1}${command ? `: ${showLine(command)}` : ""}`,
        difference.values,
        showEnd,
      );
    }
    case "file":
      return diffFile(`file ${showLine(difference.path)}`, ...difference.values);
    case "screen":
      return diffScreens(...difference.values);
    case "checkpoint":
      return diffCheckpoints(`checkpoint ${showLine(difference.name)}`, difference.values);
    case "table": {
      const [a = [], b = []] = difference.values.map((table) => table && tableLines(table).map(showLine));
      return diffLineLists(`inspect ${difference.name}`, a, b);
    }
    default:
      return effectLines(difference);
  }
}

function section<Value>(title: string, [a, b]: Pair<Value>, show: (value: Value) => string): string[] {
  return [`@@ ${title} @@`, `-${show(a)}`, `+${show(b)}`];
}

function showEnd(step: StepEnd | undefined): string {
  if (!step) return "not started";
  const exit = step.exitCode === null ? "no exit code" : `exit code ${step.exitCode}`;
  return [exit, step.termination, step.exception].filter(Boolean).join(", ");
}

function* diffCheckpoints(title: string, [a, b]: Pair<Checkpoint | undefined>): Iterable<string> {
  if (!a || !b) return yield* section(title, [a, b], (checkpoint) => (checkpoint ? "reached" : "not reached"));
  yield* diffScreens(a.screen, b.screen, title);
  yield* diffLineLists(`${title}, colours`, colorLines(a.colors), colorLines(b.colors));
  if (a.screenshot?.base64 !== b.screenshot?.base64) yield* [`@@ ${title} @@`, "\\ The pictures differ"];
}

function* diffScreens(a: Screen | undefined, b: Screen | undefined, title?: string): Iterable<string> {
  yield* diffLineLists(title ?? "screen", a?.lines.map(showLine) ?? [], b?.lines.map(showLine) ?? []);
  const cursor = (screen: Screen | undefined): string =>
    screen ? `row ${screen.cursor.row}, column ${screen.cursor.column}` : "no screen";
  if (cursor(a) !== cursor(b)) yield* section(title ? `${title}, cursor` : "cursor", [a, b], cursor);
}

import type { Answer } from "../contract/answer.js";
import type { DiffResult, Step, Transcript } from "../contract/transcript.js";
import { TABLE_NAMES, type Table } from "../contract/inspection.js";
import { tableLines } from "../report/inspection-text.js";
import { diffBytes, diffFile } from "./bytes.js";
import { diffCalls, diffClobbers } from "./calls.js";
import { diffLineLists } from "./lines.js";
import { showLine } from "../report/output-text.js";

/** An answer, with those other parts of a transcript that help to explain a difference. */
export type DetailedAnswer = Omit<Answer, "steps"> &
  Partial<Pick<Transcript, "trace" | "detail" | "screenshot">> & { steps: (Answer["steps"][number] & Partial<Step>)[] };

type Labels = [string, string];

/** The most lines shown: where a difference is one of many, and where it is what was asked for. */
export const DIFF_LINES = { short: 40, full: 2000 };

/** A trace and a screenshot are no part of the answer, so they may differ although the images agree. */
export function diffVerdict({ agree, patch }: DiffResult): string {
  if (!agree) return "The images differ.";
  return patch ? "The images agree in their answers, but not in all that was asked for." : "The images agree.";
}

/** Every way in which two answers differ, in the manner of a unified diff; nothing if there is none. */
export function describeDifference(
  a: DetailedAnswer,
  b: DetailedAnswer,
  labels: Labels,
  maxLines = DIFF_LINES.short,
): string {
  const sections = [
    diffOutcomes(a, b),
    diffBytes("output", Buffer.from(a.outputBase64, "base64"), Buffer.from(b.outputBase64, "base64")),
    diffSteps(a, b),
    diffFiles(a.files, b.files),
    diffScreens(a.screen, b.screen),
    ...TABLE_NAMES.map((name) => diffTables(name, a.inspect?.[name], b.inspect?.[name])),
    a.screenshot?.base64 === b.screenshot?.base64 ? [] : ["@@ screenshot @@", "\\ The pictures differ"],
    ...(a.trace && b.trace ? [diffCalls(a.trace, b.trace), diffClobbers(a.trace, b.trace)] : []),
  ];
  return toPatch(labels, sections, maxLines);
}

/** The same for two texts. */
export function diffLines(a: string, b: string, labels: Labels): string {
  return toPatch(
    labels,
    [diffLineLists("", a.split("\n").map(showLine), b.split("\n").map(showLine))],
    DIFF_LINES.short,
  );
}

/** Each section is cut on its own, so that a long output hides no other difference. */
function toPatch([a, b]: Labels, sections: Iterable<string>[], maxLines: number): string {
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

function diffOutcomes(a: DetailedAnswer, b: DetailedAnswer): string[] {
  const show = ({ outcome, detail }: DetailedAnswer): string => (detail ? `${outcome}: ${detail}` : outcome);
  return a.outcome === b.outcome ? [] : ["@@ outcome @@", `-${show(a)}`, `+${show(b)}`];
}

function* diffSteps(a: DetailedAnswer, b: DetailedAnswer): Iterable<string> {
  for (let index = 0; index < Math.max(a.steps.length, b.steps.length); index++) {
    const [left, right] = [a.steps[index], b.steps[index]];
    if (left && right && left.exitCode === right.exitCode && left.termination === right.termination) continue;
    const command = left?.command ?? right?.command;
    yield `@@ step ${index + 1}${command ? `: ${showLine(command)}` : ""} @@`;
    yield `-${showEnd(left)}`;
    yield `+${showEnd(right)}`;
    // Neither ran any further step that the other did.
    if (!left || !right) return;
  }
}

function showEnd(step: DetailedAnswer["steps"][number] | undefined): string {
  if (!step) return "not started";
  const exit = step.exitCode === null ? "no exit code" : `exit code ${step.exitCode}`;
  return [exit, step.termination, step.exception].filter(Boolean).join(", ");
}

function* diffFiles(a: Answer["files"], b: Answer["files"]): Iterable<string> {
  for (const path of [...new Set([...Object.keys(a), ...Object.keys(b)])].sort()) {
    if (a[path]?.base64 === b[path]?.base64) continue;
    const [left, right] = [a[path], b[path]].map((file) => file && Buffer.from(file.base64, "base64"));
    yield* diffFile(`file ${showLine(path)}`, left, right);
  }
}

function diffTables(name: string, a: Table | undefined, b: Table | undefined): Iterable<string> {
  const lines = (table: Table | undefined): string[] => (table ? tableLines(table).map(showLine) : []);
  return diffLineLists(`inspect ${name}`, lines(a), lines(b));
}

function* diffScreens(a: Answer["screen"], b: Answer["screen"]): Iterable<string> {
  yield* diffLineLists("screen", a?.lines.map(showLine) ?? [], b?.lines.map(showLine) ?? []);
  const [left, right] = [a, b].map((screen) =>
    screen ? `row ${screen.cursor.row}, column ${screen.cursor.column}` : "no screen",
  );
  if (left !== right) yield* ["@@ cursor @@", `-${left}`, `+${right}`];
}

import { shellQuote } from "../support/shell.js";
import type { CheckReport } from "./check.js";
import { orphanFailure } from "./failure.js";
import type { CaseResult, Progress } from "./progress.js";
import type { RecordReport, RecordResult } from "./record.js";

const NAMES_SHOWN = 10;

interface Finding {
  message: string;
  diff?: string;
}

/** The failures, then the score. Cases that fail alike are shown once, and no more than `limit` failures in full. */
export function formatCheck(report: CheckReport, limit = Infinity): string {
  const groups = groupAlike(report.results);
  const names = (files: string[]): string => listNames(files, limit === Infinity ? Infinity : NAMES_SHOWN);
  const shown = groups.slice(0, limit);
  const lines = shown.map(({ files, failure }, index) => {
    const earlier = shown.slice(0, index).find((other) => other.failure.message === failure.message);
    // A long explanation, such as a newer machine's corrections, is given once.
    const message = earlier && failure.message.includes("\n") ? `As for ${earlier.files[0]}.` : failure.message;
    return formatFinding(`FAIL ${names(files)}`, { ...failure, message });
  });
  const rest = groups.slice(limit).flatMap(({ files }) => files);
  if (rest.length > 0)
    lines.push(`FAIL ${names(rest)}\n  See how: dos-oracle check ${shellQuote(report.suite)} --trace`);
  lines.push(...(report.warnings ?? []).map((message) => formatFinding("WARNING", { message })));
  lines.push(formatScore(report), ...formatBreakdown(report));
  if (report.seed !== undefined) lines.push(`Repeat this order with: --shuffle ${report.seed}`);
  if (report.partial) lines.push(`PARTIAL RUN: the filter passed over ${report.notAsked} of the suite's cases.`);
  return lines.join("\n");
}

/** Where a suite that is not green stands: by folder, and by DOS function. */
export function formatBreakdown({ ok, folders = [], firstCalls = [] }: CheckReport): string[] {
  const byFolder = folders.map(({ folder, passed, total }) => `${folder}/ ${passed} of ${total}`);
  const byCall = firstCalls.map(({ call, cases }) => `${call} (${cases.length})`);
  return [
    ...(!ok && folders.length > 1 ? [`By folder: ${byFolder.join(", ")}`] : []),
    ...(byCall.length > 0 ? [`Failures begin in: ${listNames(byCall)}`] : []),
  ];
}

export function formatProgress({ gained, lost }: Progress): string[] {
  const line = (title: string, files: string[]): string[] =>
    files.length > 0 ? [`${title} ${files.length}: ${listNames(files)}`] : [];
  return [...line("Gained", gained), ...line("Lost", lost)];
}

export function formatScore({ passed, total, reference, candidate }: CheckReport): string {
  const asked = candidate ? `on ${reference} and the candidate` : `on ${reference}; the suite has no candidate`;
  return `${passed} of ${total} cases pass ${asked}.`;
}

export function formatRecord({ results, orphans, reference, partial }: RecordReport): string {
  const count = (status: RecordResult["status"]): number => results.filter((one) => one.status === status).length;
  return [
    ...results.flatMap(formatRecordResult),
    ...orphans.map((file) => formatFinding(`ORPHAN ${file}`, orphanFailure(file))),
    `From ${reference}: ${count("written")} recorded, ${count("unchanged")} unchanged, ${count("refused")} refused.`,
    ...(partial ? ["PARTIAL RUN: only the cases that match the filter were asked."] : []),
  ].join("\n");
}

export function formatFinding(title: string, { message, diff }: Finding): string {
  return [title, indent(message, 2), ...(diff ? [indent(diff, 4)] : [])].join("\n");
}

export function listNames(names: string[], limit = NAMES_SHOWN): string {
  return names.slice(0, limit).join(", ") + (names.length > limit ? ` and ${names.length - limit} more` : "");
}

function groupAlike(results: CaseResult[]): { files: string[]; failure: Finding }[] {
  const groups = new Map<string, { files: string[]; failure: Finding }>();
  for (const { file, failure } of results) {
    if (!failure) continue;
    const key = JSON.stringify([failure.kind, failure.message, failure.diff]);
    const group = groups.get(key) ?? { files: [], failure };
    group.files.push(file);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function formatRecordResult({ file, status, reason, warnings = [] }: RecordResult): string[] {
  if (!reason) return [];
  if (status === "refused") return [formatFinding(`REFUSED ${file}`, reason)];
  const changes = reason.kind !== "no-recording" && reason.diff ? [indent(reason.diff, 4)] : [];
  return [`recorded ${file}`, ...warnings.map((warning) => indent(warning, 2)), ...changes];
}

function indent(text: string, width: number): string {
  return text.trimEnd().replace(/^(?=.)/gm, " ".repeat(width));
}

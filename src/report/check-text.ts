import type { CheckReport, Failure, FailureKind, Progress } from "../contract/check.js";
import { groupBy } from "../support/group-by.js";
import { shellQuote } from "../support/shell.js";
import { counted } from "../support/text.js";
import { formatFinding, listNames } from "./finding.js";
import { showLine } from "./output-text.js";

export interface CheckView {
  /** Shows every failure in full, and not one example of each cause in 4 KB. */
  verbose?: boolean;
  /** What has changed since the last run. */
  progress?: Progress;
  /** The files of the cases that matter most now. Their causes come first, as do those of cases that were lost. */
  first?: ReadonlySet<string>;
}

interface Failed {
  file: string;
  failure: Failure;
}

interface Group {
  cause: string;
  /** The example comes first. */
  cases: Failed[];
}

/** With a line end and a gate's verdict after it, a report is within 4 KB. */
const MAX_BYTES = 3900;
const LINE_BYTES = { summary: 250, cause: 160, example: 400 };
/** So many causes get at least a line. */
const CAUSES_LISTED = 12;
const NAMES_OF_A_CAUSE = 3;
const EXAMPLES_AT_LEAST = 3;
const SMALLEST_EXAMPLE_BYTES = 450;

const NEEDS: Record<FailureKind, string> = {
  "build-failed": "a build that succeeds",
  "candidate-differs": "the same answer",
  "candidate-unused": "a candidate whose files are used",
  "reference-differs": "a recording that the reference gives",
  "no-answer": "a run of the reference that is an answer",
  "unmet-requirement": "a run of the reference that ends as required",
  "machine-changed": "a review of what this machine answers",
  "other-image": "the image that was recorded",
  "no-recording": "a recording",
  "case-changed": "to be recorded again",
  "bad-recording": "a recording that can be read",
  "bad-acceptance": "a person to review what was accepted",
  "bad-case": "to be mended",
  "no-case": "to be brought back",
  "empty-suite": "to be written",
  "bad-shard": "each shard of this suite and candidate, once",
  "below-floor": "more of the candidate to be run",
};

/** The score, what has changed, and the causes of the failures, with those that most cases have first. */
export function formatCheck(report: CheckReport, { verbose = false, progress, first }: CheckView = {}): string {
  const [only] = report.results;
  if (only?.failure?.kind === "build-failed") {
    const finding = formatFinding(`FAIL ${only.file}`, only.failure);
    return verbose ? finding : cutMiddle(finding, MAX_BYTES);
  }
  const lines = [
    formatScore(report),
    ...(report.partial ? [`PARTIAL RUN: ${report.notAsked} of the suite's cases were not asked.`] : []),
    ...(report.shard
      ? [`This is shard ${report.shard.index}/${report.shard.count}. Judge them all with --merge.`]
      : []),
    ...(report.seed === undefined ? [] : [`Repeat this order with: --shuffle ${report.seed}`]),
    ...(progress ? formatProgress(progress) : []),
    ...formatFolders(report),
    ...formatCaveats(report, verbose),
    ...(verbose ? formatReasons(report) : []),
  ].map((line) => (verbose ? line : cutLine(line, LINE_BYTES.summary)));
  const groups = groupByCause(report, new Set([...(first ?? []), ...(progress?.lost ?? [])]));
  if (verbose) return [...lines, ...groups.flatMap(inFull)].join("\n");
  const hint = `See every failure in full: dos-oracle check ${shellQuote(report.suite)} --verbose`;
  return [...lines, ...inBrief(groups, hint, MAX_BYTES - bytesOf(lines))].join("\n");
}

export function formatScore({ passed, accepted, total, reference, candidate }: CheckReport): string {
  const asked = candidate ? `on ${reference} and the candidate` : `on ${reference}; the suite has no candidate`;
  return `${passed} of ${total} cases pass ${asked}${accepted > 0 ? `: ${formatAgreement(passed - accepted, accepted)}` : ""}.`;
}

export function formatAgreement(agreed: number, accepted: number): string {
  return `${agreed} agree, ${accepted} differ on purpose`;
}

/** Where a suite that is not green stands, by folder and by cause, with no examples. */
export function formatBreakdown(report: CheckReport): string[] {
  return [...formatFolders(report), ...groupByCause(report, new Set()).slice(0, CAUSES_LISTED).map(withNames)];
}

export function formatProgress({ gained, lost }: Progress): string[] {
  const line = (title: string, files: string[]): string[] =>
    files.length > 0 ? [`${title} ${files.length}: ${listNames(files)}`] : [];
  return [...line("Gained", gained), ...line("Lost", lost)];
}

function formatFolders({ ok, folders = [] }: CheckReport): string[] {
  const scores = folders.map(({ folder, passed, total }) => `${folder}/ ${passed} of ${total}`);
  return !ok && folders.length > 1 ? [`By folder: ${listNames(scores)}`] : [];
}

function formatReasons({ results }: CheckReport): string[] {
  return results.flatMap(({ file, accepted }) =>
    accepted ? `${file} differs on purpose: ${showLine(accepted.why)}` : [],
  );
}

/** In brief, one line has each code with some of its cases. */
function formatCaveats({ results }: CheckReport, verbose: boolean): string[] {
  const touched = results.flatMap(({ file, caveats = [] }) => caveats.map((caveat) => ({ file, ...caveat })));
  const lines = [...groupBy(touched, ({ code }) => code)].map(([code, cases]) => {
    const files = cases.map(({ file }) => file);
    return verbose
      ? `Caveat ${code} (${files.join(", ")}): ${cases[0]!.message}`
      : `${code} (${listNames(files, NAMES_OF_A_CAUSE)})`;
  });
  return verbose || lines.length === 0 ? lines : [`Caveats of the reference's answers: ${lines.join("; ")}`];
}

export function groupByCause({ results }: CheckReport, urgent: ReadonlySet<string>): Group[] {
  const failed = results.flatMap(({ file, failure }) => (failure ? { file, failure } : []));
  const isUrgent = ({ file }: Failed): number => Number(urgent.has(file));
  const size = ({ failure }: Failed): number => failure.diff?.length ?? 0;
  const groups = [...groupBy(failed, ({ failure }) => failure.cause ?? NEEDS[failure.kind])].map(([cause, cases]) => ({
    cause,
    cases: cases.sort((a, b) => isUrgent(b) - isUrgent(a) || size(a) - size(b)),
  }));
  return groups.sort((a, b) => isUrgent(b.cases[0]!) - isUrgent(a.cases[0]!) || b.cases.length - a.cases.length);
}

/** Cases that fail alike are shown once. */
function inFull(group: Group): string[] {
  const alike = groupBy(group.cases, ({ failure }) => JSON.stringify([failure.message, failure.diff]));
  const explained = new Map<string, string>();
  const findings = [...alike.values()].map((cases) => {
    const [{ file, failure }] = cases as [Failed];
    // A long explanation, such as a newer machine's corrections, is given once.
    const earlier = explained.get(failure.message);
    if (!earlier && failure.message.includes("\n")) explained.set(failure.message, file);
    const files = cases.map((each) => each.file).join(", ");
    return formatFinding(`FAIL ${files}`, { ...failure, message: earlier ? `As for ${earlier}.` : failure.message });
  });
  return [heading(group), ...findings];
}

/** The first causes get a line each, with the names of some cases. From the top down, the room that is left goes to examples. */
function inBrief(groups: Group[], hint: string, bytes: number): string[] {
  const listed = groups.slice(0, CAUSES_LISTED);
  const rest = groups.slice(CAUSES_LISTED);
  const more =
    rest.length > 0
      ? [
          `And ${counted(rest.flatMap(({ cases }) => cases).length, "more case")}, with ${counted(rest.length, "other cause")}.`,
        ]
      : [];
  const titles = listed.map(withNames);
  let room = bytes - bytesOf([...titles, ...more, hint]);
  let isWhole = rest.length === 0;
  const lines = listed.flatMap(({ cases: [example, ...others] }, index) => {
    const whole = formatFinding(`FAIL ${example!.file}`, example!.failure);
    const share = Math.min(
      room,
      Math.max(room / Math.min(listed.length - index, EXAMPLES_AT_LEAST), 2 * SMALLEST_EXAMPLE_BYTES),
    );
    const shown =
      Buffer.byteLength(whole) < share ? whole : share < SMALLEST_EXAMPLE_BYTES ? undefined : cutMiddle(whole, share);
    isWhole &&= shown === whole && others.length === 0;
    room -= shown ? bytesOf([shown]) : 0;
    return [titles[index]!, ...(shown ? [shown] : [])];
  });
  return [...lines, ...more, ...(isWhole ? [] : [hint])];
}

export function heading({ cause, cases }: Group): string {
  return `${cases.length} ${cases.length === 1 ? "case needs" : "cases need"} ${cause}`;
}

function withNames(group: Group): string {
  const names = listNames(
    group.cases.map(({ file }) => file),
    NAMES_OF_A_CAUSE,
  );
  return cutLine(`${heading(group)} (${names})`, LINE_BYTES.cause);
}

/** A failure begins with what differs, and ends with the call or the post-mortem that explains it. */
function cutMiddle(text: string, bytes: number): string {
  const GAP = "    ...";
  const lines = text.split("\n").map((line) => cutLine(line, LINE_BYTES.example));
  const [start, end]: [string[], string[]] = [[], []];
  for (let used = bytesOf([GAP]); lines.length > 0;) {
    const isStart = start.length <= end.length + 3;
    const line = isStart ? lines[0]! : lines.at(-1)!;
    if ((used += bytesOf([line])) > bytes) return [...start, GAP, ...end].join("\n");
    if (isStart) start.push(lines.shift()!);
    else end.unshift(lines.pop()!);
  }
  return [...start, ...end].join("\n");
}

function cutLine(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  return read < text.length ? `${text.slice(0, read)}...` : text;
}

function bytesOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
}

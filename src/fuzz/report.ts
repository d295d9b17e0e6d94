import type { Finding, FuzzReport } from "../contract/fuzz.js";
import { formatAgreement } from "../report/check-text.js";
import { showLine } from "../report/output-text.js";
import { shortPostMortem } from "../report/stop-text.js";
import { cutShort } from "../support/cut-short.js";
import { groupBy } from "../support/group-by.js";
import { counted } from "../support/text.js";

/** The limit of a short report, with the line end that follows it. */
const MAX_BYTES = 4000;
const MAX_OUTPUT_LINES = 12;
/** These limits leave room in a short report for a title of each cause. */
const MAX_CHARACTERS = { title: 160, known: 200, warnings: 600 };
const EARLY_ENDS: Partial<Record<FuzzReport["stoppedBy"], string>> = {
  cancel: " It was stopped early.",
  findings: " That is the most that one run gives.",
  candidate: " Nothing else can be asked until that is fixed.",
};

export interface FuzzView {
  /** Gives every finding in full, however long that is. */
  verbose?: boolean;
  /** How the reader asks for that. Default: `--verbose`. */
  verboseOption?: string;
}

/** Gives the summary, and then the findings by cause, the commonest first. By default that is at most 4 KB. */
export function formatFuzz(report: FuzzReport, { verbose, verboseOption = "--verbose" }: FuzzView = {}): string {
  const groups = [...groupBy(report.findings, ({ cause }) => cause).values()].sort((a, b) => b.length - a.length);
  const whole = layOut(
    summaryLines(report),
    groups,
    new Map(report.findings.map((one) => [one, describeFinding(one)])),
  );
  // Findings that could not be saved would otherwise be lost.
  if (verbose || report.error !== undefined || Buffer.byteLength(whole) < MAX_BYTES) return whole;

  const summary = [
    ...summaryLines(report, MAX_CHARACTERS.warnings),
    `Each cause has one example below. For every finding, add ${verboseOption}.`,
  ];
  const shown = new Map<Finding, string>();
  const showIfItFits = (finding: Finding, text: string): void => {
    const longer = layOut(summary, groups, new Map(shown).set(finding, text));
    if (Buffer.byteLength(longer) < MAX_BYTES) shown.set(finding, text);
  };
  const examples = groups.map(shortestOf);
  for (const example of examples) showIfItFits(example, cutShort(example.title, MAX_CHARACTERS.title));
  for (const example of examples) showIfItFits(example, describeFinding(example));
  return layOut(summary, groups, shown);
}

export function describeFinding(finding: Finding): string {
  const { title, file, reference, candidate, detail, postMortem, alsoIn } = finding;
  const lines = [
    ...(file === undefined ? [] : [file]),
    ...questionLines(finding),
    "",
    ...outputLines("reference", reference),
    ...outputLines("candidate", candidate),
    ...(detail === undefined ? [] : detail.split("\n")),
    ...(postMortem ? shortPostMortem(postMortem) : []),
    ...(alsoIn.length > 0 ? [`Also seen in: ${alsoIn.join(", ")}`] : []),
  ];
  return [title, ...lines.map((line) => line && `   ${line}`)].join("\n");
}

/** The files of a disk are only named, since those of `shell` are many, and the same for all its findings. */
function questionLines({ source, commands, options }: Finding): string[] {
  if (!commands) return [...source.trimEnd().split("\n"), ...(options ? [`With: ${JSON.stringify(options)}`] : [])];
  const { files = {}, drives = {}, input } = options ?? {};
  const names = Object.entries(drives).map(
    ([drive, disk]) => `${drive}: has ${Object.keys(disk?.files ?? {}).join(" ") || "no files"}`,
  );
  return [
    ...commands.map((line) => `> ${line}`),
    ...Object.entries(files).map(([name, text]) => `C:\\${name} is ${JSON.stringify(text)}`),
    ...(input ? [`Keys: ${JSON.stringify(input)}`] : []),
    ...names.map((line) => cutShort(line, MAX_CHARACTERS.known)),
  ];
}

function summaryLines(report: FuzzReport, maxWarnings = Infinity): string[] {
  const { seed, cases, stoppedBy, findings, known, accepted, agreed = 0, warnings } = report;
  const found = counted(findings.length || "No", known.length > 0 || accepted ? "new finding" : "finding");
  const failing = `The candidate still fails ${counted(known.length, "case")} of the suite: ${known.join(", ")}`;
  return [
    `${found} in ${counted(cases, "case")}${describeCompared(report)}, with seed ${seed}.${EARLY_ENDS[stoppedBy] ?? ""}`,
    cutShort(known.length > 0 ? failing : "", MAX_CHARACTERS.known),
    accepted ? `Of the suite's cases, ${formatAgreement(agreed, accepted.length)}.` : "",
    cutShort(warnings.map((warning) => `Warning: ${warning}`).join("\n"), maxWarnings),
  ].filter(Boolean);
}

function describeCompared({ calls, shellSteps = 0 }: FuzzReport): string {
  if (shellSteps === 0) return ` and ${calls} compared DOS calls`;
  if (calls === 0) return ` and ${counted(shellSteps, "compared shell step")}`;
  return `, ${calls} compared DOS calls and ${counted(shellSteps, "shell step")}`;
}

function layOut(summary: string[], groups: Finding[][], shown: Map<Finding, string>): string {
  const sections = groups.map((group) => {
    const texts = group.flatMap((finding) => shown.get(finding) ?? []).map((text) => `-- ${text}`);
    return `${group[0]!.cause} (${counted(group.length, "finding")})\n${texts.join("\n\n")}`.trimEnd();
  });
  return [summary.join("\n"), ...sections].join("\n\n");
}

function shortestOf(findings: Finding[]): Finding {
  return findings.reduce((best, one) => (describeFinding(one).length < describeFinding(best).length ? one : best));
}

function outputLines(side: string, output: string): string[] {
  const lines = output === "" ? ["(nothing)"] : output.replace(/\n$/, "").split("\n");
  const shown = lines.length > MAX_OUTPUT_LINES ? [...lines.slice(0, MAX_OUTPUT_LINES), "..."] : lines;
  return shown.map((line) => `${side}| ${showLine(line)}`);
}

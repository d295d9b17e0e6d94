import { showLine } from "../report/output-text.js";
import type { Finding, FuzzReport } from "../contract/fuzz.js";
import { shortPostMortem } from "../report/stop-text.js";

const MAX_OUTPUT_LINES = 12;
const EARLY_ENDS: Partial<Record<FuzzReport["stoppedBy"], string>> = {
  cancel: " It was stopped early.",
  findings: " That is the most that one run gives.",
  candidate: " Nothing else can be asked until that is fixed.",
};

/** Each finding with its probe and both answers, then a line of totals. Those after the first `inFull` get one line each. */
export function formatFuzz(
  { seed, cases, calls, stoppedBy, findings, warnings }: FuzzReport,
  inFull = Infinity,
): string {
  const count = findings.length === 1 ? "1 finding" : `${findings.length || "No"} findings`;

  return [
    ...findings.map(
      (finding, index) => `${index + 1}. ${index < inFull ? `${describeFinding(finding)}\n` : finding.title}`,
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
    `${count} in ${cases} ${cases === 1 ? "case" : "cases"} and ${calls} compared DOS calls, with seed ${seed}.${EARLY_ENDS[stoppedBy] ?? ""}`,
  ].join("\n");
}

export function describeFinding({
  title,
  file,
  source,
  options,
  reference,
  candidate,
  detail,
  postMortem,
  alsoIn,
}: Finding): string {
  const lines = [
    ...(file === undefined ? [] : [file]),
    ...source.trimEnd().split("\n"),
    ...(options ? [`With: ${JSON.stringify(options)}`] : []),
    "",
    ...outputLines("reference", reference),
    ...outputLines("candidate", candidate),
    ...(detail === undefined ? [] : [detail]),
    ...(postMortem ? shortPostMortem(postMortem) : []),
    ...(alsoIn.length > 0 ? [`Also seen in: ${alsoIn.join(", ")}`] : []),
  ];
  return [title, ...lines.map((line) => line && `   ${line}`)].join("\n");
}

function outputLines(side: string, output: string): string[] {
  const lines = output === "" ? ["(nothing)"] : output.replace(/\n$/, "").split("\n");
  const shown = lines.length > MAX_OUTPUT_LINES ? [...lines.slice(0, MAX_OUTPUT_LINES), "..."] : lines;
  return shown.map((line) => `${side}| ${showLine(line)}`);
}

import type { ExploreReport, ExploredCase } from "../../contract/explore.js";
import { showLine } from "../../report/output-text.js";
import { counted } from "../../support/text.js";

/** More cases than this are counted, and not listed. */
const MAX_LISTED = 40;
const MAX_OUTPUT_LINES = 6;

export interface ExploreView {
  /** Lists every case, however many there are. */
  verbose?: boolean;
}

/** Gives the summary, and then each new case with the start of what it prints, unless there are many. */
export function formatExplore(report: ExploreReport, { verbose }: ExploreView = {}): string {
  const { suite, reference, seed, cases, stoppedBy, added, gained, dropped, warnings } = report;
  const tried = `${counted(cases, "case")} on ${reference}, with seed ${seed}`;
  const summary = [
    added.length === 0
      ? `Nothing new in ${tried}.`
      : `Added ${counted(added.length, "case")} to ${suite}/explored, after trying ${tried}.`,
    added.length > 0 &&
      `New to the suite: ${counted(gained.instructions, "instruction")} and ${counted(gained.outcomes, "outcome")}.`,
    dropped > 0 && `Dropped ${dropped} that failed, or depended on an address, the clock or the image's files.`,
    stoppedBy === "cancel" && "It was stopped early.",
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  const listed = verbose || added.length <= MAX_LISTED ? added.map(describeCase) : [];
  return [summary.filter(Boolean).join("\n"), ...listed].join("\n\n");
}

function describeCase({ file, output }: ExploredCase): string {
  const lines = output.trimEnd().split("\n");
  const shown = lines.length > MAX_OUTPUT_LINES ? [...lines.slice(0, MAX_OUTPUT_LINES), "..."] : lines;
  return [file, ...shown.map((line) => `  | ${showLine(line)}`)].join("\n");
}

import type { CoverageReport, LineCoverage } from "../../contract/coverage.js";
import type { CoveragePage, PackedSource } from "../../contract/page.js";
import { groupBy } from "../../support/group-by.js";
import { counted } from "../../support/text.js";
import { htmlDocument } from "./document.js";
import { functionGrid } from "./function-grid.js";

/** The report as one page. `read` gives the text of a source of the candidate. Of the reference it has only counts. */
export function coverageHtml(report: CoverageReport, read: (file: string) => string | undefined): string {
  const { suite, cases, reference, candidate, notCounted } = report;
  const files = [...groupBy(candidate?.byLine ?? [], ({ file }) => file)];
  const called = new Map(report.functions.map((each) => [each.function, each]));
  const page: CoveragePage = {
    kind: "coverage",
    suite,
    cases,
    reference,
    notCounted,
    candidate: candidate && {
      instructions: candidate.instructions,
      branches: candidate.branches,
      lines: candidate.lines,
      unreached: candidate.unreached.filter(({ unit }) => unit === "offset"),
    },
    sources: files
      .map(([file, lines], pack) => ({
        file,
        reached: lines.filter(({ isReached }) => isReached).length,
        total: lines.length,
        pack,
      }))
      .sort((a, b) => b.total - b.reached - (a.total - a.reached)),
    areas: functionGrid((known) => {
      const { cases = 0, results = [] } = called.get(known.function) ?? {};
      if (cases === 0) return { status: "unasked", note: "No case calls it." };
      const given = results.length > 0 ? ` The reference gave: ${results.join(", ")}.` : "";
      return { status: "called", note: `Called by ${counted(cases, "case")}.${given}` };
    }),
  };
  const packs = files.map(([file, lines]): PackedSource => ({ text: read(file), lines: lines.map(markOf) }));
  return htmlDocument(page, packs);
}

function markOf({ line, isReached, branches }: LineCoverage): PackedSource["lines"][number] {
  return [line, !isReached ? "unreached" : branches.flat().every(Boolean) ? "reached" : "partial"];
}

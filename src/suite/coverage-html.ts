import type { CoverageReport } from "../contract/coverage.js";
import { readHostFile } from "../host/files.js";
import { coverageHtml } from "../report/html/coverage-page.js";
import { showLine } from "../report/output-text.js";
import { attempt } from "../support/attempt.js";
import { decodeLossy, LINE_END } from "../support/text-file.js";

/** A listing may name a source that is not on this host. The page then has its line numbers alone. */
export function formatCoverageHtml(report: CoverageReport): string {
  const read = (file: string): string[] => decodeLossy(readHostFile(file)).split(LINE_END);
  return coverageHtml(report, (file) =>
    attempt(() =>
      read(file)
        .map((line) => showLine(line.trimEnd()))
        .join("\n")
        .trimEnd(),
    ),
  );
}

import { resolve } from "node:path";
import type { CoverageReport, LineCoverage } from "../contract/coverage.js";
import { OracleError } from "../contract/errors.js";

/** The candidate's lines and branches as an LCOV tracefile. A count is 1 or 0, as the emulator only marks. */
export function formatLcov({ candidate }: CoverageReport): string {
  const lines = candidate?.byLine;
  if (!lines) {
    const message = `LCOV needs source lines. Name a listing of this build in the candidate's "symbols" in oracle.json.`;
    throw new OracleError("invalid-request", message);
  }
  const files = [...new Set(lines.map(({ file }) => file))];
  const records = files.map((file) => record(file, lines));
  return `${records.flat().join("\n")}\n`;
}

function record(file: string, all: LineCoverage[]): string[] {
  const lines = all.filter((each) => each.file === file);
  const ways = lines.flatMap(({ line, isReached, branches }) =>
    branches.flat().map((isTaken, index) => ({ place: `${line},0,${index}`, isReached, isTaken })),
  );
  return [
    "TN:",
    `SF:${resolve(file)}`,
    ...ways.map(({ place, isReached, isTaken }) => `BRDA:${place},${isReached ? Number(isTaken) : "-"}`),
    `BRF:${ways.length}`,
    `BRH:${ways.filter(({ isTaken }) => isTaken).length}`,
    ...lines.map(({ line, isReached }) => `DA:${line},${Number(isReached)}`),
    `LF:${lines.length}`,
    `LH:${lines.filter(({ isReached }) => isReached).length}`,
    "end_of_record",
  ];
}

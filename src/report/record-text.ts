import type { RecordReport, RecordResult } from "../contract/check.js";
import { formatFinding, indent } from "./finding.js";

const ORPHAN = { message: "It has no case. Bring the case back: none can be left out." };

export function formatRecord({ results, orphans, reference, partial }: RecordReport): string {
  const count = (status: RecordResult["status"]): number => results.filter((one) => one.status === status).length;
  return [
    ...results.flatMap(formatResult),
    ...orphans.map((file) => formatFinding(`ORPHAN ${file}`, ORPHAN)),
    `From ${reference}: ${count("written")} recorded, ${count("unchanged")} unchanged, ${count("refused")} refused.`,
    ...(partial ? ["PARTIAL RUN: only the cases that match the filter were asked."] : []),
  ].join("\n");
}

function formatResult({ file, status, reason, warnings = [] }: RecordResult): string[] {
  if (!reason) return [];
  if (status === "refused") return [formatFinding(`REFUSED ${file}`, reason)];
  const changes = reason.kind !== "no-recording" && reason.diff ? [indent(reason.diff, 4)] : [];
  return [`recorded ${file}`, ...warnings.map((warning) => indent(warning, 2)), ...changes];
}

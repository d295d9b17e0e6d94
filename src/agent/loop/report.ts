import { formatBreakdown, formatProgress, formatScore } from "../../report/check-text.js";
import { formatGivingUp } from "../gate/report.js";
import type { LoopReport } from "./loop.js";

export function formatLoop(report: LoopReport): string {
  const { status, reason, tasksDone, tasks, heldOut, byCases, check, progress } = report;
  return [
    `${tasksDone} of ${tasks} tasks are done.`,
    ...(check && (byCases || check.accepted > 0) ? [formatScore(check), ...formatBreakdown(check)] : []),
    ...(byCases && progress ? formatProgress(progress) : []),
    heldOut && `Held out: ${heldOut.passed} of ${heldOut.total} cases pass.`,
    status === "gate-fails" &&
      "The gate still fails. Add tasks for the rest, or run the loop again to work on all of it.",
    reason && formatGivingUp(reason),
  ]
    .filter(Boolean)
    .join("\n");
}

import type { ServerContext } from "@modelcontextprotocol/server";
import type { Report } from "./tool.js";

const INTERVAL_MS = 1000;

/**
 * Tells a client that has asked for progress how `work` stands: at its first report, and then every second. So a client
 * that gives up on a silent call also waits for a build or a single long run, which report nothing.
 */
export async function withProgress<Result>(
  { mcpReq }: ServerContext,
  work: (report: Report) => Promise<Result>,
): Promise<Result> {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return work(() => {});
  let message = "Working";
  // MCP requires a number that only grows, which a count of cases in several phases is not.
  let progress = 0;
  const notify = (): void => {
    if (mcpReq.signal.aborted) return;
    const params = { progressToken, progress: ++progress, message };
    // A client that has left is no reason to fail the call.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const timer = setInterval(notify, INTERVAL_MS);
  let isFirst = true;
  return work((status) => {
    message = status;
    if (isFirst) notify();
    isFirst = false;
  }).finally(() => clearInterval(timer));
}

/** Reports the cases of a suite that have been asked. */
export function countingCases(report: Report | undefined): (done: number, total: number) => void {
  return (done, total) => report?.(`${done} of ${total} cases`);
}

/** What a process of this machine uses, from Linux's /proc. Elsewhere each figure is NaN. */
import { readFileSync } from "node:fs";

/** The CPU time of its main thread. Unlike a latency, this does not grow when the machine is busy with other work. */
export function mainThreadMs(pid: number): number {
  return figure(`/proc/${pid}/task/${pid}/schedstat`, /^(\d+)/) / 1e6;
}

export function residentMegabytes(pid: number): number {
  return (figure(`/proc/${pid}/status`, /^VmRSS:\s*(\d+)/m) * 1024) / 1e6;
}

function figure(path: string, pattern: RegExp): number {
  try {
    return Number(pattern.exec(readFileSync(path, "utf8"))?.[1]);
  } catch {
    return NaN;
  }
}

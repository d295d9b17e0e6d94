import type { Expected } from "./heavy-request.js";
import type { Strain } from "./heavy.js";

/** Under the worst request of each kind. */
const BOUND_MS = { health: 250, freeing: 1000 };
const HEAD_SHOWN = 300;

export function judgeStrain(strain: Strain, expected: Expected | undefined): { faults: string[]; figures: string } {
  const { answer, slowestHealthMs, longestBusyMs, peakMegabytes, slowestFreeingMs = NaN } = strain;
  const isRight = !answer ? !expected : answer.status === expected?.[0] && answer.head.includes(expected?.[1] ?? "");
  const got = answer ? JSON.stringify(answer.head.slice(0, HEAD_SHOWN)) : "no answer";
  const faults = [
    slowestHealthMs > BOUND_MS.health && `/healthz took over ${BOUND_MS.health} ms`,
    slowestFreeingMs > BOUND_MS.freeing && `a cancel took over ${BOUND_MS.freeing} ms`,
    !isRight && `expected ${expected?.join(" with ") ?? "no answer"}, and got ${got}`,
  ];
  const figures = [
    answer && `HTTP ${answer.status}`,
    `/healthz within ${slowestHealthMs} ms`,
    !Number.isNaN(longestBusyMs) && `main thread busy for at most ${longestBusyMs} ms`,
    !Number.isNaN(slowestFreeingMs) && `worker free ${slowestFreeingMs} ms after a cancel`,
    !Number.isNaN(peakMegabytes) && `${peakMegabytes} MB`,
  ];
  return { faults: faults.filter((each) => each !== false), figures: figures.filter(Boolean).join(", ") };
}

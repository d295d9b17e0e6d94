import { request as post, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { PoolStats } from "../../src/contract/oracle.js";
import type { HeavyRequest } from "./heavy-request.js";
import type { Service } from "./processes.js";
import { mainThreadMs, residentMegabytes } from "./usage.js";

const POLL_MS = 10;
/** How long a caller lets its call run before it leaves. */
const LEAVE_AFTER_MS = { early: 200, late: 5000, never: 300_000 };
const GIVE_UP_MS = 30_000;
const HEAD_BYTES = 1000;

export interface Answer {
  status?: number;
  /** The start of its body. */
  head: string;
}

export interface Strain {
  /** Absent if the caller left first. */
  answer?: Answer;
  slowestHealthMs: number;
  /** The most CPU time that the server's main thread took between two answers of /healthz. */
  longestBusyMs: number;
  peakMegabytes: number;
  /** From a caller's leaving until no worker was busy. Absent if the answer came first each time. */
  slowestFreeingMs?: number;
}

/**
 * Sends a request twice to a server that has no other caller, and watches what that does to it. The first caller leaves
 * as the work starts. The second waits for its answer, or leaves far into work that has no end.
 */
export async function measureStrain(server: Service, request: HeavyRequest): Promise<Strain> {
  const payload = await encode(request);
  // The first fetch of a process loads its HTTP client.
  await poolStats(server.url);
  const strain: Strain = { slowestHealthMs: 0, longestBusyMs: 0, peakMegabytes: 0 };
  for (const leaveAfterMs of [LEAVE_AFTER_MS.early, LEAVE_AFTER_MS[request.expected ? "never" : "late"]]) {
    const call = callAndLeave(server.url, request.path ?? "/v1/run", payload, leaveAfterMs);
    await watch(server, call, strain);
    const { answer, freeingMs } = await call;
    strain.answer = answer;
    if (freeingMs !== undefined) strain.slowestFreeingMs = Math.max(strain.slowestFreeingMs ?? 0, freeingMs);
  }
  return strain;
}

/** Raises the figures of `strain` for as long as `work` lasts. */
async function watch({ url, pid }: Service, work: Promise<unknown>, strain: Strain): Promise<void> {
  const ended = work.catch(() => undefined).then(() => true);
  let busyMs = mainThreadMs(pid);
  do {
    const [start, busyBefore] = [performance.now(), busyMs];
    await poolStats(url);
    busyMs = mainThreadMs(pid);
    strain.slowestHealthMs = Math.max(strain.slowestHealthMs, Math.round(performance.now() - start));
    strain.longestBusyMs = Math.max(strain.longestBusyMs, Math.round(busyMs - busyBefore));
    strain.peakMegabytes = Math.max(strain.peakMegabytes, Math.round(residentMegabytes(pid)));
  } while (!(await Promise.race([ended, sleep(POLL_MS, false)])));
}

/** Beforehand, so that the caller's own work is not counted against /healthz. */
async function encode({ body, accept = "application/json, text/event-stream" }: HeavyRequest) {
  const made = body();
  const encoded = made instanceof FormData ? new Response(made) : Response.json(made);
  const headers = { "content-type": encoded.headers.get("content-type") ?? "", accept };
  const bytes = Buffer.from(await encoded.arrayBuffer());
  return { headers, bytes };
}

async function callAndLeave(
  url: string,
  path: string,
  { headers, bytes }: Awaited<ReturnType<typeof encode>>,
  leaveAfterMs: number,
): Promise<{ answer?: Answer; freeingMs?: number }> {
  const over = new AbortController();
  const answered = new Promise<IncomingMessage>((resolve, reject) => {
    post(url + path, { method: "POST", headers, signal: over.signal, agent: false }, resolve)
      .on("error", reject)
      .end(bytes);
  }).then(readAnswer);
  const left = untilPool(url, ({ running }) => running > 0, over.signal).then(() =>
    sleep(leaveAfterMs, undefined, { signal: over.signal }),
  );
  const answer = await Promise.race([answered, left]).finally(() => over.abort());
  if (answer) return { answer };
  const start = performance.now();
  await untilPool(url, ({ running, queued }) => running + queued === 0, AbortSignal.timeout(GIVE_UP_MS));
  return { freeingMs: Math.round(performance.now() - start) };
}

async function readAnswer(response: IncomingMessage): Promise<Answer> {
  let head = "";
  for await (const chunk of response as AsyncIterable<Buffer>) {
    head += chunk.toString("latin1", 0, HEAD_BYTES - head.length);
  }
  return { status: response.statusCode, head };
}

async function untilPool(url: string, holds: (stats: PoolStats) => boolean, signal: AbortSignal): Promise<void> {
  while (!holds(await poolStats(url))) await sleep(POLL_MS, undefined, { signal });
}

async function poolStats(url: string): Promise<PoolStats> {
  return (await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(GIVE_UP_MS) })).json() as Promise<PoolStats>;
}

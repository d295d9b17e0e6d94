import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../src/contract/errors.js";
import type { Transcript } from "../../src/contract/transcript.js";
import { createOracle } from "../../src/oracle/create.js";
import { sha256OfJson } from "../../src/support/hash.js";
import { QUESTIONS, questionAt } from "./questions.js";

const HEALTH_EVERY_MS = 100;
const HEALTH_TIMEOUT_MS = 2000;

export type Digests = Map<string, string>;

export interface Load {
  url: string;
  calls: number;
  clients: number;
  expected: Digests;
  /** The bound on the whole soak. */
  signal: AbortSignal;
  afterCall(done: number): Promise<unknown>;
}

/** Each question's digest from an oracle that has been asked nothing else. */
export async function askAlone(): Promise<Digests> {
  const digests: Digests = new Map();
  for (const { name, request, isBad } of QUESTIONS) {
    const oracle = await createOracle({ workers: 1 });
    const transcript = await oracle.run(request).finally(() => oracle.close());
    const { outcome } = transcript;
    if (isBad === (outcome === "completed")) throw new Error(`"${name}" is listed wrongly: its outcome is ${outcome}`);
    digests.set(name, digestOfAll(transcript));
  }
  return digests;
}

/** Gives a line for each call that was lost or wrong. It sends none twice, so no retry hides a failure. */
export async function applyLoad({ url, calls, clients, expected, signal, afterCall }: Load): Promise<string[]> {
  const faults: string[] = [];
  let started = 0;
  let done = 0;

  async function client(): Promise<void> {
    while (started < calls) {
      signal.throwIfAborted();
      const call = started++;
      const { name, request } = questionAt(call);
      const got = await digestFrom(url, request).catch(messageOf);
      if (got !== expected.get(name)) faults.push(`call ${call}, ${name}: ${got}`);
      await afterCall(++done);
    }
  }

  await Promise.race([Promise.all(Array.from({ length: clients }, client)), rejectOnAbort(signal)]);
  return faults;
}

/** Polls /healthz for as long as `work` lasts. */
export async function watchHealth(
  url: string,
  work: Promise<unknown>,
): Promise<{ checks: number; missed: number; slowestMs: number }> {
  const health = { checks: 0, missed: 0, slowestMs: 0 };
  const ended = work.catch(() => undefined).then(() => true);
  do {
    const start = performance.now();
    const answered = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS) })
      .then(async (response) => (await response.text(), response.ok))
      .catch(() => false);
    health.checks++;
    if (!answered) health.missed++;
    health.slowestMs = Math.max(health.slowestMs, Math.round(performance.now() - start));
  } while (!(await Promise.race([ended, sleep(HEALTH_EVERY_MS, false)])));
  return health;
}

export async function residentBytes(url: string): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]);
}

async function digestFrom(url: string, request: object): Promise<string> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${url}/v1/run`, { method: "POST", headers, body: JSON.stringify(request) });
  return response.ok
    ? digestOfAll((await response.json()) as Transcript)
    : `${response.status} ${await response.text()}`;
}

/** A transcript's own digest leaves out its stops, its trace and its post-mortem, and those must repeat too. */
function digestOfAll(transcript: Transcript): string {
  return sha256OfJson(transcript);
}

function rejectOnAbort(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
}

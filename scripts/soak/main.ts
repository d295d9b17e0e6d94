import { messageOf } from "../../src/contract/errors.js";
import { readFlags } from "./flags.js";
import { HEAVY_REQUESTS } from "./heavy-requests.js";
import { judgeStrain } from "./heavy-verdict.js";
import { measureStrain } from "./heavy.js";
import { applyLoad, askAlone, residentBytes, watchHealth } from "./load.js";
import type { Digests, Load } from "./load.js";
import { startHaproxy, startServe } from "./processes.js";
import type { Service } from "./processes.js";

const MEMORY_SAMPLES = 100;
const FIFTH = MEMORY_SAMPLES / 5;
/** Between the medians of the second fifth of the run, when warm-up is over, and of the last. */
const ALLOWED_GROWTH = 0.1;
/** A shorter run is all warm-up. */
const CALLS_TO_JUDGE_MEMORY = 5000;
const FAULTS_SHOWN = 10;
const QUIET = ["--log-level", "error"];

type Plan = Pick<Load, "calls" | "clients" | "expected" | "signal">;

const services: Service[] = [];
try {
  const { calls, clients, minutes, "failover-calls": failoverCalls, parts, named } = readFlags();
  const signal = AbortSignal.timeout(minutes * 60_000);
  let expected: Digests | undefined;
  const planOf = async (count: number) => ({
    calls: count,
    clients,
    signal,
    expected: (expected ??= await askAlone()),
  });
  if (parts.includes("load")) await soakOneServer(await planOf(calls));
  if (parts.includes("heavy")) await sendHeavyRequests(named, signal);
  if (parts.includes("failover")) await killOneReplica(await planOf(failoverCalls));
} catch (error) {
  report(false, `the soak did not finish: ${messageOf(error)}`);
} finally {
  await Promise.all(services.map((service) => service.stop("SIGKILL")));
}

async function soakOneServer(plan: Plan): Promise<void> {
  console.log(`One server: ${plan.calls} calls from ${plan.clients} clients, a tenth of them bad guests`);
  const server = track(await startServe(QUIET));
  const memory: number[] = [];
  const sampleEvery = Math.ceil(plan.calls / MEMORY_SAMPLES);
  const start = performance.now();
  const load = applyLoad({
    ...plan,
    url: server.url,
    async afterCall(done) {
      if (done % sampleEvery !== 0) return;
      memory.push((await residentBytes(server.url)) / 1e6);
      if (memory.length % (FIFTH / 2) === 0) console.log(`      ${done} calls, ${memory.at(-1)?.toFixed(0)} MB`);
    },
  });
  const { checks, missed, slowestMs } = await watchHealth(server.url, load);
  const rate = plan.calls / ((performance.now() - start) / 1000);
  reportCalls(await load, plan.calls, `at ${rate.toFixed(0)} a second`);
  report(missed === 0, `/healthz answered ${checks - missed} of ${checks} times, the slowest in ${slowestMs} ms`);
  reportMemory(memory, plan.calls);
  const { exitCode, stderr } = await server.stop();
  report(exitCode === 0 && stderr === "", `SIGTERM gave exit code ${exitCode}; errors logged: ${stderr || "none"}`);
}

async function sendHeavyRequests(named: string[], signal: AbortSignal): Promise<void> {
  const requests = HEAVY_REQUESTS.filter(({ name }) => named.some((text) => name.includes(text)));
  if (requests.length === 0) throw new Error(`no heavy request has "${named.join('" or "')}" in its name`);
  console.log("The worst request of each kind, each to a new server");
  for (const request of requests) {
    signal.throwIfAborted();
    const server = track(await startServe(QUIET));
    const { faults, figures } = await measureStrain(server, request).then(
      (strain) => judgeStrain(strain, request.expected),
      (error: unknown) => ({ faults: [`it was not measured: ${messageOf(error)}`], figures: "no figures" }),
    );
    const { exitCode, stderr } = await server.stop(faults.length > 0 ? "SIGKILL" : "SIGTERM");
    if (stderr || exitCode) faults.push(`the server ended with exit code ${exitCode}, and logged: ${stderr}`);
    report(faults.length === 0, `${request.name}: ${figures}`);
    for (const fault of faults) console.log(`      ${fault}`);
  }
}

async function killOneReplica(plan: Plan): Promise<void> {
  console.log(`Two replicas behind HAProxy: ${plan.calls} calls, one replica killed half way`);
  const startReplica = async () => track(await startServe([...QUIET, "--workers", "1"]));
  const [survivor, victim] = [await startReplica(), await startReplica()];
  const { url } = track(await startHaproxy(survivor, victim));
  let held = 0;
  async function afterCall(done: number): Promise<void> {
    if (held > 0 || done < plan.calls / 2) return;
    const health = await fetch(`${victim.url}/healthz`).catch(() => undefined);
    const { running = 0, queued = 0 } = ((await health?.json().catch(() => undefined)) ?? {}) as Record<string, number>;
    held ||= running + queued;
    if (held > 0) await victim.stop("SIGKILL");
  }
  reportCalls(await applyLoad({ ...plan, url, afterCall }), plan.calls, "and no client sent one twice");
  report(held > 0, `the replica held ${held} calls just before SIGKILL`);
}

function reportCalls(faults: string[], calls: number, remark: string): void {
  report(faults.length === 0, `${calls - faults.length} of ${calls} calls got the digest they get alone, ${remark}`);
  for (const fault of faults.slice(0, FAULTS_SHOWN)) console.log(`      ${fault}`);
}

function reportMemory(samples: number[], calls: number): void {
  if (calls < CALLS_TO_JUDGE_MEMORY) return console.log(`      memory is judged from ${CALLS_TO_JUDGE_MEMORY} calls`);
  const [warm, last] = [median(samples.slice(FIFTH, 2 * FIFTH)), median(samples.slice(-FIFTH))];
  const figures = `${warm.toFixed(0)} MB after warm-up and ${last.toFixed(0)} MB at the end`;
  report(last <= warm * (1 + ALLOWED_GROWTH), `memory was ${figures}`);
}

function report(passed: boolean, line: string): void {
  console.log(`${passed ? "ok  " : "FAIL"}  ${line}`);
  if (!passed) process.exitCode = 1;
}

function track(service: Service): Service {
  services.push(service);
  return service;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

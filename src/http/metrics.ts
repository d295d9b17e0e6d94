import { Counter, Gauge, Histogram, Registry, collectDefaultMetrics } from "prom-client";
import { OracleError } from "../contract/errors.js";
import type { PoolStats } from "../contract/oracle.js";
import type { ServedOracle } from "./served-oracle.js";

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

const POOL_GAUGES: Record<keyof PoolStats, string> = {
  workers: "Worker threads.",
  running: "Calls on a worker now.",
  queued: "Calls waiting for a worker.",
};

export interface Metrics {
  /** The oracle, counting the runs that the fuzzer asks of it. */
  oracle: ServedOracle;
  /** Counts a call that a worker answers. */
  timed<Answer extends { result: string }>(call: string, pending: Promise<Answer>): Promise<Answer>;
  registry: Registry;
  countRequest(route: string, status: number): void;
}

export function createMetrics(oracle: ServedOracle): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  const requests = new Counter({
    name: "dos_oracle_http_requests_total",
    help: "HTTP requests. Status 499 is a caller that left before its answer.",
    labelNames: ["route", "status"],
    registers,
  });
  const calls = new Histogram({
    name: "dos_oracle_call_seconds",
    help: "Calls over HTTP and MCP, with their wait in the queue. The result is an outcome or an error code.",
    labelNames: ["call", "result"],
    buckets: SECONDS,
    registers,
  });
  for (const [key, help] of Object.entries(POOL_GAUGES)) {
    const collect = () => gauge.set(oracle.stats()[key as keyof PoolStats]);
    const gauge: Gauge = new Gauge({ name: `dos_oracle_${key}`, help, collect, registers });
  }

  async function timed<T>(call: string, pending: Promise<T>, resultOf: (value: T) => string): Promise<T> {
    const stop = calls.startTimer({ call });
    try {
      const value = await pending;
      stop({ result: resultOf(value) });
      return value;
    } catch (error) {
      stop({ result: OracleError.from(error).code });
      throw error;
    }
  }

  return {
    oracle: {
      ...oracle,
      run: (...args) => timed("run", oracle.run(...args), ({ outcome }) => outcome),
    },
    timed: (call, pending) => timed(call, pending, ({ result }) => result),
    registry,
    countRequest: (route, status) => requests.inc({ route, status }),
  };
}

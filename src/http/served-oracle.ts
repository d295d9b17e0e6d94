import { availableParallelism } from "node:os";
import type { LocalOracle, OracleOptions } from "../contract/oracle.js";
import { oracleOn, wallClockMs } from "../oracle/local.js";
import { userDirectories } from "../support/paths.js";
import { Pool } from "../workers/pool.js";
import type { PostedCall, WorkerCalls } from "./worker-calls.js";

/** Has a worker do one of `WorkerCalls`. It waits for its turn like any call. The bytes of `input` move to the worker. */
export type InWorker = <Name extends keyof WorkerCalls>(
  name: Name,
  input: Parameters<WorkerCalls[Name]>[0],
  signal: AbortSignal | undefined,
) => Promise<Awaited<ReturnType<WorkerCalls[Name]>>>;

export interface ServedOracle extends LocalOracle {
  inWorker: InWorker;
}

/** An oracle whose workers also read requests and write answers, so that a server's main thread handles only bytes. */
export function createServedOracle(given: OracleOptions): ServedOracle {
  const options = { ...given, confineOverlay: true, sandboxOnly: true };
  const { workers = availableParallelism(), maxQueue, sandboxOnly, jit } = options;
  const directories = userDirectories(options.home);
  const pool = new Pool({ cache: directories.cache, sandboxOnly, jit }, workers, maxQueue);
  return {
    ...oracleOn(pool, options, directories),
    inWorker(name, input, signal) {
      const served: PostedCall = { name, input, options, directories };
      return pool.post({ served, wallClockMs: wallClockMs({}, 0) }, signal);
    },
  };
}

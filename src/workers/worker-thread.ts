import { Worker } from "node:worker_threads";
import { OracleError, messageOf } from "../contract/errors.js";
import { packagePath } from "../support/paths.js";
import type { EngineOptions } from "../engine/engine.js";
import { buffersIn, type Reply, type Work, type WorkerData } from "./messages.js";
import { cancelled, overdue } from "./task.js";

/**
 * A worker stops by itself at its deadline or on a cancel, and so keeps its warm snapshots. One that is this much later
 * is in work that does not check for either, such as NASM, and its thread is ended.
 */
const GRACE_MS = { deadline: 5000, cancel: 600 };
const MAX_TIMER_MS = 2 ** 31 - 1;
const YOUNG_HEAP_MB = 8;

/** An engine in a thread of its own, which takes one piece of work at a time. While idle it does not keep the process alive. */
export class WorkerThread {
  isAlive = true;
  readonly #worker: Worker;
  readonly #isCancelled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  #current: { take(reply: Reply): void; reject(error: OracleError): void } | undefined;

  constructor(options: EngineOptions) {
    this.#worker = new Worker(packagePath("dist", "worker.cjs"), {
      workerData: { options, isCancelled: this.#isCancelled } satisfies WorkerData,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    this.#worker.on("message", (reply: Reply) => this.#current?.take(reply));
    this.#worker.on("error", (error) => this.#end(died(messageOf(error))));
    this.#worker.on("messageerror", (error) => this.#end(died(messageOf(error))));
    this.#worker.on("exit", (code) => this.#end(died(`it exited with code ${code}`)));
    // The timer of its work keeps the process alive until its answer.
    this.#worker.unref();
  }

  async post(work: Work, signal?: AbortSignal): Promise<unknown> {
    const timers: { deadline?: NodeJS.Timeout; cancel?: NodeJS.Timeout } = {};
    const allow = (wallClockMs: number): void => {
      clearTimeout(timers.deadline);
      const ms = Math.min(wallClockMs + GRACE_MS.deadline, MAX_TIMER_MS);
      timers.deadline = setTimeout(() => this.#end(overdue(wallClockMs)), ms);
    };
    const cancel = (): void => {
      Atomics.store(this.#isCancelled, 0, 1);
      timers.cancel = setTimeout(() => this.#end(cancelled()), GRACE_MS.cancel);
    };
    allow(work.wallClockMs);
    Atomics.store(this.#isCancelled, 0, 0);
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        const take = (reply: Reply): void => {
          if ("result" in reply) resolve(reply.result);
          else if ("error" in reply) reject(OracleError.fromJSON(reply.error));
          else allow(reply.wallClockMs);
        };
        this.#current = { take, reject };
        // A task's bytes stay its caller's.
        this.#worker.postMessage(work, "served" in work ? buffersIn(work.served) : []);
      });
    } finally {
      this.#current = undefined;
      Object.values(timers).forEach(clearTimeout);
      signal?.removeEventListener("abort", cancel);
    }
  }

  async terminate(): Promise<void> {
    await this.#worker.terminate();
  }

  #end(reason: OracleError): void {
    this.isAlive = false;
    this.#current?.reject(reason);
    void this.terminate();
  }
}

function died(cause: string): OracleError {
  return new OracleError("internal", `The worker of this call died (${cause}). Ask again: another takes its place.`);
}

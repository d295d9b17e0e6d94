import { Worker } from "node:worker_threads";
import { OracleError, messageOf } from "../contract/errors.js";
import { packagePath } from "../support/paths.js";
import { buffersOf } from "./slices.js";
import type { ThreadReply } from "./thread-reply.js";
import type { EngineOptions } from "../engine/engine.js";
import { packTask } from "./posted-task.js";
import { cancelled, overdue, type Task, type TaskResult } from "./task.js";

export interface WorkerData {
  options: EngineOptions;
  /** 1 once the current task has been cancelled. */
  isCancelled: Int32Array;
}

type Reply = ThreadReply<TaskResult>;

/**
 * A worker stops by itself at its deadline or on a cancel, and so keeps its warm snapshots. One that is this much later
 * is in work that does not check for either, such as NASM, and its thread is ended.
 */
const GRACE_MS = { deadline: 5000, cancel: 600 };
const MAX_TIMER_MS = 2 ** 31 - 1;
const YOUNG_HEAP_MB = 8;

/** An engine in a thread of its own, which takes one task at a time. While idle it does not keep the process alive. */
export class WorkerThread {
  isAlive = true;
  readonly #worker: Worker;
  readonly #isCancelled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  #current: { resolve(reply: Reply): void; reject(error: OracleError): void } | undefined;

  constructor(options: EngineOptions) {
    this.#worker = new Worker(packagePath("dist", "worker.js"), {
      workerData: { options, isCancelled: this.#isCancelled } satisfies WorkerData,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    this.#worker.on("message", (reply: Reply) => this.#current?.resolve(reply));
    this.#worker.on("error", (error) => this.#end(died(messageOf(error))));
    this.#worker.on("messageerror", (error) => this.#end(died(messageOf(error))));
    this.#worker.on("exit", (code) => this.#end(died(`it exited with code ${code}`)));
    // The timer of a task keeps the process alive until its answer.
    this.#worker.unref();
  }

  async perform(task: Task, signal?: AbortSignal): Promise<Reply> {
    const giveUp = (): void => this.#end(signal?.aborted ? cancelled() : overdue(task));
    const timers = [setTimeout(giveUp, Math.min(task.wallClockMs + GRACE_MS.deadline, MAX_TIMER_MS))];
    const cancel = (): void => {
      Atomics.store(this.#isCancelled, 0, 1);
      timers.push(setTimeout(giveUp, GRACE_MS.cancel));
    };
    Atomics.store(this.#isCancelled, 0, 0);
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise<Reply>((resolve, reject) => {
        this.#current = { resolve, reject };
        packTask(task)
          .then((posted) => this.#worker.postMessage(posted, buffersOf(posted.request)))
          .catch(reject);
      });
    } finally {
      this.#current = undefined;
      timers.forEach(clearTimeout);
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

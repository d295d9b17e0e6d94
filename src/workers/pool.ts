import { OracleError } from "../contract/errors.js";
import type { PoolStats } from "../contract/oracle.js";
import type { EngineOptions } from "../engine/engine.js";
import type { Work } from "./messages.js";
import { cancelled, type Runner, type Task, type TaskResult } from "./task.js";
import { WorkerThread } from "./worker-thread.js";

/** Engines in worker threads, started as they are needed, and the queue in front of them. */
export class Pool implements Runner {
  readonly #engine: EngineOptions;
  readonly #workers: number;
  readonly #maxQueue: number;
  readonly #waiting = new Set<() => void>();
  readonly #busy = new Set<WorkerThread>();
  #threads: WorkerThread[] = [];
  #running = 0;

  constructor(engine: EngineOptions, workers: number, maxQueue = Infinity) {
    this.#engine = engine;
    this.#workers = workers;
    this.#maxQueue = maxQueue;
  }

  /** The oldest first. */
  get threads(): WorkerThread[] {
    return (this.#threads = this.#threads.filter(({ isAlive }) => isAlive));
  }

  perform(task: Task, signal?: AbortSignal): Promise<TaskResult> {
    return this.post(task, signal);
  }

  async post<Result>(work: Work, signal?: AbortSignal): Promise<Result> {
    await this.#takeTurn(signal);
    let thread: WorkerThread | undefined;
    try {
      thread = this.#idleThread();
      this.#busy.add(thread);
      return (await thread.post(work, signal)) as Result;
    } finally {
      if (thread) this.#busy.delete(thread);
      this.#passTurn();
    }
  }

  stats(): PoolStats {
    return { workers: this.threads.length, running: this.#running, queued: this.#waiting.size };
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.terminate()));
  }

  /** The oldest, so that calls which come one at a time all find the same warm snapshots and optimised code. */
  #idleThread(): WorkerThread {
    const idle = this.threads.find((thread) => !this.#busy.has(thread));
    if (idle) return idle;
    const started = new WorkerThread(this.#engine);
    this.#threads.push(started);
    return started;
  }

  async #takeTurn(signal?: AbortSignal): Promise<void> {
    if (signal?.aborted) throw cancelled();
    if (this.#running < this.#workers) return void this.#running++;
    if (this.#waiting.size >= this.#maxQueue) {
      throw new OracleError("busy", `All workers are busy and ${this.#maxQueue} calls are waiting. Try again shortly.`);
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(start);
        reject(cancelled());
      };
      const start = (): void => {
        signal?.removeEventListener("abort", leave);
        resolve();
      };
      signal?.addEventListener("abort", leave);
      this.#waiting.add(start);
    });
  }

  #passTurn(): void {
    const [next] = this.#waiting;
    if (!next) return void this.#running--;
    this.#waiting.delete(next);
    next();
  }
}

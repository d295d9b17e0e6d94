import { parentPort, workerData } from "node:worker_threads";
import { OracleError } from "../contract/errors.js";
import { Engine } from "../engine/engine.js";
import { buffersIn, type Reply, type Work, type WorkerData } from "./messages.js";
import { perform, type Perform } from "./task.js";

/** In a worker thread: does the work that its pool posts. `answer` does a served call. */
export function takeWork(answer: (served: unknown, perform: Perform) => Promise<unknown>): void {
  const { options, isCancelled } = workerData as WorkerData;
  const engine = new Engine(options);
  const post = (reply: Reply, moved?: ArrayBuffer[]): void => parentPort?.postMessage(reply, moved);
  const performHere: Perform = (task) => perform(engine, task, () => Atomics.load(isCancelled, 0) === 1);
  const announceAndPerform: Perform = (task) => {
    post({ wallClockMs: task.wallClockMs });
    return performHere(task);
  };

  parentPort?.on("message", async (work: Work) => {
    try {
      if (!("served" in work)) return post({ result: await performHere(work) });
      const result = await answer(work.served, announceAndPerform);
      post({ result }, buffersIn(result));
    } catch (error) {
      post({ error: OracleError.from(error).toJSON() });
    }
  });
}

import { parentPort, workerData } from "node:worker_threads";
import { replyWith, transferablesOf } from "./thread-reply.js";
import { Engine } from "../engine/engine.js";
import { unpackTask, type PostedTask } from "./posted-task.js";
import { perform } from "./task.js";
import type { WorkerData } from "./worker-thread.js";

const { options, isCancelled } = workerData as WorkerData;
const engine = new Engine(options);

parentPort?.on("message", async (posted: PostedTask) => {
  const reply = await replyWith(async () =>
    perform(engine, await unpackTask(posted), () => Atomics.load(isCancelled, 0) === 1),
  );
  parentPort?.postMessage(reply, transferablesOf(reply));
});

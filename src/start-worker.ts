// The entry of a worker thread.
import { parentPort } from "node:worker_threads";
import { runQuick } from "./run-quick.js";

// A worker is ended without notice, so the build has it write its code cache before each piece of work.
runQuick("worker", (write) => parentPort?.on("message", write));

import { Worker } from "node:worker_threads";
import { block } from "./claude-hook.js";

/** The most that the gate gets to end by itself, after its time limit. */
const GRACE_SECONDS = 15;

const THREAD = `
const { writeSync } = require("node:fs");
const { ms, stdout, stderr } = require("node:worker_threads").workerData;
setTimeout(() => {
  writeSync(1, stdout);
  writeSync(2, stderr);
  process.kill(process.pid, "SIGKILL");
}, ms);`;

/**
 * Blocks the Stop and ends this process if the gate outlasts its time limit. That takes a thread, since no timer fires on
 * one that is stuck in a read, as of a named pipe. The hook's command turns the signal into exit 2.
 */
export function blockIfStuck(timeoutSeconds: number): Worker {
  const ms = (timeoutSeconds + Math.min(timeoutSeconds, GRACE_SECONDS)) * 1000;
  const reply = block(`The gate did not end within ${timeoutSeconds} s. Find what hangs.`);
  return new Worker(THREAD, { eval: true, workerData: { ms, ...reply } });
}

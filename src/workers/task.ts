import type { Batch, BatchAnswer } from "../contract/batch.js";
import type { BootDisk } from "../contract/block.js";
import type { Experiment } from "../contract/experiment.js";
import { OracleError } from "../contract/errors.js";
import type { ForcedJump } from "../contract/jumps.js";
import type { MarkOptions } from "../contract/marks.js";
import type { AssembleRequest, Request } from "../contract/request.js";
import type { AssembleResult, Transcript } from "../contract/transcript.js";
import type { PoolStats } from "../contract/oracle.js";
import type { Overlay } from "../host/overlay.js";
import { asBuffer } from "../support/text.js";
import type { Engine } from "../engine/engine.js";
import { createJob } from "../engine/job/job.js";
import { assembleSourceFiles } from "../engine/job/source-files.js";

/** A unit of work for an engine, here or in a worker. Its request has been parsed; decoding its files is part of the work. */
export type Task = { wallClockMs: number } & (
  | {
      run: Request;
      disk: BootDisk;
      overlay?: Overlay;
      batch?: Batch;
      experiment?: Experiment;
      forced?: ForcedJump;
      marks?: MarkOptions;
      keepsDisk?: boolean;
    }
  | { assemble: AssembleRequest }
);
export type TaskResult = Transcript | AssembleResult | BatchAnswer[];

export type Perform = (task: Task, signal?: AbortSignal) => Promise<TaskResult>;

/** One that has no threads of its own needs only `perform`. */
export interface Runner {
  perform: Perform;
  stats?(): PoolStats;
  close?(): Promise<void>;
}

export async function perform(engine: Engine, task: Task, isCancelled: () => boolean): Promise<TaskResult> {
  const deadline = performance.now() + task.wallClockMs;
  const guard = (): void => {
    if (isCancelled()) throw cancelled();
    if (performance.now() > deadline) throw overdue(task.wallClockMs);
  };
  guard();
  if ("run" in task) {
    const { request, madeBy, sources } = await assembleSourceFiles(
      task.run,
      (source) => (guard(), engine.assemble(source)),
    );
    const job = createJob(request, task.disk, task.overlay);
    if (task.batch) return engine.runBatch(job, task.batch, guard);
    const { experiment, forced, keepsDisk } = task;
    const transcript = await engine.run({ ...job, experiment, forced, keepsDisk }, guard, sources, task.marks);
    return { ...transcript, provenance: { ...transcript.provenance, ...madeBy } };
  }
  const { bytes, diagnostics, listing, map } = await engine.assemble(task.assemble);
  return { base64: asBuffer(bytes).toString("base64"), diagnostics, ...(listing && { listing }), ...(map && { map }) };
}

export function cancelled(): OracleError {
  return new OracleError("aborted", "The call was cancelled before it had an answer. Ask again.");
}

export function overdue(wallClockMs: number): OracleError {
  const message = `The host gave up after ${wallClockMs} ms of real time, which says nothing of the guest. Ask again when it is less busy, or lower "timeLimitMs".`;
  return new OracleError("aborted", message);
}

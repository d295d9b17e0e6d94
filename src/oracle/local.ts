import { availableParallelism } from "node:os";
import { checkBatch, type Batch, type BatchAnswer } from "../contract/batch.js";
import type { BootDisk } from "../contract/block.js";
import { refusal } from "../contract/errors.js";
import { actionsOf, waitingMs } from "../contract/input.js";
import { DEFAULTS } from "../contract/limits.js";
import type { CallOptions, LocalOracle, OracleOptions } from "../contract/oracle.js";
import { parseAssembleRequest, parseRequest } from "../contract/parse.js";
import type { Request } from "../contract/request.js";
import type { AssembleResult, Transcript } from "../contract/transcript.js";
import type { Runner, TaskResult } from "../workers/task.js";
import type { RunResult } from "../engine/engine.js";
import { withDecodedDrives } from "../engine/job/disk-image.js";
import { createOverlayReader } from "../host/overlay.js";
import { openStore } from "../images/store.js";
import { userDirectories, type Directories } from "../support/paths.js";
import { CallsInFlight } from "./calls-in-flight.js";
import { withImageDetails } from "./image-details.js";

/** The slowest guests need about twice their emulated time. The rest is for a boot, files and a busy host. */
const WALL_CLOCK = { baseMs: 60_000, perEmulatedMs: 10 };

/** An oracle whose machines run in this process. */
export async function createLocalOracle(options: OracleOptions): Promise<LocalOracle> {
  const { workers = availableParallelism(), maxQueue, jit } = options;
  if (!Number.isInteger(workers) || workers < 0) {
    throw refusal(`"workers" is ${workers}. Give a whole number, 0 or more.`);
  }
  const directories = userDirectories(options.home);
  const engine = { cache: directories.cache, jit };
  const runner =
    workers === 0
      ? (await import("../workers/this-thread.js")).onThisThread(engine, options.oneShot)
      : new (await import("../workers/pool.js")).Pool(engine, workers, maxQueue);
  return oracleOn(runner, options, directories);
}

export function wallClockMs(options: OracleOptions, timeLimitMs: number): number {
  return options.wallClockMs ?? WALL_CLOCK.baseMs + WALL_CLOCK.perEmulatedMs * timeLimitMs;
}

/** An oracle that checks each request, and gives it to `runner` as a task. */
export function oracleOn(runner: Runner, options: OracleOptions, directories: Directories): LocalOracle {
  const images = openStore(directories);
  const overlays = createOverlayReader(options.confineOverlay);
  const calls = new CallsInFlight();

  async function perform(given: Request, call: CallOptions, batch?: Batch): Promise<TaskResult> {
    const request = parseRequest(given);
    const disk = call.disk ?? images.resolve(request.image ?? options.image ?? DEFAULTS.image);
    const overlay = call.overlay ?? options.overlay;
    const save =
      call.saveImage === undefined ? undefined : await prepareSave(call.saveImage, request, disk, call.force);
    const task = {
      run: withDecodedDrives(request),
      disk,
      keepsDisk: save !== undefined,
      experiment: call.experiment,
      forced: call.forced,
      marks: call.marks && {
        from: call.marks.from,
        withFiles: call.marks.withFiles,
        withOracleWork: call.marks.withOracleWork,
      },
      batch: batch && checkBatch(request, batch),
      overlay: overlay === undefined ? undefined : await overlays.read(overlay),
      wallClockMs: wallClockMs(
        options,
        (request.timeLimitMs ?? DEFAULTS.timeLimitMs) + waitingMs(actionsOf(request.input)),
      ),
    };
    if (batch) return runner.perform(task, call.signal);
    const { marks, diskChanges, ...transcript } = (await runner.perform(task, call.signal)) as RunResult;
    if (marks) call.marks?.take(marks);
    if (diskChanges) await save?.({ disk, changes: diskChanges, provenance: transcript.provenance });
    return transcript;
  }

  function prepareSave(name: string, { launch = "shell" }: Request, disk: BootDisk, force?: boolean) {
    if (disk.isFloppy)
      throw refusal(`"${disk.name}" boots as a floppy, so there is no C: to save. Collect "A:" instead.`);
    if (launch !== "shell") throw refusal('An image is saved after a run at the shell. Leave "launch" out.');
    return images.prepareSave(name, force);
  }

  const run = (request: Request, call: CallOptions = {}): Promise<Transcript> =>
    perform(request, call) as Promise<Transcript>;

  /** On a machine of its own, so that a list of the images never waits behind a long call. */
  async function runApart(request: Request, disk: BootDisk): Promise<Transcript> {
    const apart = await createLocalOracle({ home: options.home, workers: Math.min(options.workers ?? 1, 1) });
    return apart.run(request, { disk }).finally(() => apart.close());
  }

  return {
    run: (request, call) => calls.track(() => run(request, call)),
    runBatch: (request, batch, call = {}) => calls.track(() => perform(request, call, batch) as Promise<BatchAnswer[]>),
    diff: (request, call) => calls.track(async () => (await import("./diff.js")).diffImages(run, request, call)),
    assemble: (request, call) =>
      calls.track(async () => {
        const task = { assemble: parseAssembleRequest(request), wallClockMs: wallClockMs(options, 0) };
        return (await runner.perform(task, call?.signal)) as AssembleResult;
      }),
    images: withImageDetails(images, directories.cache, runApart),
    stats: () => runner.stats?.() ?? { workers: 0, running: 0, queued: 0 },
    close: () => calls.close(() => runner.close?.()),
  };
}

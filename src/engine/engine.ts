import type { Assembled, Assembler } from "../assembler/index.js";
import { answerOf } from "../contract/answer.js";
import type { Batch, BatchAnswer } from "../contract/batch.js";
import type { DosFile } from "../contract/block.js";
import { OracleError } from "../contract/errors.js";
import { MACHINE_NAME } from "../contract/machine-versions.js";
import type { MarkOptions, Marks } from "../contract/marks.js";
import type { AssembleRequest } from "../contract/request.js";
import { MAIN_FILE, PROBE } from "../contract/sources.js";
import type { Transcript } from "../contract/transcript.js";
import { volumeOf } from "../disk/mount.js";
import type { Instrument } from "../session/events.js";
import { MAX_COM_BYTES } from "../session/launch/executable.js";
import { launch } from "../session/launch/index.js";
import type { LaunchContext } from "../session/launch/launcher.js";
import type { DiskChanges } from "../machine/drives/hard-disk.js";
import { Machine, type MachineOptions } from "../machine/machine.js";
import { sha256OfJson } from "../support/hash.js";
import type * as Marking from "./marking.js";
import { GivenModules, type OwnSource } from "./modules.js";
import { BootDisks } from "./pc/boot-disks.js";
import { buildId } from "./build-id.js";
import { selectionOf } from "./instruments.js";
import type { Job } from "./job/job.js";
import { runWithReplay, type Attempt } from "./replay.js";
import { buildPc, type Pc } from "./pc/pc.js";
import { programCache } from "./program-cache.js";
import { Snapshots, openSnapshotCache, type SnapshotCache } from "./snapshots/snapshots.js";

type Launch = (instruments: Instrument[]) => Attempt;

/** A transcript, with what was wanted beside it. */
export type RunResult = Transcript & { marks?: Marks; diskChanges?: DiskChanges };

export interface EngineOptions extends MachineOptions {
  cache: string;
}

/** One thread's machine, assembler and snapshots. */
export class Engine {
  readonly #options: EngineOptions;
  readonly #disks: BootDisks;
  readonly #givenModules = new GivenModules();
  #cache: SnapshotCache | undefined;
  #machine: Machine | undefined;
  #marking: typeof Marking | undefined;
  #assembler: Assembler | undefined;

  constructor(options: EngineOptions) {
    this.#options = options;
    this.#disks = new BootDisks(options.cache);
  }

  async assemble({ source, includes, ...options }: AssembleRequest): Promise<Assembled> {
    const { createAssembler } = await import("../assembler/index.js");
    this.#assembler ??= createAssembler({ cache: programCache(this.#options.cache) });
    return this.#assembler.assemble(source, includes, options);
  }

  /** `guard` is called often, and throws to abandon the call. `sources` are those of the job's files. */
  async run(job: Job, guard: () => void, sources: OwnSource[] = [], wanted?: MarkOptions): Promise<RunResult> {
    // A detailed trace names lines. To ask for them now saves a second run of NASM.
    const withLines = selectionOf(job.request) && { listing: true, map: true };
    const assembled = job.source && (await this.assemble({ ...job.source, ...withLines }));
    const request = assembled ? { ...job.request, program: asProbe(assembled) } : job.request;
    const image = this.#disks.open(job.disk, guard);
    try {
      const pc = await buildPc(job, image, guard);
      const machine = (this.#machine ??= new Machine(this.#options));
      const forcing = job.forced ? [(await import("../session/forcing.js")).forcing(machine, job.forced)] : [];
      let diskChanges: DiskChanges | undefined;
      const run: Launch = (instruments) => {
        const attempt = this.#launch(machine, { ...job, request }, pc, [...instruments, ...forcing]);
        if (job.keepsDisk && !attempt.verdict) diskChanges ??= machine.drives.hardDisks.C.save();
        return attempt;
      };
      const disk = { image: { ...pc.bootDisk, write() {} }, bootFiles: job.bootFiles.list };
      const marked =
        wanted && new (this.#marking ??= await import("./marking.js")).MarkedRun(machine, disk, wanted, run);
      const reply = await runWithReplay({
        machine,
        request,
        sources: job.source ? [{ path: PROBE, file: MAIN_FILE, request: job.source }, ...sources] : sources,
        given: await this.#givenModules.read(job),
        experiment: job.experiment,
        guard,
        assemble: (source) => this.assemble(source),
        run: marked?.launch ?? run,
      });
      const provenance = {
        image: job.disk.name,
        imageSha256: job.disk.imageSha256,
        machine: this.#machineName(),
        ...(assembled && { assembler: assembled.assembler }),
        ...(assembled?.kit && { kit: assembled.kit }),
        requestSha256: job.requestSha256,
      };
      const marks = marked && { marks: marked.finish(guard) };
      return {
        format: 1,
        ...reply,
        provenance,
        digest: sha256OfJson(answerOf(reply)),
        ...marks,
        ...(diskChanges && { diskChanges }),
      };
    } finally {
      image.close();
    }
  }

  /** The job's program starts each of the batch's: see `Batch`. */
  async runBatch(job: Job, batch: Batch, guard: () => void): Promise<BatchAnswer[]> {
    const { launchBatch } = await import("../session/launch/batch.js");
    const recording = batch.withDamage ? await import("../observe/effects/recorder.js") : undefined;
    const createRecorder = recording && (() => new recording.EffectsRecorder(job.request));
    const image = this.#disks.open(job.disk, guard);
    try {
      const pc = await buildPc(job, image, guard);
      const machine = (this.#machine ??= new Machine(this.#options));
      machine.processor.guard = guard;
      return this.#withContext(machine, job, pc, (context) => launchBatch(context, batch, createRecorder));
    } finally {
      image.close();
    }
  }

  /** Runs the job once, under these instruments. Every run of one job is the same. */
  #launch(machine: Machine, job: Job, pc: Pc, instruments: readonly Instrument[]): Attempt {
    return this.#withContext(machine, job, pc, (context, snapshots) => {
      const watch = snapshots.bootFileWatch;
      const { reply, verdict } = launch({
        ...context,
        instruments: watch ? [...instruments, watch.instrument] : instruments,
        // An instrument must see the whole run.
        ...(instruments.length === 0 && job.request.input.length > 0 && { bookmarks: snapshots.bookmarks() }),
      });
      return { reply: { ...reply, ...watch?.report() }, verdict, failedBoot: snapshots.failure };
    });
  }

  #withContext<Result>(
    machine: Machine,
    job: Job,
    pc: Pc,
    use: (context: LaunchContext, snapshots: Snapshots) => Result,
  ): Result {
    this.#cache ??= openSnapshotCache(`${this.#machineName()} ${buildId()}`, this.#options.cache);
    const snapshots = new Snapshots(machine, this.#cache, job, pc);
    const unwatch = snapshots.bootFileWatch?.start(pc.description.bootDrive);
    const context: LaunchContext = {
      machine,
      request: job.request,
      files: job.files,
      clock: job.clock,
      keepsDisk: job.keepsDisk,
      instruments: [],
      hasVolume: () => volumeOf({ ...pc.bootDisk, write() {} }) !== undefined,
      powerOn: (edit) => snapshots.powerOn(edit),
      resume: (key, make, options) => snapshots.resume(key, make, options),
    };
    try {
      return use(context, snapshots);
    } finally {
      unwatch?.();
    }
  }

  #machineName(): string {
    const { jit = true, shortcuts = true } = this.#options;
    return `${MACHINE_NAME}${jit ? "" : ", no JIT"}${shortcuts ? "" : ", no BIOS shortcuts"}`;
  }
}

function asProbe({ bytes }: Assembled): DosFile {
  if (bytes.length > 0 && bytes.length <= MAX_COM_BYTES) return { path: PROBE, bytes };
  const message =
    bytes.length === 0
      ? "The source assembles to no bytes. Give it some instructions."
      : `The source assembles to ${bytes.length} bytes, and a .COM holds ${MAX_COM_BYTES}. Make it smaller.`;
  throw new OracleError("assembly-failed", message, [{ severity: "error", file: MAIN_FILE, line: 0, message }]);
}

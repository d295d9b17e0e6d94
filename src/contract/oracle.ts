import type { Batch, BatchAnswer } from "./batch.js";
import type { BootDisk } from "./block.js";
import type { Experiment } from "./experiment.js";
import type { ForcedJump } from "./jumps.js";
import type { MarkOptions, Marks } from "./marks.js";
import type { AssembleRequest, DiffRequest, Request } from "./request.js";
import type { AssembleResult, DiffResult, ImageInfo, Transcript } from "./transcript.js";

export interface OracleOptions {
  /** Where the store and the caches live. Default: `DOS_ORACLE_HOME`, else the platform's user directories. */
  home?: string;
  /** The image of a request that names none. */
  image?: string;
  /** A folder, tar or disk image whose files go on C: in every call. It is checked for changes each time. */
  overlay?: string;
  /** Refuse a link that leads out of an overlay's folder. Set it when others can write to the folder or ask questions. */
  confineOverlay?: boolean;
  /** The most worker threads, started as needed. Default: one per core. With 0, a call blocks the caller's thread, and cannot be cancelled once it runs. */
  workers?: number;
  /** With `workers: 0`: the process makes one call and ends, so tune all of its WebAssembly for a quick start. */
  oneShot?: boolean;
  /** Calls that may wait for a worker before the next is refused as `busy`. Default: no bound. */
  maxQueue?: number;
  /** With `false`, long computations are interpreted too: slower, and the trap flag is exact throughout. */
  jit?: boolean;
  /** The wall-clock guard of one call, after which it fails as `aborted`. Default: a minute, plus ten times `timeLimitMs` and a script's waits. */
  wallClockMs?: number;
}

export interface RemoteOracleOptions extends Pick<OracleOptions, "image" | "overlay" | "confineOverlay"> {
  /** The URL of a `dos-oracle serve`. */
  server: string;
  /** Default: `DOS_ORACLE_TOKEN`. */
  token?: string;
}

export interface CallOptions {
  /** Cancels the call, which then fails as `aborted`. */
  signal?: AbortSignal;
  /** Takes the place of the oracle's own overlay for this call. */
  overlay?: string;
  /** A disk from `images.prepare`, asked in place of `request.image`. Local oracles only. */
  disk?: BootDisk;
  /** If the run completes, C: is stored as a new image of this name. Local oracles only. */
  saveImage?: string;
  /** With `saveImage`: replace an image of that name. */
  force?: boolean;
  /** Changes or audits some DOS calls, so the transcript is no answer of DOS's. Local oracles only. */
  experiment?: Experiment;
  /** For an experiment as well: a jump of the system that goes only one way. */
  forced?: ForcedJump;
  /** For coverage: is told which instructions ran. It changes nothing in the transcript. */
  marks?: MarkOptions & { take(marks: Marks): void };
  /** A server gives marks as places in the files that this request boots. Default: those of the image alone. */
  system?: Request;
}

export interface ImportOptions {
  /** Replace an image of the same name. */
  force?: boolean;
  /** Text to take the place of the disk's own CONFIG.SYS. */
  configSys?: string;
  /** Text to take the place of the disk's own AUTOEXEC.BAT. */
  autoexecBat?: string;
  onProgress?: (message: string) => void;
}

export interface PrepareOptions {
  /** A floppy boots in A: whatever it holds, as with `--disk`. */
  asItIs?: boolean;
}

export interface ImageStore {
  list(): Promise<ImageInfo[]>;
  show(name: string): Promise<ImageInfo>;
  import(name: string, files: string[], options?: ImportOptions): Promise<ImageInfo>;
  remove(name: string): Promise<void>;
  /** Writes the image as a raw hard disk. */
  export(name: string, file: string, options?: { force?: boolean }): Promise<void>;
  /** Downloads and imports a free system of the manifest. */
  fetch(name: string, options?: ImportOptions): Promise<ImageInfo>;
  /**
   * Reads host disks afresh and makes a boot disk of them, as `import` does, but neither boots nor names it. One floppy
   * or boot sector that holds no DOS for a hard disk stays a floppy, and boots in A:.
   */
  prepare(files: string[], options?: PrepareOptions): Promise<BootDisk>;
}

/** Runs each program of the batch in place of the request's, and gives their answers in that order. */
export type RunBatch = (request: Request, batch: Batch, options?: CallOptions) => Promise<BatchAnswer[]>;

/** What every oracle offers, here or over HTTP. */
export interface Oracle {
  run(request: Request, options?: CallOptions): Promise<Transcript>;
  runBatch: RunBatch;
  diff(request: DiffRequest, options?: CallOptions): Promise<DiffResult>;
  assemble(request: AssembleRequest, options?: Pick<CallOptions, "signal">): Promise<AssembleResult>;
  readonly images: Pick<ImageStore, "list">;
  /** Finishes the calls in flight, then frees the workers. */
  close(): Promise<void>;
}

export interface PoolStats {
  workers: number;
  running: number;
  queued: number;
}

export interface LocalOracle extends Oracle {
  readonly images: ImageStore;
  stats(): PoolStats;
}

export function isLocal(oracle: Oracle): oracle is LocalOracle {
  return "prepare" in oracle.images;
}

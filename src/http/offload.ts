import { pathToFileURL } from "node:url";
import { Piscina } from "piscina";
import { OracleError } from "../contract/errors.js";
import { packagePath } from "../support/paths.js";
import { buffersOf, pack, weightOf } from "../workers/slices.js";
import { readReply, type ThreadReply } from "../workers/thread-reply.js";
import { doWork, type HeavyWork } from "./heavy-work.js";

/** Work on more data than this, by `weightOf`, could take tens of milliseconds. */
const HEAVY_WEIGHT = 256 * 1024;
/** More than one, so that a huge request does not hold up those that are only large. */
const MAX_THREADS = 2;
/** An idle thread ends, which gives back the memory that a huge request took. */
const IDLE_MS = 10_000;

type Result<Name extends keyof HeavyWork> = Awaited<ReturnType<HeavyWork[Name]>>;

export function isHeavy(value: unknown): boolean {
  return weightOf(value, HEAVY_WEIGHT) > HEAVY_WEIGHT;
}

/** Keeps the main thread free to answer: heavy work is done in threads, which start when they are first needed. */
export class Offloader {
  readonly #threads = new Piscina({
    filename: pathToFileURL(packagePath("dist", "offload-thread.js")).href,
    minThreads: 0,
    maxThreads: MAX_THREADS,
    idleTimeout: IDLE_MS,
    recordTiming: false,
    atomics: "disabled",
    execArgv: [],
  });

  constructor() {
    // An idle thread that dies fails no call, and another starts when one is needed.
    this.#threads.on("error", () => {});
  }

  /** Light work is done here and now. `signal` ends the thread of heavy work. */
  async run<Name extends keyof HeavyWork>(
    name: Name,
    args: Parameters<HeavyWork[Name]>,
    signal?: AbortSignal,
    inThread = isHeavy(args),
  ): Promise<Result<Name>> {
    if (!inThread) return doWork(name, args) as Promise<Result<Name>>;
    try {
      const packed = await pack(args, signal);
      const reply = await this.#threads.run({ name, args: packed }, { signal, transferList: buffersOf(packed) });
      return await readReply(reply as ThreadReply<Result<Name>>, signal);
    } catch (error) {
      if (signal?.aborted) throw new OracleError("aborted", "The call was cancelled before it had an answer.");
      throw OracleError.from(error);
    }
  }

  close(): Promise<void> {
    return this.#threads.destroy();
  }
}

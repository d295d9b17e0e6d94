import { readFileSync } from "node:fs";
import { createContext, Script } from "node:vm";
import { Fd, WASI, wasi } from "@bjorn3/browser_wasi_shim";
import { MAIN_FILE } from "../contract/sources.js";
import { sha256 } from "../support/hash.js";
import { Instance } from "./instance.js";
import { FlatRoot, Sink, SinkFull } from "./memory-fs.js";
import * as nasm from "./nasm.js";

const VERSION = "2.16.01";
/** In calls of NASM's functions: see wasm/limits.c. It is enough for a megabyte of source or of output. */
const WORK_LIMIT = 100_000_000;
const NANOSECONDS_PER_MS = 1_000_000n;
const TOO_MANY_MESSAGES = "the assembler was stopped for printing too many messages. Fix the first ones";
const OUT_OF_MEMORY = "out of memory";
const TOO_DEEP = "the assembler ran out of stack. Look for a macro or an expression that nests without end";

interface Limits {
  timeMs: number;
  work: number;
}

// Only a script's timeout can interrupt WebAssembly that runs on this thread.
const guard = { script: new Script("work()"), context: createContext() };

/** NASM as WebAssembly, on files in memory, with a fixed clock and no environment. */
export function sandboxedNasm(path: string, lower: Partial<Limits> = {}): nasm.Nasm {
  const limits = { timeMs: nasm.TIME_LIMIT_MS, work: WORK_LIMIT, ...lower };
  const code = readFileSync(path);
  let module: WebAssembly.Module | undefined;
  let spare: Instance | undefined;
  return {
    name: `NASM ${VERSION} (wasm ${sha256(code).slice(0, 12)})`,
    async run(files, options = {}) {
      const used = spare;
      spare = undefined;
      let instance = used ?? new Instance((module ??= new WebAssembly.Module(code)));
      let result = run(instance, files, options, limits);
      // A used instance has less memory left to give, and the limit must not depend on earlier sources.
      if (used && !result.output && result.printed.includes(OUT_OF_MEMORY)) {
        instance = new Instance(module!);
        result = run(instance, files, options, limits);
      }
      if (result.output && instance.hasRoom) spare = instance;
      return result;
    },
  };
}

function run(
  instance: Instance,
  files: Map<string, Uint8Array>,
  options: nasm.NasmOptions,
  limits: Limits,
): nasm.NasmRun {
  const output = new Sink(nasm.MAX_OUTPUT_BYTES, nasm.OUTPUT_TOO_LARGE);
  const listing = new Sink(nasm.MAX_OUTPUT_BYTES, nasm.REPORT_TOO_LARGE);
  const map = new Sink(nasm.MAX_OUTPUT_BYTES, nasm.REPORT_TOO_LARGE);
  const messages = new Sink(nasm.MAX_PRINTED_BYTES, TOO_MANY_MESSAGES);
  const noInput = new (class extends Fd {})();
  const root = new FlatRoot(
    files,
    new Map([
      [nasm.OUTPUT_FILE, output],
      [nasm.LISTING_FILE, listing],
      [nasm.MAP_FILE, map],
    ]),
  );
  const descriptors = [noInput, messages, messages, root];
  const system = new WASI(["nasm", ...nasm.nasmFlags(options), MAIN_FILE], [], descriptors, { debug: false });
  const { exports } = instance;
  const memory = (): DataView => new DataView(exports.memory.buffer);
  const clock_time_get = (_clock: number, _precision: bigint, address: number): number => {
    memory().setBigUint64(address, BigInt(nasm.FIXED_TIME.getTime()) * NANOSECONDS_PER_MS, true);
    return wasi.ERRNO_SUCCESS;
  };
  instance.calls = { ...system.wasiImport, clock_time_get };
  instance.reset();
  memory().setUint32(exports.work_left.value as number, limits.work, true);
  try {
    const status = within(limits.timeMs, () => system.start({ exports }));
    const ended = { printed: messages.bytes(), opened: root.opened() };
    if (status !== 0) return ended;
    return {
      ...ended,
      output: output.bytes(),
      ...(options.listing && { listing: listing.bytes() }),
      ...(options.map && { map: map.bytes() }),
    };
  } catch (error) {
    return { printed: messages.bytes(), opened: root.opened(), fault: faultOf(error, limits.timeMs) };
  }
}

function within(timeout: number, work: () => number): number {
  guard.context.work = work;
  try {
    return guard.script.runInContext(guard.context, { timeout }) as number;
  } finally {
    guard.context.work = undefined;
  }
}

function faultOf(error: unknown, timeLimitMs: number): string {
  if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw nasm.tooSlow(timeLimitMs);
  if (error instanceof SinkFull) return error.message;
  if (error instanceof RangeError) return TOO_DEEP;
  if (error instanceof WebAssembly.RuntimeError) return `NASM crashed on this source (${error.message}). Simplify it`;
  throw error;
}

import { OracleError } from "../contract/errors.js";
import { DEFAULTS } from "../contract/limits.js";

export const OUTPUT_FILE = "probe.out";
export const LISTING_FILE = "probe.lst";
export const MAP_FILE = "probe.map";
export const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
export const MAX_PRINTED_BYTES = 1024 * 1024;
export const TIME_LIMIT_MS = 30_000;

/** What `__?DATE?__` and `__?TIME?__` read. */
export const FIXED_TIME = new Date(`${DEFAULTS.clock}Z`);

/** Parentheses and macros may nest so deep. That fits in the smallest stack that the assembler runs on, the main thread's. */
export const MAX_NESTING = 1000;

export const OUTPUT_TOO_LARGE = "the output is over the limit of 16 MiB. Make the program smaller";

export const REPORT_TOO_LARGE = "the listing or the map is over the limit of 16 MiB. Assemble without it";

export interface NasmOptions {
  defines?: Record<string, string>;
  listing?: boolean;
  map?: boolean;
}

export interface NasmRun {
  /** Absent if NASM failed. */
  output?: Uint8Array;
  listing?: Uint8Array;
  map?: Uint8Array;
  /** Its messages. */
  printed: Buffer;
  /** Why it was stopped, where it did not say so itself. */
  fault?: string;
  /** The given files that it read. */
  opened: ReadonlySet<string>;
}

/** Runs NASM on the main file. */
export interface Nasm {
  /** For `provenance.assembler`. */
  name: string;
  run(files: Map<string, Uint8Array>, options?: NasmOptions): Promise<NasmRun>;
}

export function nasmFlags({ defines = {}, listing, map }: NasmOptions): string[] {
  return [
    ...["-f", "bin", "-o", OUTPUT_FILE, "--limit-macro-levels", String(MAX_NESTING)],
    ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
    ...(listing ? ["-l", LISTING_FILE] : []),
    ...(map ? ["--before", `[map all ${MAP_FILE}]`] : []),
  ];
}

export function tooSlow(limitMs: number): OracleError {
  const message = `The assembler was stopped after ${limitMs / 1000} s. Try again when the host is less busy, or simplify the source.`;
  return new OracleError("aborted", message);
}

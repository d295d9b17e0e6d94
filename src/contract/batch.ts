import type { CallOptions } from "./oracle.js";
import type { Request } from "./request.js";

/**
 * Many variants of a request's .COM program. All are the same up to their first DOS call, and have changed none of
 * their own bytes by then. So each starts from one snapshot of that moment, and runs until it asks to end.
 */
export interface Batch {
  programs: Uint8Array[];
  /** Offsets in the program's segment: of the memory to give back, and of a word that says where that ends. */
  result: { start: number; endPointer: number };
}

/** Undefined unless the program ended by itself, with exit code 0. Only a request of its own can say what went wrong. */
export type BatchAnswer = { output: Uint8Array; result: Uint8Array } | undefined;

export type RunBatch = (request: Request, batch: Batch, call: CallOptions) => Promise<BatchAnswer[]>;

/** A symbol, since batches are for the fuzzer and no part of the public oracle. */
export const RUN_BATCH = Symbol.for("dos-oracle.runBatch");

/** Only an oracle whose machines are in this process has one. */
export function batchRunnerOf(oracle: object): RunBatch | undefined {
  return (oracle as { [RUN_BATCH]?: RunBatch })[RUN_BATCH];
}

import type { ErrorBody } from "../contract/errors.js";
import type { EngineOptions } from "../engine/engine.js";
import type { Task } from "./task.js";

export interface WorkerData {
  options: EngineOptions;
  /** 1 once the current work has been cancelled. */
  isCancelled: Int32Array;
}

/** A server's call, which the worker reads, runs as any number of tasks, and answers. It holds little but bytes. */
export interface ServedCall {
  served: unknown;
  /** Until its first task starts. */
  wallClockMs: number;
}

export type Work = Task | ServedCall;

/** A worker's result; its error, as data so that it keeps its code; or the time that a served call's next task may take. */
export type Reply = { result: unknown } | { error: ErrorBody } | { wallClockMs: number };

/** The memory that a message can move in place of copying it: that of each byte array which has its own. */
export function buffersIn(value: unknown): ArrayBuffer[] {
  if (value instanceof Uint8Array) {
    return value.buffer instanceof ArrayBuffer && value.length === value.buffer.byteLength ? [value.buffer] : [];
  }
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}

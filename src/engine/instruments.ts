import { DOS } from "../calls/table/index.js";
import type { Substitute } from "../contract/call.js";
import type { TraceOptions } from "../contract/debug-options.js";
import type { CheckedRequest } from "../contract/request.js";
import type { Machine } from "../machine/machine.js";
import type { Module } from "../observe/symbols/modules.js";
import type { Instrument } from "../session/events.js";

export interface Instruments {
  list: Instrument[];
  /** Takes them off the machine. */
  release?(): void;
}

/** What a request asks to see of its run, beside the answer. */
export interface Wanted {
  request: CheckedRequest;
  /** Only a detailed trace needs them. */
  modules: Module[];
  substitutes?: Substitute[];
}

/** The calls that a detailed trace lists. A plain one has no such choice. */
export function selectionOf({ trace }: CheckedRequest): Required<TraceOptions> | undefined {
  return typeof trace === "object"
    ? { interrupts: trace.interrupts ?? [DOS], from: trace.from ?? "program" }
    : undefined;
}

/** Those that watch the run itself, and need no replay. Each is loaded only when it is asked for. */
export async function instrumentsFor(machine: Machine, wanted: Wanted): Promise<Instruments> {
  const { trace, inspect, debug } = wanted.request;
  const list: Instrument[] = [];
  if (inspect?.length) list.push(new (await import("../observe/inspect/inspector.js")).Inspector(machine, inspect));
  if (!trace && !debug?.calls && !wanted.substitutes) return { list };

  const { RunProgress, Symbols, Tracer, recordList, substituteResults, traceList } =
    await import("../observe/trace/index.js");
  const selection = selectionOf(wanted.request);
  const progress = new RunProgress(machine, selection?.from ?? "program");
  const symbols = selection && new Symbols(progress, wanted.modules);
  const tracer = new Tracer(progress, selection);
  list.push(progress);
  if (trace) list.push(traceList(tracer, symbols));
  if (debug?.calls) list.push(recordList(tracer, progress));
  if (wanted.substitutes) substituteResults(tracer, machine, wanted.substitutes);
  return { list, release: () => progress.release() };
}

import { DOS } from "../calls/table/index.js";
import type { Experiment } from "../contract/experiment.js";
import type { TraceOptions } from "../contract/debug-options.js";
import type { CheckedRequest } from "../contract/request.js";
import type { Machine } from "../machine/machine.js";
import type { Module } from "../observe/symbols/modules.js";
import type { Instrument } from "../session/events.js";

/** With INT 21h, these are the ways in which a program calls DOS. */
const ABSOLUTE_DISK = [0x25, 0x26];
const MULTIPLEX = 0x2f;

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
  experiment?: Experiment;
}

/** The calls that a detailed trace lists. A plain one has no such choice. */
export function selectionOf({ trace }: CheckedRequest): Required<TraceOptions> | undefined {
  return typeof trace === "object"
    ? { interrupts: trace.interrupts ?? [DOS], from: trace.from ?? "program" }
    : undefined;
}

/**
 * Loads those that watch the run itself, each only if it is asked for. Calls on one thread share a machine, so they must
 * be put on it just before their run, with no `await` between: the function that this gives does that.
 */
export async function loadInstruments(wanted: Wanted): Promise<(machine: Machine) => Instruments> {
  const { request, modules, experiment } = wanted;
  const { trace, inspect, debug } = request;
  const inspecting = inspect?.length ? await import("../observe/inspect/inspector.js") : undefined;
  const recording = debug?.effects ? await import("../observe/effects/recorder.js") : undefined;
  const tracing = trace || debug?.calls || experiment ? await import("../observe/trace/index.js") : undefined;
  const experimenting = experiment && (await import("../observe/trace/experiment/index.js"));
  return (machine) => {
    const list: Instrument[] = inspecting && inspect ? [new inspecting.Inspector(machine, inspect)] : [];
    const effects = recording && new recording.EffectsRecorder(request);
    if (effects) list.push(effects);
    if (!tracing) return { list, release: () => effects?.release() };
    const selection = selectionOf(request);
    const isDetailed = experiment?.isDetailed;
    const progress = new tracing.RunProgress(machine, selection?.from ?? (isDetailed ? "shell" : "program"));
    const symbols = selection && new tracing.Symbols(progress, modules);
    const interrupts = trace ? [DOS] : [DOS, ...ABSOLUTE_DISK, ...(isDetailed ? [MULTIPLEX] : [])];
    const tracer = new tracing.Tracer(progress, selection ?? { interrupts, withShell: isDetailed });
    list.push(progress);
    if (trace) list.push(tracing.traceList(tracer, symbols));
    if (debug?.calls) list.push(tracing.recordList(tracer, progress));
    if (experiment) experimenting?.runExperiment(tracer, progress, experiment);
    return { list, release: () => [progress, effects].forEach((each) => each?.release()) };
  };
}

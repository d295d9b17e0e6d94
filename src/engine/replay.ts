import { isDeepStrictEqual } from "node:util";
import type { Assembled } from "../assembler/index.js";
import type { Experiment } from "../contract/experiment.js";
import { debugSwitches, type Scope } from "../contract/debug-options.js";
import { isScriptStep } from "../contract/input.js";
import type { AssembleRequest, CheckedRequest } from "../contract/request.js";
import { MAIN_FILE } from "../contract/sources.js";
import type { Stop } from "../contract/stop.js";
import type { Replayable } from "../debug/index.js";
import type { Machine } from "../machine/machine.js";
import type { Module } from "../observe/symbols/modules.js";
import type { Instrument } from "../session/events.js";
import type { Launched } from "../session/launch/index.js";
import type { Reply } from "../session/reply.js";
import { detailOf } from "../session/verdict.js";
import { loadInstruments, selectionOf } from "./instruments.js";
import { ownModules, type OwnSource } from "./modules.js";

/** A request that is ready to run, as often as is needed. */
export interface Runnable {
  machine: Machine;
  request: CheckedRequest;
  sources: OwnSource[];
  /** Those of its `symbols`. */
  given: Module[];
  experiment?: Experiment;
  guard(): void;
  assemble(request: AssembleRequest): Promise<Assembled>;
  run(instruments: Instrument[]): Attempt;
}

export interface Attempt extends Launched {
  /** The same object for all requests that fail in one boot. */
  failedBoot?: object;
}

/** A kernel that does not boot fails every case of a suite, and is examined once. `names` are what gave its symbols. */
const bootPostMortems = new WeakMap<object, { names: unknown; postMortem: Stop | undefined }>();

/**
 * Runs a request, and adds what it asked to see and any post-mortem. All that needs single steps is taken from replays,
 * so the answer is that of a run that nothing slowed, and a healthy run loads none of src/debug.
 */
export async function runWithReplay(runnable: Runnable): Promise<Reply> {
  const { machine, request, sources, given, experiment } = runnable;
  const selection = selectionOf(request);
  const loadModules = async (): Promise<Module[]> => [...(await ownModules(sources, runnable.assemble)), ...given];
  const modules = selection && (await loadModules());
  const attach = await loadInstruments({ request, modules: modules ?? [], experiment });
  const { list, release } = attach(machine);
  let attempt: Attempt;
  try {
    machine.processor.guard = runnable.guard;
    attempt = runnable.run(list);
  } finally {
    release?.();
  }
  const { reply, verdict, failedBoot } = attempt;
  const end = machine.clock.instructions;

  const stops = stopsOf(request);
  const hasClobbers = selection && reply.trace?.some(({ clobbered }) => clobbered);
  const isWrong = needsPostMortem(request, attempt);
  if (!isWrong && !stops && !hasClobbers) return reply;

  const names = [given, sources.filter(({ file }) => file !== MAIN_FILE)];
  const known = failedBoot && bootPostMortems.get(failedBoot);
  const withPostMortem = (postMortem: Stop | undefined): Reply =>
    postMortem ? { ...reply, ...(verdict && { detail: detailOf(verdict, postMortem) }), postMortem } : reply;
  if (known && !stops && !hasClobbers && isDeepStrictEqual(known.names, names))
    return withPostMortem(structuredClone(known.postMortem));

  const { examineFailure, findStops, nameClobberers } = await import("../debug/index.js");
  const replayable: Replayable = {
    machine,
    modules: modules ?? (await loadModules()),
    replay: (instrument) => isDeepStrictEqual(courseOf(runnable.run([instrument]).reply), courseOf(reply)),
  };
  machine.processor.guard = runnable.guard;
  if (hasClobbers && reply.trace) nameClobberers(replayable, selection, reply.trace);
  if (stops) {
    const { caveats, ...found } = findStops(replayable, stops, usualScope(request, reply));
    const others = reply.caveats.filter(({ code }) => !caveats.some((caveat) => caveat.code === code));
    Object.assign(reply, found, { caveats: [...others, ...caveats] });
  }
  if (!isWrong) return reply;
  const postMortem = examineFailure(replayable, { ...reply, end, program: request.program });
  if (failedBoot) bootPostMortems.set(failedBoot, { names, postMortem: structuredClone(postMortem) });
  return withPostMortem(postMortem);
}

/** A script that is being written stops short as a rule, and a replay would take as long as all of it. */
function needsPostMortem({ debug, input }: CheckedRequest, { reply, verdict }: Attempt): boolean {
  if (debug?.postMortem === false) return false;
  if (reply.steps.some(({ exception }) => exception)) return !verdict?.unmetWait?.hasEnded;
  if (!verdict || verdict.unmetWait?.hasEnded) return false;
  const isCutOff = verdict.outcome === "timeout" || verdict.outcome === "waiting-for-input";
  return debug?.postMortem === true || !isCutOff || !input.some(isScriptStep);
}

/** Gives `debug` if it asks for stops. An empty one asks for the stop at the end, and one of switches alone for none. */
function stopsOf({ debug }: CheckedRequest): CheckedRequest["debug"] {
  if (!debug) return undefined;
  const keys = Object.keys(debug);
  return keys.length > 0 && keys.every((key) => key in debugSwitches) ? undefined : debug;
}

function usualScope({ program }: CheckedRequest, { steps }: Reply): Scope {
  if (steps.length === 0) return "boot";
  return program && !program.path.endsWith(".BAT") ? "program" : "shell";
}

function courseOf({ outcome, steps }: Reply): unknown {
  return { outcome, steps };
}

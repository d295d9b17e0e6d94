import { isDeepStrictEqual } from "node:util";
import type { Assembled } from "../assembler/index.js";
import type { AssembleRequest, CheckedRequest } from "../contract/request.js";
import { MAIN_FILE } from "../contract/sources.js";
import type { Module } from "../debug/modules.js";
import type { Instrument } from "../session/events.js";
import type { Reply } from "../session/reply.js";
import { Tracer } from "../observe/trace/tracer.js";
import { blame } from "../session/verdict.js";
import { decodeLossy } from "../support/text-file.js";
import type { Machine } from "../machine/machine.js";

/** A source that the request had assembled. */
export interface OwnSource {
  /** Of the file that it became, on C:. */
  path: string;
  /** What its lines are to be called. */
  file: string;
  request: AssembleRequest;
}

/** A request that is ready to run, as often as is needed. */
export interface Runnable {
  machine: Machine;
  request: CheckedRequest;
  sources: OwnSource[];
  guard(): void;
  assemble(request: AssembleRequest): Promise<Assembled>;
  run(instruments: Instrument[]): Attempt;
}

export interface Attempt {
  reply: Reply;
  /** The same object for all requests that fail in one boot. */
  failedBoot?: object;
}

/** A kernel that does not boot fails every case of a suite, and is examined once. `names` are what gave its symbols. */
const bootPostMortems = new WeakMap<object, { names: unknown; postMortem: Reply["postMortem"] }>();

/**
 * Runs a request, and adds what it asked to see and any post-mortem. All that needs single steps is taken from replays,
 * so the answer is that of a run that nothing slowed, and a healthy run loads none of src/debug.
 */
export async function runAndLook(runnable: Runnable): Promise<Reply> {
  const { machine } = runnable;
  const { postMortem: wantsPostMortem = true, ...stops } = runnable.request.debug ?? {};
  const asksOnlyForLess = !wantsPostMortem && Object.keys(stops).length === 0;
  const request = asksOnlyForLess ? { ...runnable.request, debug: undefined } : runnable.request;
  const given = request.symbols ? await givenModules(request.symbols) : [];
  const instruments = await instrumentsFor(runnable);
  machine.processor.guard = runnable.guard;
  const { reply, failedBoot } = runnable.run(instruments);
  const end = machine.clock.instructions;
  const isWrong = wantsPostMortem && (reply.outcome !== "completed" || reply.steps.some(({ exception }) => exception));
  const isAsked = request.debug !== undefined || typeof request.trace === "object";
  if (!isWrong && !isAsked) return reply;
  const names = [given, runnable.sources.filter(({ file }) => file !== MAIN_FILE)];
  const known = failedBoot && !isAsked ? bootPostMortems.get(failedBoot) : undefined;
  if (known && isDeepStrictEqual(known.names, names))
    return withAdvice({ ...reply, postMortem: structuredClone(known.postMortem) });

  const { lookAgain } = await import("../debug/index.js");
  const modules = [...(await ownModules(runnable)), ...given];
  machine.processor.guard = runnable.guard;
  const replay = (instrument: Instrument): boolean =>
    isDeepStrictEqual(courseOf(runnable.run([instrument]).reply), courseOf(reply));
  const { caveats, ...findings } = lookAgain({ machine, modules, replay }, { request, reply, end, isWrong });
  if (failedBoot) bootPostMortems.set(failedBoot, { names, postMortem: structuredClone(findings.postMortem) });
  return withAdvice({ ...reply, ...findings, caveats: [...reply.caveats, ...caveats] });
}

function withAdvice(reply: Reply): Reply {
  const { detail, postMortem } = reply;
  return detail && postMortem ? { ...reply, detail: blame(detail, postMortem) } : reply;
}

async function instrumentsFor({ machine, request: { trace, inspect } }: Runnable): Promise<Instrument[]> {
  const tracers = trace === true ? [new Tracer()] : [];
  if (!inspect?.length) return tracers;
  const { Inspector } = await import("../observe/inspect/inspector.js");
  return [...tracers, new Inspector(machine, inspect)];
}

let lastGiven: { files: unknown; modules: Module[] } | undefined;

/** A suite gives the same files with every case. */
async function givenModules(files: NonNullable<CheckedRequest["symbols"]>): Promise<Module[]> {
  if (lastGiven && isDeepStrictEqual(lastGiven.files, files)) return lastGiven.modules;
  const { modulesOfFiles } = await import("../debug/modules.js");
  const texts = Object.entries(files).map(([name, content]): [string, string] => [
    name,
    typeof content === "string" ? content : decodeLossy(Buffer.from(content.base64, "base64")),
  ]);
  lastGiven = { files: structuredClone(files), modules: modulesOfFiles(texts) };
  return lastGiven.modules;
}

async function ownModules({ sources, assemble }: Runnable): Promise<Module[]> {
  const { symbolsOfAssembly } = await import("../observe/symbols/index.js");
  const modules: Module[] = [];
  for (const { path, file, request } of sources) {
    const table = symbolsOfAssembly(await assemble({ ...request, listing: true, map: true }), file);
    modules.push({
      name: path,
      table,
      isGiven: false,
      ...(table.origin === 0x100 && path.endsWith(".COM") && { program: path }),
    });
  }
  return modules;
}

function courseOf({ outcome, steps }: Reply): unknown {
  return { outcome, steps };
}

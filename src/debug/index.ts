import type { Scope } from "../contract/debug-options.js";
import { parsePlaces } from "../contract/place.js";
import type { CheckedRequest } from "../contract/request.js";
import type { Transcript } from "../contract/transcript.js";
import { DOS } from "../session/call-stack.js";
import type { Reply } from "../session/reply.js";
import { debugRun, type Findings } from "./debugger.js";
import { examineFailure } from "./post-mortem.js";
import { BOOT_STEP } from "./progress.js";
import type { Replayable } from "./replay.js";

/** A run, as it went the first time. */
export interface FirstRun {
  request: CheckedRequest;
  reply: Reply;
  /** The clock at its end, in instructions. */
  end: number;
  /** Whether it did not complete, or had a processor exception, and is to get a post-mortem. */
  isWrong: boolean;
}

/** Replays a run for its stops, its detailed trace and its post-mortem, whichever it needs. */
export function lookAgain(run: Replayable, first: FirstRun): Findings & Pick<Transcript, "postMortem"> {
  const { request, reply, end, isWrong } = first;
  const findings = request.debug || typeof request.trace === "object" ? findAsked(run, first) : { caveats: [] };
  if (!isWrong) return findings;
  const { outcome, steps } = reply;
  const faulted = steps.findIndex(({ exception }) => exception);
  const step = steps.length === 0 ? BOOT_STEP : outcome === "completed" ? faulted : steps.length - 1;
  const postMortem = examineFailure(run, { outcome, step, end, program: request.program });
  return { ...findings, ...(postMortem && { postMortem }) };
}

function findAsked(run: Replayable, first: FirstRun): Findings {
  const { debug, trace } = first.request;
  const options = {
    debug: debug && { ...debug, from: debug.from ?? usualScope(first) },
    trace:
      typeof trace === "object" ? { interrupts: trace.interrupts ?? [DOS], from: trace.from ?? "program" } : undefined,
  };
  const findings = debugRun(run, options);
  if (!debug || debug.from || options.debug?.from === "boot" || findings.stops?.length) return findings;
  // Code that has not run since the prompt, such as a driver's initialisation, may have run in the boot.
  const mayBeInBoot = parsePlaces(debug).break.filter((place) => !("vector" in place));
  if (mayBeInBoot.length === 0) return findings;
  const inBoot = { ...debug, break: mayBeInBoot.map(({ text }) => text), watch: [], from: "boot" as const };
  const earlier = debugRun(run, { ...options, debug: inBoot });
  return earlier.stops?.length ? earlier : findings;
}

function usualScope({ request: { program }, reply }: FirstRun): Scope {
  if (reply.steps.length === 0) return "boot";
  return program && !program.path.endsWith(".BAT") ? "program" : "shell";
}

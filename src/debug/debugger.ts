import { DEBUG_LIMITS, type DebugOptions, type Scope, type TraceOptions } from "../contract/debug-options.js";
import type { Caveat, Transcript } from "../contract/transcript.js";
import { Follower } from "./follower.js";
import { InterruptTrace } from "./interrupt-trace.js";
import { Symbols } from "./placement.js";
import { ReplayProgress } from "./progress.js";
import { EnoughSeen, replayUntilSeen, type Replayable } from "./replay.js";
import { Stops } from "./stops.js";

export interface DebuggerOptions {
  debug?: DebugOptions & { from: Scope };
  trace?: Required<TraceOptions>;
}

export type Findings = Pick<Transcript, "stops" | "trace" | "caveats">;

const WIDEST_FIRST: Scope[] = ["boot", "shell", "program"];

const TOO_LONG: Caveat = {
  code: "instruction-limit",
  message: `Only the first ${DEBUG_LIMITS.instructions} instructions were followed, so later stops and calls are missing. Ask a shorter question.`,
};

const ANOTHER_ANSWER: Caveat = {
  code: "replay-differs",
  message:
    "The stops and the trace are of a second run without the JIT, whose timer interrupts came at other instructions and changed its answer. The answer given is that of the first run.",
};

/** Makes the run again, one instruction at a time, for the stops of `debug` and for a detailed trace. */
export function debugRun(run: Replayable, { debug, trace: traced }: DebuggerOptions): Findings {
  const scope = WIDEST_FIRST.find((each) => each === debug?.from || each === traced?.from) ?? "program";
  const symbols = new Symbols(run.machine.memory, run.modules);
  const follower = new Follower(run.machine, symbols, debug?.history ?? 0, {
    onPoll() {
      const isFull = (trace?.isCut ?? true) && (stops?.isCut ?? true);
      if (isFull || flow.steps > DEBUG_LIMITS.instructions) throw new EnoughSeen();
    },
  });
  const { flow } = follower;
  const progress = new ReplayProgress(scope, flow, symbols, {
    onChange: () => (progress.needsFollowing ? follower.follow() : follower.coast()),
    onProgramEnd: () => flow.frames.dropEnded(),
    onEnd: () => stops?.noteEndOfRun(),
  });
  const trace = traced && new InterruptTrace(flow, traced, progress);
  const stops = debug && new Stops(flow, debug, symbols, progress);
  const isSame = follower.during(() => replayUntilSeen(run, progress));
  return {
    ...(trace && { trace: trace.entries() }),
    ...(stops && { stops: stops.list() }),
    caveats: [
      ...(trace?.caveats ?? []),
      ...(stops?.caveats ?? []),
      ...symbols.caveats,
      ...(flow.steps > DEBUG_LIMITS.instructions ? [TOO_LONG] : []),
      ...(isSame ? [] : [ANOTHER_ANSWER]),
    ],
  };
}

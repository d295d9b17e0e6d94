import { DEBUG_LIMITS, type DebugOptions, type Scope } from "../contract/debug-options.js";
import { parsePlaces } from "../contract/place.js";
import type { Caveat, Transcript } from "../contract/transcript.js";
import { Replay, type Replayable } from "./replay.js";
import { Stops } from "./stops.js";

export type Findings = Pick<Transcript, "stops" | "caveats">;

const TOO_LONG: Caveat = {
  code: "instruction-limit",
  message: `Only the first ${DEBUG_LIMITS.instructions} instructions were followed, so later stops are missing. Ask a shorter question.`,
};
const ANOTHER_ANSWER: Caveat = {
  code: "replay-differs",
  message:
    "The stops are of a second run without the JIT, whose timer interrupts came at other instructions and changed its answer. The answer given is that of the first run.",
};

/** Makes the run again, one instruction at a time, for the stops of `debug`. They begin at `usual` unless it says where. */
export function findStops(run: Replayable, debug: DebugOptions, usual: Scope): Findings {
  const findings = stepThrough(run, { ...debug, from: debug.from ?? usual });
  if (debug.from || usual === "boot" || findings.stops?.length) return findings;

  // Code that has not run since the prompt, such as a driver's initialisation, may have run in the boot.
  const mayBeInBoot = parsePlaces(debug).break.filter((place) => !("vector" in place));
  if (mayBeInBoot.length === 0) return findings;
  const earlier = stepThrough(run, { ...debug, break: mayBeInBoot.map(({ text }) => text), watch: [], from: "boot" });
  return earlier.stops?.length ? earlier : findings;
}

function stepThrough(run: Replayable, debug: DebugOptions & { from: Scope }): Findings {
  const replay = new Replay(run, debug.from, debug.history);
  const { flow, progress, symbols } = replay;
  const stops = new Stops(flow, debug, symbols, progress);
  const isTooLong = (): boolean => flow.steps > DEBUG_LIMITS.instructions;
  progress.listeners.push({
    onChange: () => (progress.isWithin(debug.from) ? replay.singleStep() : replay.runFree()),
    onEnd: () => stops.noteEndOfRun(),
  });
  const isSame = replay.run({ onPoll: () => void ((stops.isCut || isTooLong()) && progress.abandon()) });
  return {
    stops: stops.list(),
    caveats: [
      ...stops.caveats,
      ...symbols.caveats,
      ...(isTooLong() ? [TOO_LONG] : []),
      ...(isSame ? [] : [ANOTHER_ANSWER]),
    ],
  };
}

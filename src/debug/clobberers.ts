import type { TraceOptions } from "../contract/debug-options.js";
import type { TraceEntry } from "../contract/transcript.js";
import { linear } from "../machine/registers.js";
import { showAddress } from "../observe/address.js";
import { Tracer } from "../observe/trace/tracer.js";
import { RegisterWriters } from "./register-writers.js";
import { Replay, type Replayable } from "./replay.js";

/** A kernel that clobbers a register in each call of AH=02h would have the whole run single-stepped. */
const MAX_CALLS = 1000;

/** Gives a detailed trace its `clobberedAt`, from a replay that single-steps only the calls that clobber a register. */
export function nameClobberers(run: Replayable, selection: Required<TraceOptions>, trace: TraceEntry[]): void {
  const wanted = new Set([...trace.keys()].filter((index) => trace[index]!.clobbered).slice(0, MAX_CALLS));
  const replay = new Replay(run, selection.from);
  const { flow, symbols } = replay;
  const writers = new RegisterWriters(flow);
  /** The call that is being single-stepped. Those inside it share its stepping. */
  let outermost: number | undefined;
  flow.listeners.push({ onInstruction: () => writers.check(flow.previous) });
  new Tracer(replay.progress, selection).listeners.push({
    onEnter({ index, before: { ss = 0, sp = 0 } }) {
      if (!wanted.has(index) || outermost !== undefined) return;
      outermost = index;
      replay.singleStep();
      writers.reset(linear(ss, sp));
    },
    onReturn({ index }) {
      if (!wanted.delete(index)) return;
      writers.check(flow.current);
      const entry = trace[index]!;
      for (const register of entry.clobbered ?? []) {
        const at = writers.of(register);
        if (at) (entry.clobberedAt ??= {})[register] = showAddress(at, symbols.name);
      }
      if (index === outermost) {
        outermost = undefined;
        replay.runFree();
      }
      if (wanted.size === 0) replay.progress.abandon();
    },
  });
  replay.run();
}

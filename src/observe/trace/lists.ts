import { findClobbered } from "../../calls/clobbers.js";
import { textToPrint } from "../../calls/printing.js";
import { functionOf } from "../../calls/record.js";
import { DOS } from "../../calls/table/index.js";
import type { TracedCall } from "../../contract/call.js";
import { LIMITS } from "../../contract/limits.js";
import type { TraceEntry } from "../../contract/transcript.js";
import { linear } from "../../machine/registers.js";
import { describeCall, functionNumber } from "../../report/call-text.js";
import type { Instrument } from "../../session/events.js";
import { farAddress } from "../../support/hex.js";
import type { Namer } from "../address.js";
import type { RunProgress } from "../progress.js";
import type { Symbols } from "../symbols/placement.js";
import { MAX_BYTES } from "./buffers.js";
import type { Tracer } from "./tracer.js";

const TRACE_LIMIT = { code: "trace-limit", message: `The trace holds only the first ${LIMITS.traceEntries} calls.` };

/** The transcript's `trace`. With `symbols` it is detailed: each entry has its caller and all registers. */
export function traceList(tracer: Tracer, symbols?: Symbols): Instrument {
  const calls: TracedCall[] = [];
  const namers: Namer[] = [];
  tracer.listeners.push({
    onEnter(call) {
      calls.push(call);
      symbols?.examine(call.before.cs ?? 0, call.before.ip);
      if (symbols) namers.push(symbols.name);
    },
  });
  const entryOf = (call: TracedCall): TraceEntry => {
    const { step, interrupt, before, after, index } = call;
    const entry = { step, ...describeCall(call) };
    if (!symbols) return entry;
    const { cs = 0, ip = 0 } = before;
    const names = namers[index]?.({ cs, ip, linear: linear(cs, ip) });
    return Object.assign(entry, { interrupt, before }, after && { after }, { caller: farAddress({ cs, ip }) }, names);
  };
  return reporter(() => ({
    trace: calls.map(entryOf),
    caveats: [...(tracer.isCut ? [TRACE_LIMIT] : []), ...(symbols?.caveats ?? [])],
  }));
}

/** The transcript's `calls`. Most calls only print, and one that prints what it was given adds nothing to the output. */
export function recordList(tracer: Tracer, progress: RunProgress): Instrument {
  const calls: TracedCall[] = [];
  const drives = new Set<string>();
  const functions = new Set<string>();
  progress.onRelease.push(progress.machine.drives.watch(({ drive }) => void (progress.isRunning && drives.add(drive))));
  tracer.listeners.push({
    onEnter(call) {
      calls.push(call);
      if (call.interrupt === DOS) functions.add(functionNumber(functionOf(call)));
    },
    onReturn: (call) => void (calls.at(-1) === call && printsAsAsked(call) && calls.pop()),
  });
  return reporter(() => ({ calls, drivesUsed: [...drives].sort(), functionsCalled: [...functions].sort() }));
}

function printsAsAsked(call: TracedCall): boolean {
  const text = textToPrint(call);
  if (!text) return false;
  // The record holds only the start of a long text.
  const printed = text.length < MAX_BYTES.data ? call.printed : call.printed?.slice(0, text.length);
  return printed === text && findClobbered(functionOf(call).spec, call).length === 0;
}

function reporter(report: Instrument["report"]): Instrument {
  return { from: "program", attach: () => ({}), report };
}

import { LIMITS } from "../../contract/limits.js";
import type { TraceEntry } from "../../contract/transcript.js";
import type { Call } from "../../session/call-stack.js";
import type { Instrument, Observer } from "../../session/events.js";
import type { Reply } from "../../session/reply.js";
import type { Session } from "../../session/session.js";
import { TRACE_LIMIT, describeCall, describeReturn } from "../../calls/entry.js";
import { TransferArea } from "./transfer-area.js";

/** Lists the calls of INT 21h that programs make, for `trace: true`. It needs no replay. */
export class Tracer implements Instrument {
  readonly from = "program";
  readonly #entries: TraceEntry[] = [];
  #step = 0;
  #isCut = false;

  attach(session: Session): Observer {
    const transferArea = new TransferArea(session);
    return {
      onStep: (index) => (this.#step = index),
      onProgramStart: () => transferArea.onProgramStart(),
      onCall: (call) => {
        if (session.processes.isProgramCall(call)) this.#record(session, call, transferArea);
        transferArea.onCall(call);
      },
    };
  }

  report(): Partial<Reply> {
    return { trace: this.#entries, caveats: this.#isCut ? [TRACE_LIMIT] : [] };
  }

  #record({ machine }: Session, call: Call, transferArea: TransferArea): void {
    this.#isCut = this.#entries.length >= LIMITS.traceEntries;
    if (this.#isCut) return;
    const { registers, memory } = machine;
    const before = registers.full();
    const entry = {
      step: this.#step,
      ...describeCall(call.vector, { memory, registers: before, flags: before.flags }),
    };
    this.#entries.push(entry);
    call.onReturn.push(() => {
      const after = registers.full();
      const scene = { memory, registers: after, flags: after.flags, transferArea: transferArea.of(call.caller.cs) };
      Object.assign(entry, describeReturn(call.vector, before, scene));
    });
  }
}

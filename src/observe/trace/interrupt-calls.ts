import { DOS } from "../../calls/table/index.js";
import { linear } from "../../machine/registers.js";
import {
  CallStack,
  FRAME_BYTES,
  STAY_RESIDENT,
  TERMINATE,
  callAt,
  callEntering,
  isExec,
} from "../../session/call-stack.js";
import type { Call } from "../../session/call-stack.js";
import type { RunProgress } from "../progress.js";

/** The far jump that a PSP's CALL 5 leads to, and the same where addresses wrap or DOS is loaded high. */
const CALL_5_ENTRIES = [0xc0, 0x1000c0];

/** Finds the calls of some interrupts, and their returns, by tracepoints. */
export class InterruptCalls {
  readonly stack: CallStack;

  readonly #progress: RunProgress;
  readonly #vectors: readonly number[];
  readonly #onCall: (call: Call, flags: number) => void;
  /** Where INT 21h can be entered other than by its vector. It is undefined while calls are not wanted. */
  #otherEntries: number[] | undefined;

  /** `onCall` is told of each call at its handler, with the flags that its caller had. */
  constructor(progress: RunProgress, vectors: readonly number[], onCall: (call: Call, flags: number) => void) {
    const { tracepoints } = progress.machine.processor;
    this.#progress = progress;
    this.#vectors = vectors;
    this.#onCall = onCall;
    this.stack = new CallStack({ add: (at) => tracepoints.add(at), remove: (at) => tracepoints.remove(at) });
    tracepoints.listeners.push((address) => this.#onArrival(address));
    // The calls with which the last program ended never return, and no EXEC that was seen has ended them.
    progress.listeners.push({ onProgramStart: () => void (this.stack.execs.length === 0 && this.stack.dropFrom(0)) });
  }

  /** Calls that are open still get their returns while no new ones are wanted. */
  setWanted(isWanted: boolean): void {
    const { machine, session } = this.#progress;
    const { tracepoints } = machine.processor;
    if (isWanted === (this.#otherEntries !== undefined)) return;
    for (const address of this.#otherEntries ?? []) tracepoints.remove(address);
    const entries = this.#vectors.includes(DOS) ? [...CALL_5_ENTRIES, session?.kernel?.handlers[DOS] ?? []].flat() : [];
    this.#otherEntries = isWanted ? entries : undefined;
    for (const address of this.#otherEntries ?? []) tracepoints.add(address);
    tracepoints.setVectors(isWanted ? this.#vectors : []);
  }

  #onArrival(address: number): void {
    const { machine, isRunning } = this.#progress;
    const { registers, memory } = machine;
    if (!isRunning || !registers.isRealMode) return;
    this.stack.leave(address, registers.linearSp, () => true);
    if (!this.#otherEntries) return;

    const isCall5 = this.#otherEntries.includes(address) && CALL_5_ENTRIES.includes(address);
    const call = isCall5 ? this.#call5() : (this.#callAtHandler(address) ?? this.#callPastHook(address));
    if (!call || this.#isKnown(call)) return;
    this.stack.push(call);
    this.#onCall(call, isCall5 ? registers.flags & 0xffff : memory.word(call.stack + FRAME_BYTES - 2));
  }

  #callAtHandler(address: number): Call | undefined {
    for (const vector of this.#vectors) {
      const call = callEntering(this.#progress.machine, vector, address);
      if (call) return call;
    }
    return undefined;
  }

  /** A call of the handler that INT 21h had before it was hooked, unless that is the hook passing one on. */
  #callPastHook(address: number): Call | undefined {
    if (!this.#otherEntries?.includes(address)) return undefined;
    const call = callAt(this.#progress.machine, DOS);
    const outer = this.stack.open.findLast(({ vector }) => vector === DOS);
    const isPassedOn = outer && (!isExec(outer) || isExec(call) || call.stack === outer.stack);
    return isPassedOn ? undefined : call;
  }

  /** CP/M's way has the function in CL. The stack has the far return into the PSP, and then the caller's near one. */
  #call5(): Call {
    const { machine } = this.#progress;
    const call = callAt(machine, DOS);
    const caller = { cs: call.caller.cs, ip: machine.memory.word(call.stack + 4) };
    const service = call.registers.cx & 0xff;
    const registers = { ...call.registers, ax: (service << 8) | (call.registers.ax & 0xff) };
    return { ...call, service, registers, caller, returnAddress: linear(caller.cs, caller.ip) };
  }

  /** An interrupt may return to a handler's first instruction, and one handler may jump to another. */
  #isKnown({ vector, stack, returnAddress, registers }: Call): boolean {
    const last = this.stack.open.at(-1);
    const isSameFrame = last?.stack === stack && last.returnAddress === returnAddress && last.vector === vector;
    if (isSameFrame && last.registers.ax === registers.ax) return true;
    const ending = this.#progress.session?.calls.open.at(-1);
    return vector === DOS && ending?.stack === stack && [TERMINATE, STAY_RESIDENT].includes(ending.vector);
  }
}

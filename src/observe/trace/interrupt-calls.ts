import { PSP } from "../../calls/structures/psp.js";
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

const FAR_CALL = 0x9a;
/** Windows has all that it calls in virtual 8086 mode return to one ARPL, so only the stack says which call is over. */
const ARPL = 0x63;

/** Finds the calls of some interrupts, and their returns, by tracepoints. */
export class InterruptCalls {
  readonly stack: CallStack;

  readonly #progress: RunProgress;
  readonly #vectors: readonly number[];
  readonly #onCall: (call: Call, flags: number) => void;
  /** Where the CALL 5 of each program's PSP leads. */
  readonly #call5Entries = new Set<number>();
  #isWanted = false;

  /** `onCall` is told of each call at its handler, with the flags that its caller had. */
  constructor(progress: RunProgress, vectors: readonly number[], onCall: (call: Call, flags: number) => void) {
    const { tracepoints } = progress.machine.processor;
    this.#progress = progress;
    this.#vectors = vectors;
    this.#onCall = onCall;
    this.stack = new CallStack({ add: (at) => tracepoints.add(at), remove: (at) => tracepoints.remove(at) });
    tracepoints.listeners.push((address) => this.#onArrival(address));
    progress.listeners.push({
      // The calls with which the last program ended never return, and no EXEC that was seen has ended them.
      onProgramStart: () => void (this.stack.execs.length === 0 && this.stack.dropFrom(0)),
      onStep: () => this.#watchEntry(progress.session?.kernel?.handlers[DOS]),
      onProgramEntry: (_, psp) => this.#watchCall5(psp),
    });
  }

  /** Calls that are open still get their returns while no new ones are wanted. */
  setWanted(isWanted: boolean): void {
    this.#isWanted = isWanted;
    this.#progress.machine.processor.tracepoints.setVectors(isWanted ? this.#vectors : []);
  }

  /** INT 21h can be entered there other than by its vector. */
  #watchEntry(address: number | undefined): void {
    if (address !== undefined && this.#vectors.includes(DOS)) this.#progress.machine.processor.tracepoints.add(address);
  }

  #watchCall5(psp: number): void {
    const { memory } = this.#progress.machine;
    if (memory.byte(linear(psp, PSP.call5)) !== FAR_CALL || !this.#vectors.includes(DOS)) return;
    const entry = memory.pointer(linear(psp, PSP.call5 + 1));
    this.#call5Entries.add(entry);
    this.#watchEntry(entry);
  }

  #onArrival(address: number): void {
    const { machine, isRunning } = this.#progress;
    const { registers, memory } = machine;
    if (!isRunning || !registers.isRealMode) return;
    this.stack.leave(address, registers.linearSp, () => memory.byte(address) !== ARPL);
    if (!this.#isWanted) return;

    const isCall5 = this.#call5Entries.has(address);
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
    if (address !== this.#progress.session?.kernel?.handlers[DOS] || !this.#vectors.includes(DOS)) return undefined;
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

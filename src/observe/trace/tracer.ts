import { functionOf } from "../../calls/record.js";
import { DOS } from "../../calls/table/index.js";
import type { TracedCall } from "../../contract/call.js";
import type { Scope, TraceOptions } from "../../contract/debug-options.js";
import { LIMITS } from "../../contract/limits.js";
import type { RegisterSet } from "../../contract/stop.js";
import { isExec, type Call } from "../../session/call-stack.js";
import { asBuffer } from "../../support/text.js";
import { isInRom } from "../address.js";
import { BOOT_STEP, type RunProgress } from "../progress.js";
import { MAX_BYTES, readArguments, readResults } from "./buffers.js";
import { callSiteBefore, callerRegisters } from "./call-site.js";
import { DriverRequests, type DriverRequest } from "./driver-requests.js";
import { InterruptCalls } from "./interrupt-calls.js";
import { TransferArea } from "./transfer-area.js";

export interface CallListener {
  /** The processor is at the handler. */
  onEnter?(call: TracedCall): void;
  /** The processor is back at the caller, and the record is whole. */
  onReturn?(call: TracedCall): void;
}

interface TracerOptions extends TraceOptions {
  /** With no `from`: also records the calls of INT 21h that the shell makes, and marks them. */
  withShell?: boolean;
}

const ALLOCATION_STRATEGY = 0x58;
const HANDLER = { ctrlC: 0x23, criticalError: 0x24 };

/**
 * Makes a record of each call. With no `from`, those are the calls that the programs themselves make. It
 * works by tracepoints, so the run is the same as without it.
 */
export class Tracer {
  readonly listeners: CallListener[] = [];
  readonly transferArea: TransferArea;
  /** Whether there were more calls than the limit. */
  isCut = false;
  /** Is asked first about each call of INT 21h. One that it takes has no record. */
  takeCall: ((call: Call) => boolean) | undefined;

  readonly #progress: RunProgress;
  readonly #from: Scope | undefined;
  readonly #withShell: boolean;
  readonly #vectors: number[];
  readonly #calls: InterruptCalls;
  readonly #requests: DriverRequests | undefined;
  readonly #records = new WeakMap<Call, TracedCall>();
  #count = 0;

  constructor(progress: RunProgress, { interrupts = [DOS], from, withShell = false }: TracerOptions = {}) {
    this.#withShell = withShell;
    this.#progress = progress;
    this.#from = from;
    this.#vectors = interrupts.filter((each) => each !== "driver");
    this.transferArea = new TransferArea(progress);
    const watched = new Set([...this.#vectors, ...(this.#vectors.includes(DOS) ? Object.values(HANDLER) : [])]);
    this.#calls = new InterruptCalls(progress, [...watched], (call, flags) => this.#onCall(call, flags));
    if (interrupts.includes("driver")) this.#requests = new DriverRequests(progress, (each) => this.#onRequest(each));
    progress.listeners.push({ onChange: () => this.#arm() });
  }

  #arm(): void {
    const progress = this.#progress;
    const isWithin = this.#from
      ? progress.isWithin(this.#from)
      : progress.isRunning && (this.#withShell || progress.session?.processes.running !== undefined);
    for (const finder of [this.#calls, this.#requests]) finder?.setWanted(isWithin && !this.isCut);
  }

  #onCall(call: Call, flags: number): void {
    const { machine, session } = this.#progress;
    const { memory, registers } = machine;
    const { vector, caller } = call;
    if (vector === DOS && this.takeCall?.(call)) return;
    if (vector === DOS) this.transferArea.onCall(call);
    else this.#noteHandler(call);
    if (!this.#vectors.includes(vector)) return;
    const isShells = !this.#from && !this.#isProgramCall(call);
    if (isShells && !(this.#withShell && this.#isShellCall(call))) return;

    const record = this.#begin(vector, callerRegisters(machine, call, flags), {});
    if (!record) return;
    if (isShells) Object.assign(record, { isShells });
    const { spec } = functionOf(record);
    readArguments(memory, spec, record);
    this.#records.set(call, record);
    for (const listener of this.listeners) listener.onEnter?.(record);
    call.onReturn.push(() => {
      record.after = registers.full();
      readResults(memory, spec, record, spec.fills && this.transferArea.of(caller.cs));
      // What a child prints is its own.
      if (session && !isExec(call)) {
        const printed = session.output.bytes(record.outputBefore, record.outputBefore + MAX_BYTES.path);
        record.printed = asBuffer(printed).toString("latin1");
      }
      for (const listener of this.listeners) listener.onReturn?.(record);
    });
  }

  /** No code in ROM calls DOS. Such a call is one that Windows makes for a program in protected mode. */
  #isProgramCall(call: Call): boolean {
    return this.#progress.session?.processes.isProgramCall(call) || isInRom(call.returnAddress);
  }

  /** One inside another is the kernel's or a hook's. FreeDOS's shell sets the strategy hundreds of times for each line. */
  #isShellCall(call: Call): boolean {
    const outer = this.#calls.stack.open.findLast((each) => each !== call && each.vector === DOS);
    return call.vector === DOS && call.service !== ALLOCATION_STRATEGY && (!outer || isExec(outer));
  }

  #noteHandler({ vector, registers }: Call): void {
    const { current } = this.#calls.stack;
    const record = current && this.#records.get(current);
    if (!record || !Object.values(HANDLER).includes(vector)) return;
    const handlers = (record.handlers ??= { criticalErrors: 0, criticalAx: 0, criticalDi: 0, breaks: 0 });
    if (vector === HANDLER.ctrlC) handlers.breaks++;
    else if (handlers.criticalErrors++ === 0)
      Object.assign(handlers, { criticalAx: registers.ax, criticalDi: registers.di });
  }

  #onRequest(request: DriverRequest): void {
    const { memory, registers } = this.#progress.machine;
    const { cs, ip } = callSiteBefore(memory, request.caller);
    const record = this.#begin("driver", Object.assign(registers.full(), { cs, ip }), request.buffers());
    if (!record) return;
    for (const listener of this.listeners) listener.onEnter?.(record);
    request.onReturn = () => {
      Object.assign(record, { after: registers.full(), buffersAfter: request.buffers() });
      for (const listener of this.listeners) listener.onReturn?.(record);
    };
  }

  #begin(
    interrupt: TracedCall["interrupt"],
    before: RegisterSet,
    buffersBefore: Record<string, string>,
  ): TracedCall | undefined {
    const { machine, session, step = BOOT_STEP } = this.#progress;
    this.isCut = this.#count >= LIMITS.traceEntries;
    if (this.isCut) return void this.#arm();
    // Or the rounds of a loop that only polls would be skipped, and their calls with them.
    if (this.#from) machine.noteEffect();
    const outputBefore = session?.output.length ?? 0;
    return { index: this.#count++, step, outputBefore, interrupt, before, buffersBefore, buffersAfter: {} };
  }
}

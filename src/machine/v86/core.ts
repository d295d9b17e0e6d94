import { BREAKPOINTS, FLAG, GAP, HOOK, HOST_CALL, LOW_BYTES, MARK, RAM_BYTES, STOP, TRANSIENT, V86 } from "./layout.js";
import type { Emulator } from "./types.js";

/** The gaps that the hooks detect by themselves. */
export type HookGap = keyof typeof GAP;
export type InterruptSource = (typeof INTERRUPT_SOURCES)[number];

export interface ProcessorException {
  vector: number;
  cs: number;
  ip: number;
}

export interface Write {
  address: number;
  length: number;
}

/** What the hooks call in the middle of a slice. */
export interface CoreEvents {
  beforeInstruction(): void;
  onTracepoint(address: number): void;
  /** The first since `clearException` has been noted. */
  onException(): void;
  onCoprocessor(): void;
  onMarksFull(): void;
  onSystemCall(operation: number): void;
  onInterrupt(vector: number, source: InterruptSource): void;
}

const INTERRUPT_SOURCES = ["exception", "software", "hardware"] as const;
const GENERAL_REGISTER_BYTES = 32;
const SP_OFFSET = 16;
/** All of the processor but its counter, and what it remembers of the last instruction and its page. */
const PROCESSOR_STATE = [
  [0, V86.PREVIOUS_IP],
  [V86.PREVIOUS_IP + 4, V86.CODE_PAGE],
  [V86.SEGMENTS, HOOK.STOP],
  [HOOK.WINDOWS, HOOK.END],
] as const;

/** v86's processor with the hooks of emulator/, behind names. */
export class Core {
  readonly #emulator: Emulator;
  readonly #events: CoreEvents;
  readonly #words: Int32Array;
  readonly #bytes: Buffer;

  constructor(emulator: Emulator, events: CoreEvents) {
    this.#emulator = emulator;
    this.#events = events;
    this.#words = new Int32Array(emulator.exports.memory.buffer);
    this.#bytes = Buffer.from(emulator.exports.memory.buffer);
  }

  get isHalted(): boolean {
    return this.#bytes[V86.HALTED] !== 0;
  }

  get takesInterrupts(): boolean {
    return (this.#word(V86.FLAGS) & FLAG.interrupt) !== 0;
  }

  /** Whether a device has raised an interrupt that the processor has yet to look at. */
  get isIrqWanted(): boolean {
    return this.#word(HOOK.IRQ_WANTED) !== 0;
  }

  get hasException(): boolean {
    return this.#word(HOOK.EXCEPTION) !== 0;
  }

  get isAtBreakpoint(): boolean {
    return this.#emulator.exports.at_breakpoint() !== 0;
  }

  get linearIp(): number {
    return this.#word(V86.IP) >>> 0;
  }

  /** A live view. */
  get generalRegisters(): Buffer {
    return this.#bytes.subarray(V86.REGISTERS, V86.REGISTERS + GENERAL_REGISTER_BYTES);
  }

  get sp(): number {
    return this.#bytes.readUInt16LE(V86.REGISTERS + SP_OFFSET);
  }

  /**
   * Live views on all that an instruction can change without a device. Unless it `isWhole`, extended memory is left out
   * while it has not been touched since the last snapshot or restore.
   */
  stateViews(isWhole = false): Buffer[] {
    const ram = this.#word(V86.RAM_POINTER);
    const size = isWhole || this.#word(HOOK.EXTENDED_TOUCHED) ? RAM_BYTES : LOW_BYTES;
    const touched = isWhole ? [] : [[HOOK.EXTENDED_TOUCHED, HOOK.EXTENDED_TOUCHED + 4]];
    return [...PROCESSOR_STATE, ...touched, [ram, ram + size]].map(([start, end]) => this.#bytes.subarray(start, end));
  }

  /** Gives one of `STOP`. */
  runSlice(instructions: number, speed: number): number {
    return this.#emulator.exports.run_slice(instructions, speed);
  }

  /** From a device: the slice ends after the current instruction. */
  endSlice(): void {
    this.#words[HOOK.STOP >> 2] ||= STOP.HOST;
    this.#bytes[V86.BOUNDARY] = 1;
  }

  /** Serves `$call_host` of the hooks. */
  answer(request: number): void {
    const argument = request >>> 8;
    if ((request & 0xff) === HOST_CALL.SYSTEM) this.#events.onSystemCall(argument);
    else if (request === HOST_CALL.COPROCESSOR) this.#events.onCoprocessor();
    else if (request === HOST_CALL.TRACEPOINT) this.#events.onTracepoint(this.linearIp);
    else if (request === HOST_CALL.EXCEPTION) this.#events.onException();
    else if (request === HOST_CALL.MARKS_FULL) this.#events.onMarksFull();
    else if (request === HOST_CALL.STEP) this.#events.beforeInstruction();
    else this.#events.onInterrupt(argument & 0xff, INTERRUPT_SOURCES[argument >> 8] ?? "exception");
  }

  /** Which of the `CoreEvents` are wanted. */
  listen({ steps, interrupts }: { steps: boolean; interrupts: boolean }): void {
    this.#words[TRANSIENT.REPORTS_STEPS >> 2] = Number(steps);
    this.#words[TRANSIENT.REPORTS_INTERRUPTS >> 2] = Number(interrupts);
  }

  setBreakpoint(address: number, isSet: boolean): void {
    this.#mark(address, MARK.BREAKPOINT, isSet);
  }

  setTracepoint(address: number, isSet: boolean): void {
    this.#mark(address, MARK.TRACEPOINT, isSet);
  }

  watchVectors(vectors: readonly number[]): void {
    this.#listVectors(vectors, TRANSIENT.WATCHED_VECTORS, TRANSIENT.WATCHED_COUNT);
  }

  traceVectors(vectors: readonly number[]): void {
    this.#listVectors(vectors, TRANSIENT.TRACED_VECTORS, TRANSIENT.TRACED_COUNT);
  }

  traceEverywhere(isOn: boolean): void {
    this.#words[TRANSIENT.MARKS_EVERYWHERE >> 2] = isOn ? MARK.TRACEPOINT : 0;
  }

  /** The memory that the instruction at this linear address is about to write. */
  writesAt(address: number): Write[] {
    return Array.from({ length: this.#emulator.exports.list_writes(address) }, (_, index) => ({
      address: this.#word(TRANSIENT.WRITES + 8 * index) >>> 0,
      length: this.#word(TRANSIENT.WRITES + 8 * index + 4),
    }));
  }

  clearException(): void {
    this.#words[HOOK.EXCEPTION >> 2] = 0;
  }

  get exception(): ProcessorException | undefined {
    const vector = this.#word(HOOK.EXCEPTION) - 1;
    if (vector < 0) return undefined;
    return { vector, cs: this.#word(HOOK.EXCEPTION_CS), ip: this.#word(HOOK.EXCEPTION_IP) >>> 0 };
  }

  gaps(): HookGap[] {
    return (Object.keys(GAP) as HookGap[]).filter((gap) => this.#word(HOOK.GAPS) & GAP[gap]);
  }

  #mark(address: number, mark: number, isSet: boolean): void {
    const others = (this.#bytes[BREAKPOINTS + address] ?? 0) & ~mark;
    this.#bytes[BREAKPOINTS + address] = isSet ? others | mark : others;
  }

  #listVectors(vectors: readonly number[], list: number, count: number): void {
    const distinct = vectors.filter((vector, index) => vectors.indexOf(vector) === index);
    this.#bytes.set(distinct, list);
    this.#words[count >> 2] = distinct.length;
  }

  #word(address: number): number {
    return this.#words[address >> 2] ?? 0;
  }
}

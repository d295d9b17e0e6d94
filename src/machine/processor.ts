import { OracleError } from "../contract/errors.js";
import type { Caveat } from "../contract/transcript.js";
import { Chipset } from "./chipset.js";
import { Clock, INSTRUCTIONS_PER_MS } from "./clock.js";
import { Doze } from "./doze.js";
import { GAPS, type Gap } from "./gaps.js";
import { IdleLoops } from "./idle.js";
import { Jit } from "./jit.js";
import type { InterruptListener, ProcessorOptions, Stepper, StopReason } from "./processor-types.js";
import { runSystemCall } from "./protection/index.js";
import { RetraceWaits } from "./retrace-waits.js";
import type { Pace } from "./snapshot.js";
import { Tracepoints } from "./tracepoints.js";
import {
  Bus,
  CodeMarks,
  Compiler,
  Core,
  GuestMemory,
  LOW_BYTES,
  Registers,
  SPEED,
  STOP,
  SystemState,
  X87State,
  loadEmulator,
  type Emulator,
  type ProcessorException,
  type Write,
} from "./v86/index.js";
import { Coprocessor } from "./x87/coprocessor.js";

export type * from "./processor-types.js";
export type { InterruptSource, ProcessorException, Write } from "./v86/index.js";

const LONGEST_SLICE = 1_000_000;
/** What the host spends between two slices, in instructions. */
const SLICE_COST = 100;
const COPROCESSOR_IRQ = 13;
const DEFAULT_VECTORS = [0x21, 0x29];

/** Runs v86's processor in slices of virtual time, between which its timers and its compiler get their turn. */
export class Processor {
  readonly emulator: Emulator;
  readonly clock: Clock;
  readonly chipset: Chipset;
  readonly jit: Jit;
  readonly idle: IdleLoops;
  readonly doze: Doze;
  readonly tracepoints: Tracepoints;
  readonly marks: CodeMarks;
  readonly state = { random: 0x1992, caveats: [] as Caveat[] };
  /** Called between slices. It throws to abandon the run. */
  guard: () => void = () => {};
  /** About how much the host has done, in instructions. What was skipped does not count. */
  work = 0;
  /** Whether something was thrown through v86, which then needs a thorough restore. */
  isBroken = false;
  /** Is asked before an exception is delivered. One that is routine is not kept for `takeException`. No snapshot holds it. */
  isRoutineException: ((exception: ProcessorException) => boolean) | undefined;

  readonly #core: Core;
  readonly #system: SystemState;
  readonly #retraceWaits: RetraceWaits;
  readonly #compiler: Compiler;
  /** A count of 0 stays until the next `settle`: DOS is called from the same places again and again. */
  readonly #breakpoints = new Map<number, number>();
  readonly #skipsIdling: boolean;
  readonly #speed: number;
  #timersDue = 0;
  #isReset = false;
  #hadRoutineException = false;
  #isPaused = false;
  #stepper: Stepper | undefined;
  #onInterrupt: InterruptListener | undefined;

  constructor(hardDisk: object, { jit = true, commonPath = true, skipIdling = true }: ProcessorOptions) {
    this.#skipsIdling = skipIdling;
    this.#speed = commonPath ? SPEED.COMMON : SPEED.PLAIN;
    const counted = <Device>(device: Device): Device => {
      this.jit.events++;
      this.idle.effects++;
      return device;
    };
    this.emulator = loadEmulator({
      hardDisk,
      random: () => (this.state.random = (Math.imul(this.state.random, 1664525) + 1013904223) | 0),
      // v86 reads the clock once while it is made, before there is one.
      now: () => (this.idle ? counted(this.clock).now : 0),
      ports: () => counted(this.chipset),
      acknowledgeInterrupt: () => this.chipset.acknowledgeInterrupt(),
      onMappedAccess: () => this.idle.effects++,
      onHostCall: (request) => this.#core.answer(request),
      onCompiled: (...module) => {
        this.jit.accept(...module);
        this.#core.endSlice();
      },
      onDiscarded: (slot) => this.#compiler.discard(slot),
    });
    const coprocessor = new Coprocessor(new X87State(this.emulator), {
      signalError: () => [false, true].forEach((isHigh) => this.chipset.setIrq(COPROCESSOR_IRQ, isHigh)),
      noteGap: (gap) => this.noteGap(gap),
    });
    const system = (this.#system = new SystemState(this.emulator));
    this.#core = new Core(this.emulator, {
      onTracepoint: (address) => this.tracepoints.listeners.forEach((listener) => listener(address)),
      onSystemCall: (operation) => runSystemCall(system, operation),
      onException: () => this.#dropIfRoutine(),
      onCoprocessor: () => coprocessor.execute(),
      onMarksFull: () => this.marks.drain(),
      beforeInstruction: () => this.#stepper?.beforeInstruction(),
      onInterrupt: (vector, source) => this.#onInterrupt?.(vector, source),
    });
    this.marks = new CodeMarks(this.emulator);
    this.tracepoints = new Tracepoints(this.#core);
    this.#compiler = new Compiler(this.emulator);
    this.watchVectors(DEFAULT_VECTORS);
    const bus = new Bus(this.emulator);
    this.chipset = new Chipset(bus, {
      now: () => this.clock.instructions,
      onReset: () => {
        this.#isReset = true;
        this.#core.endSlice();
      },
      onTimerChange: () => this.pollTimersSoon(),
      onRasterRead: () => {
        if (skipIdling && this.#retraceWaits.noteRead(this.clock.instructions)) this.#core.endSlice();
      },
      onCoprocessorCleared: () => coprocessor.ignoreError(),
      onCaveat: (caveat) => this.noteCaveat(caveat),
    });
    this.clock = new Clock(bus, this.chipset);
    this.jit = new Jit(this.#compiler, this.clock, jit);
    this.idle = new IdleLoops(this.#core);
    const { accesses } = this.chipset;
    this.doze = new Doze(this.#core, () => ({
      effects: this.idle.effects - accesses.steady - accesses.timer,
      timerReads: accesses.timer,
    }));
    this.#retraceWaits = new RetraceWaits(
      this.chipset.raster,
      new GuestMemory(this.emulator),
      new Registers(this.emulator),
    );
  }

  /** While there is one, nothing runs compiled. All else, the clock included, is as without it. No snapshot holds it. */
  get stepper(): Stepper | undefined {
    return this.#stepper;
  }

  set stepper(stepper: Stepper | undefined) {
    this.#stepper = stepper;
    this.#listen();
  }

  /** No snapshot holds it. */
  get onInterrupt(): InterruptListener | undefined {
    return this.#onInterrupt;
  }

  set onInterrupt(listener: InterruptListener | undefined) {
    this.#onInterrupt = listener;
    this.#listen();
  }

  /**
   * Makes the current handler of each of these vectors a breakpoint, in place of the last set, for any far transfer.
   * No snapshot holds the set, and a restore leaves it alone.
   */
  watchVectors(vectors: readonly number[]): void {
    this.#core.watchVectors(vectors);
  }

  /** Runs to the next breakpoint, or until the clock reads `untilMs`. */
  run(untilMs: number): StopReason {
    const { clock, jit, idle, doze } = this;
    const core = this.#core;
    const end = Math.ceil(untilMs * INSTRUCTIONS_PER_MS);
    this.#isPaused = false;
    for (;;) {
      clock.advance(0);
      const now = clock.instructions;
      if (now >= end) return "time";
      if (now >= this.#timersDue) {
        this.guard();
        doze.wake();
        this.#timersDue = Math.min(clock.runTimers(), now + LONGEST_SLICE);
      }
      if (this.#isPaused) return "paused";
      jit.update(core.hasException || this.#hadRoutineException);
      const sliceEnd = Math.min(end, this.#timersDue);
      const skipped = core.isHalted ? 0 : this.#skippable(now, sliceEnd - now);
      if (skipped > 0) {
        clock.advance(skipped);
        continue;
      }
      const look = doze.isAllowed ? doze.nextCall : this.#skipsIdling ? idle.nextCall(now) : Infinity;
      const reason = this.#runSlice(Math.min(sliceEnd, Math.max(look, now + 1)) - now);
      this.work += clock.instructions - now + SLICE_COST;
      if (this.#isReset) return "reset";
      if (reason === STOP.BREAKPOINT) return "breakpoint";
      if (reason === STOP.TRIPLE_FAULT) return "triple-fault";
      if (reason === STOP.NO_MEMORY) return "no-memory";
      if (reason === undefined) return "trap";
      if (reason === STOP.HOST && core.isAtBreakpoint) return "breakpoint";
      if (reason === STOP.HALTED && !core.takesInterrupts) return "halted";
      if (reason === STOP.HALTED && !core.isIrqWanted) clock.advance(Math.max(0, sliceEnd - clock.instructions));
    }
  }

  /** Ends the current `run` before its next slice. */
  pause(): void {
    this.#isPaused = true;
  }

  /** Breakpoints are counted: each `addBreakpoint` needs its own `removeBreakpoint`. */
  addBreakpoint(address: number): void {
    if (address >= LOW_BYTES) return;
    this.#breakpoints.set(address, (this.#breakpoints.get(address) ?? 0) + 1);
    this.#core.setBreakpoint(address, true);
  }

  removeBreakpoint(address: number): void {
    const count = this.#breakpoints.get(address);
    if (!count) return;
    this.#breakpoints.set(address, count - 1);
    if (count === 1) this.#core.setBreakpoint(address, false);
  }

  /** Forgets all that is not part of a snapshot. */
  settle(): void {
    for (const address of this.#breakpoints.keys()) this.#core.setBreakpoint(address, false);
    this.#breakpoints.clear();
    this.#isReset = this.isBroken = false;
    this.#forgetPace();
  }

  /** A module that v86 has begun to compile is finished, so that its code can be dropped. */
  savePace(): Pace {
    this.#compiler.install();
    return { jit: this.jit.save(), idle: this.idle.save(), hadRoutineException: this.#hadRoutineException };
  }

  /** Like `settle`, but it goes on at this pace, and keeps its breakpoints. */
  restorePace({ jit, idle, hadRoutineException }: Pace): void {
    this.#forgetPace();
    this.jit.restore(jit);
    this.idle.restore(idle);
    this.#hadRoutineException = hadRoutineException;
  }

  /** The BIOS has gone back to the program after a reset, so the processor can go on. */
  endReset(): void {
    this.#isReset = false;
  }

  pollTimersSoon(): void {
    this.#timersDue = 0;
    this.#core.endSlice();
  }

  /** The first exception since the last call. */
  takeException(): ProcessorException | undefined {
    const { exception } = this.#core;
    this.#core.clearException();
    this.#hadRoutineException = false;
    return exception;
  }

  /** The linear address of the IDT, which in real mode is the vector table. */
  get interruptTable(): number {
    return this.#system.idtBase;
  }

  /** The memory that the instruction at this linear address is about to write. */
  writesAt(address: number): Write[] {
    return this.#core.writesAt(address);
  }

  noteGap(code: Gap): void {
    this.noteCaveat({ code, message: GAPS[code] });
  }

  /** Says that the guest has touched something that is not emulated. The first message of each code is kept. */
  noteCaveat({ code, message }: Caveat): void {
    if (!this.state.caveats.some((caveat) => caveat.code === code)) this.state.caveats.push({ code, message });
  }

  /** One for each known gap that the guest has touched since power-on. */
  caveats(): Caveat[] {
    const detected = this.#core.gaps().map((code) => ({ code, message: GAPS[code] }));
    const noted = this.state.caveats.filter(({ code }) => !detected.some((caveat) => caveat.code === code));
    return [...detected, ...noted.map((caveat) => ({ ...caveat }))];
  }

  #forgetPace(): void {
    this.#timersDue = 0;
    this.#hadRoutineException = false;
    this.jit.reset();
    this.#retraceWaits.reset();
    this.idle.reset(this.clock.instructions);
    this.doze.allow(false, 0);
  }

  #skippable(now: number, room: number): number {
    const polled = this.#retraceWaits.skippable(now, this.#core.isIrqWanted ? 0 : room);
    // Those rounds read a port, so they are no computation.
    this.jit.events += polled;
    if (!this.doze.isAllowed) return polled || (this.#skipsIdling ? this.idle.skippable(now, room) : 0);
    const slept = polled || this.doze.skippable(now, room);
    this.jit.events += slept;
    return slept;
  }

  /** Gives nothing if v86 gave up: it throws on what it does not emulate. */
  #runSlice(instructions: number): number | undefined {
    try {
      return this.#core.runSlice(instructions, this.jit.isOn && this.#mayCompile() ? SPEED.COMPILED : this.#speed);
    } catch (error) {
      this.isBroken = true;
      if (error instanceof OracleError) throw error;
      this.noteGap("unimplemented");
      return undefined;
    }
  }

  #mayCompile(): boolean {
    const { marks } = this;
    if ((this.doze.isAllowed ? this.doze : this.idle).isLooking || (marks.isOn && marks.forbidsCompiler)) return false;
    marks.hasGaps ||= marks.isOn;
    return true;
  }

  #dropIfRoutine(): void {
    const { exception } = this.#core;
    if (!exception || !this.isRoutineException?.(exception)) return;
    this.#core.clearException();
    this.#hadRoutineException = true;
  }

  #listen(): void {
    this.#core.listen({ steps: this.#stepper !== undefined, interrupts: this.#onInterrupt !== undefined });
  }
}

import { BIOS, keyboardService } from "../machine/bios/data-area.js";
import type { Machine, MachineObserver } from "../machine/machine.js";
import {
  CallStack,
  DOS,
  FAST_CONSOLE,
  STAY_RESIDENT,
  TERMINATE,
  callAt,
  callEntering,
  isExec,
  type Call,
} from "./call-stack.js";
import { Console } from "./console.js";
import type { Control, End } from "./control.js";
import type { Instrument, Observer, SessionView } from "./events.js";
import { Handles, type HandlesState } from "./handles.js";
import type { KernelFacts } from "./kernel-facts.js";
import { IdleWatch, type IdleWatchState } from "./keyboard/idle.js";
import { WaitDetector, type KeySource, type WaitDetectorState } from "./keyboard/waiting.js";
import { Output, type OutputState } from "./output.js";
import { Processes, type ProcessesState } from "./processes.js";

export interface SessionOptions {
  kernel?: KernelFacts;
  /** The `signature` of the EXEC with which a shell that leaves memory for its programs loads itself again. */
  shellExec?: string;
  instruments?: readonly Instrument[];
}

/** Its parts share objects, so it must be copied as a whole, and before the session goes on. */
export interface SessionState {
  calls: Call[];
  output: OutputState;
  handles: HandlesState;
  processes: ProcessesState;
  waiting: WaitDetectorState;
  idle: IdleWatchState;
  lastActivity: number;
}

const DOS_VECTORS = [DOS, FAST_CONSOLE, TERMINATE, STAY_RESIDENT];
const ALLOCATION_STRATEGY = 0x58;
const SPACE = 0x20;
/** The services of INT 10h that can take much off the screen: a new mode or page, scrolling, and writing at length. */
const ERASING_SERVICES = [0x00, 0x05, 0x06, 0x07, 0x09, 0x0a, 0x13];

/** Watches a running DOS from outside, and turns what the machine reports into one stream of events. */
export class Session implements MachineObserver, SessionView {
  readonly machine: Machine;
  readonly kernel: KernelFacts | undefined;
  readonly calls: CallStack;
  readonly output = new Output();
  readonly handles: Handles;
  readonly processes: Processes;
  readonly waiting: WaitDetector;
  readonly idle: IdleWatch;
  /** When the guest last called the BIOS for the screen, the disk or the keyboard. */
  lastActivity: number;
  readonly #console: Console;
  readonly #observers: Observer[];
  #control: Control = {};
  #end: End | undefined;
  #isAbandoned = false;

  constructor(machine: Machine, { kernel, shellExec, instruments = [] }: SessionOptions = {}) {
    this.machine = machine;
    this.kernel = kernel;
    const { processor } = machine;
    this.calls = new CallStack({
      add: (at) => processor.addBreakpoint(at),
      remove: (at) => processor.removeBreakpoint(at),
    });
    this.handles = new Handles(machine, kernel);
    this.processes = new Processes(this, shellExec, (send) => this.emit(send));
    this.waiting = new WaitDetector(machine, this.handles);
    this.idle = new IdleWatch(this, this.waiting);
    this.#console = new Console(this, (byte) => {
      if (byte < SPACE) this.#control.keySource?.onScreenChange?.();
      if (!this.#control.isOracleWork) for (const observer of this.#observers) observer.onPrint?.(byte);
    });
    this.lastActivity = machine.clock.now;
    this.#observers = instruments.map((instrument) => instrument.attach(this));
  }

  run(untilMs: number, control: Control = {}): End {
    const { machine } = this;
    if (this.#isAbandoned) return "abandoned";
    this.#control = control;
    this.#end = undefined;
    machine.observer = this;
    machine.processor.watchVectors([...DOS_VECTORS, ...(control.vectors ?? [])]);
    if (control.isOracleWork) this.emit((observer) => observer.onOracleWork?.(true));
    if (!control.keySource) machine.processor.doze.allow(false, 0);
    const stop = control.keySource ? this.#runSampling(untilMs, control.keySource) : machine.run(untilMs);
    if (control.isOracleWork) this.emit((observer) => observer.onOracleWork?.(false));
    if (this.#isAbandoned) return "abandoned";
    return stop === "paused" ? (this.#end ?? "call") : stop;
  }

  /** Ends the current run. */
  stop(end: End): void {
    this.#end = end;
    this.machine.pause();
  }

  abandon(): void {
    this.#isAbandoned = true;
    // A trial has a session of its own, which must come to its end.
    if (this.machine.observer === this) this.stop("abandoned");
  }

  emit(send: (observer: Observer) => void): void {
    for (const observer of this.#observers) send(observer);
  }

  /** Between runs. Gives nothing while something waits for the result of a call other than an EXEC. */
  save(): SessionState | undefined {
    const calls = this.calls.open;
    if (this.#console.isBusy || calls.some((call) => call.onReturn.length > 0 && !isExec(call))) return undefined;
    return {
      ...{ calls, output: this.output.save(), handles: this.handles.save(), processes: this.processes.save() },
      ...{ waiting: this.waiting.save(), idle: this.idle.save(), lastActivity: this.lastActivity },
    };
  }

  /** For a new session, on a machine that has been restored to the same moment. */
  restore(state: SessionState): void {
    this.calls.open.push(...state.calls);
    this.calls.rearm();
    this.output.restore(state.output);
    this.handles.restore(state.handles);
    this.processes.restore(state.processes);
    this.waiting.restore(state.waiting);
    this.idle.restore(state.idle);
    this.lastActivity = state.lastActivity;
  }

  /** Lets `trial` use the machine, with sessions of its own, and then puts all back as it was. */
  withRollback<Result>(trial: () => Result): Result {
    const snapshot = this.machine.snapshot();
    this.emit((observer) => observer.onOracleWork?.(true, true));
    let result: Result;
    this.machine.trials++;
    try {
      result = trial();
    } finally {
      this.machine.trials--;
    }
    this.machine.restore(snapshot);
    this.calls.rearm();
    this.emit((observer) => observer.onOracleWork?.(false, true));
    return result;
  }

  onArrival(address: number): void {
    const { calls, machine } = this;
    // FreeDOS's shell makes hundreds of these calls around every command. They neither print nor wait.
    const isStrategy = calls.open.length === 0 && machine.registers.ax >> 8 === ALLOCATION_STRATEGY;
    const isSkipped = isStrategy && !this.#control.stopAt;
    if (isSkipped && address === machine.memory.pointer(4 * DOS)) return;
    calls.leave(address, machine.registers.linearSp);
    const end = this.#end ?? this.#control.stopAt?.(address);
    if (end) return this.stop(end);
    const call = this.#dosCallAt(address);
    if (call) this.#enter(call);
    else this.#console.onArrival(address, this.#control);
  }

  onBios(vector: number): void {
    const { registers, clock } = this.machine;
    this.lastActivity = clock.now;
    if (vector === BIOS.keyboard) this.#onKeyboardCall(registers.ax >> 8);
    else if (vector === BIOS.disk) this.waiting.noteProgress();
    else this.#onVideoCall();
  }

  #onVideoCall(): void {
    this.#console.onVideoBios(this.#control);
    if (ERASING_SERVICES.includes(this.machine.registers.ax >> 8)) this.#control.keySource?.onScreenChange?.();
    if (!this.#control.isOracleWork) for (const observer of this.#observers) observer.onVideoCall?.();
  }

  #runSampling(untilMs: number, keySource: KeySource): ReturnType<Machine["run"]> {
    const { machine, idle } = this;
    for (;;) {
      machine.processor.doze.allow(keySource.isPausing === true || idle.isDrowsy, machine.clock.instructions);
      const endMs = Math.min(untilMs, keySource.dueMs ?? Infinity);
      if (idle.nextSample >= endMs) return machine.run(endMs);
      const stop = machine.run(idle.nextSample);
      if (stop !== "time" || !machine.clock.hasReached(idle.nextSample)) return stop;
      idle.sample();
      keySource.onSample();
      if (this.#end) return "paused";
    }
  }

  #dosCallAt(address: number): Call | undefined {
    for (const vector of DOS_VECTORS) {
      const call = callEntering(this.machine, vector, address);
      if (!call) continue;
      // The handlers of INT 20h and 27h may jump to that of INT 21h.
      const outer = this.calls.open.at(-1);
      const isSameCall = outer?.stack === call.stack && [TERMINATE, STAY_RESIDENT].includes(outer.vector);
      return isSameCall && vector === DOS ? undefined : call;
    }
    return undefined;
  }

  #enter(call: Call): void {
    if (this.#stopsBefore(call)) return;
    if (call.vector === FAST_CONSOLE && !this.#console.onFastConsole(call, this.#control)) return;
    this.calls.push(call);
    if (call.vector === DOS) {
      this.waiting.noteCall(call);
      this.handles.onCall(call);
      this.idle.onCall(call);
      this.#control.onCall?.(call);
      if (!this.#control.isOracleWork) for (const observer of this.#observers) observer.onCall?.(call);
    }
    if (call.vector !== FAST_CONSOLE) this.processes.onCall(call);
  }

  #stopsBefore(call: Call): boolean {
    const end = this.#control.stopBefore?.(call);
    if (end) this.stop(end);
    return end !== undefined;
  }

  #onKeyboardCall(service: number): void {
    const { machine, waiting } = this;
    const kind = keyboardService(service);
    if (!kind) return;
    const call = this.calls.current;
    const reader = call ?? callAt(machine, BIOS.keyboard);
    this.idle.onBiosCall(call);
    if ((!call && this.#stopsBefore(reader)) || !machine.keys.isEmpty) return;
    const state = waiting.noteEmptyKeyboard(kind, reader);
    // Polls that are counted must not be skipped as an idle loop.
    const { keySource } = this.#control;
    if (waiting.isCounting(call) && !keySource?.isPausing) machine.noteEffect();
    if (state === "blocked") machine.processor.doze.noteBlockedRead();
    if (keySource) keySource.onEmptyKeyboard(state, reader);
    else if (state === "blocked") this.stop("blocked");
  }
}

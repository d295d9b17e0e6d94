import type { Scope } from "../contract/debug-options.js";
import type { Machine } from "../machine/machine.js";
import type { InterruptSource } from "../machine/processor.js";
import { RunProgress } from "../observe/progress.js";
import type { Module } from "../observe/symbols/modules.js";
import { Symbols } from "../observe/symbols/placement.js";
import type { Instrument } from "../session/events.js";
import { Flow } from "./flow.js";

/** A run that has been made once, and can be made again. */
export interface Replayable {
  machine: Machine;
  /** The symbols of its programs and of its kernel. */
  modules: Module[];
  /** Makes the same run with one more instrument, and gives whether it had the same answer. */
  replay(instrument: Instrument): boolean;
}

export interface ReplayListener {
  /** While the guest runs free. Nothing has been pushed yet. */
  onInterrupt?(vector: number, source: InterruptSource): void;
  /** At least once in `POLL_INSTRUCTIONS`. */
  onPoll?(): void;
}

export const POLL_INSTRUCTIONS = 1_000_000;

/** One more run, under a `Flow`. Single steps are slow, so between the stretches that matter the guest runs free. */
export class Replay {
  readonly progress: RunProgress;
  readonly symbols: Symbols;
  readonly flow: Flow;

  readonly #run: Replayable;

  constructor(run: Replayable, from: Scope, historyLength = 0) {
    const { machine, modules } = run;
    this.#run = run;
    this.progress = new RunProgress(machine, from);
    this.symbols = new Symbols(this.progress, modules);
    this.flow = new Flow(machine, this.symbols, historyLength);
    this.progress.listeners.push({ onProgramEnd: () => this.flow.frames.dropEnded() });
    this.flow.listeners.push({
      onTransfer: (_, { cs }) => {
        if (cs !== this.flow.current.cs && machine.registers.isRealMode) this.symbols.examine(cs);
      },
    });
  }

  get isStepping(): boolean {
    return this.#run.machine.processor.stepper === this.flow;
  }

  /** Leaves the processor as it was. Gives false if the replay ran to its end and had another answer. */
  run({ onPoll, onInterrupt }: ReplayListener = {}): boolean {
    const { processor } = this.#run.machine;
    const { guard } = processor;
    processor.guard = () => {
      guard();
      onPoll?.();
    };
    processor.onInterrupt = (vector, source) => {
      if (this.isStepping) this.flow.onInterrupt(vector, source);
      else onInterrupt?.(vector, source);
    };
    try {
      return this.#run.replay(this.progress) || this.progress.isAbandoned;
    } finally {
      this.runFree();
      this.progress.release();
      processor.onInterrupt = undefined;
      processor.guard = guard;
    }
  }

  singleStep(): void {
    const { processor, registers } = this.#run.machine;
    if (this.isStepping) return;
    processor.stepper = this.flow;
    this.flow.resume();
    this.symbols.examine(registers.cs);
  }

  runFree(): void {
    this.#run.machine.processor.stepper = undefined;
  }
}

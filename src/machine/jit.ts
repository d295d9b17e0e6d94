import type { Clock } from "./clock.js";
import type { CompiledModule, Compiler } from "./v86/index.js";

const WINDOW_INSTRUCTIONS = 1_000_000;
const QUIET_WINDOWS = 3;
/** Calls of DOS or the BIOS, port accesses and clock readings in a window that still counts as computation. */
const QUIET_EVENTS = 300;
/** Compiled code runs up to 10 emulated milliseconds without a look at the timers. */
const SHORTEST_TIMER_MS = 25;
/** Code that keeps changing itself is compiled again and again, which costs more than it gains. */
const BUDGET = { bytes: 1024 * 1024, bytesPerInstruction: 0.01 };
/**
 * Code that leaves its module more often than this in a window is quicker in our interpreter. After so many such windows
 * in a row, the quiet time that the next attempt waits for grows by `patience`.
 */
const SHORT_BLOCKS = { blocks: 20_000, windows: 2, patience: 8 };

export interface JitState {
  events: number;
  compiledBytes: number;
  began: number;
  windowEnd: number;
  quietWindows: number;
  neededWindows: number;
  blocks: number;
  shortWindows: number;
}

/**
 * Decides when v86 may compile. That depends only on what the guest has executed, so a run repeats.
 * Compiling pays only for long computation: DOS keeps its data beside its code, and each write discards the page.
 */
export class Jit {
  isOn = false;
  events = 0;
  /** Since the last restore. */
  compiledBytes = 0;
  readonly #compiler: Compiler;
  readonly #clock: Clock;
  readonly #policy: boolean | "always";
  #began = 0;
  #windowEnd = 0;
  #quietWindows = 0;
  #neededWindows = QUIET_WINDOWS;
  #blocks = 0;
  #shortWindows = 0;

  constructor(compiler: Compiler, clock: Clock, policy: boolean | "always") {
    this.#compiler = compiler;
    this.#clock = clock;
    this.#policy = policy;
  }

  reset(): void {
    this.#compiler.discardAll();
    this.#compiler.takeBlocks();
    this.#quietWindows = this.#blocks = this.#shortWindows = this.events = this.compiledBytes = 0;
    this.#neededWindows = QUIET_WINDOWS;
    this.#began = this.#clock.instructions;
    this.#windowEnd = this.#clock.instructions + WINDOW_INSTRUCTIONS;
    this.isOn = false;
  }

  save(): JitState {
    const { events, compiledBytes } = this;
    this.#blocks += this.#compiler.takeBlocks();
    return {
      ...{ events, compiledBytes, began: this.#began, windowEnd: this.#windowEnd, quietWindows: this.#quietWindows },
      ...{ neededWindows: this.#neededWindows, blocks: this.#blocks, shortWindows: this.#shortWindows },
    };
  }

  restore(state: JitState): void {
    ({ events: this.events, compiledBytes: this.compiledBytes, began: this.#began } = state);
    ({ windowEnd: this.#windowEnd, quietWindows: this.#quietWindows } = state);
    ({ neededWindows: this.#neededWindows, blocks: this.#blocks, shortWindows: this.#shortWindows } = state);
  }

  /** Between slices. A guest that `hasFaulted` is likely to be running through data, which compiles to huge modules. */
  update(hasFaulted: boolean): void {
    this.#compiler.install();
    const { instructions } = this.#clock;
    if (instructions >= this.#windowEnd) {
      this.#quietWindows = this.events <= QUIET_EVENTS ? this.#quietWindows + 1 : 0;
      this.#windowEnd = instructions + WINDOW_INSTRUCTIONS;
      this.events = 0;
      this.#judgeBlocks();
    }
    const isQuiet = this.#quietWindows >= this.#neededWindows && this.events <= QUIET_EVENTS;
    const isAffordable = this.compiledBytes <= BUDGET.bytes + BUDGET.bytesPerInstruction * (instructions - this.#began);
    const pays = isQuiet && isAffordable && !hasFaulted && this.#clock.fastestPeriod >= SHORTEST_TIMER_MS;
    this.isOn = this.#policy === "always" || (this.#policy && pays);
  }

  accept(...module: CompiledModule): void {
    this.compiledBytes += this.#compiler.accept(...module);
  }

  #judgeBlocks(): void {
    const blocks = this.#blocks + this.#compiler.takeBlocks();
    this.#blocks = 0;
    this.#shortWindows = blocks > SHORT_BLOCKS.blocks ? this.#shortWindows + 1 : 0;
    if (this.#shortWindows < SHORT_BLOCKS.windows) return;
    this.#quietWindows = this.#shortWindows = 0;
    this.#neededWindows *= SHORT_BLOCKS.patience;
  }
}

import type { Chipset } from "./chipset.js";
import { INSTRUCTIONS_PER_MS } from "./devices/device.js";
import { SHORTEST_PERIOD } from "./devices/pit.js";
import type { Bus } from "./v86/index.js";

export { INSTRUCTIONS_PER_MS };

/** Time is the count of instructions, and the timers follow it. Nothing here reads the host's clock. */
export class Clock {
  /** Instructions executed, or idled through, before the processor's own counter was last zeroed. */
  readonly state = { instructions: 0 };
  readonly #bus: Bus;
  readonly #chipset: Chipset;

  constructor(bus: Bus, chipset: Chipset) {
    this.#bus = bus;
    this.#chipset = chipset;
  }

  get instructions(): number {
    return this.state.instructions + this.#bus.counter;
  }

  /** Milliseconds since power-on. */
  get now(): number {
    return this.instructions / INSTRUCTIONS_PER_MS;
  }

  /** Whether a run until this time would be over. */
  hasReached(ms: number): boolean {
    return this.instructions >= Math.ceil(ms * INSTRUCTIONS_PER_MS);
  }

  /** The shortest period at which the guest has asked for interrupts, in milliseconds. */
  get fastestPeriod(): number {
    return Math.min(this.#chipset.pit.period, this.#chipset.rtc.period);
  }

  /** Moves time on without executing anything, and zeroes the processor's counter, which has only 32 bits. */
  advance(instructions: number): void {
    this.state.instructions = this.instructions + instructions;
    this.#bus.zeroCounter();
  }

  /** Raises the interrupts that are due, and gives the instruction count at which to ask again. */
  runTimers(): number {
    return Math.max(this.#chipset.update(), this.instructions + (this.#chipset.pit.isTooFast ? SHORTEST_PERIOD : 1));
  }

  /** Sets the real-time clock, in milliseconds since 1970. */
  setDate(date: number): void {
    this.#chipset.rtc.setDate(new Date(date));
  }

  /** Starts the system timer's period afresh, so that a whole tick passes before the next interrupt. */
  restartTick(): void {
    this.#chipset.pit.restartTick();
  }
}

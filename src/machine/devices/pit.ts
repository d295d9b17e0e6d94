import { INSTRUCTIONS_PER_MS, OPEN_BUS, portRange, type PortDevice } from "./device.js";
import { PitCounter } from "./pit-counter.js";

const PORT = { counter0: 0x40, control: 0x43, systemControl: 0x61 };
const CLOCKS_PER_MS = 1193.1816666;
const CLOCKS_PER_INSTRUCTION = CLOCKS_PER_MS / INSTRUCTIONS_PER_MS;
const CONTROL = { access: 0x30, settings: 0x3f };
const READ_BACK = { noStatus: 0x10, noCount: 0x20 };
const SYSTEM_CONTROL = { gate2: 0x01, writable: 0x0f, refresh: 0x10, out2: 0x20 };
/** What an AT's BIOS gives counter 1, which asks for a memory refresh every 15 microseconds. */
const REFRESH = { control: 0x14, count: 18 };

/** In instructions. This caps the timer at 100,000 interrupts a second. */
export const SHORTEST_PERIOD = 100;

export interface PitWiring {
  /** In instructions. */
  now(): number;
  /** A rising edge on IRQ 0. */
  interrupt(): void;
  /** The time of the next interrupt may have changed. */
  reschedule(): void;
}

/** The 8254 timer, and port 61h, which has the gate and the output of its counter 2. */
export class Pit implements PortDevice {
  readonly ports = [...portRange(PORT.counter0, 4), PORT.systemControl];
  readonly #counters = [new PitCounter(), new PitCounter(), new PitCounter()] as const;
  readonly state = { counters: this.#counters.map(({ state }) => state), systemControl: 0, nextInterrupt: Infinity };
  readonly #wiring: PitWiring;

  constructor(wiring: PitWiring) {
    this.#wiring = wiring;
    const [, refresh, speaker] = this.#counters;
    refresh.writeControl(REFRESH.control, 0);
    refresh.write(REFRESH.count, 0);
    speaker.setGate(false, 0);
  }

  /** The time between interrupts, in milliseconds. */
  get period(): number {
    return this.#counters[0].period / CLOCKS_PER_MS;
  }

  get isTooFast(): boolean {
    return this.period * INSTRUCTIONS_PER_MS < SHORTEST_PERIOD;
  }

  /** Raises the interrupt if it is due, and gives the time of the next. */
  update(): number {
    if (this.#wiring.now() >= this.state.nextInterrupt) {
      this.#wiring.interrupt();
      this.#schedule();
    }
    return this.state.nextInterrupt;
  }

  /** Starts counter 0 afresh, so that a whole period passes before the next interrupt. */
  restartTick(): void {
    this.#counters[0].restart(this.#clocks);
    this.#schedule();
    this.#wiring.reschedule();
  }

  read(port: number): number {
    const now = this.#clocks;
    if (port !== PORT.systemControl) return this.#counters[port - PORT.counter0]?.read(now) ?? OPEN_BUS;
    const refresh = Math.floor(now / REFRESH.count) % 2 ? SYSTEM_CONTROL.refresh : 0;
    return this.state.systemControl | refresh | (this.#counters[2].out(now) ? SYSTEM_CONTROL.out2 : 0);
  }

  write(port: number, value: number): void {
    const now = this.#clocks;
    const index = port === PORT.control ? value >> 6 : port - PORT.counter0;
    const counter = this.#counters[index];
    if (port === PORT.systemControl) {
      this.state.systemControl = value & SYSTEM_CONTROL.writable;
      this.#counters[2].setGate((value & SYSTEM_CONTROL.gate2) !== 0, now);
    } else if (!counter) this.#readBack(value, now);
    else if (port !== PORT.control) this.#program(counter, () => counter.write(value, now));
    else if (value & CONTROL.access) this.#program(counter, () => counter.writeControl(value & CONTROL.settings, now));
    else counter.latchCount(now);
  }

  get #clocks(): number {
    return this.#wiring.now() * CLOCKS_PER_INSTRUCTION;
  }

  #program(counter: PitCounter, change: () => void): void {
    if (counter !== this.#counters[0]) return change();
    this.update();
    const wasHigh = counter.out(this.#clocks);
    change();
    if (!wasHigh && counter.out(this.#clocks)) this.#wiring.interrupt();
    this.#schedule();
    this.#wiring.reschedule();
  }

  #readBack(command: number, now: number): void {
    for (const [index, counter] of this.#counters.entries()) {
      if (!(command & (2 << index))) continue;
      if (!(command & READ_BACK.noCount)) counter.latchCount(now);
      if (!(command & READ_BACK.noStatus)) counter.latchStatus(now);
    }
  }

  #schedule(): void {
    this.state.nextInterrupt = Math.ceil(this.#counters[0].nextRise(this.#clocks) / CLOCKS_PER_INSTRUCTION);
  }
}

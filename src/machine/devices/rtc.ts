import { INSTRUCTIONS_PER_MS, OPEN_BUS, type Wire, type PortDevice } from "./device.js";
import * as calendar from "./rtc-calendar.js";

const PORT = { index: 0x70, data: 0x71 };
const REGISTER = { a: 0x0a, b: 0x0b, c: 0x0c, d: 0x0d, shutdown: 0x0f, ps2Century: 0x37 };
const A = { rate: 0x0f, divider: 0x70, running: 0x20, reset: 0x60, updating: 0x80, initial: 0x26 };
const B = { set: 0x80, initial: 0x02 };
/** Enable bits in register B, and flags in register C. */
const EVENT = { update: 0x10, alarm: 0x20, periodic: 0x40, all: 0x70 };
const INTERRUPT_REQUEST = 0x80;
const BATTERY_GOOD = 0x80;
const SECOND = 1000 * INSTRUCTIONS_PER_MS;
const CRYSTAL_HZ = 32_768;
/** How long before the time changes the chip says that it is about to. */
const UPDATE_WARNING = 0.244 * INSTRUCTIONS_PER_MS;

export interface RtcWiring {
  /** In instructions. */
  now(): number;
  irq: Wire;
  /** The time of the next interrupt may have changed. */
  reschedule(): void;
  onUnsupportedMode(): void;
}

/** The MC146818 real-time clock and its 128 bytes of CMOS RAM. It catches up with the time when it is looked at. */
export class Rtc implements PortDevice {
  readonly ports = [PORT.index, PORT.data];
  readonly state: {
    cmos: Uint8Array;
    index: number;
    a: number;
    b: number;
    flags: number;
    /** When the current second began. */
    secondStart: number;
    /** The periodic flag has been brought up to this time. */
    updatedTo: number;
  };
  readonly #wiring: RtcWiring;

  constructor(cmos: Uint8Array, date: Date, wiring: RtcWiring) {
    calendar.writeTime(cmos, B.initial, calendar.timeOf(date));
    this.state = { cmos, index: 0, a: A.initial, b: B.initial, flags: 0, secondStart: 0, updatedTo: 0 };
    this.#wiring = wiring;
  }

  /** The time between periodic interrupts, in milliseconds. */
  get period(): number {
    return this.state.b & EVENT.periodic ? this.#periodicInterval / INSTRUCTIONS_PER_MS : Infinity;
  }

  /** What the BIOS is to do after a reset. */
  get shutdownCode(): number {
    return this.state.cmos[REGISTER.shutdown] ?? 0;
  }

  set shutdownCode(code: number) {
    this.state.cmos[REGISTER.shutdown] = code;
  }

  /** Sets the clock to the very start of a second. */
  setDate(date: Date): void {
    const { state } = this;
    this.#catchUp();
    calendar.writeTime(state.cmos, state.b, calendar.timeOf(date));
    state.secondStart = state.updatedTo = this.#wiring.now();
    this.#wiring.reschedule();
  }

  /** Raises the interrupt if it is due, and gives the time at which it next may be. */
  update(): number {
    const { state } = this;
    if (!(state.b & EVENT.all) || !this.#isRunning) return Infinity;
    this.#catchUp();
    const interval = Math.min(SECOND, state.b & EVENT.periodic ? this.#periodicInterval : SECOND);
    return state.secondStart + Math.ceil((this.#intervalsTo(state.updatedTo, interval) + 1) * interval);
  }

  read(port: number): number {
    const { state } = this;
    if (port === PORT.index) return OPEN_BUS;
    this.#catchUp();
    if (state.index === REGISTER.a) return state.a | (this.#isAboutToUpdate ? A.updating : 0);
    if (state.index === REGISTER.b) return state.b;
    if (state.index === REGISTER.d) return BATTERY_GOOD;
    if (state.index !== REGISTER.c) return state.cmos[state.index] ?? 0;
    const flags = state.flags | (this.#isRequesting ? INTERRUPT_REQUEST : 0);
    state.flags = 0;
    this.#wiring.irq(false);
    return flags;
  }

  write(port: number, value: number): void {
    const { state } = this;
    if (port === PORT.index) {
      // Bit 7 masks the NMI, which nothing here raises.
      state.index = (value & 0x7f) === REGISTER.ps2Century ? calendar.CENTURY : value & 0x7f;
      return;
    }
    this.#catchUp();
    if (state.index === REGISTER.a) this.#writeA(value);
    else if (state.index === REGISTER.b) this.#writeB(value);
    else if (state.index !== REGISTER.c && state.index !== REGISTER.d) state.cmos[state.index] = value;
    if (calendar.DATE_REGISTERS.includes(state.index)) calendar.correctWeekday(state.cmos, state.b);
  }

  get #isRunning(): boolean {
    return (this.state.a & A.divider) === A.running;
  }

  get #isRequesting(): boolean {
    return (this.state.flags & this.state.b & EVENT.all) !== 0;
  }

  get #isAboutToUpdate(): boolean {
    const { b, secondStart } = this.state;
    return this.#isRunning && !(b & B.set) && this.#wiring.now() >= secondStart + SECOND - UPDATE_WARNING;
  }

  get #periodicInterval(): number {
    const rate = this.state.a & A.rate;
    // Rates 1 and 2 repeat 8 and 9.
    return rate === 0 ? Infinity : (SECOND * 2 ** ((rate < 3 ? rate + 7 : rate) - 1)) / CRYSTAL_HZ;
  }

  #writeA(value: number): void {
    const { state } = this;
    const wasRunning = this.#isRunning;
    state.a = value & ~A.updating;
    // The first update comes half a second after the divider leaves reset.
    if (this.#isRunning && !wasRunning) state.secondStart = (state.updatedTo = this.#wiring.now()) - SECOND / 2;
    if (!this.#isRunning && (value & A.reset) !== A.reset) this.#wiring.onUnsupportedMode();
    this.#wiring.reschedule();
  }

  #writeB(value: number): void {
    const { state } = this;
    const { binary, hours24 } = calendar.FORMAT;
    if ((state.b ^ value) & (binary | hours24))
      calendar.writeTime(state.cmos, value, calendar.readTime(state.cmos, state.b));
    state.b = value & B.set ? value & ~EVENT.update : value;
    this.#wiring.irq(this.#isRequesting);
    this.#wiring.reschedule();
  }

  #catchUp(): void {
    const { state } = this;
    if (!this.#isRunning) return;
    const [now, interval] = [this.#wiring.now(), this.#periodicInterval];
    if (this.#intervalsTo(now, interval) > this.#intervalsTo(state.updatedTo, interval)) state.flags |= EVENT.periodic;
    state.updatedTo = now;
    for (; now >= state.secondStart + SECOND; state.secondStart += SECOND) if (!(state.b & B.set)) this.#addSecond();
    if (this.#isRequesting) this.#wiring.irq(true);
  }

  #intervalsTo(time: number, interval: number): number {
    return Math.floor((time - this.state.secondStart) / interval);
  }

  #addSecond(): void {
    const { state } = this;
    const time = calendar.readTime(state.cmos, state.b);
    calendar.addSecond(time);
    calendar.writeTime(state.cmos, state.b, time);
    state.flags |= EVENT.update | (calendar.isAlarmTime(state.cmos) ? EVENT.alarm : 0);
    if (state.b & calendar.FORMAT.daylightSaving && calendar.isDaylightSavingChange(time))
      this.#wiring.onUnsupportedMode();
  }
}

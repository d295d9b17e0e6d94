import { INSTRUCTIONS_PER_MS, OPEN_BUS, type PortDevice, type Wire } from "./device.js";
import type { Dma } from "./dma.js";
import type { FloppyCable } from "./floppy-cable.js";
import {
  ST0,
  formatTrack,
  readId,
  transferSectors,
  type Channel,
  type Result,
  type Track,
} from "./floppy-operations.js";

export const FLOPPY_DMA_CHANNEL = 2;

const PORT = { output: 0x3f2, status: 0x3f4, data: 0x3f5, input: 0x3f7 };
/** The digital output register. Each drive's motor has a bit, from `motor` up. */
const OUTPUT = { drive: 0x03, running: 0x04, gate: 0x08, motor: 0x10 };
const STATUS = { busy: 0x10, nonDma: 0x20, toHost: 0x40, ready: 0x80 };
const ST3 = { always: 0x28, track0: 0x10, writeProtected: 0x40 };
const RATE = { bits: 0x03, initial: 2, reset: 0x80 };
const DISK_CHANGED = 0x80;
const OPCODE_BITS = 0x1f;
const LOCK = { opcode: 0x80, result: 0x10, dumped: 0x80 };
const CONFIGURATION = { initial: 0x20, impliedSeek: 0x40 };
const NON_DMA = 0x01;
const VERSION_82077 = 0x90;
const UNITS = [0, 1, 2, 3];
/** A seek or a transfer takes this long, so that its interrupt comes after the command has been given. */
const COMMAND_TIME = INSTRUCTIONS_PER_MS;
const TURN_TIME = 200 * INSTRUCTIONS_PER_MS;

/** By opcode: the name, and the number of parameters. */
const COMMANDS = {
  0x03: ["specify", 2],
  0x04: ["senseDrive", 1],
  0x05: ["write", 8],
  0x06: ["read", 8],
  0x07: ["recalibrate", 1],
  0x08: ["senseInterrupt", 0],
  0x0a: ["readId", 1],
  0x0d: ["format", 5],
  0x0e: ["dumpRegisters", 0],
  0x0f: ["seek", 2],
  0x10: ["version", 0],
  0x12: ["perpendicular", 1],
  0x13: ["configure", 3],
  0x14: ["lock", 0],
} as const;
/** READ TRACK, the two for deleted data, VERIFY and the three scans; then the two relative seeks. */
const LACKED = { opcodes: [0x02, 0x09, 0x0c, 0x16, 0x11, 0x19, 0x1d], bytes: [0x8f, 0xcf] };

export interface FloppyControllerWiring {
  /** In instructions. */
  now(): number;
  irq: Wire;
  dma: Dma;
  cable: FloppyCable;
  /** The time of the next interrupt may have changed. */
  reschedule(): void;
  onUnsupportedCommand(): void;
}

/** The 82077AA floppy disk controller, in its AT mode. */
export class FloppyController implements PortDevice {
  readonly ports = Object.values(PORT);
  readonly state = {
    output: OUTPUT.running | OUTPUT.gate,
    rate: RATE.initial,
    cylinders: UNITS.map(() => 0),
    timings: [0, 0],
    configuration: [CONFIGURATION.initial, 0],
    isLocked: false,
    ...idle(),
  };
  readonly #wiring: FloppyControllerWiring;

  constructor(wiring: FloppyControllerWiring) {
    this.#wiring = wiring;
  }

  /** Leaves the controller as a BIOS does after a transfer: the drive selected and turning, its head on that cylinder. */
  showTransfer(unit: number, cylinder: number): void {
    const { state } = this;
    const { rate, steps } = this.#wiring.cable.densityIn(unit);
    state.output = (OUTPUT.motor << unit) | OUTPUT.gate | OUTPUT.running | unit;
    state.rate = rate;
    state.cylinders[unit] = steps * cylinder;
  }

  /** Ends a command that is due, and gives the time at which one next may be. */
  update(): number {
    const { state } = this;
    const now = this.#wiring.now();
    for (; state.seeks[0] && state.seeks[0].due <= now; state.seeks.shift()) {
      state.interrupts.push(state.seeks[0].status);
      this.#interrupt(true);
    }
    if (state.due <= now) this.#operate();
    return Math.min(state.due, state.seeks[0]?.due ?? Infinity);
  }

  read(port: number): number {
    const { state } = this;
    if (port === PORT.output) return state.output;
    if (port === PORT.status) return this.#status;
    if (port === PORT.input) return this.#wiring.cable.isChanged(this.#unit) ? OPEN_BUS : OPEN_BUS & ~DISK_CHANGED;
    const isData = state.toHost.length > 0;
    const byte = (isData ? state.toHost : state.result).shift() ?? 0;
    this.#interrupt(false);
    if (isData) this.#interrupt(true);
    return byte;
  }

  write(port: number, value: number): void {
    const { state } = this;
    if (port === PORT.output) {
      const wasRunning = state.output & OUTPUT.running;
      state.output = value;
      if (!(wasRunning && value & OUTPUT.running)) this.#reset();
      this.#interrupt(state.isInterrupting);
    } else if (port !== PORT.data) {
      state.rate = value & RATE.bits;
      if (port === PORT.status && value & RATE.reset) this.#reset();
    } else if ((this.#status & (STATUS.ready | STATUS.toHost)) === STATUS.ready) this.#takeByte(value);
  }

  get #unit(): number {
    return this.state.output & OUTPUT.drive;
  }

  get #status(): number {
    const { output, seeks, interrupts, command, result, toHost, wanted, due } = this.state;
    if (!(output & OUTPUT.running)) return 0;
    const seeking = [...seeks.map(({ status }) => status), ...interrupts].filter((status) => status & ST0.seekEnd);
    const drives = seeking.reduce((bits, status) => bits | (1 << (status & OUTPUT.drive)), 0);
    if (due !== Infinity) return drives | STATUS.busy;
    const isBusy = command.length + result.length > 0;
    const nonDma = toHost.length + wanted > 0 ? STATUS.nonDma : 0;
    return drives | STATUS.ready | nonDma | (isBusy ? STATUS.busy : 0) | (result.length > 0 ? STATUS.toHost : 0);
  }

  /** As it leaves its reset, the controller polls the four drives, and has an interrupt to sense for each. */
  #reset(): void {
    const { state } = this;
    Object.assign(state, idle());
    if (!state.isLocked) state.configuration = [CONFIGURATION.initial, 0];
    this.#interrupt(false);
    if (!(state.output & OUTPUT.running)) return;
    state.interrupts = UNITS.map((unit) => ST0.polled | unit);
    this.#interrupt(true);
  }

  #takeByte(byte: number): void {
    const { state } = this;
    if (state.wanted > 0) {
      this.#interrupt(false);
      return state.fromHost.push(byte) < state.wanted ? this.#interrupt(true) : this.#operate();
    }
    state.command.push(byte);
    const [opcode = 0] = state.command;
    const isLacked = LACKED.opcodes.includes(opcode & OPCODE_BITS) || LACKED.bytes.includes(opcode);
    if (isLacked) this.#wiring.onUnsupportedCommand();
    const [name, parameters = 0] = isLacked ? [] : commandOf(opcode);
    if (state.command.length <= parameters) return;
    if (name === "read" || name === "write" || name === "readId" || name === "format") this.#operateLater(COMMAND_TIME);
    else state.result = this.#control(name, state.command.splice(0));
  }

  /** The commands that do not read or write the disk. */
  #control(name: string | undefined, [opcode = 0, ...parameters]: number[]): number[] {
    const { state } = this;
    const [select = 0, cylinder = 0] = parameters;
    const unit = select & OUTPUT.drive;
    if (name === "specify") state.timings = parameters;
    else if (name === "configure") state.configuration = parameters.slice(1);
    else if (name === "seek" || name === "recalibrate") this.#seek(unit, cylinder, name === "recalibrate");
    else if (name === "version") return [VERSION_82077];
    else if (name === "lock") {
      state.isLocked = (opcode & LOCK.opcode) !== 0;
      return [state.isLocked ? LOCK.result : 0];
    } else if (name === "dumpRegisters") {
      return [...state.cylinders, ...state.timings, 0, state.isLocked ? LOCK.dumped : 0, ...state.configuration];
    } else if (name === "senseDrive") {
      const isAtTrack0 = this.#wiring.cable.hasDrive(this.#unit) && state.cylinders[this.#unit] === 0;
      const protection = this.#wiring.cable.isProtected(this.#unit) ? ST3.writeProtected : 0;
      return [ST3.always | protection | (isAtTrack0 ? ST3.track0 : 0) | (select & (ST0.head | OUTPUT.drive))];
    } else if (name === "senseInterrupt" && state.interrupts.length > 0) {
      const status = state.interrupts.shift()!;
      this.#interrupt(false);
      return [status, state.cylinders[status & OUTPUT.drive]!];
    } else if (name !== "perpendicular") return [ST0.invalid];
    return [];
  }

  #seek(unit: number, cylinder: number, needsTrack0: boolean): void {
    const { state } = this;
    const failure = needsTrack0 && !this.#wiring.cable.hasDrive(this.#unit) ? ST0.abnormal | ST0.equipmentCheck : 0;
    this.#step(unit, cylinder);
    // Each drive has one status to sense, which is its latest.
    state.interrupts = state.interrupts.filter((status) => (status & OUTPUT.drive) !== unit && status & ST0.seekEnd);
    state.seeks = state.seeks.filter(({ status }) => (status & OUTPUT.drive) !== unit);
    state.seeks.push({ due: this.#wiring.now() + COMMAND_TIME, status: ST0.seekEnd | failure | unit });
    this.#wiring.reschedule();
  }

  #step(unit: number, cylinder: number): void {
    if (cylinder !== this.state.cylinders[unit]) this.#wiring.cable.step(this.#unit);
    this.state.cylinders[unit] = cylinder;
  }

  #operateLater(delay: number): void {
    this.state.due = this.#wiring.now() + delay;
    this.#wiring.reschedule();
  }

  /** Without DMA, a write is begun again whenever the host has given the bytes that it lacked. */
  #operate(): void {
    const { state } = this;
    const [opcode = 0, select = 0, cylinder = 0] = state.command;
    const [name] = commandOf(opcode);
    const isTransfer = name === "read" || name === "write";
    if (isTransfer && state.configuration[0]! & CONFIGURATION.impliedSeek) this.#step(select & OUTPUT.drive, cylinder);
    const isTurning = state.output & (OUTPUT.motor << this.#unit);
    const track = isTurning && this.#wiring.cable.trackAt(this.#unit, state.cylinders[this.#unit]!, state.rate);
    // With no index pulse the command does not end, until a reset.
    if (!track) return this.#operateLater(TURN_TIME);
    state.due = Infinity;
    state.wanted = 0;
    const result = this.#resultOn(track, name);
    if (state.wanted === 0) Object.assign(state, { command: [], fromHost: [], result });
    this.#interrupt(true);
  }

  #resultOn(track: Track, name: string | undefined): Result {
    const { command, timings } = this.state;
    const channel = timings[1]! & NON_DMA ? this.#dataPort(name === "read") : this.#dmaChannel(name === "read");
    if (name === "read" || name === "write") return transferSectors(name, command, track, channel);
    if (name === "readId") return readId(command, track, (this.#wiring.now() / TURN_TIME) % 1);
    const result = formatTrack(command, track, channel);
    if (!result) this.#wiring.onUnsupportedCommand();
    return result ?? [ST0.invalid];
  }

  #dmaChannel(isToHost: boolean): Channel {
    return (bytes) => {
      if (!(this.state.output & OUTPUT.gate)) return "overrun";
      for (const [index, byte] of bytes.entries()) {
        const cycle = this.#wiring.dma.cycle(FLOPPY_DMA_CHANNEL, isToHost ? byte : undefined);
        if (!cycle) return "overrun";
        bytes[index] = cycle.byte;
        if (cycle.isLast) return "last";
      }
      return "more";
    };
  }

  #dataPort(isToHost: boolean): Channel {
    const { state } = this;
    let taken = 0;
    return (bytes) => {
      if (isToHost) state.toHost.push(...bytes);
      else if (taken + bytes.length <= state.fromHost.length)
        bytes.set(state.fromHost.slice(taken, (taken += bytes.length)));
      else state.wanted = taken + bytes.length;
      return state.wanted > 0 ? "overrun" : "more";
    };
  }

  #interrupt(isHigh: boolean): void {
    this.state.isInterrupting = isHigh;
    this.#wiring.irq(isHigh && (this.state.output & OUTPUT.gate) !== 0);
  }
}

/** The part of the state that a reset clears. */
function idle() {
  return {
    command: [] as number[],
    result: [] as number[],
    /** When the command that is in progress ends. */
    due: Infinity,
    seeks: [] as { due: number; status: number }[],
    /** The first status byte of each interrupt that is yet to be sensed. */
    interrupts: [] as number[],
    isInterrupting: false,
    /** Without DMA: the bytes that are yet to be read; those that were written, and how many are needed to go on. */
    toHost: [] as number[],
    fromHost: [] as number[],
    wanted: 0,
  };
}

function commandOf(opcode: number): (typeof COMMANDS)[keyof typeof COMMANDS] | [] {
  return COMMANDS[(opcode & OPCODE_BITS) as keyof typeof COMMANDS] ?? [];
}

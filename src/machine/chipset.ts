import type { MouseMove } from "../contract/script-items.js";
import type { Caveat } from "../contract/transcript.js";
import { DEVICE_CAVEATS, type DeviceCaveat } from "./devices/caveats.js";
import { OPEN_BUS, type Wire, type PortDevice } from "./devices/device.js";
import { Dma } from "./devices/dma.js";
import type { FloppyCable } from "./devices/floppy-cable.js";
import { FloppyController } from "./devices/floppy-controller.js";
import { KeyboardController } from "./devices/keyboard-controller.js";
import { ParallelPort } from "./devices/parallel-port.js";
import { Pic } from "./devices/pic.js";
import { Pit } from "./devices/pit.js";
import { Raster } from "./devices/raster.js";
import { Rtc } from "./devices/rtc.js";
import { SystemPort } from "./devices/system-port.js";
import { Uart } from "./devices/uart.js";
import type { Bus, GuestMemory, Ports, Width } from "./v86/index.js";

const IRQ = { timer: 0, keyboard: 1, serial: 4, floppy: 6, parallel: 7, rtc: 8, mouse: 12 };
const COPROCESSOR_PORT = 0xf0;
/** Those of the interrupt controllers, the keyboard controller and A20, which change only with an interrupt or a write. */
const STEADY_PORTS = [0x20, 0x21, 0xa0, 0xa1, 0x60, 0x64, 0x92];
const TIMER_PORTS = [0x40, 0x43];
const POWER_ON_DATE = new Date(Date.UTC(1992, 0, 1));

export interface ChipsetEvents {
  /** In instructions. */
  now(): number;
  onReset(): void;
  /** The time of the next interrupt may have changed. */
  onTimerChange(): void;
  onRasterRead(): void;
  /** A handler of IRQ 13 has written to the coprocessor's port. */
  onCoprocessorCleared(): void;
  onCaveat(caveat: Caveat): void;
}

/** The board's devices, wired to each other and to the processor. Other ports go to v86's devices. */
export class Chipset implements Ports {
  readonly pit: Pit;
  readonly rtc: Rtc;
  readonly keyboard: KeyboardController;
  readonly serial: Uart;
  readonly parallel: ParallelPort;
  readonly raster: Raster;
  /** That of every device. */
  readonly state: object[] = [];
  /** How often the guest has used the ports that a loop may use while it only waits. No snapshot holds it. */
  readonly accesses = { steady: 0, timer: 0 };
  readonly #pic: Pic;
  readonly #systemPort: SystemPort;
  readonly #bus: Bus;
  readonly #events: ChipsetEvents;
  readonly #byPort = new Map<number, PortDevice>();
  #floppyController: FloppyController | undefined;

  constructor(bus: Bus, events: ChipsetEvents) {
    this.#bus = bus;
    this.#events = events;
    const { now, onTimerChange: reschedule, onReset: reset } = events;
    const irq = (number: number): Wire => this.setIrq.bind(this, number);
    const caveat = (code: DeviceCaveat) => () => this.noteCaveat(code);
    const a20: Wire = (isOpen) => this.setA20(isOpen);

    this.#pic = new Pic({ intr: (isHigh) => bus.setIntr(isHigh), onUnsupportedMode: caveat("pic-mode") });
    this.pit = new Pit({ now, reschedule, interrupt: () => [true, false].forEach(irq(IRQ.timer)) });
    this.rtc = new Rtc(bus.cmos, POWER_ON_DATE, {
      now,
      reschedule,
      irq: irq(IRQ.rtc),
      onUnsupportedMode: caveat("rtc-mode"),
    });
    this.keyboard = new KeyboardController({
      now,
      reschedule,
      a20,
      reset,
      keyboardIrq: irq(IRQ.keyboard),
      mouseIrq: irq(IRQ.mouse),
      isKeyboardIrqInService: () => this.#pic.isInService(IRQ.keyboard),
      onUnsupportedCommand: caveat("keyboard-command"),
    });
    this.serial = new Uart({ irq: irq(IRQ.serial) });
    this.parallel = new ParallelPort(irq(IRQ.parallel));
    this.raster = new Raster({
      now,
      registers: () => bus.rasterRegisters,
      onRead: () => {
        bus.resetAttributeFlipFlop();
        events.onRasterRead();
      },
    });
    this.#systemPort = new SystemPort(a20, reset);
    this.#attach([
      this.#pic,
      this.pit,
      this.rtc,
      this.keyboard,
      this.serial,
      this.parallel,
      this.raster,
      this.#systemPort,
      { ports: [COPROCESSOR_PORT], state: {}, read: () => OPEN_BUS, write: events.onCoprocessorCleared },
    ]);
    bus.connect({ setIrq: (number, isHigh) => this.setIrq(number, isHigh), reset });
  }

  /** Adds the devices that reach the memory and the drives, before the first snapshot. */
  addFloppyPath(cable: FloppyCable, memory: GuestMemory): { dma: Dma; floppyController: FloppyController } {
    const dma = new Dma({
      readPhysical: (address) => memory.readPhysical(address),
      writePhysical: (address, value) => memory.writePhysical(address, value),
      onMemoryToMemory: () => this.noteCaveat("dma"),
    });
    const floppyController = (this.#floppyController = new FloppyController({
      dma,
      cable,
      now: this.#events.now,
      reschedule: this.#events.onTimerChange,
      irq: (isHigh) => this.setIrq(IRQ.floppy, isHigh),
      onUnsupportedCommand: () => this.noteCaveat("floppy-controller"),
    }));
    this.#attach([dma, floppyController]);
    return { dma, floppyController };
  }

  /** Whether the processor would take an interrupt now, if its flag allowed it. */
  get isInterruptPending(): boolean {
    return this.#pic.state.isRequesting;
  }

  /** Whether a code of a key has yet to be read, or INT 9 has yet to finish with it. */
  get isKeyOnItsWay(): boolean {
    return this.keyboard.isBusy || this.#pic.isInService(IRQ.keyboard);
  }

  /** Gives the milliseconds that the mouse takes to report it. */
  moveMouse(move: MouseMove): number {
    if (!this.keyboard.mouse.isInUse) {
      const message =
        'The mouse of "input" moved while no driver had turned it on. Load one first, and put a wait before the move.';
      this.#events.onCaveat({ code: "mouse-unused", message });
    }
    return this.keyboard.moveMouse(move);
  }

  /** While one is pending: its handler runs next, and returns to where the processor is, with interrupts on. */
  admitInterrupt(): void {
    this.#bus.admitInterrupt();
  }

  /** Port 92h and the keyboard controller drive this one line. The last to be written wins, and both show it. */
  setA20(isOpen: boolean): void {
    this.keyboard.noteA20(isOpen);
    this.#systemPort.noteA20(isOpen);
    this.#bus.setA20(isOpen);
  }

  /** After the processor has stopped for a reset: carries it out. The rest of the board keeps its state. */
  resetProcessor(): void {
    this.#bus.resetProcessor();
  }

  setIrq(irq: number, isHigh: boolean): void {
    this.#pic.setIrq(irq, isHigh);
  }

  /** The interrupt acknowledge cycle, which gives the vector. */
  acknowledgeInterrupt(): number {
    // A guest that only reads the fast counter misses nothing.
    if (this.pit.isTooFast && !this.#pic.isMasked(IRQ.timer)) this.noteCaveat("fast-timer");
    return this.#pic.acknowledge();
  }

  /** Raises the interrupts that are due, and gives the time of the next, in instructions. */
  update(): number {
    const floppy = this.#floppyController?.update() ?? Infinity;
    return Math.min(this.pit.update(), this.rtc.update(), this.keyboard.update(), floppy);
  }

  noteCaveat(code: DeviceCaveat): void {
    this.#events.onCaveat({ code, message: DEVICE_CAVEATS[code] });
  }

  /** An access that is too wide for its device is made in halves, as on the ISA bus. */
  read(port: number, width: Width): number {
    const device = this.#byPort.get(port);
    if (width === 1 && device) this.#count(port);
    if (width === 1) return device ? device.read(port) : (this.#bus.read(port, 1) ?? OPEN_BUS);
    const half = (width / 2) as Width;
    return this.#bus.read(port, width) ?? this.read(port, half) | (this.read(port + half, half) << (8 * half));
  }

  write(port: number, width: Width, value: number): void {
    const device = this.#byPort.get(port);
    if (width === 1 && device) this.#count(port);
    if (width === 1 && device) return device.write(port, value);
    if (this.#bus.write(port, width, value) || width === 1) return;
    const half = (width / 2) as Width;
    this.write(port, half, value & ((1 << (8 * half)) - 1));
    this.write(port + half, half, value >>> (8 * half));
  }

  #count(port: number): void {
    if (STEADY_PORTS.includes(port)) this.accesses.steady++;
    else if (TIMER_PORTS.includes(port)) this.accesses.timer++;
  }

  #attach(devices: PortDevice[]): void {
    for (const device of devices) {
      for (const port of device.ports) this.#byPort.set(port, device);
      this.#bus.takeOver(device.ports);
      this.state.push(device.state);
    }
  }
}

import type { RasterRegisters } from "../devices/raster.js";
import { FLAG, HOOK, INTERRUPT_ACKNOWLEDGE, V86 } from "./layout.js";
import { resetProcessor } from "./reset.js";
import type { Emulator } from "./types.js";
import { rasterRegistersOf } from "./vga-registers.js";

export type Width = 1 | 2 | 4;

/** What the processor's IN and OUT reach. */
export interface Ports {
  read(port: number, width: Width): number;
  write(port: number, width: Width, value: number): void;
}

/** What v86's remaining devices drive. */
export interface BusLines {
  setIrq(irq: number, isHigh: boolean): void;
  reset(): void;
}

/** src/machine/devices has these instead. */
const REPLACED_DEVICES = ["pit", "ps2", "uart0", "parallel0", "dma", "fdc"];
/** Those had these ports too, which an AT lacks: a PS/2's status of the floppy drives, and EISA's high pages of DMA. */
const DROPPED_PORTS = [0x3f0, 0x3f1, 0x3f3, 0x481, 0x482, 0x483, 0x487, 0x489, 0x48a, 0x48b];
const ADDRESS_LINE_20 = 1 << 20;
const READERS = { 1: "read8", 2: "read16", 4: "read32" } as const;
const WRITERS = { 1: "write8", 2: "write16", 4: "write32" } as const;

/** The processor's imports for port I/O. */
export function portImports(ports: () => Ports, acknowledgeInterrupt: () => number): WebAssembly.ModuleImports {
  return {
    io_port_read8: (port: number) => (port === INTERRUPT_ACKNOWLEDGE ? acknowledgeInterrupt() : ports().read(port, 1)),
    io_port_read16: (port: number) => ports().read(port, 2),
    io_port_read32: (port: number) => ports().read(port, 4),
    io_port_write8: (port: number, value: number) => ports().write(port, 1, value),
    io_port_write16: (port: number, value: number) => ports().write(port, 2, value),
    io_port_write32: (port: number, value: number) => ports().write(port, 4, value),
  };
}

/** The processor's pins and counter, and the ports of the devices that are v86's: PCI, VGA and IDE. */
export class Bus {
  readonly #emulator: Emulator;
  readonly #words: Uint32Array;
  readonly #bytes: Uint8Array;

  constructor(emulator: Emulator) {
    this.#emulator = emulator;
    this.#words = new Uint32Array(emulator.exports.memory.buffer);
    this.#bytes = new Uint8Array(emulator.exports.memory.buffer);
  }

  /** The CMOS RAM, in which v86 describes the memory and the drives to the BIOS. */
  get cmos(): Uint8Array {
    return this.#emulator.cpu.devices.rtc.cmos_data;
  }

  /** The processor's 32-bit count of instructions. */
  get counter(): number {
    return this.#words[V86.COUNTER >> 2] ?? 0;
  }

  get rasterRegisters(): RasterRegisters {
    return rasterRegistersOf(this.#emulator.cpu.devices.vga);
  }

  /** The VGA's attribute controller takes its next byte as an index. */
  resetAttributeFlipFlop(): void {
    this.#emulator.cpu.devices.vga.attribute_controller_index = -1;
  }

  resetProcessor(): void {
    resetProcessor(this.#emulator);
  }

  zeroCounter(): void {
    this.#words[V86.COUNTER >> 2] = 0;
  }

  /** Removes v86's devices from `ports`. */
  takeOver(ports: Iterable<number>): void {
    for (const port of ports) delete this.#emulator.cpu.io.ports[port];
  }

  /** Removes those of v86's devices that are replaced, and connects the others to `lines`. */
  connect(lines: BusLines): void {
    const { cpu } = this.#emulator;
    this.takeOver(DROPPED_PORTS);
    for (const name of REPLACED_DEVICES) Reflect.deleteProperty(cpu.devices, name);
    cpu.device_raise_irq = (irq) => lines.setIrq(irq, true);
    cpu.device_lower_irq = (irq) => lines.setIrq(irq, false);
    cpu.reboot_internal = lines.reset;
  }

  setIntr(isHigh: boolean): void {
    this.#words[HOOK.INTR >> 2] = Number(isHigh);
    if (!isHigh || this.#words[HOOK.DELIVERING >> 2]) return;
    this.#words[HOOK.IRQ_WANTED >> 2] = 1;
    this.#bytes[V86.BOUNDARY] = 1;
  }

  /** Sets the interrupt flag, and has the processor take the pending interrupt before it executes anything. */
  admitInterrupt(): void {
    this.#words[V86.FLAGS >> 2] = (this.#words[V86.FLAGS >> 2] ?? 0) | FLAG.interrupt;
    this.#bytes[V86.HALTED] = 1;
  }

  setA20(isOpen: boolean): void {
    const mask = isOpen ? 0 : ADDRESS_LINE_20;
    if (mask === this.#words[HOOK.A20_MASK >> 2]) return;
    this.#words[HOOK.A20_MASK >> 2] = mask;
    this.#emulator.exports.full_clear_tlb();
  }

  /** Gives nothing if no device takes a read of this width there. */
  read(port: number, width: Width): number | undefined {
    const { io } = this.#emulator.cpu;
    const entry = io.ports[port];
    const read = entry?.[READERS[width]];
    return read === io.create_empty_entry()[READERS[width]] ? undefined : read?.call(entry?.device, port);
  }

  /** Gives whether a device takes a write of this width there. */
  write(port: number, width: Width, value: number): boolean {
    const { io } = this.#emulator.cpu;
    const entry = io.ports[port];
    const write = entry?.[WRITERS[width]];
    if (!write || write === io.create_empty_entry()[WRITERS[width]]) return false;
    write.call(entry.device, value);
    return true;
  }
}

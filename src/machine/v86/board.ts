import { DeviceGraph, type DeviceState } from "./device-state.js";
import { HOOK } from "./layout.js";
import type { Emulator } from "./types.js";
import { MemoryKeeper, type MemoryState } from "./memory-state.js";

export interface BoardState {
  memory: MemoryState;
  devices: DeviceState;
}

/** What a snapshot must know of, beside v86's own objects. */
export interface BoardExtras {
  /** Plain objects whose fields are saved and restored in place. */
  state: object[];
  /** Objects that v86's devices refer to, and that are never looked into. */
  constant: object[];
}

const ROM_ALIAS = { start: 0xfff00000, bytes: 0x100000 };
/** Of the processor's own fields, only the firmware interface's are state that lives outside its memory. */
const STATEFUL_FIELDS = ["devices", "io", "fw_value"];

/** v86's memory and devices as one unit, which can be saved and restored. */
export class Board {
  readonly #memory: MemoryKeeper;
  readonly #devices: DeviceGraph;

  constructor({ cpu, exports }: Emulator, extras: BoardExtras) {
    const readRom = (address: number): number => cpu.mem8[address & (ROM_ALIAS.bytes - 1)] ?? 0;
    cpu.io.mmap_register(ROM_ALIAS.start, ROM_ALIAS.bytes, readRom, () => {});
    const writeByDma = cpu.write_blob.bind(cpu);
    cpu.write_blob = (bytes, address) => {
      new Int32Array(exports.memory.buffer)[HOOK.EXTENDED_TOUCHED >> 2] = 1;
      writeByDma(bytes, address);
    };

    const fixed = Object.entries(cpu).flatMap(([key, value]): unknown[] =>
      STATEFUL_FIELDS.includes(key) ? [] : [value],
    );
    const ports = [cpu.io.create_empty_entry(), ...Object.values(cpu.io.ports)];
    const constant = [...extras.constant, exports.memory.buffer, cpu.devices.vga.pixel_buffer, ...ports, ...fixed];
    this.#devices = new DeviceGraph([cpu, ...extras.state, ...extras.constant, ...ports], constant);
    this.#memory = new MemoryKeeper(exports);
  }

  /** Discards the compiled code and the TLB, as `save` does. */
  dropCaches(): void {
    this.#memory.dropCaches();
  }

  save({ isRunning = false } = {}): BoardState {
    return { memory: this.#memory.save(isRunning), devices: this.#devices.save() };
  }

  /** `isBroken`: something was thrown through v86 since the last restore. */
  restore({ memory, devices }: BoardState, isBroken: boolean): void {
    this.#memory.restore(memory, isBroken);
    this.#devices.restore(devices);
  }
}

import type { GuestMemory } from "./guest-memory.js";
import type { Emulator } from "./types.js";

const VIDEO = { start: 0xa0000, end: 0xc0000 };

/** Memory as a disk transfer reaches it, which includes the video card's. */
export class Dma {
  readonly #emulator: Emulator;
  readonly #memory: GuestMemory;

  constructor(emulator: Emulator, memory: GuestMemory) {
    this.#emulator = emulator;
    this.#memory = memory;
  }

  read(address: number, length: number): Uint8Array {
    const bytes = this.#memory.read(address, length);
    for (const index of this.#inVideo(address, length)) bytes[index] = this.#emulator.cpu.mmap_read8(address + index);
    return bytes;
  }

  write(address: number, bytes: Uint8Array): void {
    this.#memory.write(address, bytes);
    for (const index of this.#inVideo(address, bytes.length)) {
      this.#emulator.cpu.mmap_write8(address + index, bytes[index]!);
    }
  }

  /** A memory manager may have put RAM at the card's addresses. */
  *#inVideo(address: number, length: number): Generator<number> {
    for (let at = Math.max(address, VIDEO.start); at < Math.min(address + length, VIDEO.end); at++) {
      if (!this.#memory.isRam(at, 1)) yield at - address;
    }
  }
}

import { HOOK, LOW_BYTES, RAM_BYTES, V86, WASM_PAGE_BYTES } from "./layout.js";
import type { Exports } from "./types.js";

/** The processor's memory: v86's variables and heap, and the guest's RAM inside that. */
export interface MemoryState {
  /** Put back whole by every restore. */
  ranges: Piece[];
  /** Those chunks of extended memory that are not all zeros. */
  extended: Piece[];
}

interface Piece {
  start: number;
  bytes: Uint8Array;
}

const CHUNK_BYTES = 0x10000;
const ZEROS = new Uint8Array(CHUNK_BYTES);

/** Restores 2 of the 26 MB in use: the TLB is emptied instead, and extended memory only matters once it is touched. */
export class MemoryKeeper {
  readonly #exports: Exports;
  readonly #bytes: Uint8Array;
  readonly #words: Int32Array;
  /** The state whose extended memory is in place, unless the guest has touched it since. */
  #resident: Piece[] = [];

  constructor(exports: Exports) {
    this.#exports = exports;
    this.#bytes = new Uint8Array(exports.memory.buffer);
    this.#words = new Int32Array(exports.memory.buffer);
  }

  dropCaches(): void {
    this.#exports.jit_clear_cache_js();
    this.#exports.full_clear_tlb();
  }

  /** In a machine that `isRunning`, extended memory stays marked as touched, since that steers the looks for idle loops. */
  save(isRunning: boolean): MemoryState {
    this.dropCaches();
    const copy = (start: number, end: number): Piece => ({ start, bytes: this.#bytes.slice(start, end) });
    const ram = this.#word(V86.RAM_POINTER);
    if (this.#word(HOOK.EXTENDED_TOUCHED)) {
      this.#resident = [];
      for (let start = ram + LOW_BYTES; start < ram + RAM_BYTES; start += CHUNK_BYTES) {
        const isBlank = Buffer.compare(this.#bytes.subarray(start, start + CHUNK_BYTES), ZEROS) === 0;
        if (!isBlank) this.#resident.push(copy(start, start + CHUNK_BYTES));
      }
      if (!isRunning) this.#words[HOOK.EXTENDED_TOUCHED >> 2] = 0;
    }
    const ranges = [
      copy(0, V86.TLB_CODE),
      copy(V86.TLB_CODE_END, V86.TLB),
      copy(V86.RAM_POINTER, V86.STACK_BOTTOM),
      copy(V86.STACK_TOP, ram + LOW_BYTES),
      copy(ram + RAM_BYTES, this.#heapEnd()),
    ];
    return { ranges, extended: this.#resident };
  }

  /** After a trap (`isBroken`), v86's own records of the TLB cannot be trusted. */
  restore({ ranges, extended }: MemoryState, isBroken: boolean): void {
    const bytes = this.#bytes;
    if (isBroken) {
      this.#exports.reset_stack();
      bytes.fill(0, V86.TLB_CODE, V86.TLB_CODE_END).fill(0, V86.TLB, V86.RAM_POINTER);
    } else {
      this.#exports.full_clear_tlb();
    }
    const ram = this.#word(V86.RAM_POINTER);
    const isTouched = this.#word(HOOK.EXTENDED_TOUCHED) !== 0;
    if (isTouched) bytes.fill(0, ram + LOW_BYTES, ram + RAM_BYTES);
    if (isTouched || extended !== this.#resident) {
      for (const { start } of this.#resident) bytes.fill(0, start, start + CHUNK_BYTES);
      for (const piece of extended) bytes.set(piece.bytes, piece.start);
      this.#resident = extended;
    }
    const grownTo = this.#heapEnd();
    for (const piece of ranges) bytes.set(piece.bytes, piece.start);
    bytes.fill(0, this.#heapEnd(), grownTo);
  }

  #heapEnd(): number {
    return (V86.INITIAL_PAGES + this.#word(HOOK.GROWN_PAGES)) * WASM_PAGE_BYTES;
  }

  #word(address: number): number {
    return this.#words[address >> 2] ?? 0;
  }
}

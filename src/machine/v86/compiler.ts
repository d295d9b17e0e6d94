import { TABLE, TRANSIENT } from "./layout.js";
import type { Emulator } from "./types.js";

/** The arguments of v86's `codegen_finalize`: the module's slot, what it was compiled for, and where its bytes are. */
export type CompiledModule = [slot: number, start: number, flags: number, pointer: number, length: number];

/** The host's half of v86's compiler: it turns the bytes that v86 generates into functions of its table. */
export class Compiler {
  readonly #emulator: Emulator;
  readonly #slots = new Set<number>();
  readonly #blocks: Int32Array;
  #install: (() => void) | undefined;

  constructor(emulator: Emulator) {
    this.#emulator = emulator;
    this.#blocks = new Int32Array(emulator.exports.memory.buffer, TRANSIENT.BLOCKS, 1);
  }

  /** How often v86's loop has been entered since the last call, to run compiled code or to find what is hot. */
  takeBlocks(): number {
    const blocks = this.#blocks[0]!;
    this.#blocks[0] = 0;
    return blocks;
  }

  /** v86 is still inside its compiler here, so the module waits for `install`. Gives its size. */
  accept(...[slot, start, flags, pointer, length]: CompiledModule): number {
    const { cpu, exports, wasmTable } = this.#emulator;
    const code = new Uint8Array(exports.memory.buffer, pointer, length).slice();
    this.#install = () => {
      const instance = new WebAssembly.Instance(new WebAssembly.Module(code), { e: cpu.jit_imports });
      wasmTable.set(TABLE.FIRST_COMPILED + slot, instance.exports.f);
      this.#slots.add(slot);
      exports.codegen_finalize_finished(slot, start, flags);
    };
    return length;
  }

  /** Between slices, and never in the background, so that a run repeats. */
  install(): void {
    this.#install?.();
    this.#install = undefined;
  }

  discard(slot: number): void {
    this.#emulator.wasmTable.set(TABLE.FIRST_COMPILED + slot, null);
    this.#slots.delete(slot);
  }

  discardAll(): void {
    for (const slot of this.#slots) this.discard(slot);
    this.#install = undefined;
  }
}

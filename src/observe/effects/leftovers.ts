import { PSP, PSP_SIGNATURE } from "../../calls/structures/psp.js";
import type { Range } from "../../contract/effects.js";
import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";
import { contains } from "../../session/memory-blocks.js";
import type { Process } from "../../session/processes.js";

const CONVENTIONAL_BYTES = 0xa0000;
/** Fewer bytes of a buffer may have been set to what they happened to be. */
const SHORTEST_RUN = 8;

/** To allocate one for each run would take several times as long as to fill it. */
const copies = new WeakMap<GuestMemory, Buffer>();

/**
 * Knows which bytes of a program's memory nothing has set since the steps began. A program that only wants a file of some
 * size writes them, and they are what the boot or the shell left there.
 */
export class Leftovers {
  readonly #memory: GuestMemory;
  readonly #copy: Buffer;

  constructor(memory: GuestMemory) {
    this.#memory = memory;
    this.#copy = memory.readInto(0, copies.get(memory) ?? Buffer.alloc(CONVENTIONAL_BYTES));
    copies.set(memory, this.#copy);
  }

  /** For a program that was loaded before the steps began. */
  markAsSet({ start, end }: Range): void {
    for (let at = start; at < Math.min(end, CONVENTIONAL_BYTES); at++) this.#copy[at]! ^= 0xff;
  }

  /** The parts of a buffer that are left over. A PSP is, for a buffer that starts among DOS's own fields of it. */
  in({ memory: own }: Process, segment: number, offset: number, length: number): Range[] {
    const address = linear(segment, offset);
    if (!contains(own, address)) return [];
    const isInPsp = offset < PSP.fcbs[0] && this.#memory.word(linear(segment, 0)) === PSP_SIGNATURE;
    const ranges = isInPsp ? [{ start: 0, end: Math.min(length, PSP.bytes - offset) }] : [];
    const [bytes, copy] = [this.#memory.read(address, length), this.#copy];
    for (let start = ranges[0]?.end ?? 0, end = start; start < length; start = ++end) {
      while (end < length && bytes[end] === copy[address + end]) end++;
      // Unspecified bytes are compared as zeros, so those that are zeros can be held to that.
      const isLeftOver = end - start >= Math.min(SHORTEST_RUN, length) && bytes.subarray(start, end).some(Boolean);
      if (isLeftOver) ranges.push({ start, end });
    }
    return ranges;
  }
}

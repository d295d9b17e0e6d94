import type { Damage } from "../../contract/effects.js";
import type { GuestMemory } from "../../machine/memory.js";
import { hex } from "../../support/hex.js";
import { endOf, readMemoryChain } from "../inspect/mcb.js";

/** Tells whether a memory chain that was whole still is: every block has its header, and together they reach as far. */
export class MemoryWatch {
  readonly #memory: GuestMemory;
  readonly #first: number;
  /** Where the chain ended before the steps. There is none if it was not whole then. */
  readonly #top: number | undefined;

  /** `first` is the segment of the first MCB. */
  constructor(memory: GuestMemory, first: number) {
    this.#memory = memory;
    this.#first = first;
    this.#top = this.#read().top;
  }

  damage(): Damage | undefined {
    if (this.#top === undefined) return undefined;
    const { top = 0, problem } = this.#read();
    if (top >= this.#top) return undefined;
    const detail = problem ?? `It ends at segment ${hex(top)}h, and reached to ${hex(this.#top)}h before.`;
    return { kind: "memory-chain", detail };
  }

  /** The PSP that owns the block with this address, if any does. */
  ownerAt(address: number): number | undefined {
    const { blocks } = readMemoryChain(this.#memory, this.#first);
    return blocks.find((block) => address >> 4 > block.segment && address >> 4 < endOf(block))?.owner;
  }

  /** The blocks that a program which has ended still owns, as damage. */
  leakOf(psp: number): Damage | undefined {
    const block = readMemoryChain(this.#memory, this.#first).blocks.find(({ owner }) => owner === psp);
    if (!block) return undefined;
    return {
      kind: "memory-leak",
      detail: `The MCB at segment ${hex(block.segment)}h still names its PSP, ${hex(psp)}h.`,
    };
  }

  #read(): { top?: number; problem?: string } {
    const { blocks, problems } = readMemoryChain(this.#memory, this.#first);
    const problem = problems.find(({ kind }) => kind !== "limit")?.message;
    return problem ? { problem } : { top: problems.length > 0 ? this.#top : endOf(blocks.at(-1)!) };
  }
}

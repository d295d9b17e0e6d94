import { MCB, MCB_MARK } from "../calls/structures/mcb.js";
import type { GuestMemory } from "../machine/memory.js";
import { linear } from "../machine/registers.js";

/** In linear addresses. */
export interface Block {
  start: number;
  end: number;
  isFree: boolean;
}

const MAX_BLOCKS = 4096;

/** The blocks of DOS's memory chain, upper memory included. `firstBlock` is the segment of its first MCB. */
export function memoryBlocks(memory: GuestMemory, firstBlock: number | undefined): Block[] {
  const blocks: Block[] = [];
  if (firstBlock === undefined) return blocks;
  for (let at = linear(firstBlock, 0), count = 0; count < MAX_BLOCKS; count++) {
    if (memory.byte(at) !== MCB_MARK.more && memory.byte(at) !== MCB_MARK.last) break;
    const end = at + 16 * (memory.word(at + MCB.paragraphs) + 1);
    blocks.push({ start: at + 16, end, isFree: memory.word(at + MCB.owner) === 0 });
    at = end;
  }
  return blocks;
}

export function contains(blocks: Pick<Block, "start" | "end">[], address: number): boolean {
  return blocks.some(({ start, end }) => address >= start && address < end);
}

/**
 * Lends `use` the segment of some idle memory, and puts its bytes back afterwards. It is the middle of the largest
 * block: that is free, or as in MS-DOS the shell holds it and lives at its far end. The chain is not touched. Gives
 * false if no block is large enough.
 */
export function borrowMemory(
  memory: GuestMemory,
  firstBlock: number | undefined,
  bytes: number,
  use: (segment: number) => void,
): boolean {
  const [block] = memoryBlocks(memory, firstBlock).sort((a, b) => b.end - b.start - (a.end - a.start));
  if (!block || block.end - block.start < 2 * bytes) return false;
  const segment = (block.start + block.end - bytes) >> 5;
  const saved = memory.read(linear(segment, 0), bytes);
  use(segment);
  memory.write(linear(segment, 0), saved);
  return true;
}

import type { Table } from "../../contract/inspection.js";
import { endOf, nameOf, type MemoryBlock } from "./mcb.js";
import { addressOf, farAt, rawOf, showFar, tableOf, type Readable } from "./memory-image.js";

export const VECTOR_TABLE_BYTES = 0x400;

const ROMS = [
  { start: 0xc0000, end: 0xca000 },
  { start: 0xf0000, end: 0x100000 },
];

/** The vectors that point into RAM, and any that the run changed. `before` is the table as the run began. */
export function inspectVectors(memory: Readable, before: Buffer, blocks: MemoryBlock[]): Table {
  const table = memory.read(0, VECTOR_TABLE_BYTES);
  const entries = Array.from({ length: VECTOR_TABLE_BYTES / 4 }, (_, vector) => {
    const [handler, old] = [farAt(table, 4 * vector), farAt(before, 4 * vector)];
    const address = addressOf(handler);
    const isChanged = showFar(handler) !== showFar(old);
    const isUnhooked = address === 0 || ROMS.some(({ start, end }) => address >= start && address < end);
    if (isUnhooked && !isChanged) return [];
    const block = blocks.find((each) => address >> 4 > each.segment && address >> 4 < endOf(each));
    const name = block && nameOf(block);
    return {
      vector,
      handler: showFar(handler),
      ...(isChanged && { before: showFar(old) }),
      ...(block && { owner: block.owner }),
      ...(name && { name }),
      raw: rawOf(table.subarray(4 * vector, 4 * vector + 4)),
    };
  });
  return tableOf(entries.flat(), []);
}

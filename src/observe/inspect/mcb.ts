import { MCB } from "../../calls/structures/mcb.js";
import { PSP } from "../../calls/structures/psp.js";
import { MAX_TABLE_ENTRIES, type Table, type TableProblem } from "../../contract/inspection.js";
import { linear } from "../../machine/registers.js";
import { hex } from "../../support/hex.js";
import { overLimit, rawOf, tableOf, textOf, type Readable } from "./memory-image.js";
import { isPsp } from "./psp.js";

export interface MemoryBlock {
  /** Of the header. The memory itself starts one paragraph later. */
  segment: number;
  type: string;
  owner: number;
  paragraphs: number;
  bytes: Buffer;
}

const FREE = 0;
const SYSTEM = 8;
const UPPER_MEMORY = 0xa000;
const SEGMENTS = 0x10000;

export function inspectMemoryChain(memory: Readable, firstBlock: number): Table {
  const { blocks, problems } = readMemoryChain(memory, firstBlock);
  const entries = blocks.map((block) => {
    const { segment, type, owner, paragraphs, bytes } = block;
    const name = nameOf(block);
    return { segment, type, owner, paragraphs, use: useOf(memory, block), ...(name && { name }), raw: rawOf(bytes) };
  });
  return tableOf(entries, problems);
}

/** Upper memory is included, whether or not it is linked in. */
export function readMemoryChain(memory: Readable, first: number): { blocks: MemoryBlock[]; problems: TableProblem[] } {
  const blocks: MemoryBlock[] = [];
  for (let segment = first; blocks.length < MAX_TABLE_ENTRIES;) {
    const [block, last] = [blockAt(memory, segment), blocks.at(-1)];
    const isHeader = block.type === "M" || block.type === "Z";
    if (last?.type === "Z" && !(isHeader && isGapBeforeUpperMemory(block))) return { blocks, problems: [] };
    if (!isHeader) {
      const lead = last ? `The block at ${hex(last.segment)}:0000 leads to` : "The chain starts at";
      const message = `${lead} ${hex(segment)}:0000, which has neither M nor Z: it was overwritten, or a size is wrong.`;
      return { blocks, problems: [{ kind: "wild-pointer", message, raw: rawOf(block.bytes) }] };
    }
    blocks.push(block);
    segment = endOf(block);
    if (segment < SEGMENTS) continue;
    if (block.type === "Z" && segment === SEGMENTS) return { blocks, problems: [] };
    const isLoop = block.type === "M" && blocks.some((earlier) => earlier.segment === segment % SEGMENTS);
    const where = isLoop ? `wraps round to the block at ${hex(segment % SEGMENTS)}:0000` : "leads beyond 1 MB";
    const message = `The size of the block at ${hex(block.segment)}:0000 ${where}.`;
    return { blocks, problems: [{ kind: isLoop ? "loop" : "wild-pointer", message }] };
  }
  return { blocks, problems: [overLimit()] };
}

export function endOf({ segment, paragraphs }: MemoryBlock): number {
  return segment + 1 + paragraphs;
}

/** DOS 4 and DR DOS name the block that holds a program. Earlier versions leave there whatever was there. */
export function nameOf({ segment, owner, bytes }: MemoryBlock): string | undefined {
  const name = textOf(bytes.subarray(MCB.name)).trimEnd();
  return (owner === segment + 1 || owner === SYSTEM) && /^[\w$~!#%&@^(){}'`-]+$/.test(name) ? name : undefined;
}

function blockAt(memory: Readable, segment: number): MemoryBlock {
  const bytes = memory.read(linear(segment, 0), MCB.bytes);
  const [owner, paragraphs] = [bytes.readUInt16LE(MCB.owner), bytes.readUInt16LE(MCB.paragraphs)];
  return { segment, type: bytes.toString("latin1", 0, 1), owner, paragraphs, bytes };
}

function isGapBeforeUpperMemory(block: MemoryBlock): boolean {
  return block.owner !== FREE && block.owner <= SYSTEM && block.segment < UPPER_MEMORY && endOf(block) > UPPER_MEMORY;
}

function useOf(memory: Readable, { segment, owner }: MemoryBlock): string {
  if (owner === FREE) return "free";
  if (owner <= SYSTEM) return "system";
  const psp = memory.read(linear(owner, 0), PSP.bytes);
  if (!isPsp(psp)) return "data";
  if (owner === segment + 1) return "program";
  return psp.readUInt16LE(PSP.environment) === segment + 1 ? "environment" : "data";
}

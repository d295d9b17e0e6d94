import type { DosFile } from "../../contract/block.js";
import type { GuestMemory } from "../../machine/memory.js";
import { isExe } from "../../session/launch/executable.js";
import { asBuffer } from "../../support/text.js";

const PARAGRAPH = 16;
const EXE = { relocations: 0x06, headerParagraphs: 0x08, ip: 0x14, cs: 0x16, relocationTable: 0x18, bytes: 0x1c };
const EXE_PAGE = { lastBytes: 0x02, count: 0x04, bytes: 512 };
const DEVICE = { next: 0, strategy: 6, bytes: 18 };
const LAST_DEVICE = 0xffff;
/** So much on each side of an entry point is compared. A loader may have read only the first sector. */
const COMPARED_BYTES = 256;

/** A place where a loader starts a file's code, and what memory then holds around it. */
export interface EntryPoint {
  /** From the start of what is loaded, which lies on a paragraph boundary. */
  offset: number;
  /** Each is placed from the entry point. The words that a loader relocates lie between them. */
  parts: { at: number; bytes: Buffer }[];
}

/** What a loader puts in memory of a file, and the offsets of the words that it relocates. */
interface LoadModule {
  bytes: Buffer;
  relocated: number[];
  start: number;
}

/** Whether a file says by its header that it is an .EXE or a device driver. */
export function hasCodeHeader({ bytes }: DosFile): boolean {
  const file = asBuffer(bytes);
  return isExe(file) || (strategyOf(file) !== undefined && file.readUInt16LE(DEVICE.next) === LAST_DEVICE);
}

/** A kernel or a .COM starts at its first byte, an .EXE where its header says, and a driver at its strategy routine. */
export function entryPointsOf({ bytes }: DosFile): EntryPoint[] {
  const module = loadModuleOf(asBuffer(bytes));
  const strategy = strategyOf(module.bytes);
  // DOS writes to a device's header before it calls the driver.
  const asDriver = strategy === undefined ? [] : [entryAt(module, strategy, DEVICE.bytes)];
  return [entryAt(module, module.start, 0), ...asDriver].filter(({ parts }) => parts.length > 0);
}

export function isEntryPoint(memory: GuestMemory, address: number, { offset, parts }: EntryPoint): boolean {
  if (address < offset || (address - offset) % PARAGRAPH !== 0) return false;
  return parts.every(({ at, bytes }) => memory.holds(address + at, bytes));
}

function strategyOf(bytes: Buffer): number | undefined {
  const offset = bytes.length > DEVICE.bytes ? bytes.readUInt16LE(DEVICE.strategy) : 0;
  return offset > DEVICE.strategy && offset < bytes.length ? offset : undefined;
}

function loadModuleOf(file: Buffer): LoadModule {
  if (!isExe(file) || file.length < EXE.bytes) return { bytes: file, relocated: [], start: 0 };
  const word = (at: number): number => file.readUInt16LE(at);
  const end = (word(EXE_PAGE.count) - 1) * EXE_PAGE.bytes + (word(EXE_PAGE.lastBytes) || EXE_PAGE.bytes);
  const table = file.subarray(word(EXE.relocationTable)).subarray(0, 4 * word(EXE.relocations));
  const relocated = Array.from(
    { length: table.length >> 2 },
    (_, index) => table.readUInt16LE(4 * index) + PARAGRAPH * table.readUInt16LE(4 * index + 2),
  );
  // A CS of FFF0h, as in a program that was a .COM, lies below the module.
  const start = (PARAGRAPH * word(EXE.cs) + word(EXE.ip)) & 0xfffff;
  return { bytes: file.subarray(PARAGRAPH * word(EXE.headerParagraphs), end), relocated, start };
}

function entryAt({ bytes, relocated }: LoadModule, offset: number, first: number): EntryPoint {
  const parts: EntryPoint["parts"] = [];
  const end = offset < bytes.length ? Math.min(bytes.length, offset + COMPARED_BYTES) : 0;
  let from = Math.max(first, offset - COMPARED_BYTES);
  for (const gap of [...relocated.filter((at) => at < end).sort((a, b) => a - b), end]) {
    if (gap > from) parts.push({ at: from - offset, bytes: bytes.subarray(from, gap) });
    from = Math.max(from, gap + 2);
  }
  return { offset, parts };
}

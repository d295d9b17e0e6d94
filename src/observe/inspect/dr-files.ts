import type { TableEntry } from "../../contract/inspection.js";
import { REAL_MODE_BYTES, rawOf, type Far, type Readable } from "./memory-image.js";

// DR DOS 6.0's own records, as measured: one for each open, linked by offsets in a segment that nothing points to.
const HANDLE = { next: 0, file: 2, references: 8, index: 10, position: 16, owner: 20, bytes: 22 };
const FILE = { time: 12, date: 14, cluster: 16, size: 18, bytes: 22 };
const MAX_REFERENCES = 255;
/** For one entry. */
const MAX_CANDIDATES = 16;

export interface OpenFile {
  index: number;
  references: number;
  owner: number;
  at: Far;
  bytes: Buffer;
}

export interface DrFile {
  state?: TableEntry;
  more: TableEntry;
}

/** By index in the SFT. They are taken only if one linked list accounts for every entry in use, and for no other. */
export function findDrFiles(memory: Readable, files: OpenFile[]): Map<number, DrFile> | undefined {
  const all = memory.read(0, REAL_MODE_BYTES + HANDLE.bytes);
  const candidates = new Map(files.flatMap((file) => recordsLike(all, file).map((at) => [at, file] as const)));
  for (const head of candidates.keys()) {
    for (const second of candidates.keys()) {
      const base = second - all.readUInt16LE(head + HANDLE.next);
      const list = base >= 0 && base % 16 === 0 ? follow(all, head, base, candidates) : undefined;
      if (list?.size !== files.length) continue;
      return new Map([...list].map(([index, at]) => [index, describe(memory, at, base)]));
    }
  }
  return undefined;
}

/** Not by the count of references, which AH=45h does not bring up to date in the SFT. */
function recordsLike(all: Buffer, { index, owner }: OpenFile): number[] {
  const pattern = Buffer.of(owner & 0xff, owner >> 8);
  const found: number[] = [];
  for (
    let at = all.indexOf(pattern, HANDLE.owner);
    at >= 0 && found.length < MAX_CANDIDATES;
    at = all.indexOf(pattern, at + 1)
  ) {
    const start = at - HANDLE.owner;
    const references = all.readUInt16LE(start + HANDLE.references);
    if (all[start + HANDLE.index] === index && references > 0 && references <= MAX_REFERENCES) found.push(start);
  }
  return found;
}

/** The address of each record by its index, if the list ends properly. */
function follow(
  all: Buffer,
  head: number,
  base: number,
  candidates: Map<number, OpenFile>,
): Map<number, number> | undefined {
  const list = new Map<number, number>();
  for (let at = head; ;) {
    const file = candidates.get(at);
    if (!file || list.has(file.index)) return undefined;
    list.set(file.index, at);
    const next = all.readUInt16LE(at + HANDLE.next);
    if (next === 0) return list;
    at = base + next;
  }
}

function describe(memory: Readable, at: number, base: number): DrFile {
  const handle = memory.read(at, HANDLE.bytes);
  const offset = handle.readUInt16LE(HANDLE.file);
  const references = handle.readUInt16LE(HANDLE.references);
  if (offset === 0) return { more: { references, rawHandle: rawOf(handle) } };
  const file = memory.read(base + offset, FILE.bytes);
  const state = {
    cluster: file.readUInt16LE(FILE.cluster),
    time: file.readUInt16LE(FILE.time),
    date: file.readUInt16LE(FILE.date),
    size: file.readUInt32LE(FILE.size),
    position: handle.readUInt32LE(HANDLE.position),
  };
  return { state, more: { references, rawHandle: rawOf(handle), rawFile: rawOf(file) } };
}

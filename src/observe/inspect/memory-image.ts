import { MAX_TABLE_ENTRIES, type Table, type TableProblem } from "../../contract/inspection.js";
import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";
import { escaped, untilZero } from "../../report/quoted.js";
import { hex } from "../../support/hex.js";

export interface Far {
  segment: number;
  offset: number;
}

/** What the decoders read: the guest's own memory, or a copy of it. */
export type Readable = Pick<GuestMemory, "read">;

/** All that real mode can address. */
export const REAL_MODE_BYTES = 0x110000;
const END_OF_LIST = 0xffff;
const VECTOR_TABLE_END = 0x400;
const VIDEO = { start: 0xa0000, end: 0xb0000 };
const ROM = { start: 0xf0000, end: 0x100000 };

/** The memory as it is now, to be decoded after the guest has gone on. */
export function copyMemory(memory: GuestMemory): Readable {
  const copy = memory.read(0, REAL_MODE_BYTES);
  return {
    read(address, length) {
      const bytes = Buffer.alloc(length, 0xff);
      if (address >= 0 && address < copy.length) copy.copy(bytes, 0, address);
      return bytes;
    },
  };
}

export function farAt(bytes: Buffer, offset: number): Far {
  return { offset: bytes.readUInt16LE(offset), segment: bytes.readUInt16LE(offset + 2) };
}

export function addressOf({ segment, offset }: Far): number {
  return linear(segment, offset);
}

export function advance({ segment, offset }: Far, bytes: number): Far {
  return { segment, offset: offset + bytes };
}

export function showFar({ segment, offset }: Far): string {
  return `${hex(segment)}:${hex(offset)}`;
}

export function rawOf(bytes: Buffer): string {
  return bytes.toString("hex").toUpperCase();
}

/** Up to the first zero byte. */
export function textOf(bytes: Buffer): string {
  return escaped(untilZero(bytes));
}

/** A name of eleven padded bytes, as NAME.EXT. */
export function paddedName(bytes: Buffer): string {
  const [stem, extension] = [bytes.subarray(0, 8), bytes.subarray(8, 11)].map((part) => escaped(part).trimEnd());
  return extension ? `${stem}.${extension}` : (stem ?? "");
}

export function driveName(index: number): string {
  return index < 26 ? `${String.fromCharCode(0x41 + index)}:` : `drive ${index}`;
}

/** Whether no DOS could keep a table there. */
export function isWild(pointer: Far): boolean {
  const address = addressOf(pointer);
  return address < VECTOR_TABLE_END || [VIDEO, ROM].some(({ start, end }) => address >= start && address < end);
}

export interface Chain {
  nodes: { at: Far; bytes: Buffer }[];
  problems: TableProblem[];
}

export interface ChainShape {
  /** What a node is called in a message. */
  what: string;
  bytes: number;
  /** The offset of the far pointer to the next node. */
  link: number;
  isPlausible(bytes: Buffer): boolean;
}

/** Follows one of DOS's linked lists, which end with an offset of FFFFh, as far as it makes sense. */
export function followChain(memory: Readable, first: Far, shape: ChainShape): Chain {
  const nodes: Chain["nodes"] = [];
  const seen = new Set<number>();
  for (let at = first; at.offset !== END_OF_LIST;) {
    const last = nodes.at(-1);
    const lead = `${last ? `The ${shape.what} at ${showFar(last.at)}` : "The list of lists"} points to ${showFar(at)}`;
    const bytes = memory.read(addressOf(at), shape.bytes);
    if (seen.has(addressOf(at))) return { nodes, problems: [{ kind: "loop", message: `${lead}, which came before.` }] };
    if (isWild(at) || !shape.isPlausible(bytes)) {
      const message = `${lead}, where there is no ${shape.what}.`;
      return { nodes, problems: [{ kind: "wild-pointer", message, raw: rawOf(bytes) }] };
    }
    if (nodes.length === MAX_TABLE_ENTRIES) return { nodes, problems: [overLimit()] };
    seen.add(addressOf(at));
    nodes.push({ at, bytes });
    at = farAt(bytes, shape.link);
  }
  return { nodes, problems: [] };
}

export function overLimit(): TableProblem {
  return { kind: "limit", message: `Only the first ${MAX_TABLE_ENTRIES} entries are listed.` };
}

export function tableOf(entries: Table["entries"], problems: TableProblem[], layout?: string): Table {
  const all = entries.length > MAX_TABLE_ENTRIES ? [...problems, overLimit()] : problems;
  return {
    ...(layout && { layout }),
    entries: entries.slice(0, MAX_TABLE_ENTRIES),
    ...(all.length > 0 && { problems: all }),
  };
}

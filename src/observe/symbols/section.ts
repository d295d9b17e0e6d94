import { hex } from "../../support/hex.js";
import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";
import type { Naming } from "../address.js";
import type { Module } from "./modules.js";
import { findSymbol, type SymbolTable } from "./index.js";

const SEGMENT_BYTES = 0x10000;
/** How far code is taken to go on after the last symbol of a map. */
const LAST_SYMBOL_BYTES = 0x400;
const SAMPLES = 8;
/** Of a listing's bytes, so many must be in memory. The rest are variables, and addresses that a linker fills in. */
const MATCH = { share: 0.7, bytes: 2048 };
/** Of the near calls and jumps in the code, so many must lead to symbols. The rest lead to routines that are not public. */
const TARGETS = { share: 0.3, count: 2 };
const NEAR = { call: 0xe8, jump: 0xe9, bytes: 3 };
const DRIVER_ENTRIES = [6, 8];
const VECTORS = 256;

export function sectionsOf(module: Module): Section[] {
  const { symbols, lines } = module.table;
  const segments = new Set([...symbols, ...lines].map(({ segment }) => segment));
  return [...segments].map((segment) => new Section(module, segment));
}

/** The symbols and lines of one segment of a binary. */
export class Section {
  readonly module: Module;
  /** In paragraphs from the start of the binary. */
  readonly segment: number;
  readonly #symbols: SymbolTable["symbols"];
  readonly #lines: SymbolTable["lines"];
  readonly #code: NonNullable<SymbolTable["code"]>;
  readonly #start: number;
  readonly #end: number;

  constructor(module: Module, segment: number) {
    this.module = module;
    this.segment = segment;
    const own = <Item extends { segment: number; offset: number }>(items: Item[] = []): Item[] =>
      items
        .filter((item) => item.segment === segment && item.offset < SEGMENT_BYTES)
        .sort((a, b) => a.offset - b.offset);
    const { symbols, lines, code } = module.table;
    [this.#symbols, this.#lines, this.#code] = [own(symbols), own(lines), own(code)];
    const [lastSymbol, lastLine] = [this.#symbols.at(-1)?.offset ?? 0, this.#lines.at(-1)];
    this.#start = Math.min(this.#symbols[0]?.offset ?? Infinity, this.#lines[0]?.offset ?? Infinity, SEGMENT_BYTES);
    const end = lastLine ? Math.max(lastLine.offset + lastLine.length, lastSymbol + 1) : lastSymbol + LAST_SYMBOL_BYTES;
    this.#end = Math.min(end, SEGMENT_BYTES);
  }

  get names(): string[] {
    return this.#symbols.map(({ name }) => name);
  }

  /** A symbol, in any case and with a C compiler's underscore or without, or FILE:LINE. `bytes` is a variable's size. */
  find(text: string): { offset: number; bytes?: number } | undefined {
    const [, file, number] = /^(.+):(\d+)$/.exec(text.toLowerCase()) ?? [];
    if (file) {
      const isIt = (path: string): boolean => `/${path.toLowerCase().replaceAll("\\", "/")}`.endsWith(`/${file}`);
      return this.#lines.find((line) => line.line === Number(number) && isIt(line.file));
    }
    const symbol = findSymbol({ symbols: this.#symbols }, text);
    if (!symbol) return undefined;
    const bytes = this.#lines.find(({ offset }) => offset === symbol.offset)?.length;
    return { offset: symbol.offset, ...(bytes && { bytes }) };
  }

  contains(offset: number): boolean {
    return offset >= this.#start && offset < this.#end;
  }

  /** Nothing where the listing does not show the final value. */
  listedByte(offset: number): number | undefined {
    const run = atOrBefore(this.#code, offset);
    return run?.bytes[offset - run.offset];
  }

  name(offset: number): Naming {
    const [symbol, line] = [atOrBefore(this.#symbols, offset), atOrBefore(this.#lines, offset)];
    const distance = offset - (symbol?.offset ?? 0);
    const suffix = distance === 0 ? "" : distance < 10 ? `+${distance}` : `+${hex(distance, 1)}h`;
    return {
      ...(symbol && { symbol: symbol.name + suffix }),
      ...(line && offset < line.offset + line.length && { source: `${line.file}:${line.line}` }),
    };
  }

  /** Adds to a hash a few of the words that it would occupy at `cs`. */
  sample(memory: GuestMemory, cs: number, hash: number): number {
    const stride = Math.ceil((this.#end - this.#start) / SAMPLES);
    for (let index = 0; index < SAMPLES; index++) {
      hash = (Math.imul(hash, 31) + memory.word(linear(cs, this.#start + index * stride))) | 0;
    }
    return hash;
  }

  /** By its bytes, if they are known. Otherwise by whether the calls and vectors there lead to its symbols. */
  isAt(memory: GuestMemory, cs: number): boolean {
    const image = memory.read(linear(cs, 0), this.#end + NEAR.bytes);
    return this.#code.length > 0 ? this.#hasItsBytes(image) : this.#leadsToSymbols(image, memory, cs);
  }

  #hasItsBytes(image: Buffer): boolean {
    let [compared, same] = [0, 0];
    for (const { offset, bytes } of this.#code) {
      for (let at = 0; at < bytes.length && compared < MATCH.bytes; at++) {
        if (bytes[at] === 0) continue;
        compared++;
        if (image[offset + at] === bytes[at]) same++;
      }
    }
    return compared > 0 && same >= MATCH.share * compared;
  }

  #leadsToSymbols(image: Buffer, memory: GuestMemory, cs: number): boolean {
    const targets = new Set<number>();
    for (let at = this.#start; at < this.#end; at++) {
      if (image[at] !== NEAR.call && image[at] !== NEAR.jump) continue;
      const target = (at + NEAR.bytes + image.readInt16LE(at + 1)) & 0xffff;
      if (target >= this.#start && target < this.#end) targets.add(target);
    }
    for (let slot = 0; slot < 4 * VECTORS; slot += 4) if (memory.word(slot + 2) === cs) targets.add(memory.word(slot));
    const offsets = new Set(this.#symbols.map(({ offset }) => offset));
    const hits = [...targets].filter((target) => offsets.has(target)).length;
    if (hits >= Math.min(TARGETS.count, offsets.size) && hits > 0 && hits >= TARGETS.share * targets.size) return true;
    const entries = new Set(DRIVER_ENTRIES.map((field) => memory.word(linear(cs, field))));
    return entries.size === DRIVER_ENTRIES.length && [...entries].every((entry) => entry > 0 && offsets.has(entry));
  }
}

function atOrBefore<Item extends { offset: number }>(items: Item[], offset: number): Item | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle]!.offset <= offset) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}

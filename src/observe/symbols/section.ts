import { hex } from "../../support/hex.js";
import type { Naming } from "../address.js";
import type { Module } from "./modules.js";
import {
  atOrBefore,
  findSymbol,
  type CodeRun,
  type SymbolPlace,
  type SymbolTable,
  type TableSection,
} from "./table.js";

const SEGMENT_BYTES = 0x10000;
/** How far code is taken to go on after the last symbol of a map that gives no lengths. */
const LAST_SYMBOL_BYTES = 0x400;

type Contents = Required<Omit<SymbolTable, "origin">>;

const offsetOf = ({ offset }: SymbolPlace): number => offset;

export function sectionsOf(module: Module): Section[] {
  const { table } = module;
  const apart = new Set(table.sections?.filter(({ isApart }) => isApart).map(({ section }) => section));
  const groups = new Map<string, Contents>();
  const contentsAt = ({ segment, section = "" }: SymbolPlace): Contents => {
    const key = `${segment} ${apart.has(section) ? section : ""}`;
    if (!groups.has(key)) groups.set(key, { symbols: [], lines: [], code: [], sections: [] });
    return groups.get(key)!;
  };
  const sorted = <Item extends SymbolPlace>(items: Item[] = []): Item[] =>
    items.filter(({ offset }) => offset < SEGMENT_BYTES).sort((a, b) => a.offset - b.offset);
  for (const symbol of sorted(table.symbols)) contentsAt(symbol).symbols.push(symbol);
  for (const line of sorted(table.lines)) contentsAt(line).lines.push(line);
  for (const run of sorted(table.code)) contentsAt(run).code.push(run);
  for (const section of sorted(table.sections)) contentsAt(section).sections.push(section);
  const named = [...groups.values()].filter(({ symbols, lines }) => symbols.length + lines.length > 0);
  return named.map((contents) => new Section(module, contents));
}

/** A part of a binary that is in memory as one piece, with its symbols and lines. */
export class Section {
  readonly module: Module;
  /** In paragraphs from the start of the binary. */
  readonly segment: number;
  /** Its offsets. */
  readonly start: number;
  readonly end: number;
  readonly isData: boolean;
  readonly code: CodeRun[];
  readonly symbolOffsets: Set<number>;
  readonly #symbols: SymbolTable["symbols"];
  readonly #lines: SymbolTable["lines"];

  constructor(module: Module, { symbols, lines, code, sections }: Contents) {
    const first = symbols[0] ?? lines[0]!;
    const extents: Pick<TableSection, "offset" | "length">[] =
      sections.length > 0
        ? sections
        : [{ ...first, length: (symbols.at(-1) ?? first).offset - first.offset + LAST_SYMBOL_BYTES }, ...lines];
    const start = extents.reduce((least, { offset }) => Math.min(least, offset), Infinity);
    const end = extents.reduce((most, { offset, length }) => Math.max(most, offset + length), 0);
    this.module = module;
    this.segment = first.segment;
    this.start = Math.max(start, 0);
    this.end = Math.min(end, SEGMENT_BYTES);
    this.isData = sections.length > 0 && sections.every(({ isData }) => isData);
    this.code = code;
    this.symbolOffsets = new Set(symbols.map(offsetOf));
    this.#symbols = symbols;
    this.#lines = lines;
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

  /** Nothing where the listing does not show the final value. */
  listedByte(offset: number): number | undefined {
    const run = atOrBefore(this.code, offset, offsetOf);
    return run?.bytes[offset - run.offset];
  }

  name(offset: number): Naming {
    const [symbol, line] = [atOrBefore(this.#symbols, offset, offsetOf), atOrBefore(this.#lines, offset, offsetOf)];
    const distance = offset - (symbol?.offset ?? 0);
    const suffix = distance === 0 ? "" : distance < 10 ? `+${distance}` : `+${hex(distance, 1)}h`;
    return {
      ...(symbol && { symbol: symbol.name + suffix }),
      ...(line && offset < line.offset + line.length && { source: `${line.file}:${line.line}` }),
    };
  }
}

import { parseGnuMap } from "./gnu-map.js";
import {
  atOrBefore,
  holdsData,
  linearOffset,
  type ProgramSymbol,
  type SourceLine,
  type SymbolPlace,
  type SymbolTable,
  type TableSection,
} from "./table.js";

/** `0000:0186+ main_`: a mark for an unreferenced, local or static symbol follows the address at once. */
const WATCOM_SYMBOL = /^([\da-f]{4}):([\da-f]{4,8})[*+s]? +(\S.*)$/i;
const WATCOM_BOX = /^\s*\| +(\S.*)\|\s*$/;
/** `0459:0123  idle  NAME`. `Abs` marks a constant, and `Imp` and `Unr` a symbol that is not in the program. */
const PUBLIC = /^ *([\da-f]{4}):([\da-f]{4,8}) +(?:(abs|imp|unr|idle|res|ovl) +)?(\S.*)$/i;
const PUBLICS_HEADING = /^ *Address +Publics by (Name|Value)/;
const LINES_HEADING = /^Line numbers for [^(]*\((.+)\)/;
const NUMBERED_LINE = /\b(\d+) +([\da-f]{4}):([\da-f]{4,8})/gi;
/** A segment's name, class, group, address and size. */
const WATCOM_SEGMENT = /^(\S+) +(\S+) +\S+ +([\da-f]{4}):([\da-f]{4,8}) +([\da-f]{8})\s*$/i;
/** A segment's start, stop, length, name and class. */
const SEGMENT = /^ *([\da-f]{5,8})H +[\da-f]{5,8}H +([\da-f]{5,8})H +(\S+) *(\S*)/i;
const SEGMENT_BYTES = 0x10000;

type Segment = Pick<TableSection, "section" | "start" | "length" | "isData">;

/** Reads the map of Open Watcom's wlink, of Microsoft's LINK or Borland's TLINK, or of GNU ld. */
export function parseLinkerMap(lines: string[]): SymbolTable | undefined {
  if (lines.some((line) => boxTitle(line) === "Memory Map")) return table(watcomSegments(lines), watcomSymbols(lines));
  if (!lines.some((line) => PUBLICS_HEADING.test(line))) return parseGnuMap(lines);
  return table(linkSegments(lines), publics(lines), numberedLines(lines));
}

/** A segment's offsets count from its group, if it has one. Its symbols show which that is. */
function table(listed: Segment[], symbols: ProgramSymbol[], lines: SourceLine[] = []): SymbolTable {
  const segments = listed.filter(({ length }) => length > 0).sort((a, b) => a.start - b.start);
  const sections = new Map<string, TableSection>();
  const names = new Set<string>();
  for (const segment of segments) {
    if (names.has(segment.section)) segment.section += `@${segment.start}`;
    names.add(segment.section);
  }
  const inSection = <Item extends SymbolPlace>(item: Item): Item => {
    const owner = atOrBefore(segments, linearOffset(item), ({ start }) => start);
    if (!owner) return item;
    const offset = owner.start - 16 * item.segment;
    if (offset + owner.length <= 0 || offset >= SEGMENT_BYTES) return item;
    sections.set(`${item.segment} ${owner.section}`, { ...owner, segment: item.segment, offset, isApart: true });
    return { ...item, section: owner.section };
  };
  const placed = { symbols: symbols.map(inSection), lines: lines.map(inSection) };
  const used = new Set([...sections.values()].map(({ section }) => section));
  const bare = segments
    .filter(({ section }) => !used.has(section))
    .map((each) => ({ ...each, segment: each.start >> 4, offset: each.start % 16, isApart: true }));
  return { ...placed, code: [], sections: [...sections.values(), ...bare] };
}

function watcomSegments(lines: string[]): Segment[] {
  return lines.flatMap((line) => {
    const [, section, kind = "", segment = "", offset = "", length = ""] = WATCOM_SEGMENT.exec(line) ?? [];
    const start = 16 * parseInt(segment, 16) + parseInt(offset, 16);
    return section ? [{ section, start, length: parseInt(length, 16), isData: holdsData(kind) }] : [];
  });
}

function linkSegments(lines: string[]): Segment[] {
  return lines.flatMap((line) => {
    const [, start = "", length = "", section, kind = ""] = SEGMENT.exec(line) ?? [];
    return section
      ? [{ section, start: parseInt(start, 16), length: parseInt(length, 16), isData: holdsData(kind) }]
      : [];
  });
}

function boxTitle(line: string): string | undefined {
  return WATCOM_BOX.exec(line)?.[1]?.trim();
}

function watcomSymbols(lines: string[]): ProgramSymbol[] {
  let title: string | undefined;
  return lines.flatMap((line) => {
    title = boxTitle(line) ?? title;
    const [, segment = "", offset = "", name] = (title === "Memory Map" && WATCOM_SYMBOL.exec(line)) || [];
    return name ? [symbolAt(segment, offset, name)] : [];
  });
}

/** The map lists them twice: by name, and by value. */
function publics(lines: string[]): ProgramSymbol[] {
  const symbols = new Map<string, ProgramSymbol>();
  for (const line of lines.slice(lines.findIndex((each) => PUBLICS_HEADING.test(each)))) {
    const [, segment = "", offset = "", mark = "", name] = PUBLIC.exec(line) ?? [];
    if (name && !/abs|imp|unr/i.test(mark))
      symbols.set(`${segment}:${offset} ${name.trim()}`, symbolAt(segment, offset, name));
  }
  return [...symbols.values()];
}

/** From LINK /LI or TLINK /l. A line reaches to the next of its block; of a block's last, only the first byte is known. */
function numberedLines(lines: string[]): SourceLine[] {
  const blocks: SourceLine[][] = [];
  let file: string | undefined;
  for (const text of lines) {
    const heading = LINES_HEADING.exec(text)?.[1];
    if (heading) blocks.push([]);
    file = heading ?? file;
    if (file === undefined || heading) continue;
    for (const [, line, segment = "", offset = ""] of text.matchAll(NUMBERED_LINE)) {
      const place = { segment: parseInt(segment, 16), offset: parseInt(offset, 16) };
      blocks.at(-1)!.push({ file, line: Number(line), ...place, length: 1, text: "" });
    }
  }
  return blocks.flatMap((block) =>
    block
      .sort((a, b) => linearOffset(a) - linearOffset(b))
      .map((line, index) => {
        const next = block[index + 1];
        return next ? { ...line, length: linearOffset(next) - linearOffset(line) } : line;
      }),
  );
}

function symbolAt(segment: string, offset: string, name: string): ProgramSymbol {
  return { name: name.trim(), segment: parseInt(segment, 16), offset: parseInt(offset, 16) };
}

import { linearOffset, type ProgramSymbol, type SourceLine, type SymbolTable } from "./table.js";

/** `0000:0186+ main_`: a mark for an unreferenced, local or static symbol follows the address at once. */
const WATCOM_SYMBOL = /^([\da-f]{4}):([\da-f]{4,8})[*+s]? +(\S.*)$/i;
const WATCOM_BOX = /^\s*\| +(\S.*)\|\s*$/;
/** `0459:0123  idle  NAME`. `Abs` marks a constant, and `Imp` and `Unr` a symbol that is not in the program. */
const PUBLIC = /^ *([\da-f]{4}):([\da-f]{4,8}) +(?:(abs|imp|unr|idle|res|ovl) +)?(\S.*)$/i;
const PUBLICS_HEADING = /^ *Address +Publics by (Name|Value)/;
const LINES_HEADING = /^Line numbers for [^(]*\((.+)\)/;
const NUMBERED_LINE = /\b(\d+) +([\da-f]{4}):([\da-f]{4,8})/gi;
const GNU_HEADING = "Linker script and memory map";
/** An address and a name alone. A line that goes on with ` = ` is an assignment, which counts if it is of `.`. */
const GNU_SYMBOL = /^ {16}0x([\da-f]+) +([A-Za-z_.$][\w.$@]*)(?: = \.)?\s*$/;
const SEGMENT_BYTES = 0x10000;

/** Reads the map of Open Watcom's wlink, of Microsoft's LINK or Borland's TLINK, or of GNU ld. */
export function parseLinkerMap(lines: string[]): SymbolTable | undefined {
  if (lines.some((line) => boxTitle(line) === "Memory Map")) return table(watcomSymbols(lines));
  if (lines.some((line) => PUBLICS_HEADING.test(line))) return table(publics(lines), numberedLines(lines));
  if (lines.includes(GNU_HEADING)) return table(gnuSymbols(lines.slice(lines.indexOf(GNU_HEADING))));
  return undefined;
}

function table(symbols: ProgramSymbol[], lines: SourceLine[] = []): SymbolTable {
  return { symbols, lines, code: [] };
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

/** Its addresses are linear. */
function gnuSymbols(lines: string[]): ProgramSymbol[] {
  return lines.flatMap((line) => {
    const [, hex = "", name] = GNU_SYMBOL.exec(line) ?? [];
    const address = parseInt(hex, 16);
    const offset = address % SEGMENT_BYTES;
    return name && name !== "." ? [{ name, segment: (address - offset) / 16, offset }] : [];
  });
}

function symbolAt(segment: string, offset: string, name: string): ProgramSymbol {
  return { name: name.trim(), segment: parseInt(segment, 16), offset: parseInt(offset, 16) };
}

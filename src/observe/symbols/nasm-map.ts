import type { SymbolPlace, ProgramSymbol, TableSection } from "./table.js";

/** Where a section lies in the file, counted as `org` counts, and the address that its labels start from. */
export interface MapSection {
  start: number;
  vstart: number;
  length: number;
  /** Whether it has no bytes in the file. */
  isEmpty: boolean;
}

export interface NasmMap {
  sourceFile?: string;
  origin?: number;
  sections: Map<string, MapSection>;
  symbols: ProgramSymbol[];
}

const SECTION_ROW = /^ *([\dA-F]+) +([\dA-F]+) +[\dA-F]+ +([\dA-F]+) +(progbits|nobits) +(\S+)/;
const SECTION_HEADING = /^---- (?:No Section|Section (\S+))/;
const SYMBOL_ROW = /^ *([\dA-F]+) +([\dA-F]+) +(\S+) *$/;
/** What NASM makes of a macro's `%%label`. */
const MACRO_LOCAL = "..@";

export function isNasmMap(lines: string[]): boolean {
  return lines.some((line) => line.startsWith("- NASM Map file"));
}

/** Reads what `[map all FILE]` or `[map symbols FILE]` writes. Constants have no place, and are left out. */
export function parseNasmMap(lines: string[]): NasmMap {
  const map: NasmMap = { sections: new Map(), symbols: [] };
  let part = "";
  let section: string | undefined;
  for (const line of lines) {
    if (line.startsWith("-- ")) part = line;
    else if (line.startsWith("Source file:")) map.sourceFile = line.slice("Source file:".length).trim();
    else if (part.startsWith("-- Program origin")) {
      if (/^[\dA-F]+ *$/.test(line)) map.origin = parseInt(line, 16);
    } else if (part.startsWith("-- Sections (summary)")) {
      const [, vstart = "", start = "", length = "", kind, name] = SECTION_ROW.exec(line) ?? [];
      const place = { start: parseInt(start, 16), vstart: parseInt(vstart, 16) };
      if (name) map.sections.set(name, { ...place, length: parseInt(length, 16), isEmpty: kind === "nobits" });
    } else if (part.startsWith("-- Symbols")) {
      if (SECTION_HEADING.test(line)) section = SECTION_HEADING.exec(line)?.[1];
      const [, real = "", virtual = "", name] = SYMBOL_ROW.exec(line) ?? [];
      if (!name || section === undefined || name.startsWith(MACRO_LOCAL)) continue;
      const place = placeIn(section, { start: parseInt(real, 16), vstart: parseInt(virtual, 16) }, 0);
      map.symbols.push({ name, ...place });
    }
  }
  return map;
}

/** A section with a `vstart` of its own is meant to be moved, or to run in a segment of its own. */
export function tableSections(sections: Map<string, MapSection>): TableSection[] {
  return [...sections].map(([section, listed]) => {
    const { start, vstart, length, isEmpty } = listed;
    return { ...placeIn(section, listed, 0), section, start, length, isData: isEmpty, isApart: start !== vstart };
  });
}

/** A section that lies a whole number of paragraphs after its `vstart` can run where it is, in a segment of its own. */
export function placeIn(
  section: string,
  { start, vstart }: Pick<MapSection, "start" | "vstart">,
  offset: number,
): SymbolPlace {
  const shift = start - vstart;
  return { segment: shift > 0 && shift % 16 === 0 ? shift / 16 : 0, offset: vstart + offset, section };
}

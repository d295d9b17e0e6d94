import { holdsData, type ProgramSymbol, type SymbolTable, type TableSection } from "./table.js";

const HEADING = "Linker script and memory map";
/** An output section: its name, address and size, and its load address if that is another. */
const SECTION = /^([^\s*]+) +0x([\da-f]+) +0x([\da-f]+)(?: +load address 0x([\da-f]+))?\s*$/;
/** An address and a name alone. A line that goes on with ` = ` is an assignment, which counts if it is of `.`. */
const SYMBOL = /^ {16}0x([\da-f]+) +([A-Za-z_.$][\w.$@]*)(?: = \.)?\s*$/;
/** The scripts of ia16-gcc make an .EXE's header as a section, which DOS does not load. */
const EXE_HEADER = /^\.msdos_mz_hdr$/;
const SEGMENT_BYTES = 0x10000;

/**
 * Reads the map of GNU ld, which knows no segments. The scripts of ia16-gcc start code and data alike at address 0, and
 * set them apart by their load addresses.
 */
export function parseGnuMap(all: string[]): SymbolTable | undefined {
  if (!all.includes(HEADING)) return undefined;
  const lines = all.slice(all.indexOf(HEADING));
  const symbols: ProgramSymbol[] = [];
  const sections = new Map<string, TableSection>();
  let current: { section: string; address: number; length: number; start: number } | undefined;
  let headerBytes = 0;
  for (const [index, line] of lines.entries()) {
    // A long name has a line to itself.
    const heading = /^\S+$/.test(line) ? line + (lines[index + 1] ?? "") : line;
    const [, section, from = "", size = "", load = from] = SECTION.exec(heading) ?? [];
    if (section) {
      const [address, length] = [parseInt(from, 16), parseInt(size, 16)];
      const isHeader = EXE_HEADER.test(section);
      if (isHeader) headerBytes = length;
      current = isHeader ? undefined : { section, address, length, start: parseInt(load, 16) - headerBytes };
    }
    const [, hex = "", name] = SYMBOL.exec(line) ?? [];
    if (!name || name === "." || !current) continue;
    const { address: first, ...extent } = current;
    const offset = parseInt(hex, 16) % SEGMENT_BYTES;
    const base = parseInt(hex, 16) - offset;
    const segment = Math.max(0, Math.floor((extent.start - first + base) / 16));
    symbols.push({ name, segment, offset, section: extent.section });
    const kind = { isData: holdsData(extent.section), isApart: true };
    sections.set(`${segment} ${extent.section}`, { ...extent, ...kind, segment, offset: first - base });
  }
  return { symbols, lines: [], code: [], sections: [...sections.values()] };
}

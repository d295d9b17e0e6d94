import type { MasmListing, MasmSegment } from "./masm-listing.js";
import { linearOffset, type SymbolTable, type TableSection } from "./table.js";

/** Where a listing's offset 0 of a segment is, in a section of the program. */
interface Part {
  listed: MasmSegment;
  section: TableSection;
  base: number;
}

/**
 * Lays a listing out as a linker would if it had no other object file: by class, in the order of the source. If the listing
 * needs others, the place of its data is not known, and its code is found only if it comes first in its segment.
 */
export function linkAlone(listing: MasmListing): SymbolTable {
  const opened = listing.segments.map(({ className }) => className);
  // .MODEL opens the segment of code before any other.
  const classes = [...new Set([...(listing.hasModel ? ["CODE"] : []), ...opened])];
  const ordered = listing.segments.toSorted((a, b) => classes.indexOf(a.className) - classes.indexOf(b.className));
  const frames = new Map<string, number>();
  let end = 0;
  const parts = ordered.map((listed): Part => {
    const { name, group = name, length, alignment, isData } = listed;
    const start = Math.ceil(end / alignment) * alignment;
    const segment = frames.get(group) ?? start >> 4;
    const offset = start - 16 * segment;
    frames.set(group, segment);
    end = start + length;
    return { listed, section: { section: name, segment, offset, start, length, isData, isApart: true }, base: offset };
  });
  return tableOf(
    listing,
    parts.filter(({ listed }) => !listing.hasExternals || !listed.isData),
  );
}

/**
 * Places each segment of a listing by its publics, or as the whole of the map's segment. Gives nothing if the map is of
 * another program.
 */
export function linkByMap(listing: MasmListing, map: SymbolTable): SymbolTable | undefined {
  const publics = new Map(map.symbols.map((symbol) => [symbol.name.toUpperCase(), symbol]));
  const parts = listing.segments.flatMap((listed): Part[] => {
    const sections = (map.sections ?? []).filter(
      ({ section }) => section.split("@")[0]!.toUpperCase() === listed.name.toUpperCase(),
    );
    const anchors = listed.symbols.flatMap(({ name, offset, isPublic }) => {
      // A language such as C puts an underscore before the name.
      const symbol = isPublic ? (publics.get(name.toUpperCase()) ?? publics.get(`_${name.toUpperCase()}`)) : undefined;
      return symbol ? [{ symbol, start: linearOffset(symbol) - offset }] : [];
    });
    const [anchor] = anchors;
    if (anchors.some(({ start }) => start !== anchor?.start)) return [];
    const start = anchor?.start ?? sections.find(({ length }) => length === listed.length)?.start;
    if (start === undefined) return [];
    const holding = sections.filter((each) => start >= each.start && start + listed.length <= each.start + each.length);
    const own = holding.find(({ segment }) => segment === anchor?.symbol.segment) ?? holding[0];
    return own ? [{ listed, section: own, base: start - 16 * own.segment }] : [];
  });
  const inGroups = parts.map((part) => inItsGroup(part, parts, map));
  return parts.some(({ listed }) => listed.length > 0) ? tableOf(listing, inGroups) : undefined;
}

/** A map shows a segment's group only through its symbols. One that has none counts from the first segment of its group. */
function inItsGroup(part: Part, parts: Part[], map: SymbolTable): Part {
  const { listed, section, base } = part;
  if (!listed.group || map.symbols.some((symbol) => symbol.section === section.section)) return part;
  const members = parts.filter((other) => other.listed.group === listed.group);
  const segment = Math.min(...members.map((other) => other.section.segment));
  const shift = 16 * (section.segment - segment);
  return { listed, section: { ...section, segment, offset: section.offset + shift }, base: base + shift };
}

function tableOf({ file }: MasmListing, parts: Part[]): SymbolTable {
  const table: SymbolTable = { symbols: [], lines: [], code: [], sections: parts.map(({ section }) => section) };
  for (const {
    listed,
    section: { segment, section },
    base,
  } of parts) {
    const at = (offset: number) => ({ segment, section, offset: base + offset });
    for (const { name, offset } of listed.symbols) table.symbols.push({ name, ...at(offset) });
    for (const { line, text, offset, length, bytes } of listed.rows) {
      table.lines.push({ file, line, text, length, ...at(offset) });
      // JWasm lists zeros for what is only reserved.
      if (bytes.some((byte) => byte !== 0)) table.code.push({ bytes, ...at(offset) });
    }
  }
  return table;
}

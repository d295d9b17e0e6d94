import { listingRows, type Row } from "./listing-rows.js";
import { listedSections, type SectionOffset, type SectionRow } from "./listing-sections.js";
import { placeIn, tableSections, type NasmMap } from "./nasm-map.js";
import type { CodeRun, SymbolPlace, ProgramSymbol, SourceLine, SymbolTable } from "./table.js";

const NAME = String.raw`[A-Za-z_.?@][\w.?@$#~]*`;
const LABEL = new RegExp(String.raw`^\s*(${NAME})(?::(?!\s*equ\b)|\s+(?:d[bwdq]|res[bwdq]|times|incbin)\b)`, "i");
/** These come before data without being a label of it. */
const NOT_A_LABEL = /^(times|align|alignb|[c-gs]s|\.\.@.*)$/i;

type PlaceOf = (at: SectionOffset) => SymbolPlace;

/** Reads what NASM's `-l` writes. The map of the same run makes it exact; without one, the layout is worked out. */
export function parseNasmListing(lines: string[], mainFile: string, map?: NasmMap): SymbolTable {
  const known = map?.sections.size ? map.sections : undefined;
  const listed = listedSections(listingRows(lines, mainFile), known);
  const placeOf: PlaceOf = ({ section, offset }) =>
    placeIn(section, known?.get(section) ?? listed.sections.get(section)!, offset);
  return {
    symbols: map?.symbols.length ? map.symbols : labelsOf(listed.starts, placeOf),
    lines: linesOf(listed.rows, placeOf),
    code: codeOf(listed.rows, placeOf),
    sections: tableSections(known ?? listed.sections),
    origin: map?.origin ?? listed.origin,
  };
}

function linesOf(rows: SectionRow[], placeOf: PlaceOf): SourceLine[] {
  const lines: SourceLine[] = [];
  let previous: SectionRow | undefined;
  for (const row of rows) {
    if (previous?.origin === row.origin && follows(previous, row)) lines.at(-1)!.length += row.length;
    else lines.push({ ...row.origin, ...placeOf(row), length: row.length });
    previous = row;
  }
  return lines;
}

/** A listing does not show the final value of an address, so a run ends at each. */
function codeOf(rows: SectionRow[], placeOf: PlaceOf): CodeRun[] {
  const runs: { place: SymbolPlace; hex: string }[] = [];
  let open: SectionRow | undefined;
  for (const row of rows) {
    const hex = /^(?:[\dA-F]{2})*/.exec(row.data)![0];
    if (open && follows(open, row)) runs.at(-1)!.hex += hex;
    else if (hex) runs.push({ place: placeOf(row), hex });
    open = hex && hex === row.data ? row : undefined;
  }
  return runs.map(({ place, hex }) => ({ ...place, bytes: Buffer.from(hex, "hex") }));
}

function labelsOf(starts: Map<Row, SectionOffset>, placeOf: PlaceOf): ProgramSymbol[] {
  const symbols = new Map<string, ProgramSymbol>();
  let parent = "";
  for (const [{ statement }, start] of starts) {
    const label = LABEL.exec(statement)?.[1];
    if (!label || NOT_A_LABEL.test(label)) continue;
    if (!label.startsWith(".")) parent = label;
    const name = label.startsWith(".") ? parent + label : label;
    symbols.set(name, { name, ...placeOf(start) });
  }
  return [...symbols.values()];
}

function follows(earlier: SectionRow, later: SectionRow): boolean {
  return earlier.section === later.section && earlier.offset + earlier.length === later.offset;
}

import { OracleError } from "../../contract/errors.js";
import { MAIN_FILE } from "../../contract/sources.js";
import { parseLinkerMap } from "./linker-maps.js";
import { isNasmListing } from "./listing-rows.js";
import { isMasmListing, readMasmListing } from "./masm-listing.js";
import { linkAlone, linkByMap } from "./masm-link.js";
import { parseNasmListing } from "./nasm-listing.js";
import { isNasmMap, parseNasmMap, tableSections, type NasmMap } from "./nasm-map.js";
import { linearOffset, type SymbolTable } from "./table.js";

export * from "./table.js";

/** No line of a map is longer, and a listing has only source text beyond it. */
const MAX_LINE_LENGTH = 500;
const EXTENSION = /\.[^./\\]*$/;

/** The labels and source lines of a source that was assembled with `listing` and `map`. */
export function symbolsOfAssembly(
  { listing = "", map = "" }: { listing?: string; map?: string },
  mainFile = MAIN_FILE,
): SymbolTable {
  return parseNasmListing(linesOf(listing), mainFile, parseNasmMap(linesOf(map)));
}

/**
 * One table for each program. A NASM listing and a NASM map are of one program if their names differ only in the
 * extension. A MASM listing goes with the linker's map that places it. `names` has the files that each table was made of.
 */
export function parseSymbolFiles(files: { name: string; text: string }[]): { names: string[]; table: SymbolTable }[] {
  const all = files.map(({ name, text }) => {
    const lines = linesOf(text);
    const map = isNasmMap(lines) ? parseNasmMap(lines) : undefined;
    const masm = isMasmListing(lines) ? readMasmListing(lines, name) : undefined;
    const linked = map || masm ? undefined : parseLinkerMap(lines);
    return {
      name,
      stem: name.replace(EXTENSION, ""),
      lines,
      map,
      linked,
      masm,
      isListing: !map && !linked && !masm && isNasmListing(lines),
    };
  });
  const joined = all.flatMap(({ name, masm }) =>
    masm
      ? all
          .flatMap(({ linked }) => {
            const table = linked && linkByMap(masm, linked);
            return table ? [{ name, linked, table }] : [];
          })
          .slice(0, 1)
      : [],
  );
  return all.flatMap(({ name, stem, lines, map, linked, masm, isListing }) => {
    // A module may have no labels, but its listing always has a table of segments.
    if (masm?.segments.length === 0) throw noSymbols(name);
    if (masm) return joined.some((each) => each.name === name) ? [] : [{ names: [name], table: linkAlone(masm) }];
    const parts = joined.filter((each) => each.linked === linked);
    if (linked && parts.length > 0)
      return [
        {
          names: [name, ...parts.map((each) => each.name)],
          table: merged([linked, ...parts.map(({ table }) => table)]),
        },
      ];
    const siblings = all.filter((other) => other.stem.toLowerCase() === stem.toLowerCase());
    if (isListing) {
      const partner = siblings.find((other) => other.map);
      const table = parseNasmListing(lines, partner?.map?.sourceFile ?? `${stem}.asm`, partner?.map);
      return [{ names: partner ? [name, partner.name] : [name], table }];
    }
    if (map && siblings.some((other) => other.isListing)) return [];
    return [{ names: [name], table: checked(name, map ? tableOfMap(map) : linked) }];
  });
}

function tableOfMap({ symbols, sections, origin }: NasmMap): SymbolTable {
  return { symbols, lines: [], code: [], sections: tableSections(sections), ...(origin !== undefined && { origin }) };
}

/** The first is a linker's map. Where it has lines, they are those of the source, and so are better than a listing's. */
function merged(tables: SymbolTable[]): SymbolTable {
  const symbols = tables
    .flatMap((table) => table.symbols)
    .map((each) => [`${linearOffset(each)} ${each.name.toLowerCase()}`, each] as const);
  const sections = tables
    .flatMap((table) => table.sections ?? [])
    .map((each) => [`${each.segment} ${each.section}`, each] as const);
  return {
    symbols: [...new Map(symbols).values()],
    lines: tables[0]!.lines.length > 0 ? tables[0]!.lines : tables.flatMap(({ lines }) => lines),
    code: tables.flatMap(({ code }) => code),
    sections: [...new Map(sections).values()],
  };
}

function checked(name: string, table: SymbolTable | undefined): SymbolTable {
  if (table?.symbols.length) return table;
  if (table) throw noSymbols(name);
  throw new OracleError(
    "invalid-request",
    `The symbol file "${name}" is not a map or a listing of NASM, a listing of MASM or JWasm, nor a map of wlink, LINK, TLINK or GNU ld. Make one with: dos-oracle build --map`,
  );
}

function noSymbols(name: string): OracleError {
  return new OracleError(
    "invalid-request",
    `The symbol file "${name}" names no symbols. Ask for them: [map all FILE] in NASM, /MAP in LINK, /m in TLINK, no /Sn or /N in MASM.`,
  );
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => line.slice(0, MAX_LINE_LENGTH));
}

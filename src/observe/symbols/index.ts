import { OracleError } from "../../contract/errors.js";
import { MAIN_FILE } from "../../contract/sources.js";
import { parseLinkerMap } from "./linker-maps.js";
import { isNasmListing } from "./listing-rows.js";
import { parseNasmListing } from "./nasm-listing.js";
import { isNasmMap, parseNasmMap, type NasmMap } from "./nasm-map.js";
import type { SymbolTable } from "./table.js";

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
 * extension; `names` has the files that each table was made of.
 */
export function parseSymbolFiles(files: { name: string; text: string }[]): { names: string[]; table: SymbolTable }[] {
  const all = files.map(({ name, text }) => {
    const lines = linesOf(text);
    const map = isNasmMap(lines) ? parseNasmMap(lines) : undefined;
    const linked = map ? undefined : parseLinkerMap(lines);
    return {
      name,
      stem: name.replace(EXTENSION, ""),
      lines,
      map,
      linked,
      isListing: !map && !linked && isNasmListing(lines),
    };
  });
  return all.flatMap(({ name, stem, lines, map, linked, isListing }) => {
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

function tableOfMap({ symbols, origin }: NasmMap): SymbolTable {
  return { symbols, lines: [], code: [], ...(origin !== undefined && { origin }) };
}

function checked(name: string, table: SymbolTable | undefined): SymbolTable {
  if (table?.symbols.length) return table;
  const fault = table
    ? "names no symbols. Ask for them: [map all FILE] in NASM, /MAP in LINK, /m in TLINK."
    : "is not a map or a listing of NASM, nor a map of wlink, LINK, TLINK or GNU ld. Make one with: dos-oracle build --map";
  throw new OracleError("invalid-request", `The symbol file "${name}" ${fault}`);
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => line.slice(0, MAX_LINE_LENGTH));
}

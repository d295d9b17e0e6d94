import { resolve } from "node:path";
import { DEBUG_LIMITS } from "../contract/debug-options.js";
import type { CodeFile } from "../contract/marks.js";
import { splitSegment } from "../contract/symbol-files.js";
import { readHostFile } from "../host/files.js";
import { placeLines, type PlacedLine } from "../observe/coverage/source-lines.js";
import { parseSymbolFiles } from "../observe/symbols/index.js";
import { asBuffer } from "../support/text.js";
import { decodeLossy } from "../support/text-file.js";
import { findSources } from "./find-sources.js";

/** The lines of the candidate's `symbols`, each with its place in the files, and with its source's path on this host. */
export function readLines(folder: string, symbols: string | string[] = [], files: CodeFile[]): PlacedLine[] {
  const given = [symbols].flat().map((path) => {
    const name = resolve(folder, splitSegment(path).name);
    return { name, text: decodeLossy(asBuffer(readHostFile(name, DEBUG_LIMITS.symbolBytes))) };
  });
  const binaries = files.map(({ bytes }) => asBuffer(bytes));
  return parseSymbolFiles(given).flatMap(({ names: [listing = folder], table }) => {
    const lines = placeLines(table, binaries);
    const paths = findSources(table.lines, folder, listing);
    return lines.map((line) => ({ ...line, source: paths.get(line.source)! }));
  });
}

import { splitSegment, stemOf } from "../../contract/symbol-files.js";
import { withBytesOf } from "./binary.js";
import { parseSymbolFiles, type SymbolTable } from "./index.js";

/** The symbols of one binary. */
export interface Module {
  name: string;
  table: SymbolTable;
  /** Whether the request gave it in `symbols`. */
  isGiven: boolean;
  /** Where it is loaded, if the request says. */
  segment?: number;
  /** The path on C: of the .COM that it is. */
  program?: string;
}

/**
 * Of the `symbols` of a request, as text. A segment that is given with a listing or its map holds for both. `binaries` are
 * files of the request, one of which may be what a map describes.
 */
export function modulesOfFiles(
  files: [given: string, text: string][],
  binaries: [path: string, bytes: Buffer][] = [],
): Module[] {
  const split = files.map(([given, text]) => ({ ...splitSegment(given), text }));
  return parseSymbolFiles(split).map(({ names, table }) => {
    const segment = split.find((file) => names.includes(file.name) && file.segment !== undefined)?.segment;
    const [name = ""] = names;
    const namesakes = binaries.filter(([path]) => stemOf(path) === stemOf(name));
    return { name, table: withBytesOf(table, namesakes), isGiven: true, segment };
  });
}

/** Whether DOS was asked to run the file of this path, however the folder was spelt. */
export function isSameProgram(asked: string, path: string | undefined): boolean {
  const nameOf = (text: string): string | undefined =>
    text
      .toUpperCase()
      .split(/[\\/:]/)
      .at(-1);
  return path !== undefined && nameOf(asked) === nameOf(path);
}

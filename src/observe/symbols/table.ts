/**
 * A place in a program. `segment` counts paragraphs from the segment that the program runs in, so it is 0 throughout a
 * .COM or a flat binary, whose offsets include their `org`.
 */
export interface SymbolPlace {
  segment: number;
  offset: number;
  /** The name of its section, in `sections`. */
  section?: string;
}

export interface ProgramSymbol extends SymbolPlace {
  /** A local label is `parent.local`. */
  name: string;
}

/** What a macro gives counts as the line that called it. */
export interface SourceLine extends SymbolPlace {
  file: string;
  line: number;
  /** In bytes. */
  length: number;
  /** Empty where only a linker's map tells of the line. */
  text: string;
}

/** Bytes that the program is known to hold, by which it can be found in memory. */
export interface CodeRun extends SymbolPlace {
  bytes: Uint8Array;
}

/** A section of NASM or GNU ld, or a segment of another linker or of MASM. */
export interface TableSection extends SymbolPlace {
  section: string;
  length: number;
  /** Where it lies in the program as that is loaded, counted as `org` counts. */
  start: number;
  isData: boolean;
  /** Whether it may be in memory without the others. */
  isApart: boolean;
}

export interface SymbolTable {
  symbols: ProgramSymbol[];
  lines: SourceLine[];
  code: CodeRun[];
  sections?: TableSection[];
  /** The `org` of a flat binary, where it is known. */
  origin?: number;
}

/** Bytes from the start of the segment that the program runs in. */
export function linearOffset({ segment, offset }: SymbolPlace): number {
  return segment * 16 + offset;
}

/** By the name of a section, or the class of a segment. */
export function holdsData(name: string): boolean {
  return /data|bss|stack|const/i.test(name);
}

/** By its exact name, else in any letter case, else with the underscore that a C compiler puts before or after it. */
export function findSymbol({ symbols }: Pick<SymbolTable, "symbols">, name: string): ProgramSymbol | undefined {
  const lower = name.toLowerCase();
  return (
    symbols.find((symbol) => symbol.name === name) ??
    symbols.find((symbol) => symbol.name.toLowerCase() === lower) ??
    symbols.find((symbol) => [`_${lower}`, `${lower}_`].includes(symbol.name.toLowerCase()))
  );
}

/** The last of sorted items whose key is at most `value`. */
export function atOrBefore<Item>(items: Item[], value: number, keyOf: (item: Item) => number): Item | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]!) <= value) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}

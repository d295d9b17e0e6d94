import type { SymbolPlace, SymbolTable } from "../symbols/index.js";
import { loadIced } from "./decoder.js";
import type { ListedRange } from "./instructions.js";

/** So much of a section's listed bytes must be in a file. The rest are addresses that a linker fills in. */
const LEAST_SHARE = 0.9;
const SAMPLE_BYTES = 4;
const SAMPLES = 64;
/** What INCBIN gives, or TIMES before an instruction, may be code. */
const DATA = /^\s*(?:[\w.$@?]+(?::\s*|\s+))?(?:times\b[^;]*\s)?(?:d[bwdqt]|res[bwdq])\b/i;
/** These are not reserved, so after another word they are a label, as in `jz even`. */
const LAYOUT = /^\s*(?:[\w.$@?]+:\s*)?(?:alignb?|even|i?struc|at|iend)\b(?!:)/i;
const FIRST_WORD = /^\s*(?:[\w.$@?]+:\s*)?(\w+)/;
/** Prefixes, and the names that the decoder knows by another. */
const OTHER_MNEMONICS = /^(?:[cdefgs]s|lock|repn?[ez]?|(?:j|set|loop)n?(?:[cz]|[abgl]e?|p[eo])|retn|xlat)$/;

export interface PlacedLine extends ListedRange {
  /** The index of the file that holds its bytes. */
  binary: number;
  source: string;
  line: number;
}

/** Finds each section of a listing in one of the files, by its bytes. The lines of one that is in none are left out. */
export function placeLines({ lines, code }: SymbolTable, files: Buffer[]): PlacedLine[] {
  const mnemonics = new Set(Object.keys(loadIced().Mnemonic).map((name) => name.toLowerCase()));
  const sectionOf = ({ segment, section }: SymbolPlace): string => `${segment} ${section}`;
  return [...new Set(code.map(sectionOf))].flatMap((section) => {
    const runs = code.filter((run) => sectionOf(run) === section);
    const place = findSection(runs, files);
    if (!place) return [];
    const { binary, shift } = place;
    return lines
      .filter((each) => sectionOf(each) === section && each.length > 0)
      .filter(({ offset, length }) => offset + shift >= 0 && offset + shift + length <= files[binary]!.length)
      .map(({ file, line, offset, length, text }) => ({
        binary,
        source: file,
        line,
        offset: offset + shift,
        length,
        kind: kindOf(text, mnemonics),
      }));
  });
}

function kindOf(text: string, mnemonics: Set<string>): ListedRange["kind"] {
  if (DATA.test(text) || LAYOUT.test(text)) return "data";
  const word = FIRST_WORD.exec(text)?.[1]?.toLowerCase() ?? "";
  return mnemonics.has(word) || OTHER_MNEMONICS.test(word) ? "code" : "macro";
}

function findSection(runs: SymbolTable["code"], files: Buffer[]): { binary: number; shift: number } | undefined {
  const samples = runs.filter(({ bytes }) => bytes.length >= SAMPLE_BYTES);
  const longest = samples.sort((a, b) => b.bytes.length - a.bytes.length).slice(0, SAMPLES);
  for (const { offset, bytes } of longest) {
    for (const [binary, file] of files.entries()) {
      const at = file.indexOf(bytes);
      if (at >= 0 && holds(file, runs, at - offset)) return { binary, shift: at - offset };
    }
  }
  return undefined;
}

function holds(file: Buffer, runs: SymbolTable["code"], shift: number): boolean {
  let [same, all] = [0, 0];
  for (const { offset, bytes } of runs) {
    all += bytes.length;
    same += bytes.filter((byte, at) => file[offset + shift + at] === byte).length;
  }
  return same >= LEAST_SHARE * all;
}

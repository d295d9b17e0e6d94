import { holdsData } from "./table.js";

/** A segment of one object file. Its offsets count from where that file's part of the segment starts. */
export interface MasmSegment {
  name: string;
  length: number;
  alignment: number;
  className: string;
  isData: boolean;
  group?: string;
  symbols: { name: string; offset: number; isPublic: boolean }[];
  /** `bytes` are those up to the first that a linker fills in. */
  rows: { line: number; text: string; offset: number; length: number; bytes: Buffer }[];
}

export interface MasmListing {
  file: string;
  /** In the order in which the source opens them. */
  segments: MasmSegment[];
  hasExternals: boolean;
  hasModel: boolean;
}

const BANNER = /^\W*(Microsoft \(R\) Macro Assembler|JWasm v)/;
const PAGE_TITLE = /\s(Page|Symbols)[ \d]*- ?\d+\s*$/;
const TABLES = /^(Macros|Structures and \w+|Records|Types|Segments and Groups|Procedures,.*|Symbols):\s*$/;
/** A name and dots, or a long name with its facts on the next line. */
const ENTRY = /^ {0,4}([^\s.]\S*)(?:\s[ .]*\s|\s)(\S.*)$/;
const SEGMENT_FACTS = /^(?:\d\d Bit\s+)?([\dA-F]{4,8})\s+(\w+)\s[^']*(?:'(.*)')?/;
const ALIGNMENTS: Record<string, number> = { byte: 1, word: 2, dword: 4, para: 16, page: 256 };
/** The source starts at this column. The marks of includes and macros come just before it. */
const COLUMNS = { marks: 28, source: 32, tab: 8 };
const ROW = /^ ?([\dA-F]{4,8})(?: +(.*))?$/;
const MORE_BYTES = /^ {5,7}([\dA-F]{2}.*)$/;
const SEGMENT = /^([\w@$?]+)\s+(segment|ends|struct?|union|group)\b(.*)/i;
const MODEL = /^\s*\.model\b/i;
const SIMPLE_SEGMENT = /^\.(code|data\??|const|stack|fardata\??)(?:\s+([A-Za-z_@$?][\w@$?]*))?\s*$/i;
const SIMPLE_NAMES: Record<string, string> = {
  data: "_DATA",
  "data?": "_BSS",
  const: "CONST",
  stack: "STACK",
  fardata: "FAR_DATA",
  "fardata?": "FAR_BSS",
};
/** Words that are not plain numbers, or a structure. */
const MAY_HOLD_ADDRESSES = /(^|\s)d[wdf]\s(.*[^\w])?[A-Za-z_@$]|<.*>\s*$/i;
const DGROUP = ["_DATA", "_BSS", "CONST", "STACK"];
/** The labels that an assembler makes up: for a macro's LOCAL, for `@@`, and for `.IF`. */
const MADE_UP = /^(\?\?[\dA-F]{4}|@C?[\dA-F]{4}|L&_[\dA-F]+|@@)$/;

export function isMasmListing(lines: string[]): boolean {
  return BANNER.test(lines.find((line) => line.trim() !== "") ?? "");
}

/**
 * Reads a listing of MASM 5 or 6, or of JWasm. These leave out lines of the source and number none, so a line's number is
 * that in the listing itself.
 */
export function readMasmListing(all: string[], file: string): MasmListing {
  const lines = all.map((line) => (BANNER.test(line) || PAGE_TITLE.test(line) ? "" : expandTabs(line)));
  const end = lines.findIndex((line) => TABLES.test(line));
  const { segments, hasExternals } = readTables(end < 0 ? [] : lines.slice(end));
  const opened = readRows(
    lines.slice(0, Math.max(end, 0)),
    segments,
    all.some((line) => line.startsWith("JWasm v")),
  );
  const hasModel = lines.some((line) => MODEL.test(line.slice(COLUMNS.source)));
  return { file, segments: [...new Set([...opened, ...segments.values()])], hasExternals, hasModel };
}

function expandTabs(line: string): string {
  return line.split("\t").reduce((text, part) => text + " ".repeat(COLUMNS.tab - (text.length % COLUMNS.tab)) + part);
}

function readTables(lines: string[]): { segments: Map<string, MasmSegment>; hasExternals: boolean } {
  const segments = new Map<string, MasmSegment>();
  let [table, hasExternals] = ["", false];
  for (const [index, line] of lines.entries()) {
    table = TABLES.exec(line)?.[1] ?? table;
    const entry = /^ *\S+\s*$/.test(line) ? `${line} ${lines[index + 1]?.trim()}` : line;
    const [, name, facts = ""] = ENTRY.exec(entry) ?? [];
    if (!name) continue;
    if (table.startsWith("Segments")) {
      const [, length, alignment = "", className = ""] = SEGMENT_FACTS.exec(facts) ?? [];
      const kind = { alignment: ALIGNMENTS[alignment.toLowerCase()] ?? 0, className, isData: holdsData(className) };
      // One that is AT a fixed address has no alignment, and is no part of the program.
      if (length && kind.alignment)
        segments.set(name.toUpperCase(), { name, length: parseInt(length, 16), ...kind, symbols: [], rows: [] });
    } else if (/^(Procedures|Symbols)/.test(table)) {
      const words = facts.split(/\s+/);
      const at = words.findIndex(
        (word, index) => segments.has(word.toUpperCase()) && /^[\dA-F]+h?$/.test(words[index - 1] ?? ""),
      );
      const isExternal = words.includes("External");
      hasExternals ||= isExternal;
      if (at < 0 || isExternal || MADE_UP.test(name)) continue;
      const isPublic = words.includes("Public") || words.includes("Global");
      segments.get(words[at]!.toUpperCase())!.symbols.push({ name, offset: parseInt(words[at - 1]!, 16), isPublic });
    }
  }
  return { segments, hasExternals };
}

/** Gives each segment its rows and its group, and returns the segments as they are opened. */
function readRows(lines: string[], segments: Map<string, MasmSegment>, isJwasm: boolean): MasmSegment[] {
  const opened: MasmSegment[] = [];
  /** A structure is open as a segment is, but has no place. */
  let open: (MasmSegment | undefined)[] = [];
  /** The last row, while its length is in doubt or more of its bytes may follow. */
  let last: { row: MasmSegment["rows"][number]; segment: MasmSegment; isCut: boolean; isWhole: boolean } | undefined;
  const join = (names: string[], group: string): void => {
    for (const segment of names.flatMap((name) => segments.get(name.trim().toUpperCase()) ?? [])) segment.group = group;
  };
  for (const [index, line] of lines.entries()) {
    const [field, text] = [line.slice(0, COLUMNS.marks).trimEnd(), line.slice(COLUMNS.source).trim()];
    const statement = text.split(";")[0]!;
    const [, hex, data = ""] = ROW.exec(field) ?? [];
    const more = !isJwasm && MORE_BYTES.exec(field)?.[1];
    if (more && last && !last.isCut) {
      const listed = masmBytes(more);
      last.row.length += listed.length;
      if (last.isWhole) last.row.bytes = Buffer.concat([last.row.bytes, listed.bytes]);
      last.isWhole &&= listed.bytes.length === listed.length;
      last.isCut = more.includes("[");
    }
    if (MODEL.test(statement)) join(/\btiny\b/i.test(statement) ? [...DGROUP, "_TEXT"] : DGROUP, "DGROUP");
    const [, name = "", word = "", rest = ""] = SEGMENT.exec(statement) ?? [];
    const [, simple, ownName] = SIMPLE_SEGMENT.exec(statement) ?? [];
    const directive = word.toLowerCase();
    if (directive === "group") join(rest.split(","), name.toUpperCase());
    const offset = hex === undefined ? undefined : parseInt(hex, 16);
    if (/^org\b/i.test(statement) || simple || directive === "segment") {
      if (last?.isCut && offset === undefined) last.isCut = false;
      if (simple || directive === "segment") last = undefined;
    }
    if (last?.isCut && offset !== undefined && last.segment === open.at(-1) && offset > last.row.offset) {
      last.row.length = offset - last.row.offset;
      last = undefined;
    }
    // The lines of a macro's definition have no offset. Nor has the end of a structure, in MASM 6.
    if (directive === "ends" && (offset !== undefined || open.at(-1) === undefined)) open.pop();
    if (/^(struct?|union)$/.test(directive) && !field.includes(">")) open.push(undefined);
    if (directive === "segment" && offset !== undefined) open.push(segments.get(name.toUpperCase()));
    if (simple && !field.includes(">")) open = [simpleSegment(simple.toLowerCase(), ownName, segments)];
    const segment = open.at(-1);
    if (segment && opened.at(-1) !== segment) opened.push(segment);
    if (!segment || offset === undefined || data === "") continue;
    const { bytes, length } = isJwasm ? jwasmBytes(data, statement) : masmBytes(data);
    const row = { line: index + 1, text, offset, length, bytes };
    segment.rows.push(row);
    const isCut = isJwasm ? /(^|\s)d[bwdfqt]\s|<|\bdup\b/i.test(statement) : data.includes("[");
    last = { row, segment, isCut, isWhole: bytes.length === length };
  }
  return opened;
}

/** The segment of `.code`, `.data` and their like. In the larger models, that of `.code` is named after the source. */
function simpleSegment(
  directive: string,
  ownName: string | undefined,
  segments: Map<string, MasmSegment>,
): MasmSegment | undefined {
  const name = ownName?.toUpperCase() ?? SIMPLE_NAMES[directive];
  if (name) return segments.get(name) ?? segments.get(`${name}_TEXT`);
  return segments.get("_TEXT") ?? [...segments.values()].find((each) => each.name.toUpperCase().endsWith("_TEXT"));
}

/** `26: 8B 0E 0142 R`: a word is a number, R or E follows what a linker fills in, and `[` follows the count of a DUP. */
function masmBytes(data: string): { bytes: Buffer; length: number } {
  const known: Buffer[] = [];
  let [length, isKnown] = [0, true];
  for (const [, digits = "", mark] of data.matchAll(/((?:[\dA-F]{2})+|----)(?: ?(\[|[RE]\b))?/g)) {
    if (mark === "[") break;
    isKnown &&= !mark && digits !== "----";
    if (isKnown) known.push(Buffer.from(digits, "hex").reverse());
    length += digits.length / 2;
  }
  return { bytes: Buffer.concat(known), length: Math.max(length, 1) };
}

/** `8B0E 0142o`: the bytes are in their order, and a small letter follows what a linker fills in, in an instruction. */
function jwasmBytes(data: string, statement: string): { bytes: Buffer; length: number } {
  const known = MAY_HOLD_ADDRESSES.test(statement) ? "" : (/^(?:[\dA-F]{2})*(?= |$)/.exec(data)?.[0] ?? "");
  return { bytes: Buffer.from(known, "hex"), length: Math.max(data.replace(/[^\dA-F-]/g, "").length >> 1, 1) };
}

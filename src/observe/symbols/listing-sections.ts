import { Constants } from "./listing-constants.js";
import type { Row } from "./listing-rows.js";
import type { MapSection } from "./nasm-map.js";

export interface SectionOffset {
  section: string;
  offset: number;
}

/** A row that has bytes, with the section that they are in. */
export interface SectionRow extends Omit<Row, "offset">, SectionOffset {
  length: number;
}

export interface ListedSections {
  rows: SectionRow[];
  /** Where a label on a row would be. Rows of a `struc` have no place. */
  starts: Map<Row, SectionOffset>;
  /** The layout that `-f bin` gives them, as far as the listing's own numbers tell. */
  sections: Map<string, MapSection>;
  origin: number;
}

const FIRST_SECTION = ".text";
const DEFAULT_ALIGNMENT = 4;
const SECTION = /^\s*(\[?)\s*(?:section|segment)\s+([^\s\];]+)([^\];]*)/i;
const LAST_SECTION = /^\s*(__\??SECT\??__|endstruc)(\s|;|$)/i;
const NO_SECTION = /^\s*\[?(struc|absolute)\s/i;
const ORIGIN = /^\s*\[?org\s([^;\]]+)/i;
/** These align their section too. */
const ALIGN = /^\s*(?:[\w.?@$]+:\s*)?(?:alignb?|sectalign)\s+([\w$]+)/i;

/**
 * A listing gives offsets within sections, and shows `section` lines whether or not a false `%if` hid them. So a row goes
 * to the section named last whose bytes so far end at the row's offset. `known` are the sections of a map, if any.
 */
export function listedSections(rows: Row[], known?: Map<string, MapSection>): ListedSections {
  const lengths = new Map([[FIRST_SECTION, 0]]);
  const attributes = new Map<string, string>();
  const placed: SectionRow[] = [];
  const starts = new Map<Row, SectionOffset>();
  let waiting: Row[] = [];
  let named = [FIRST_SECTION];
  let lastByMacro = FIRST_SECTION;
  let isAbsolute = false;
  let origin = 0;
  const constants = new Constants();
  const addAttributes = (section: string, more: string): void =>
    void attributes.set(section, `${attributes.get(section) ?? ""} ${more}`);
  const settle = (section: string, offset = lengths.get(section)!): void => {
    for (const row of waiting) starts.set(row, { section, offset });
    waiting = [];
  };
  for (const row of rows) {
    const { statement, offset } = row;
    constants.note(statement);
    origin = constants.valueOf(ORIGIN.exec(statement)?.[1]) ?? origin;
    const [, bracket, name, rest = ""] = SECTION.exec(statement) ?? [];
    if (name || LAST_SECTION.test(statement)) settle(named.at(-1)!);
    if (name && (!known || known.has(name))) {
      if (!lengths.has(name)) lengths.set(name, 0);
      addAttributes(name, rest);
      if (!bracket) lastByMacro = name;
      named.push(name);
    }
    if (LAST_SECTION.test(statement)) named.push(lastByMacro);
    isAbsolute = NO_SECTION.test(statement) || (isAbsolute && !name && !LAST_SECTION.test(statement));
    if (isAbsolute) continue;
    const alignment = ALIGN.exec(statement)?.[1];
    if (alignment) addAttributes(named.at(-1)!, `align=${alignment}`);
    waiting.push(row);
    if (offset === undefined) continue;
    const fits = (section: string): boolean => lengths.get(section) === offset;
    const section = named.findLast(fits) ?? named.at(-1)!;
    const length = lengthOf(row.data);
    placed.push({ ...row, section, offset, length });
    settle(section, offset);
    lengths.set(section, offset + length);
    named = [section];
  }
  settle(named.at(-1)!);
  return { rows: placed, starts, sections: layOut(lengths, attributes, origin, constants), origin };
}

function lengthOf(data: string): number {
  const [, kind, count = "0"] = /<(rep|res|bin) ([\dA-F]+)h?>/.exec(data) ?? [];
  const listed = data.replace(/<.*|[^\dA-F?]/g, "").length >> 1;
  return kind === "rep" ? listed * parseInt(count, 16) : listed + parseInt(count, 16);
}

/** Each section follows the one before it, and those with no bytes in the file come last. */
function layOut(
  lengths: Map<string, number>,
  attributes: Map<string, string>,
  origin: number,
  constants: Constants,
): Map<string, MapSection> {
  const isEmpty = (name: string): number => Number(name === ".bss" || /\bnobits\b/i.test(attributes.get(name) ?? ""));
  const sections = new Map<string, MapSection>();
  let end = origin;
  for (const name of [...lengths.keys()].sort((a, b) => isEmpty(a) - isEmpty(b))) {
    const given = (key: string): number[] =>
      [...(attributes.get(name) ?? "").matchAll(new RegExp(`\\b${key}=(\\S+)`, "gi"))].flatMap(
        ([, value]) => constants.valueOf(value) ?? [],
      );
    const alignment =
      given("align").reduce((a, b) => Math.max(a, b), 0) || (name === FIRST_SECTION ? 1 : DEFAULT_ALIGNMENT);
    const [start = Math.ceil(end / alignment) * alignment] = given("start");
    const length = lengths.get(name)!;
    sections.set(name, { start, vstart: given("vstart")[0] ?? start, length, isEmpty: isEmpty(name) > 0 });
    end = start + length;
  }
  return sections;
}

import { isDeepStrictEqual } from "node:util";
import { PSP } from "../../calls/structures/psp.js";
import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";
import { isInRom, type CodeAddress } from "../address.js";
import { leadsToSymbols, matchBytes, shareOfSymbolsUsed, type Range } from "./evidence.js";
import type { Module } from "./modules.js";
import type { Section } from "./section.js";

/** A section at a segment of the guest's memory. A kernel that copies itself has several. */
export interface Placement {
  section: Section;
  cs: number;
  /** The parts that are there: code may move only in part, and its start-up code may be given up. */
  ranges: Range[];
  /** Whether its own bytes or DOS say so. Then it is the same code under any CS. */
  isExact: boolean;
  /** Whether it is only taken to be there, because it is expected and nothing speaks against it. */
  isAssumed?: boolean;
  /** Whether DOS loaded its program there, so that it stays whatever becomes of its bytes. */
  isPinned?: boolean;
}

/** A segment above this one reaches into the HMA. */
const LAST_ROM_SEGMENT = 0xf000;
const SAMPLES = 8;
/** An instruction that starts in a segment's last bytes is read whole. */
const SPARE_BYTES = 3;
/** Fewer bytes are found anywhere, and a smaller share may be a library that another program has too. */
const BYTES = { count: 6, share: 0.25 };
/** Of the near calls and jumps, so many must lead to symbols. The rest lead to routines that are not public. */
const LEADS = { count: 2, share: 0.3, chance: 0.02 };
/** Code is not where it is expected if nothing there leads to one in so many of its symbols. */
const SYMBOLS_FOR_A_LEAD = 10;
/** Where only the request says that code is there, it must use this share of its symbols. Other code hits a tenth. */
const SYMBOLS_USED = 0.5;

export function covers({ ranges }: Placement, offset: number): boolean {
  return ranges.some(([start, end]) => offset >= start && offset < end);
}

/** Other code may since have been loaded where a section was seen, and that runs under another CS. */
export function placementAt(placements: Placement[], address: CodeAddress): Placement | undefined {
  return placements.find((each) => {
    const isUnderAnyCs = each.isExact && each.cs === givenSegment(each.section);
    return (each.cs === address.cs || isUnderAnyCs) && covers(each, address.linear - linear(each.cs, 0));
  });
}

function givenSegment({ module, segment }: Section): number | undefined {
  return module.segment === undefined ? undefined : (module.segment + segment) & 0xffff;
}

/** Knows where each section is in memory. One is placed only while the memory shows it, so code can move and leave. */
export class Finder {
  /** The latest first. The list is replaced and never changed, so an old one still tells of its time. */
  placements: Placement[] = [];
  /** Those of which a section has been placed. */
  readonly found = new Set<Module>();
  readonly #memory: GuestMemory;
  readonly #sections: Section[];
  /** A program joins them once DOS has loaded it, for it may then copy itself. */
  #sought: Section[];
  readonly #onChange: () => void;
  /** The segments at which a listing's code is looked for, whichever CS it runs under. */
  readonly #given: number[];
  /** The bytes of each section that has been placed, as they first were. They stand in for those that a map lacks. */
  readonly #seen = new Map<Section, Buffer>();
  /** By address: a sample of what was in the segment when it was last examined. */
  readonly #examined = new Map<number, number>();
  /** The segments at which DOS has loaded programs and drivers, and those that the guest has used for data. */
  readonly #loaded = new Set<number>();
  readonly #used = new Set<number>();

  constructor(memory: GuestMemory, sections: Section[], onChange: () => void) {
    this.#memory = memory;
    this.#sections = sections;
    this.#sought = sections.filter(({ module, start, end }) => !module.program && end > start);
    this.#onChange = onChange;
    this.#given = [
      ...new Set(this.#sought.flatMap((each) => (each.code.length > 0 ? (givenSegment(each) ?? []) : []))),
    ];
  }

  examine(cs: number, ip?: number): void {
    if (this.#sought.length === 0 || (cs <= LAST_ROM_SEGMENT && isInRom(linear(cs, 0)))) return;
    for (const given of this.#given) if (given !== cs) this.#examine(given);
    this.#examine(cs, ip);
  }

  /** The vectors may have changed, which no sample shows. */
  lookAgain(): void {
    this.#examined.clear();
  }

  noteLoaded(segment: number): void {
    if (!this.#loaded.has(segment)) this.lookAgain();
    this.#loaded.add(segment);
  }

  noteUsed(segment: number): void {
    if (this.#used.has(segment)) return;
    this.#used.add(segment);
    this.#onChange();
  }

  /** DOS has loaded the program at this segment. */
  pin(module: Module, psp: number): void {
    const pinned = this.#sections
      .filter((section) => section.module === module)
      .map((section): Placement => ({ ...whole(section, psp + section.segment), isExact: true, isPinned: true }));
    this.#sought = [...new Set([...this.#sought, ...pinned.map(({ section }) => section)])];
    this.#set([...pinned, ...this.placements.filter(({ cs }) => cs !== psp)]);
  }

  /** The memory between these segments is about to be used again. */
  forget(first: number, end: number): void {
    this.lookAgain();
    this.#set(this.placements.filter(({ cs }) => cs < first || cs >= end));
  }

  /** The segments in which a section has this offset, the likeliest first. */
  segmentsOf(section: Section, offset: number): number[] {
    const own = this.placements.filter((each) => each.section === section);
    // Variables that have changed leave gaps between the ranges.
    const spans = ({ ranges }: Placement): number => Number(offset >= ranges[0]![0] && offset < ranges.at(-1)![1]);
    if (own.length > 0) return own.sort((a, b) => spans(b) - spans(a)).map(({ cs }) => cs);
    const isThere = (cs: number): boolean =>
      section.isData || !!this.#expect(section, cs, this.#read(cs, section.end), this.placements);
    const [cs] = this.#expectedSegments(section, this.placements).filter(isThere);
    if (cs !== undefined && cs === givenSegment(section) && section.isData) this.found.add(section.module);
    return cs === undefined ? [] : [cs];
  }

  #examine(cs: number, ip?: number): void {
    const key = ip === undefined ? -1 - cs : cs * 0x10000 + ip;
    const sample = this.#sample(cs, ip);
    if (this.#examined.get(key) === sample) return;
    this.#examined.set(key, sample);
    // Probes have much code in common, so one is not looked for where DOS has loaded any.
    const isProgram =
      this.#loaded.has(cs + PSP.bytes / 16) || this.placements.some((each) => each.isPinned && each.cs === cs);
    const sought = this.#sought.filter(({ module }) => !module.program || !isProgram);
    const end = sought.reduce((most, section) => Math.max(most, section.end), 0);
    const image = this.#read(cs, end);
    const here = sought.flatMap((section) => this.#find(section, cs, image) ?? []);
    const isFound = (section: Section): boolean => here.some((each) => each.section === section);
    const kept = this.placements.filter(
      (each) => each.isPinned || (each.cs !== cs && !(each.isAssumed && isFound(each.section))),
    );
    for (const section of sought) {
      const isTaken = here.some((each) => each.section.start < section.end && section.start < each.section.end);
      const isExpected =
        !isTaken && !section.isData && this.#expectedSegments(section, [...here, ...kept]).includes(cs);
      const expected = isExpected && this.#expect(section, cs, image, here);
      if (expected) here.push(expected);
    }
    for (const { section } of here)
      if (!this.#seen.has(section)) this.#seen.set(section, image.subarray(section.start, section.end));
    const before = this.placements.filter((each) => each.cs === cs && !each.isPinned);
    const isNew = here.some(({ section }) => !before.some((each) => each.section === section));
    const shapeOf = (some: Placement[]): unknown => some.map(({ ranges, isAssumed }) => [ranges, !isAssumed]);
    if (!isNew && isDeepStrictEqual(shapeOf(here), shapeOf(before))) return;
    // What was here before keeps its rank. A program's own source comes first at its segment.
    const rank = isNew ? 0 : Math.max(0, this.placements.indexOf(before[0]!));
    const pinned = kept.filter(({ isPinned }) => isPinned);
    const all = [...kept.slice(0, rank), ...here, ...kept.slice(rank)];
    this.#set([...pinned, ...all.filter(({ isPinned }) => !isPinned)]);
  }

  /** By its bytes. A map has none: its code is first found by what leads to its symbols, and then by the bytes seen there. */
  #find(section: Section, cs: number, image: Buffer): Placement | undefined {
    const isExact = section.code.length > 0;
    if (!isExact) {
      const { hits, targets, chance, isDriver } = leadsToSymbols(section, image, this.#memory, cs);
      if (isDriver || (hits >= LEADS.count && hits >= LEADS.share * targets && chance <= LEADS.chance))
        return whole(section, cs);
    }
    const { ranges, same, compared } = this.#match(section, image);
    const before = this.placements.find((each) => each.section === section && each.cs === cs);
    const isEnough = before ?? (same >= BYTES.count && same >= BYTES.share * compared);
    return ranges.length > 0 && isEnough ? { section, cs, ranges, isExact, isAssumed: before?.isAssumed } : undefined;
  }

  /** Takes code to be where it is expected, unless the memory there says otherwise. */
  #expect(section: Section, cs: number, image: Buffer, others: Placement[]): Placement | undefined {
    const { ranges, compared } = this.#match(section, image);
    if (compared > 0) return ranges.length > 0 ? { section, cs, ranges, isExact: section.code.length > 0 } : undefined;
    const hasNeighbour = others.some((each) => each.cs === cs && each.section.module === section.module);
    const isPlausible =
      cs === givenSegment(section) && !hasNeighbour
        ? shareOfSymbolsUsed(section, image, this.#memory, cs) >= SYMBOLS_USED
        : leadsToSymbols(section, image, this.#memory, cs).hits >=
          Math.floor(section.symbolOffsets.size / SYMBOLS_FOR_A_LEAD);
    return isPlausible ? { ...whole(section, cs), isAssumed: true } : undefined;
  }

  #match(section: Section, image: Buffer) {
    const { code, start, end } = section;
    const seen = this.#seen.get(section);
    return matchBytes(code.length === 0 && seen ? [{ offset: start, bytes: seen }] : code, image, [start, end]);
  }

  /**
   * Where a section should be: with others of its segment, or else where it was loaded. A kernel may have moved either it or
   * the rest since, so that takes a sign. Nothing is loaded in the HMA, so what is there says nothing of the others.
   */
  #expectedSegments(section: Section, placements: Placement[]): number[] {
    const { module, segment, isData } = section;
    const others = placements.filter(
      (each) => each.section !== section && each.section.module === module && each.cs <= LAST_ROM_SEGMENT,
    );
    const together = others.filter((each) => each.section.segment === segment).map(({ cs }) => cs);
    const loads = others.map((each) => each.cs - each.section.segment);
    const isBorneOut = (load: number): boolean =>
      this.#used.has(load + segment) ||
      (load === module.segment
        ? !isData || (loads.length > 0 && loads.every((each) => each === load))
        : this.#loaded.has(load));
    const loaded = (module.segment === undefined ? loads : [...loads, module.segment]).filter(isBorneOut);
    return [...together, ...loaded.map((load) => load + segment)];
  }

  /** A hash of a few words of each section of code, as it would lie at `cs`, and of those at `ip`. */
  #sample(cs: number, ip?: number): number {
    let hash = 0;
    const add = (start: number, stride: number): void => {
      for (let index = 0; index < SAMPLES; index++)
        hash = (Math.imul(hash, 31) + this.#memory.word(linear(cs, start + index * stride))) | 0;
    };
    for (const { start, end, isData } of this.#sought) if (!isData) add(start, Math.floor((end - start) / SAMPLES));
    if (ip !== undefined) add(ip, 2);
    return hash;
  }

  #read(cs: number, end: number): Buffer {
    return this.#memory.read(linear(cs, 0), end + SPARE_BYTES);
  }

  #set(placements: Placement[]): void {
    this.placements = placements;
    for (const { section } of placements) this.found.add(section.module);
    this.#onChange();
  }
}

function whole(section: Section, cs: number): Placement {
  return { section, cs, ranges: [[section.start, section.end]], isExact: false };
}

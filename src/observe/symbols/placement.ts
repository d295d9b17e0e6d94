import { OracleError } from "../../contract/errors.js";
import type { Place } from "../../contract/place.js";
import type { RegisterSet } from "../../contract/stop.js";
import type { Caveat } from "../../contract/transcript.js";
import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";
import { isInRom, type CodeAddress, type Namer } from "../address.js";
import { driverSegments } from "../inspect/devices.js";
import type { Far } from "../inspect/memory-image.js";
import { RunProgress } from "../progress.js";
import { isSameProgram, type Module } from "./modules.js";
import { sectionsOf, type Section } from "./section.js";

/** A section at a segment of the guest's memory. A kernel that moves itself has several. */
interface Placement {
  section: Section;
  cs: number;
  /** Whether it was seen to be there. If not, that follows from the place of another section or from the request. */
  isSeen: boolean;
}

/** What is in memory from the loading of one program to the loading of the next. */
class Layout {
  /** The latest first. */
  placements: Placement[];

  constructor(placements: Placement[]) {
    this.placements = placements;
  }

  at(address: CodeAddress): { section: Section; offset: number } | undefined {
    for (const { section, cs, isSeen } of this.placements) {
      const offset = address.linear - linear(cs, 0);
      // Other code may since have been loaded where this was seen, and that runs under another CS.
      if ((!isSeen || cs === address.cs) && section.contains(offset)) return { section, offset };
    }
    return undefined;
  }

  readonly name: Namer = (address) => {
    const found = this.at(address);
    return found ? found.section.name(found.offset) : {};
  };
}

const VECTORS = 256;
const MAX_SUGGESTIONS = 5;

/** Knows where the code of each symbol file is in memory: at a given segment, or wherever it is seen to run. */
export class Symbols {
  onChange: () => void = () => {};
  readonly #memory: GuestMemory;
  readonly #sections: Section[];
  #layout = new Layout([]);
  /** Of programs that have ended. Their code lies where it was until the next is loaded. */
  #ended: Placement[] = [];
  readonly #everPlaced = new Set<Module>();
  /** Those that a place of `debug` names. */
  readonly #wanted = new Set<Module>();
  /** By CS: a sample of what was there when it was last examined. */
  readonly #examined = new Map<number, number>();

  constructor(progress: RunProgress, modules: Module[]) {
    this.#memory = progress.machine.memory;
    progress.listeners.push({
      onStep: ({ kernel }) => this.#examineResidents(kernel?.listOfLists),
      onProgramStart: () => this.#forgetEnded(),
      onProgramEntry: (path, psp) => this.#noteProgram(path, psp),
      onProgramEnd: (freed) => freed.forEach(({ psp, top }) => this.#noteProgramEnd(psp, top)),
    });
    this.#sections = modules.flatMap(sectionsOf);
    for (const module of modules) if (module.segment !== undefined) this.#assume(module, module.segment);
  }

  get caveats(): Caveat[] {
    const modules = [...new Set(this.#sections.map(({ module }) => module))];
    const missing = modules.filter((module) => !this.#everPlaced.has(module));
    const lost = missing.filter(({ isGiven }) => isGiven).map(({ name }) => name);
    const unrun = missing.filter((module) => !module.isGiven && this.#wanted.has(module)).map(({ name }) => name);
    const messages = [
      lost.length > 0 &&
        `The code of ${lost.join(" and ")} was not found in memory, so its symbols were not used. If it is loaded, give its segment, as in --symbols ${lost[0]}@0060.`,
      unrun.length > 0 &&
        `The code of ${unrun.join(" and ")} was not found in memory, so the places in it gave no stops and no dumps. Check that it is loaded.`,
    ].filter(Boolean);
    return messages.length > 0 ? [{ code: "symbols-not-found", message: messages.join(" ") }] : [];
  }

  /** For addresses that are taken now and named later, when another program may be there. */
  get name(): Namer {
    return this.#layout.name;
  }

  /** Refuses a symbol that no file has. */
  check(place: Place): void {
    if (!("symbol" in place)) return;
    const owner = this.#ownerOf(place.symbol);
    if (owner) return void this.#wanted.add(owner.module);
    const wanted = place.symbol.toLowerCase();
    const names = this.#sections.flatMap((section) => section.names);
    const similar = names.filter((name) => name.toLowerCase().includes(wanted)).slice(0, MAX_SUGGESTIONS);
    const advice =
      similar.length > 0
        ? `These are like it: ${similar.join(", ")}.`
        : `Give a label or a line with code of the source, or of a file in "symbols" (--symbols).`;
    throw new OracleError("invalid-request", `"debug" names "${place.symbol}", which is not a known symbol. ${advice}`);
  }

  /** What the line of a symbol assembles to, in bytes. */
  sizeOf(place: Place): number | undefined {
    return "symbol" in place ? this.#ownerOf(place.symbol)?.find(place.symbol)?.bytes : undefined;
  }

  /** Whether the byte there is not the one that the listing has. */
  isOverwritten(address: CodeAddress): boolean {
    const found = this.#layout.at(address);
    const listed = found?.section.listedByte(found.offset);
    return listed !== undefined && listed !== this.#memory.byte(address.linear);
  }

  /** Each address of a place, the likeliest first. */
  locate(place: Place, registers: RegisterSet = {}): CodeAddress[] {
    const at = (cs: number, offset: number): CodeAddress => {
      const ip = (offset + place.distance) & 0xffff;
      return { cs, ip, linear: linear(cs, ip) };
    };
    const value = (part: number | string): number => (typeof part === "string" ? (registers[part] ?? 0) : part);
    if ("segment" in place) return [at(place.segment, place.offset)];
    if ("pointer" in place) return [at(value(place.pointer[0]), value(place.pointer[1]))];
    if (!("symbol" in place)) return [];
    const owner = this.#ownerOf(place.symbol);
    const found = owner?.find(place.symbol);
    if (!found) return [];
    const placements = this.#layout.placements.filter(({ section }) => section === owner);
    return placements.map(({ cs }) => at(cs, found.offset));
  }

  /** Looks for the sections in a segment that code runs in. It is cheap to call again. */
  examine(cs: number): void {
    if (this.#sections.length === 0 || isInRom(linear(cs, 0))) return;
    let sample = 0;
    for (const section of this.#sections) sample = section.sample(this.#memory, cs, sample);
    if (this.#examined.get(cs) === sample) return;
    this.#examined.set(cs, sample);
    const sought = this.#sections.filter(({ module }) => module.segment === undefined && !module.program);
    const found = sought.find((section) => section.isAt(this.#memory, cs));
    if (found) this.#place(found, cs);
  }

  /** For a machine that is already running: its kernel and resident programs are where the vectors point. */
  #examineResidents(listOfLists: Far | undefined): void {
    if (this.#sections.length === 0) return;
    const drivers = listOfLists ? driverSegments(this.#memory, listOfLists) : [];
    const segments = Array.from({ length: VECTORS }, (_, vector) => this.#memory.word(4 * vector + 2));
    for (const cs of new Set([...segments, ...drivers])) this.examine(cs);
  }

  /** A program has been loaded. Its module, if it has one, is at its PSP. */
  #noteProgram(path: string, psp: number): void {
    const section = this.#sections.find(({ module }) => isSameProgram(path, module.program));
    if (section) this.#place(section, psp);
  }

  /** A program has ended without staying resident. It had the memory from `psp` up to the segment `top`. */
  #noteProgramEnd(psp: number, top: number): void {
    const isIts = ({ section: { module }, cs }: Placement): boolean =>
      module.program ? cs === psp : module.segment === undefined && cs >= psp && cs < top;
    this.#ended.push(...this.#layout.placements.filter(isIts));
  }

  /** Another program is about to be loaded, perhaps over those that have ended. */
  #forgetEnded(): void {
    if (this.#ended.length === 0) return;
    const ended = this.#ended.splice(0);
    this.#layout = new Layout(this.#layout.placements.filter((each) => !ended.includes(each)));
    this.#examined.clear();
    this.onChange();
  }

  /** A name that the probe has is the probe's, although the kernel may have it too. */
  #ownerOf(symbol: string): Section | undefined {
    return this.#sections.find((section) => section.find(symbol));
  }

  #place(section: Section, cs: number): void {
    const isKnown = this.#layout.placements.some((each) => each.section === section && each.cs === cs && each.isSeen);
    if (isKnown) return;
    const isFirst = !this.#layout.placements.some((each) => each.section.module === section.module);
    if (isFirst) this.#assume(section.module, cs - section.segment);
    const others = this.#layout.placements.filter((each) => (each.isSeen ? each.cs !== cs : each.section !== section));
    this.#layout.placements = [{ section, cs, isSeen: true }, ...others];
    this.onChange();
  }

  #assume(module: Module, loadSegment: number): void {
    this.#everPlaced.add(module);
    for (const section of this.#sections.filter((each) => each.module === module)) {
      this.#layout.placements.push({ section, cs: (loadSegment + section.segment) & 0xffff, isSeen: false });
    }
  }
}

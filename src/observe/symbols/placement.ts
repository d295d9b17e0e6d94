import { PSP } from "../../calls/structures/psp.js";
import { OracleError } from "../../contract/errors.js";
import type { Place } from "../../contract/place.js";
import type { RegisterSet } from "../../contract/stop.js";
import type { Caveat } from "../../contract/transcript.js";
import type { Machine } from "../../machine/machine.js";
import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";
import type { CodeAddress, Namer } from "../address.js";
import { driverSegments } from "../inspect/devices.js";
import type { Far } from "../inspect/memory-image.js";
import { RunProgress } from "../progress.js";
import { VECTORS } from "./evidence.js";
import { covers, Finder, placementAt, type Placement } from "./finder.js";
import { isSameProgram, type Module } from "./modules.js";
import { sectionsOf, type Section } from "./section.js";

const MAX_SUGGESTIONS = 5;

/** Turns addresses into names, and places into addresses, as the code of each symbol file is in memory now. */
export class Symbols {
  onChange: () => void = () => {};
  readonly #memory: GuestMemory;
  readonly #registers: Machine["registers"];
  readonly #sections: Section[];
  readonly #finder: Finder;
  /** Of programs that have ended. Their code lies where it was until the next is loaded. */
  #ended: { psp: number; top: number }[] = [];
  /** The symbols that a place of `debug` names. */
  readonly #wanted = new Map<string, { section: Section; offset: number; bytes?: number; wasLocated?: boolean }>();

  constructor(progress: RunProgress, modules: Module[]) {
    this.#memory = progress.machine.memory;
    this.#registers = progress.machine.registers;
    progress.listeners.push({
      onStep: ({ kernel }) => this.#examineResidents(kernel?.listOfLists),
      onProgramStart: () => this.#forgetEnded(),
      onProgramEntry: (path, psp) => this.#noteProgram(path, psp),
      onProgramEnd: (freed) => void this.#ended.push(...freed),
    });
    this.#sections = modules.flatMap(sectionsOf);
    this.#finder = new Finder(this.#memory, this.#sections, () => this.onChange());
  }

  get caveats(): Caveat[] {
    const { found } = this.#finder;
    const modules = new Set(this.#sections.map(({ module }) => module));
    const unlocated = [...this.#wanted].filter(([, { wasLocated }]) => !wasLocated);
    const isWanted = (module: Module): boolean => unlocated.some(([, { section }]) => section.module === module);
    const missing = [...modules].filter((module) => !found.has(module));
    const lost = missing.filter(({ isGiven }) => isGiven);
    const unrun = missing.filter((module) => !module.isGiven && isWanted(module));
    const apart = unlocated.filter(([, { section }]) => found.has(section.module)).map(([symbol]) => symbol);
    const namesOf = (some: Module[]): string => some.map(({ name }) => name).join(" and ");
    const unplaced = lost.find(({ segment }) => segment === undefined);
    const advice = unplaced
      ? `If it is loaded, give its segment, as in --symbols ${unplaced.name}@0060.`
      : "Check the segment, and that the file is of the same build as the code.";
    const messages = [
      lost.length > 0 &&
        `The code of ${namesOf(lost)} was not found in memory, so its symbols were not used. ${advice}`,
      unrun.length > 0 &&
        `The code of ${namesOf(unrun)} was not found in memory, so the places in it gave no stops and no dumps. Check that it is loaded.`,
      apart.length > 0 &&
        `The section with ${apart.join(" and ")} was not found in memory, so it gave no stops and no dumps. If it is loaded, give the place as SEGMENT:OFFSET.`,
    ].filter(Boolean);
    return messages.length > 0 ? [{ code: "symbols-not-found", message: messages.join(" ") }] : [];
  }

  /** For addresses that are taken now and named later, when other code may be there. */
  get name(): Namer {
    const { placements } = this.#finder;
    return (address) => {
      const found = placementAt(placements, address);
      return found ? found.section.name(address.linear - linear(found.cs, 0)) : {};
    };
  }

  /** Refuses a symbol that no file has. Every place is checked before it is used. */
  check(place: Place): void {
    if (!("symbol" in place)) return;
    // A name that the probe has is the probe's, although the kernel may have it too.
    for (const section of this.#sections) {
      const found = section.find(place.symbol);
      if (found) return void this.#wanted.set(place.symbol, { ...found, section });
    }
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
    return this.#symbolOf(place)?.bytes;
  }

  /** The offset that a symbol has, in whichever segment it is. */
  offsetOf(place: Place): number | undefined {
    const found = this.#symbolOf(place);
    return found && (found.offset + place.distance) & 0xffff;
  }

  /** Whether the byte there is not the one that the listing has. */
  isOverwritten(address: CodeAddress): boolean {
    const found = placementAt(this.#finder.placements, address);
    const listed = found?.section.listedByte(address.linear - linear(found.cs, 0));
    return listed !== undefined && listed !== this.#memory.byte(address.linear);
  }

  /** Whether the instruction that is about to run is that of the place. */
  isAt(place: Place, address: CodeAddress): boolean {
    const found = this.#symbolOf(place);
    if (!found) return this.locate(place).some((at) => at.linear === address.linear);
    const offset = this.offsetOf(place)!;
    const cs = (address.linear - offset) / 16;
    if (!Number.isInteger(cs) || cs < 0 || cs > 0xffff) return false;
    const isIt = (each: Placement): boolean =>
      each.section === found.section && each.cs === cs && (cs === address.cs || each.isExact);
    if (cs === address.cs || this.#finder.placements.some(isIt)) this.examine(cs, offset);
    const isOutside = offset < found.section.start || offset >= found.section.end;
    return this.#finder.placements.some((each) => isIt(each) && (isOutside || covers(each, offset)));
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
    const found = this.#symbolOf(place);
    if (!found) return [];
    const segments = this.#finder.segmentsOf(found.section, found.offset);
    found.wasLocated ||= segments.length > 0;
    return segments.map((cs) => at(cs, found.offset));
  }

  /** Looks for the sections in a segment that code runs in, at `ip` if that is known. It is cheap to call again. */
  examine(cs: number, ip?: number): void {
    this.#finder.examine(cs, ip);
    if (this.#sections.length > 1) this.#finder.noteUsed(this.#registers.all().ds);
  }

  /** Makes sure that each section is still where it was seen. */
  refresh(): void {
    for (const cs of new Set(this.#finder.placements.map((each) => each.cs))) this.examine(cs);
  }

  #symbolOf(place: Place) {
    return "symbol" in place ? this.#wanted.get(place.symbol) : undefined;
  }

  /** For a machine that is already running: its kernel and resident programs are where the vectors point. */
  #examineResidents(listOfLists: Far | undefined): void {
    if (this.#sections.length === 0) return;
    const drivers = listOfLists ? driverSegments(this.#memory, listOfLists) : [];
    const slots = Array.from({ length: VECTORS }, (_, vector) => 4 * vector);
    const segments = slots.filter((slot) => this.#memory.pointer(slot) > 0).map((slot) => this.#memory.word(slot + 2));
    this.#finder.lookAgain();
    for (const segment of drivers) this.#finder.noteLoaded(segment);
    const dosData = listOfLists ? [listOfLists.segment] : [];
    for (const cs of new Set([...segments, ...drivers, ...dosData])) this.examine(cs);
    for (const segment of dosData) this.#finder.noteUsed(segment);
  }

  /** A program has been loaded. Its module, if it has one, is at its PSP. */
  #noteProgram(path: string, psp: number): void {
    this.#finder.noteLoaded(psp + PSP.bytes / 16);
    const module = this.#sections.find(({ module }) => isSameProgram(path, module.program))?.module;
    if (module) this.#finder.pin(module, psp);
  }

  /** Another program is about to be loaded, perhaps over those that have ended. */
  #forgetEnded(): void {
    for (const { psp, top } of this.#ended.splice(0)) this.#finder.forget(psp, top);
  }
}

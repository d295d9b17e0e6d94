import type { CallRecord } from "../contract/call.js";
import type { DriveOptions } from "../contract/drives.js";
import type { RegisterSet } from "../contract/stop.js";
import { hex } from "../support/hex.js";
import { hasFailed } from "./conventions.js";
import { registerOf } from "./registers.js";
import { packDate } from "./structures/member.js";
import { SET_COUNTRY } from "./table/country.js";
import type { FunctionSpec } from "./table/types.js";

/** What the two systems have in common as they start. */
export interface Setting {
  /** The request's `clock`. */
  clock: string;
  /** Whether both start on that date. */
  hasSameDate: boolean;
  /** Whether C: has one geometry on both sides. */
  hasSameDisk: boolean;
  /** The drives, from 1 for A:, whose disks the request brings. */
  newDrives: number[];
  /** How many paragraphs from the program's own segment on are laid out alike. With none, no segment is compared. */
  sameParagraphs?: number;
}

/** What differs between the systems, and is taken out of their values. */
export interface Side {
  ownSegment: number;
  /** As a directory entry has it. */
  today?: number;
}

/** `changed` lists those of `SURROUNDINGS` that the call has changed, where they are watched. */
export type Returned = CallRecord & { after: RegisterSet; changed?: string[] };

// prettier-ignore
const FN = {
  directConsole: 0x06, flushAndRead: 0x0c, getDate: 0x2a, setDate: 0x2b, getTime: 0x2c, setTime: 0x2d, bootDrive: 0x3305,
  trueVersion: 0x3306, country: 0x38, deviceInfo: 0x4400, allocate: 0x48, resize: 0x4a, extendedError: 0x59,
  swappableData: 0x5d06,
  allocationInfo: 0x1b,
};
export const IS_DEVICE = 0x80;
/** The value of an address outside the program's own memory. */
export const ELSEWHERE = "elsewhere";
const KEY_FUNCTIONS = [1, 6, 7, 8];
const NO_MEMORY = 8;
/** Calls that are compared with the clock are taken to come within this many seconds of setting it. */
const CASE_SECONDS = 20;
/** Hundredths from which neither rounding to a tick nor one more call leads to another second. */
const MID_SECOND = { from: 10, to: 50 };

/** The drives of `Setting.newDrives`. */
export function newDrivesOf(drives: DriveOptions = {}): number[] {
  return Object.keys(drives).flatMap((name) => (drives[name] ? name.charCodeAt(0) - 0x40 : []));
}

/** Says which values can be compared, going by the setting and the calls so far. A kernel's size and speed never count. */
export class Comparable {
  readonly setting: Setting;
  readonly #startDate: number;
  readonly #setDates = new Set<number>();
  #isMinuteKnown = false;
  /** This holds only for the call after the one that has set the time. */
  #isSecondKnown = false;
  /** Whether a call has failed, and the last that did left the same extended error on both sides. */
  #hasSameError = false;

  constructor(setting: Setting) {
    const [year = 0, month = 0, day = 0] = setting.clock.split(/\D/).map(Number);
    this.setting = setting;
    this.#startDate = packDate(year, month, day);
  }

  /** Takes each call after it has been compared. */
  follow(fn: number | undefined, spec: FunctionSpec, [reference, candidate]: [Returned, Returned]): void {
    const argument = (name: string): number => registerOf(reference.before, name);
    this.#isSecondKnown = false;
    if (hasFailed(spec, reference.after) || hasFailed(spec, candidate.after)) {
      const [a, b] = [reference.extendedError, candidate.extendedError];
      this.#hasSameError = !a || !b || (a.ax === reference.after.ax && a.ax === b.ax && a.bx === b.bx && a.cx === b.cx);
    } else if (fn === FN.setDate) {
      this.#setDates.add(packDate(argument("CX"), argument("DH"), argument("DL")));
    } else if (fn === FN.setTime) {
      this.#isMinuteKnown = argument("DH") < 60 - CASE_SECONDS;
      this.#isSecondKnown = argument("DL") >= MID_SECOND.from && argument("DL") <= MID_SECOND.to;
    }
  }

  /** False where the table's results hold only for some arguments, or tell of the clock, the disk or the free memory. */
  hasResult(fn: number | undefined, spec: FunctionSpec, location: string, { before, after }: Returned): boolean {
    const { hasSameDate, hasSameDisk, newDrives, sameParagraphs } = this.setting;
    if (spec.refusesWithFF && location !== "CX") {
      return (
        (fn !== FN.allocationInfo && newDrives.includes(registerOf(before, "DL"))) || (location !== "BX" && hasSameDisk)
      );
    }
    switch (fn) {
      case FN.directConsole:
        return registerOf(before, "DL") === 0xff && (location === "ZF" || !registerOf(after, "ZF"));
      case FN.flushAndRead:
        return location === "AL" && KEY_FUNCTIONS.includes(registerOf(before, "AL"));
      case FN.getDate:
        return hasSameDate || this.#setDates.size > 0;
      case FN.getTime:
        return location === "DH" ? this.#isSecondKnown : this.#isMinuteKnown && location !== "DL";
      case FN.bootDrive:
      case FN.trueVersion:
        return location !== "AL";
      case FN.country:
        return before.dx !== SET_COUNTRY;
      case FN.deviceInfo:
        return location === "DL" || (registerOf(after, "DL") & IS_DEVICE) !== 0;
      case FN.allocate:
      case FN.resize:
        return location !== "BX" || (sameParagraphs !== undefined && after.ax === NO_MEMORY);
      case FN.swappableData:
        return location === "DS:SI";
      case FN.extendedError:
        return this.#hasSameError && location !== "ES:DI";
      default:
        return true;
    }
  }

  date(date: number, side: Side): string {
    return this.#isToday(date, side) ? "today" : hex(date);
  }

  /** Gives nothing for a time that has come from the clock. */
  time(time: number, date: number, side: Side): string | undefined {
    return this.#isToday(date, side) || this.#setDates.has(date) ? undefined : hex(time);
  }

  segment(segment: number, { ownSegment }: Side): string | undefined {
    const { sameParagraphs } = this.setting;
    const distance = segment - ownSegment;
    if (sameParagraphs === undefined) return undefined;
    if (segment === 0) return hex(segment);
    return distance >= 0 && distance <= sameParagraphs ? `CS+${hex(distance)}` : ELSEWHERE;
  }

  #isToday(date: number, { today }: Side): boolean {
    return date === today || date === this.#startDate;
  }
}

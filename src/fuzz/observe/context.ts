import { DEFAULTS } from "../../contract/limits.js";
import { hex } from "../../support/hex.js";
import type { Value } from "../case.js";
import { RECORD } from "../run/layout.js";
import { packDate, type Log, type LoggedCall } from "../run/log.js";
import { hasFailed } from "./conventions.js";

const [YEAR = 0, MONTH = 0, DAY = 0] = DEFAULTS.clock.split(/\D/).map(Number);
/** A case is over within this many seconds. */
const CASE_SECONDS = 20;
/** Hundredths from which neither rounding to a tick nor one more call leads to another second. */
const MID_SECOND = { from: 10, to: 50 };
const DRIVE_A = 1;

/** What the calls so far say of which later values can be compared. */
export class Context {
  isDateSet = false;
  isMinuteKnown = false;
  /** Only for the call after the one that has set the time. */
  isSecondKnown = false;
  /** Whether a call has failed, and the last that did left the same extended error on both sides. */
  hasSameError = false;
  readonly #clockDates = new Set<number>();

  constructor(
    /** Whether C: has one geometry on both sides. */
    readonly hasSameDisk: boolean,
    readonly hasFloppy: boolean,
  ) {}

  follow(fn: number, reference: LoggedCall, candidate: LoggedCall): void {
    this.isSecondKnown = false;
    if (hasFailed(fn, reference) || hasFailed(fn, candidate)) {
      const [a, b] = [reference, candidate].map(({ record }) => record.subarray(RECORD.extended, RECORD.criticalCount));
      this.hasSameError = a!.equals(b!) && reference.after("AX") === reference.word(RECORD.extended);
    } else if (fn === 0x2b) {
      this.isDateSet = true;
      this.#clockDates.add(packDate(reference.before("CX"), reference.before("DH"), reference.before("DL")));
    } else if (fn === 0x2d) {
      this.isMinuteKnown = reference.before("DH") < 60 - CASE_SECONDS;
      this.isSecondKnown = reference.before("DL") >= MID_SECOND.from && reference.before("DL") <= MID_SECOND.to;
    }
  }

  isFloppy(drive: Value | undefined): boolean {
    return this.hasFloppy && drive === DRIVE_A;
  }

  date(date: number, log: Log): string {
    return this.#isToday(date, log) ? "today" : hex(date);
  }

  /** Undefined for a time that has come from the clock. */
  time(time: number, date: number, log: Log): string | undefined {
    return this.#isToday(date, log) || this.#clockDates.has(date) ? undefined : hex(time);
  }

  #isToday(date: number, { today }: Log): boolean {
    return date === today || date === packDate(YEAR, MONTH, DAY);
  }
}

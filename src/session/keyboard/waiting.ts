import type { Chipset } from "../../machine/chipset.js";
import type { Clock } from "../../machine/clock.js";
import { DOS, type Call } from "../call-stack.js";
import { HANDLE, type Handles } from "../handles.js";

/** What a look at an empty keyboard says of the guest. */
export type WaitState = "blocked" | "polling" | "busy";

/** Gives the guest keys. */
export interface KeySource {
  /** `reader` is the DOS call that looks, or else the program's own call of INT 16h. */
  onEmptyKeyboard(state: WaitState, reader: Call): void;
  /** Is called every few milliseconds, when the session's `idle` has sampled the guest. */
  onSample(): void;
  /** Is called before the guest may scroll or clear text off the screen. */
  onScreenChange?(): void;
  /** A run ends as `time` when the clock reads this, if not before. */
  readonly dueMs?: number;
  /** Whether it is letting time pass, whatever the guest does. */
  readonly isPausing?: boolean;
}

/** DOS looks at the keyboard a few times in any call, for Ctrl-C. More than this in a read means that it is waiting. */
const BLOCKED_POLLS = 12;
export const PATIENCE_MS = 500;
/** Polls further apart than this are not a loop that waits. */
const LONGEST_GAP_MS = 1000;

const FCB_READS = [0x14, 0x21, 0x27];
const BY_HANDLE = [0x3f, 0x44];
const READS = new Set([0x01, 0x07, 0x08, 0x0a, 0x0c, 0x3f, ...FCB_READS]);
const POLLS = new Set([0x06, 0x0b, 0x0c, 0x44]);
/** What a loop that waits for a key may do meanwhile: print, and look at the date and the time. */
const IDLE_SAFE_CALLS = new Set([0x02, 0x09, 0x2a, 0x2c, 0x40]);

export interface WaitDetectorState {
  reader?: Call;
  lastProgress: number;
  firstPoll: number;
  lastPoll: number;
  traffic: number;
}

/** Tells from its looks at an empty keyboard whether a guest is waiting for a key or is busy. */
export class WaitDetector {
  /** The call that last waited or polled. */
  reader: Call | undefined;
  /** When the guest last did what no loop that waits does, or was given a key. */
  lastProgress: number;
  readonly #clock: Clock;
  readonly #chipset: Chipset;
  readonly #handles: Handles;
  /** The DOS calls in which the guest has polled since anything last happened. */
  #polledIn: WeakMap<Call, { polls: number; since: number }> | undefined;
  #firstPoll = Infinity;
  #firstSilentPoll = Infinity;
  #lastPoll = -Infinity;
  #traffic = 0;

  constructor({ clock, chipset }: { clock: Clock; chipset: Chipset }, handles: Handles) {
    this.#clock = clock;
    this.#chipset = chipset;
    this.lastProgress = clock.now;
    this.#handles = handles;
  }

  /** Just after `noteProgress`, which has cleared the rest. */
  save(): WaitDetectorState {
    const { reader, lastProgress } = this;
    return { reader, lastProgress, firstPoll: this.#firstPoll, lastPoll: this.#lastPoll, traffic: this.#traffic };
  }

  restore(state: WaitDetectorState): void {
    ({ reader: this.reader, lastProgress: this.lastProgress, traffic: this.#traffic } = state);
    ({ firstPoll: this.#firstPoll, lastPoll: this.#lastPoll } = state);
  }

  noteEmptyKeyboard(kind: "read" | "poll", reader: Call): WaitState {
    this.noteTraffic();
    const state = kind === "read" ? "blocked" : this.#notePoll(reader);
    if (state !== "busy") this.reader = reader;
    return state;
  }

  noteCall({ service }: Call): void {
    if (POLLS.has(service) || IDLE_SAFE_CALLS.has(service)) return;
    this.#lastPoll = -Infinity;
    this.lastProgress = this.#clock.now;
  }

  /** Bytes that have passed through COM1 or LPT1 are progress too. */
  noteTraffic(): void {
    const { serial, parallel } = this.#chipset;
    const traffic = serial.sent.length + parallel.printed.length - serial.unread;
    if (traffic !== this.#traffic) this.noteProgress();
    this.#traffic = traffic;
  }

  /** The guest has printed, moved sectors or been given a key. */
  noteProgress(): void {
    this.#firstSilentPoll = Infinity;
    this.#polledIn = undefined;
    this.lastProgress = this.#clock.now;
  }

  get quietMs(): number {
    return this.#clock.now - this.lastProgress;
  }

  /** Whether the polls of this call are being counted. */
  isCounting(call: Call | undefined): boolean {
    return call !== undefined && READS.has(call.service) && this.#polledIn?.has(call) === true;
  }

  /** For how long the guest has polled in this call. */
  blockedMs(call: Call): number {
    return this.#clock.now - (this.#polledIn?.get(call)?.since ?? this.#clock.now);
  }

  /** For how long it has polled without printing, if it still does. */
  get silentMs(): number {
    const { now } = this.#clock;
    return now - this.#lastPoll > LONGEST_GAP_MS ? 0 : Math.max(0, now - this.#firstSilentPoll);
  }

  /** For how long it has polled, if it still does. */
  get pollingMs(): number {
    return this.#clock.now - this.#lastPoll > LONGEST_GAP_MS ? 0 : this.#lastPoll - this.#firstPoll;
  }

  #notePoll(call: Call): WaitState {
    const { now } = this.#clock;
    if (call.vector === DOS) {
      const seen = this.#polledIn?.get(call) ?? { polls: 0, since: now };
      (this.#polledIn ??= new WeakMap()).set(call, seen);
      const isStuck = now - seen.since >= PATIENCE_MS;
      const isRead = READS.has(call.service) && ++seen.polls >= BLOCKED_POLLS;
      if (isRead && (isStuck || this.#readsConsole(call))) return "blocked";
      // DOS's own checks for Ctrl-C are soon over. Any that go on are a wait, whatever call seems to be open.
      if (!isStuck && !(POLLS.has(call.service) && this.#readsConsole(call))) return "busy";
    }
    if (now - this.#lastPoll > LONGEST_GAP_MS) this.#firstPoll = this.#firstSilentPoll = now;
    this.#firstSilentPoll = Math.min(this.#firstSilentPoll, now);
    this.#lastPoll = now;
    return "polling";
  }

  #readsConsole({ service, registers }: Call): boolean {
    if (FCB_READS.includes(service)) return true;
    return this.#handles.isConsole(BY_HANDLE.includes(service) ? registers.bx : HANDLE.input);
  }
}

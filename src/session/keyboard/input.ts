import { isDiskChange, type InputAction } from "../../contract/input.js";
import { CTRL_BREAK } from "../../contract/keys.js";
import { BDA } from "../../machine/bios/data-area.js";
import { pressKey, type Key } from "../../machine/keystrokes.js";
import { decodeOutput } from "../../support/text.js";
import type { Call } from "../call-stack.js";
import type { End } from "../control.js";
import type { Session } from "../session.js";
import { splitTexts, type SingleAction } from "./keys.js";
import { Script, type ScriptState } from "./script.js";
import { UnansweredRead } from "./unanswered-read.js";
import { PATIENCE_MS, type KeySource, type WaitState } from "./waiting.js";

/** A guest that listens to the keyboard gets a key when it has been quiet for this long. */
const QUIET_MS = { idle: 60, computing: 1000 };
/** A guest that is idle for longer than this is not just letting time pass. */
const LONGEST_DELAY_MS = 10_000;
/** The time between keys for a guest that is never quiet, and before Ctrl+Break for any. */
const PACE_MS = 1000;
/** What a code takes to come from the keyboard and pass through INT 9. */
const CODE_MS = 0.25;
/** The least time from one bookmark to the next that follows a key or a move of the mouse. */
const BOOKMARK_GAP_MS = 500;
/** A kernel looks for these once, or only briefly, as it starts. */
const BOOT_KEYS: Key[] = ["F5", "F8"];
/** FreeDOS and its shell drop any other key that is pressed while they offer those. */
const OFFER_OF_BOOT_KEYS = /F8 .*F5 [^\r\n]*$/;

export interface InputOptions {
  /** With no key left, a guest that has polled for this long ends the run as `polling`. */
  maxPollingMs?: number;
  /** Whether the run ends before each key, as if there were none left, until `allowOne`. */
  stopsBeforeKeys?: boolean;
  /** Is called between runs, at places where nothing has yet depended on the items that are left. */
  onBookmark?(): void;
}

export interface InputState {
  script: ScriptState;
  waitedMs: number;
  since: number;
  unread?: { index: number; slot: number };
  unaskedAfterMs: number;
  unasked?: "quiet" | "busy";
}

/**
 * Presses a request's keys, one each time that the guest waits. A key that comes too early may be flushed, so it is
 * held back while the guest shows no interest in the keyboard, but never past the time limit.
 */
export class Input implements KeySource {
  /** How long the guest has waited for the keys that it was given. */
  waitedMs = 0;
  readonly script: Script;
  readonly #session: Session;
  readonly #maxPollingMs: number;
  readonly #unansweredRead: UnansweredRead;
  #allowed: number;
  /** When the last key was pressed, or the step began. */
  #since: number;
  /** The oldest key that was pressed for a reader of the BIOS's buffer and may still be there, with its place in it. */
  #unread: { index: number; slot: number } | undefined;
  /** How long the guest went without a key before it was given one unasked. If it takes that, it was waiting. */
  #unaskedAfterMs = 0;
  /** What the guest was like when it was given a key unasked. That sets the pace for the rest of its command. */
  #unasked: "quiet" | "busy" | undefined;
  readonly #onBookmark: (() => void) | undefined;
  #lastBookmark: number;
  #isAtBookmark = false;

  constructor(session: Session, actions: (InputAction | SingleAction)[] = [], options: InputOptions = {}) {
    this.#session = session;
    this.script = new Script(session.machine, splitTexts(actions));
    this.#maxPollingMs = options.maxPollingMs ?? Infinity;
    this.#allowed = options.stopsBeforeKeys ? 0 : Infinity;
    this.#unansweredRead = new UnansweredRead(session);
    this.#since = this.#lastBookmark = session.machine.clock.now;
    this.#onBookmark = options.onBookmark;
  }

  get keysLeft(): number {
    return this.script.left;
  }

  get diskChangesLeft(): number {
    return this.script.actions.slice(this.script.state.next).filter(isDiskChange).length;
  }

  get isPausing(): boolean {
    return this.script.state.pause !== undefined;
  }

  /** When `proceed` must next be called. */
  get dueMs(): number {
    return this.#isAtBookmark || this.script.isNextDue ? 0 : (this.script.state.pause?.due ?? Infinity);
  }

  /** Between runs: does what is due of the items that do not depend on the guest's waiting. */
  proceed(): void {
    const { script } = this;
    const { idle } = this.#session;
    for (;;) {
      if (this.#isAtBookmark) {
        this.#isAtBookmark = false;
        this.#onBookmark?.();
      } else if (this.isPausing) {
        if (!script.takeTurn()) return;
        this.#noteProgress();
        this.#advance();
      } else if (script.isNextDue) {
        // Such a system never shows that it waits, and the script has said that it is ready.
        if (idle.usesProtectedMode && !idle.ownsKeyboard) this.#unasked ??= "quiet";
        this.#giveNext(0);
      } else return;
    }
  }

  /** At a bookmark. */
  save(): InputState {
    return {
      ...{ script: this.script.state, waitedMs: this.waitedMs, since: this.#since, unread: this.#unread },
      ...{ unaskedAfterMs: this.#unaskedAfterMs, unasked: this.#unasked },
    };
  }

  restore(state: InputState): void {
    ({ script: this.script.state, waitedMs: this.waitedMs, since: this.#since, unread: this.#unread } = state);
    ({ unaskedAfterMs: this.#unaskedAfterMs, unasked: this.#unasked } = state);
    this.#lastBookmark = this.#session.machine.clock.now;
  }

  onScreenChange(): void {
    if (this.script.look()) this.#session.machine.cutShort();
  }

  /** Whether the next key is F5 or F8, for a boot. */
  get hasBootKey(): boolean {
    return !this.#session.kernel && BOOT_KEYS.includes(this.#nextKey ?? "");
  }

  allowOne(): void {
    this.#allowed = 1;
  }

  onEmptyKeyboard(state: WaitState, reader: Call): void {
    const { waiting, idle, calls, machine } = this.#session;
    if (state === "blocked") idle.followBiosRead(reader);
    if (state === "busy" || this.dueMs < Infinity || machine.chipset.isKeyOnItsWay) return;
    // A look from inside a DOS call, even an EXEC, is for Ctrl-C, and would leave the key for the prompt.
    if (state === "polling" && this.hasBootKey && calls.open.length === 0) return this.#offer("polling", 0);
    if (state === "blocked") this.#answerRead(reader, waiting.blockedMs(reader));
    else if (waiting.silentMs < PATIENCE_MS) machine.expectEffect(PATIENCE_MS - waiting.silentMs);
    else if (this.keysLeft > 0) this.#offer("polling", waiting.silentMs);
    else if (waiting.silentMs >= this.#maxPollingMs) this.#session.stop("polling");
    else machine.expectEffect(this.#maxPollingMs - waiting.silentMs);
  }

  onSample(): void {
    const { waiting, idle, machine, kernel } = this.#session;
    if (this.dueMs < Infinity || machine.chipset.isKeyOnItsWay) return;
    this.#countUnaskedWait();
    const { blockedRead, blockedSerialRead, isIdle } = idle;
    if (blockedRead && isIdle) return this.#answerRead((waiting.reader = blockedRead), waiting.quietMs);
    if (this.keysLeft === 0) return blockedSerialRead && this.#answerRead((waiting.reader = blockedSerialRead), 0);
    const sinceMs = machine.clock.now - this.#since;
    if (this.#hasTakenKey) {
      const isListening = this.#unasked !== undefined || (idle.ownsKeyboard && !machine.keys.isFull);
      if (isListening && waiting.quietMs >= QUIET_MS[isIdle ? "idle" : "computing"])
        return this.#giveNext(waiting.quietMs);
      if (this.#isMouseInPlay && waiting.quietMs >= (isIdle ? PATIENCE_MS : QUIET_MS.computing))
        return this.#giveNext(waiting.quietMs);
      if (this.#unasked === "busy" && sinceMs >= PACE_MS) return this.#giveNext(sinceMs);
      if (isIdle && waiting.quietMs >= LONGEST_DELAY_MS) return this.#giveUnasked();
    }
    if (this.#nextKey === CTRL_BREAK && kernel && sinceMs >= PACE_MS) this.#giveNext(0);
  }

  /**
   * Presses the next key for a guest whose time is up, however it may be waiting, and allows it time to take the key.
   * Gives false if the run must end: no key is left, or the keyboard has no room because the guest takes none.
   */
  continuesPastLimit(limitMs: number): boolean {
    const { keys, chipset, clock } = this.#session.machine;
    if (this.#countUnaskedWait()) return true;
    if (this.keysLeft === 0 || this.script.unmetWait) return false;
    if (this.isPausing) {
      this.waitedMs += QUIET_MS.idle;
      return true;
    }
    const hasTakenKey = this.#hasTakenKey;
    if (hasTakenKey || !(keys.isFull || chipset.keyboard.isBusy)) this.#giveUnasked();
    else if (clock.now - this.#since >= QUIET_MS.idle) return false;
    this.waitedMs += Math.max(QUIET_MS.idle, hasTakenKey ? Math.min(limitMs, PACE_MS) : 0);
    return true;
  }

  /** Says why a run that has reached its time limit ends. */
  endAtLimit(): End {
    const { idle, waiting } = this.#session;
    if (this.script.unmetWait && idle.blockedRead) {
      waiting.reader = idle.blockedRead;
      return "blocked";
    }
    return this.#unansweredRead.end() ? "blocked" : "time";
  }

  /** Empties the keyboard for a command line. Keys that the last program left unread go to the next. */
  requeueUnreadKeys(): void {
    const { keys, memory, chipset, clock } = this.#session.machine;
    this.#countUnaskedWait();
    if (!keys.isEmpty && memory.word(BDA.keyHead) === this.#unread?.slot) this.script.rewind(this.#unread.index);
    this.#unread = this.#unasked = undefined;
    this.#unaskedAfterMs = 0;
    this.#since = clock.now;
    keys.clear();
    chipset.keyboard.release();
  }

  get #nextKey(): Key | undefined {
    const action = this.script.next;
    return action?.kind === "key" ? action.key : undefined;
  }

  /** A program that is worked with the mouse need never look at the keyboard. */
  get #isMouseInPlay(): boolean {
    const { next, state } = this.script;
    const isNext = next?.kind === "mouse" || (next?.kind === "checkpoint" && state.last === "mouse");
    return isNext && this.#session.machine.chipset.keyboard.mouse.isInUse;
  }

  /** A program with its own handler may pass keys on to the BIOS, and never read them from its buffer. */
  get #ignoresBuffer(): boolean {
    const { idle } = this.#session;
    return idle.ownsKeyboard && !idle.usesBios;
  }

  get #hasTakenKey(): boolean {
    const { keys, chipset } = this.#session.machine;
    return !chipset.keyboard.isBusy && (keys.isEmpty || this.#ignoresBuffer);
  }

  #giveUnasked(): void {
    const { machine, waiting, kernel } = this.#session;
    this.#unaskedAfterMs ||= machine.clock.now - this.#since;
    // While DOS boots, keys that came at a pace could end up at the prompt.
    if (kernel) this.#unasked = waiting.quietMs >= QUIET_MS.computing ? "quiet" : "busy";
    this.#giveNext(0);
  }

  #countUnaskedWait(): boolean {
    if (this.#unaskedAfterMs === 0 || !this.#hasTakenKey) return false;
    this.waitedMs += this.#unaskedAfterMs;
    this.#unaskedAfterMs = 0;
    return true;
  }

  #answerRead(reader: Call, waitedMs: number): void {
    if (this.keysLeft > 0) this.#offer("blocked", waitedMs);
    else this.#unansweredRead.begin(reader);
  }

  #offer(end: End, waitedMs: number): void {
    const { kernel, output, waiting } = this.#session;
    const isOffered = !kernel && end === "polling" && OFFER_OF_BOOT_KEYS.test(decodeOutput(output.bytes()));
    if (isOffered && !this.hasBootKey) return waiting.noteProgress();
    if (this.#allowed === 0) return this.#session.stop(end);
    this.#allowed--;
    this.#giveNext(waitedMs, true);
  }

  #noteProgress(): void {
    const { machine, waiting } = this.#session;
    waiting.noteProgress();
    machine.noteEffect();
    this.#since = machine.clock.now;
  }

  #advance(): void {
    const { now } = this.#session.machine.clock;
    const isFrequent = this.script.next?.kind === "key" || this.script.next?.kind === "mouse";
    const isNew = this.script.advance();
    if (!this.#onBookmark || !isNew || (isFrequent && now - this.#lastBookmark < BOOKMARK_GAP_MS)) return;
    this.#isAtBookmark = true;
    this.#lastBookmark = now;
  }

  /** Changes the disks that are next, and presses the key or begins the item that follows them. */
  #giveNext(waitedMs: number, isForBuffer = !this.#ignoresBuffer): void {
    const { script } = this;
    const { machine } = this.#session;
    this.#noteProgress();
    this.waitedMs += waitedMs;
    let action = script.next;
    for (; action && isDiskChange(action); action = script.next) {
      machine.drives.change(action);
      script.advance();
    }
    if (action?.kind === "key") {
      this.#press(action.key, isForBuffer);
      this.#advance();
    } else if (action) this.waitedMs += script.begin(action);
    if (this.dueMs < Infinity) machine.cutShort();
  }

  #press(key: Key, isForBuffer: boolean): void {
    const { machine, kernel } = this.#session;
    if (machine.keys.isEmpty) this.#unread = undefined;
    // What Ctrl+Break does is done when it is pressed.
    if (isForBuffer && key !== CTRL_BREAK)
      this.#unread ??= { index: this.script.state.next, slot: machine.memory.word(BDA.keyTail) };
    this.waitedMs += CODE_MS * pressKey(machine, key);
    // A key of the boot must not still be down when the first program starts.
    if (!kernel) machine.chipset.keyboard.release();
  }
}

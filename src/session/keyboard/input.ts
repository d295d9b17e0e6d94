import { isDiskChange, type InputAction } from "../../contract/input.js";
import { CTRL_BREAK } from "../../contract/keys.js";
import { BDA } from "../../machine/bios/data-area.js";
import { pressKey, type Key } from "../../machine/keystrokes.js";
import { decodeOutput } from "../../support/text.js";
import type { Call } from "../call-stack.js";
import type { End } from "../control.js";
import type { Session } from "../session.js";
import { BREAK_VECTORS } from "./idle.js";
import { splitTexts, type SingleAction } from "./keys.js";
import { UnansweredRead } from "./unanswered-read.js";
import { LONGEST_GAP_MS, PATIENCE_MS, type KeySource, type WaitState } from "./waiting.js";

/** For how long a program that owns the keyboard must have done nothing that shows, before it gets a key. */
const QUIET_MS = { idle: 60, computing: 1000, bufferFull: 5000 };
/** A guest that never waits gets Ctrl+Break after this long. */
const BREAK_AFTER_MS = 1000;
/** What a code takes to come from the keyboard and pass through INT 9. */
const CODE_MS = 0.25;
/** A kernel looks for these once, or only briefly, as it starts. */
const BOOT_KEYS: Key[] = ["F5", "F8"];
/** FreeDOS and its shell drop any other key that is pressed while they offer those. */
const OFFER_OF_BOOT_KEYS = /F8 .*F5 [^\r\n]*$/;

export interface InputOptions {
  /** With no key left, a guest that has polled for this long ends the run as `polling`. */
  maxPollingMs?: number;
  /** Whether the run ends before each key, as if there were none left, until `allowOne`. */
  stopsBeforeKeys?: boolean;
}

/** Presses a request's keys, one each time that the guest waits. */
export class Input implements KeySource {
  /** How long the guest has waited for the keys that it was given. */
  waitedMs = 0;
  readonly #session: Session;
  readonly #actions: SingleAction[];
  readonly #maxPollingMs: number;
  readonly #unansweredRead: UnansweredRead;
  #next = 0;
  #allowed: number;
  /** When the last key was pressed, or the step began. */
  #since: number;
  /** Where the BIOS is to put the last key, if that was pressed for a reader of its buffer. */
  #slot: number | undefined;

  constructor(session: Session, actions: InputAction[] = [], options: InputOptions = {}) {
    this.#session = session;
    this.#actions = splitTexts(actions);
    this.#maxPollingMs = options.maxPollingMs ?? Infinity;
    this.#allowed = options.stopsBeforeKeys ? 0 : Infinity;
    this.#unansweredRead = new UnansweredRead(session);
    this.#since = session.machine.clock.now;
  }

  get keysLeft(): number {
    return this.#actions.length - this.#next;
  }

  get diskChangesLeft(): number {
    return this.#actions.slice(this.#next).filter(isDiskChange).length;
  }

  /** Whether the next key is F5 or F8, for a boot. */
  get hasBootKey(): boolean {
    return !this.#session.kernel && BOOT_KEYS.includes(this.#nextKey ?? "");
  }

  /** How long the guest has been waiting for a key that it is about to be given. */
  get pendingMs(): number {
    const { waiting, idle } = this.#session;
    if (this.keysLeft === 0) return 0;
    if (idle.ownsKeyboard && waiting.quietMs <= this.#patienceMs + LONGEST_GAP_MS) return waiting.quietMs;
    return waiting.silentMs <= PATIENCE_MS + LONGEST_GAP_MS ? waiting.silentMs : 0;
  }

  allowOne(): void {
    this.#allowed = 1;
  }

  onEmptyKeyboard(state: WaitState, reader: Call): void {
    const { waiting, idle, calls, machine } = this.#session;
    if (state === "blocked") idle.followBiosRead(reader);
    if (state === "busy" || machine.chipset.isKeyOnItsWay) return;
    // A look from inside a DOS call, even an EXEC, is for Ctrl-C, and would leave the key for the prompt.
    if (state === "polling" && this.hasBootKey && calls.open.length === 0) return this.#offer("polling", 0);
    if (state === "blocked") this.#answerRead(reader, waiting.blockedMs(reader));
    else if (waiting.silentMs < PATIENCE_MS) return;
    else if (this.keysLeft > 0) this.#offer("polling", waiting.silentMs);
    else if (waiting.silentMs >= this.#maxPollingMs) this.#session.stop("polling");
  }

  onSample(): void {
    const session = this.#session;
    const { waiting, idle, machine } = session;
    if (machine.chipset.isKeyOnItsWay) return;
    const { blockedRead, blockedSerialRead } = idle;
    if (blockedRead && idle.isIdle) {
      waiting.reader = blockedRead;
      this.#answerRead(blockedRead, waiting.quietMs);
    } else if (this.keysLeft === 0) {
      if (blockedSerialRead) this.#answerRead((waiting.reader = blockedSerialRead), 0);
    } else if (this.#isListening && waiting.quietMs >= this.#patienceMs) {
      this.waitedMs += waiting.quietMs;
      this.#giveNext(idle.usesBios);
    } else if (this.#nextKey === CTRL_BREAK && session.kernel) {
      if (machine.clock.now - this.#since >= BREAK_AFTER_MS) this.#giveNext(false);
    }
  }

  /** Says why a run that has reached its time limit ends. */
  endAtLimit(): End {
    return this.#unansweredRead.end() ? "blocked" : "time";
  }

  /** Empties the keyboard for a command line. A key that was pressed for a program that ended without reading it belongs to the next. */
  requeueUnreadKey(): void {
    const { keys, memory, chipset, clock } = this.#session.machine;
    if (!keys.isEmpty && memory.word(BDA.keyHead) === this.#slot) this.#next--;
    this.#slot = undefined;
    this.#since = clock.now;
    keys.clear();
    chipset.keyboard.release();
  }

  get #nextKey(): Key | undefined {
    const action = this.#actions[this.#next];
    return action?.kind === "key" ? action.key : undefined;
  }

  /** A program that also reads the BIOS's buffer has yet to deal with the key that is there. */
  get #isListening(): boolean {
    const { idle, machine } = this.#session;
    if (this.#nextKey === CTRL_BREAK && BREAK_VECTORS.some((vector) => idle.hasHooked(vector))) return true;
    return idle.ownsKeyboard && (machine.keys.isEmpty || !idle.usesBios);
  }

  get #patienceMs(): number {
    const { idle, machine } = this.#session;
    return machine.keys.isFull ? QUIET_MS.bufferFull : idle.isIdle ? QUIET_MS.idle : QUIET_MS.computing;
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
    this.waitedMs += waitedMs;
    this.#giveNext(true);
  }

  /** Does the actions up to and including the next key. */
  #giveNext(isForBuffer: boolean): void {
    const { machine, waiting } = this.#session;
    waiting.noteProgress();
    machine.noteEffect();
    this.#since = machine.clock.now;
    this.#slot = undefined;
    while (this.keysLeft > 0) {
      const action = this.#actions[this.#next++]!;
      switch (action.kind) {
        case "key":
          return this.#press(action.key, isForBuffer);
        case "insert":
        case "eject":
          machine.drives.change(action);
          break;
        default:
          action satisfies never;
      }
    }
  }

  #press(key: Key, isForBuffer: boolean): void {
    const { machine, kernel } = this.#session;
    // What Ctrl+Break does is done when it is pressed.
    if (isForBuffer && key !== CTRL_BREAK) this.#slot = machine.memory.word(BDA.keyTail);
    this.waitedMs += CODE_MS * pressKey(machine, key);
    // A key of the boot must not still be down when the first program starts.
    if (!kernel) machine.chipset.keyboard.release();
  }
}

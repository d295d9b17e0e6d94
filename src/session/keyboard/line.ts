import { biosWordOf, pressKey } from "../../machine/keystrokes.js";
import type { Call } from "../call-stack.js";
import { HANDLE } from "../handles.js";
import type { Session } from "../session.js";
import type { KeySource, WaitState } from "./waiting.js";

const POLLS_BEFORE_KEY = 2;
const ENTER = 0x0d;

/**
 * Gives a shell one command line and Enter. They go straight into the BIOS's buffer, which is quick, and which a
 * keyboard driver for another country does not change. A DOS that does not read that buffer gets them from the
 * keyboard, and a shell whose console is COM1 gets them there.
 */
export class Line implements KeySource {
  readonly #session: Session;
  readonly #keys: number[];
  readonly #service: number;
  readonly #isSerial: boolean;
  #typed = 0;
  #polls = 0;
  #isPressed = false;

  /** `service` is AH of the call with which the shell reads its line. */
  constructor(session: Session, characters: Uint8Array, service: number) {
    this.#session = session;
    this.#keys = [...characters, ENTER];
    this.#service = service;
    this.#isSerial = session.handles.isSerial(HANDLE.input);
    if (!this.#isSerial) return;
    session.machine.chipset.serial.receive(Uint8Array.from(this.#keys));
    this.#typed = this.#keys.length;
  }

  get isTyped(): boolean {
    return this.#typed === this.#keys.length;
  }

  /** Whether the shell has taken every key. */
  get isRead(): boolean {
    const { keys, chipset } = this.#session.machine;
    if (this.#isSerial) return chipset.serial.unread === 0;
    return this.isTyped && keys.isEmpty && !(this.#isPressed && chipset.keyboard.isBusy);
  }

  onEmptyKeyboard(state: WaitState, reader: Call): void {
    const session = this.#session;
    session.machine.noteEffect();
    // The first key waits until the shell has emptied the buffer, and Enter until it has echoed the rest.
    const isInner = this.#typed > 0 && this.#typed < this.#keys.length - 1;
    const isOwnPoll = state === "polling" && reader.service === this.#service;
    const isAsked = state === "blocked" || (isOwnPoll && ++this.#polls > POLLS_BEFORE_KEY);
    if (!isInner && !isAsked) return;
    const key = this.#keys[this.#typed];
    if (key === undefined) return void (state === "blocked" && session.stop("blocked"));
    this.#typed++;
    this.#polls = 0;
    session.machine.keys.put(biosWordOf(key));
    session.waiting.noteProgress();
  }

  onSample(): void {
    const session = this.#session;
    const { idle, machine, waiting } = session;
    if (!idle.blockedRead || !idle.isIdle || machine.chipset.isKeyOnItsWay) return;
    const key = this.#keys[this.#typed];
    if (key === undefined) return session.stop("blocked");
    this.#typed++;
    this.#isPressed = true;
    pressKey(machine, key);
    waiting.noteProgress();
  }
}

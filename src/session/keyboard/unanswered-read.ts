import { BDA } from "../../machine/bios/data-area.js";
import type { SavedScreen } from "../../machine/display.js";
import { DOS, type Call } from "../call-stack.js";
import type { Session } from "../session.js";

/** Handlers that run while a read waits: the timer, the serial ports, DOS's idle call, the clock and its alarm. */
const BACKGROUND_VECTORS = [0x08, 0x0b, 0x0c, 0x1c, 0x28, 0x4a, 0x70];

/**
 * A read for which no key is left. That ends the run at once, unless a program has a handler running in the background,
 * which may yet fill the buffer or leave the read. Then the guest runs on, and is waiting only if the read outlasts the
 * time limit.
 */
export class UnansweredRead {
  readonly #session: Session;
  #wait: { reader: Call; keyTail: number; printed: number; screen: SavedScreen } | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  begin(reader: Call): void {
    const session = this.#session;
    const { machine, kernel, calls, output } = session;
    const isHooked = (vector: number): boolean => machine.memory.pointer(4 * vector) !== kernel?.handlers[vector];
    if (!kernel || !BACKGROUND_VECTORS.some(isHooked)) return session.stop("blocked");
    if (this.#isStillWaiting() && this.#wait?.reader === reader) return;
    if (reader.vector !== DOS) calls.push(reader);
    const keyTail = machine.memory.word(BDA.keyTail);
    this.#wait = { reader, keyTail, printed: output.length, screen: machine.display.save() };
  }

  /** Gives whether the read still waits at the time limit. If so, the console is put back to where the wait began. */
  end(): boolean {
    if (!this.#wait || !this.#isStillWaiting()) return false;
    this.#session.output.length = this.#wait.printed;
    this.#session.machine.display.restore(this.#wait.screen);
    return true;
  }

  #isStillWaiting(): boolean {
    const { machine, calls } = this.#session;
    const wait = this.#wait;
    return wait !== undefined && calls.open.includes(wait.reader) && machine.memory.word(BDA.keyTail) === wait.keyTail;
  }
}

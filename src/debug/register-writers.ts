import { FLAG } from "../machine/registers.js";
import type { CodeAddress } from "../observe/address.js";
import type { Flow } from "./flow.js";

const NAMES = ["ax", "bx", "cx", "dx", "si", "di", "bp", "ds", "es", "df"] as const;
/** What POPA takes from the stack, word by word. */
const POPA = ["di", "si", "bp", "sp", "bx", "dx", "cx", "ax"];
/** A handler saves its caller's registers within so many bytes below the caller's stack. */
const SAVED_BYTES = 48;

/** A register's value, and the instruction that gave it that. */
interface Origin {
  value: number;
  at?: CodeAddress;
}

/**
 * Knows which instruction gave each register its value. A POP is seen through: to the instruction that made the value
 * that was pushed, or to the one that has since overwritten it on the stack.
 */
export class RegisterWriters {
  readonly #flow: Flow;
  /** In the order of `NAMES`. Replaced, never changed, so that `#pushed` can keep them. */
  #origins: readonly Origin[] = [];
  /** Both by the linear address of a word of the stack. */
  readonly #pushed = new Map<number, readonly Origin[]>();
  readonly #stored = new Map<number, Origin>();
  #saved: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };
  #top = 0;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  /** As an outermost call is entered, whose caller's stack ends at this linear address. */
  reset(stack: number): void {
    const start = Math.max(0, stack - SAVED_BYTES);
    this.#saved = { start, bytes: this.#flow.machine.memory.read(start, SAVED_BYTES) };
    this.#origins = [];
    this.#pushed.clear();
    this.#stored.clear();
    this.check(undefined);
  }

  /** `last` is the instruction that has just run. */
  check(last: CodeAddress | undefined): void {
    const { registers, memory } = this.#flow.machine;
    const values = registers.all();
    const top = registers.linearSp;
    const popped = top - this.#top;
    if (!memory.holds(this.#saved.start, this.#saved.bytes)) this.#noteStores(popped < 0 ? undefined : last);
    for (let index = 0; index < NAMES.length; index++) {
      const name = NAMES[index]!;
      const value = name === "df" ? registers.flags & FLAG.direction : values[name];
      if (this.#origins[index]?.value === value) continue;
      const earlier = popped > 0 ? this.#behindPop(index, popped).find((each) => each?.value === value) : undefined;
      this.#origins = Object.assign([...this.#origins], { [index]: earlier ?? { value, at: last && { ...last } } });
    }
    if (popped < 0) this.#pushed.set(top, this.#origins);
    this.#top = top;
  }

  of(name: string): CodeAddress | undefined {
    return this.#origins[NAMES.findIndex((each) => each === name)]?.at;
  }

  #behindPop(index: number, bytes: number): (Origin | undefined)[] {
    const word = bytes === 2 * POPA.length ? POPA.indexOf(NAMES[index]!) : 0;
    return [this.#pushed.get(this.#top)?.[index], this.#stored.get(this.#top + 2 * word)];
  }

  /** With no `writer`, the words were pushed. */
  #noteStores(writer: CodeAddress | undefined): void {
    const { start, bytes } = this.#saved;
    const now = this.#flow.machine.memory.read(start, bytes.length);
    for (let at = 0; at < bytes.length; at += 2) {
      const value = now.readUInt16LE(at);
      if (value === bytes.readUInt16LE(at)) continue;
      if (writer) this.#stored.set(start + at, { value, at: { ...writer } });
      else this.#stored.delete(start + at);
    }
    this.#saved = { start, bytes: now };
  }
}

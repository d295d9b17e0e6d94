import type { Core } from "./v86/index.js";

/** In instructions. Most calls are over before the first look. */
const PAUSE = { first: 1_000_000, shortest: 4000, longest: 16_000_000 };
const LONGEST_ROUND = 3000;
/** A loop that calls the BIOS several times passes through it with the same registers before it has come round. */
const MOST_COMPARISONS = 8;

interface Mark {
  at: number;
  ip: number;
  registers: Buffer;
  effects: number;
  /** Once the state has been copied: how long the registers took to come round. */
  round?: number;
  comparisons: number;
  /** From this count on, a round would have an effect. */
  until: number;
}

export interface IdleSchedule {
  pause: number;
  nextLook: number;
}

/**
 * Finds loops that change nothing: `jmp $`, a fault that returns to itself, a wait for a key or the next tick. Once a
 * round has left the processor and the memory just as they were, and touched no device, every round up to the next
 * interrupt will too. Skipping those changes nothing but how long the host takes.
 */
export class IdleLoops {
  /** Raised by all that a round may do outside the processor and its memory. */
  effects = 0;
  readonly #core: Core;
  #copy: Buffer | undefined;
  #pause = 0;
  #nextLook = 0;
  #mark: Mark | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  get isLooking(): boolean {
    return this.#mark !== undefined;
  }

  reset(now: number): void {
    this.#mark = undefined;
    this.#pause = PAUSE.first;
    this.#nextLook = now + PAUSE.first;
  }

  save(): IdleSchedule {
    return { pause: this.#pause, nextLook: this.#nextLook };
  }

  /** A look that had begun starts again. */
  restore(schedule: IdleSchedule): void {
    this.#mark = undefined;
    ({ pause: this.#pause, nextLook: this.#nextLook } = schedule);
  }

  /** The guest has just done something that will have an effect if it does it again from this count on. */
  expectEffect(at: number): void {
    if (this.#mark) this.#mark.until = Math.min(this.#mark.until, at);
  }

  /** The instruction count at which `skippable` wants to be called next. */
  nextCall(now: number): number {
    const mark = this.#mark;
    return !mark ? this.#nextLook : Math.max(mark.at + (mark.round ?? 0), now + 1);
  }

  /** Between instructions: how many can be skipped of the `room` that is left until an interrupt may come. */
  skippable(now: number, room: number): number {
    const mark = this.#mark;
    const ip = this.#core.linearIp;
    if (!mark) {
      if (now < this.#nextLook) return 0;
      const registers = Buffer.from(this.#core.generalRegisters);
      this.#mark = { at: now, ip, registers, effects: this.effects, comparisons: 0, until: Infinity };
      return 0;
    }
    if (mark.effects !== this.effects || now - mark.at > LONGEST_ROUND) return this.#giveUp(now);
    const isDue = now >= mark.at + (mark.round ?? 1);
    if (!isDue || ip !== mark.ip || !mark.registers.equals(this.#core.generalRegisters)) return 0;
    if (mark.round === undefined) {
      this.#mark = { ...mark, at: now, round: now - mark.at };
      this.#copy = copyOf(this.#core.stateViews(), this.#copy);
      return 0;
    }
    if (!this.#isUnchanged()) return ++mark.comparisons < MOST_COMPARISONS ? 0 : this.#giveUp(now);
    this.#mark = undefined;
    this.#pause = PAUSE.shortest;
    const free = Math.max(0, Math.min(room, mark.until - now));
    this.#nextLook = now + free + PAUSE.shortest;
    return free - (free % (now - mark.at));
  }

  #giveUp(now: number): 0 {
    this.#mark = undefined;
    this.#nextLook = now + this.#pause;
    this.#pause = Math.min(2 * this.#pause, PAUSE.longest);
    return 0;
  }

  #isUnchanged(): boolean {
    return !this.#core.isIrqWanted && isCopyOf(this.#core.stateViews(), this.#copy!);
  }
}

/** The parts one after another, in `spare` if that has the right length. */
export function copyOf(parts: Buffer[], spare: Buffer | undefined): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const copy = spare?.length === length ? spare : Buffer.allocUnsafe(length);
  parts.reduce((at, part) => at + part.copy(copy, at), 0);
  return copy;
}

export function isCopyOf(parts: Buffer[], copy: Buffer): boolean {
  let at = 0;
  return parts.every((part) => copy.subarray(at, (at += part.length)).equals(part));
}

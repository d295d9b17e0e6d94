import { LOW_BYTES, type Core } from "./v86/index.js";

/** Called with the linear address, before anything runs there. */
export type ArrivalListener = (address: number) => void;

/**
 * Breakpoints that only report. A listener is told in the middle of a slice, and the processor goes on as if there were
 * none, so that not even an interrupt moves. Real-mode code is seen as a far transfer brings it to a tracepoint. No
 * snapshot holds them, and a restore leaves them alone.
 */
export class Tracepoints {
  readonly listeners: ArrivalListener[] = [];

  readonly #core: Core;
  readonly #counts = new Map<number, number>();
  readonly #wantAll = new Set<object>();

  constructor(core: Core) {
    this.#core = core;
  }

  /** Each `add` needs its own `remove`. */
  add(address: number): void {
    if (address >= LOW_BYTES) return;
    this.#counts.set(address, (this.#counts.get(address) ?? 0) + 1);
    this.#core.setTracepoint(address, true);
  }

  remove(address: number): void {
    const count = this.#counts.get(address);
    if (!count) return;
    this.#counts.set(address, count - 1);
    if (count === 1) this.#core.setTracepoint(address, false);
  }

  /** Makes the current handler of each of these vectors a tracepoint, in place of the last set. */
  setVectors(vectors: readonly number[]): void {
    this.#core.traceVectors(vectors);
  }

  /** While any owner wants it, every place is a tracepoint. */
  setEverywhere(owner: object, isWanted: boolean): void {
    this.#wantAll[isWanted ? "add" : "delete"](owner);
    this.#core.traceEverywhere(this.#wantAll.size > 0);
  }

  clear(): void {
    for (const address of this.#counts.keys()) this.#core.setTracepoint(address, false);
    this.#counts.clear();
    this.#wantAll.clear();
    this.#core.traceEverywhere(false);
    this.#core.traceVectors([]);
    this.listeners.length = 0;
  }
}

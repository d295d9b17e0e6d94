import { Input } from "../keyboard/input.js";
import type { Control, End } from "../control.js";
import type { Session } from "../session.js";

/** The least that a run goes on by when its deadline has moved. */
const SHORTEST_EXTENSION_MS = 10;

/** Runs the guest on the request's time, and types its input. The time that it waits for a key from us is not counted. */
export class TimeLimit {
  readonly limitMs: number;
  readonly input: Input;
  readonly #session: Session;
  #deadline: number;

  constructor(session: Session, limitMs: number, input = new Input(session)) {
    this.limitMs = limitMs;
    this.input = input;
    this.#session = session;
    this.#deadline = session.machine.clock.now + limitMs;
  }

  /** Moves the deadline by time that is not the request's. */
  extend(milliseconds: number): void {
    this.#deadline += milliseconds;
  }

  run(control: Control): End {
    const { input } = this;
    const { clock } = this.#session.machine;
    for (let until = this.#deadline + input.waitedMs; ;) {
      const end = this.#session.run(until, { ...control, keySource: input });
      if (end !== "time") return end;
      const leftMs = this.#deadline + input.waitedMs + input.pendingMs - clock.now;
      if (leftMs <= 0) return input.endAtLimit();
      until = clock.now + Math.max(leftMs, SHORTEST_EXTENSION_MS);
    }
  }
}

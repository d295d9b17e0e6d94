import { Input } from "../keyboard/input.js";
import type { Control, End } from "../control.js";
import type { Session } from "../session.js";

/** Runs the guest on the request's time, and types its input. The time that it waits for those keys is not counted. */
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
    for (;;) {
      const { waitedMs } = input;
      const end = this.#session.run(this.#deadline + waitedMs, { ...control, keySource: input });
      if (end !== "time") return end;
      if (input.waitedMs === waitedMs && !input.continuesPastLimit(this.limitMs)) return input.endAtLimit();
    }
  }
}

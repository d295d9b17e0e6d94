import { Input, type InputState } from "../keyboard/input.js";
import type { Control, End } from "../control.js";
import type { Session } from "../session.js";

export interface TimeLimitState {
  deadline: number;
  began?: number;
  input: InputState;
}

/** Runs the guest on the request's time, and types its input. The time that it waits for those keys is not counted. */
export class TimeLimit {
  readonly limitMs: number;
  readonly input: Input;
  readonly #session: Session;
  #deadline: number;
  #began: number | undefined;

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

  /** The time since the guest first ran for the request. */
  get elapsedMs(): number {
    const { now } = this.#session.machine.clock;
    return Math.round(now - (this.#began ?? now));
  }

  save(): TimeLimitState {
    return { deadline: this.#deadline, began: this.#began, input: this.input.save() };
  }

  restore(state: TimeLimitState): void {
    ({ deadline: this.#deadline, began: this.#began } = state);
    this.input.restore(state.input);
  }

  run(control: Control): End {
    const { input } = this;
    const { clock } = this.#session.machine;
    const steering = { ...control, keySource: input };
    this.#began ??= clock.now;
    input.proceed();
    for (;;) {
      const end = this.#session.run(this.#deadline + input.waitedMs, steering);
      if (end !== "time") return end;
      input.proceed();
      const isUp = clock.hasReached(this.#deadline + input.waitedMs);
      if (isUp && !input.continuesPastLimit(this.limitMs)) return input.endAtLimit();
    }
  }
}

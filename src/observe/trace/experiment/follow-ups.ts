import { DOS } from "../../../calls/table/index.js";
import type { TracedCall } from "../../../contract/call.js";
import type { RegisterSet } from "../../../contract/stop.js";
import type { Machine } from "../../../machine/machine.js";
import { linear } from "../../../machine/registers.js";
import { OPCODE } from "../../../session/call-stack.js";
import type { Tracer } from "../tracer.js";

export interface FollowUp {
  registers: RegisterSet;
  /** Runs before DOS gets the call. */
  prepare?(): void;
  onAnswer?(after: RegisterSet): void;
}

/** Makes further DOS calls as a program's call returns, by running its INT 21h again with other registers. */
export class FollowUps {
  readonly #machine: Machine;
  #onAnswer: (() => void) | undefined;

  constructor(tracer: Tracer, machine: Machine) {
    this.#machine = machine;
    tracer.takeCall = (call) => {
      const onAnswer = this.#onAnswer;
      this.#onAnswer = undefined;
      if (onAnswer) call.onReturn.push(onAnswer);
      return onAnswer !== undefined;
    };
  }

  /** Does nothing after a call that was not made by the instruction itself. */
  make({ before: { cs = 0, ip = 0 } }: TracedCall, followUps: FollowUp[]): void {
    const { registers, memory } = this.#machine;
    if (memory.word(linear(cs, ip)) !== (OPCODE.int | (DOS << 8))) return;
    const [own, flags] = [registers.all(), registers.flags];
    const next = (index: number): void => {
      const followUp = followUps[index];
      registers.flags = flags;
      if (!followUp) return registers.set(own);
      followUp.prepare?.();
      registers.set({ ...own, ...followUp.registers, cs, ip });
      this.#onAnswer = () => {
        followUp.onAnswer?.(registers.full());
        next(index + 1);
      };
    };
    if (followUps.length > 0) next(0);
  }
}

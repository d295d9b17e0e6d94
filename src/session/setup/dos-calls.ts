import { FLAG, type RegisterValues } from "../../machine/registers.js";
import { decodeOutput } from "../../support/text.js";
import { DOS, FRAME_BYTES } from "../call-stack.js";
import { hex } from "../../support/hex.js";
import type { End } from "../control.js";
import type { Session } from "../session.js";

const CALL_LIMIT_MS = 60_000;

export type DosResult = RegisterValues & { carry: boolean };

/** A call from which DOS did not come back. That is its answer, not an error of the oracle. */
export interface KernelFault {
  message: string;
  end: End;
  limitMs: number;
}

/**
 * Calls INT 21h for the oracle. The guest must be at the entry of a handler, such as the shell's own read or EXEC,
 * where DOS is idle. It then goes on with its registers as they were. No code of ours is in the guest.
 */
export class DosCalls {
  /** The first call that did not come back. No call is made after it. */
  fault: KernelFault | undefined;

  constructor(
    readonly session: Session,
    readonly limitMs = CALL_LIMIT_MS,
  ) {}

  /** Gives nothing once there is a `fault`. */
  call(values: Partial<RegisterValues>): DosResult | undefined {
    if (this.fault) return undefined;
    const { session, limitMs } = this;
    const { registers, memory, clock } = session.machine;
    const saved = registers.all();
    const printed = session.output.length;
    memory.write(registers.linearSp - FRAME_BYTES, memory.read(registers.linearSp, FRAME_BYTES));
    registers.set({ ...values, sp: saved.sp - FRAME_BYTES, cs: memory.word(4 * DOS + 2), ip: memory.word(4 * DOS) });
    const end = session.run(clock.now + limitMs, {
      isOracleWork: true,
      onCall(call) {
        if (call.registers.sp === saved.sp - FRAME_BYTES) call.onReturn.push(() => session.stop("returned"));
      },
    });
    const { bytes } = session.output.cut(printed);
    if (end !== "returned") {
      const said = decodeOutput(bytes).trim();
      const call = `INT 21h AX=${hex(values.ax ?? 0)}h`;
      const message = `DOS did not come back from ${call} while the call was set up${said && `, and printed "${said}"`}.`;
      this.fault = { message, end, limitMs };
      return undefined;
    }
    const result = Object.assign(registers.all(), { carry: (registers.flags & FLAG.carry) !== 0 });
    registers.set(saved);
    return result;
  }
}

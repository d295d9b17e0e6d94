import type { Gap } from "../gaps.js";
import { VECTOR, X87_ERROR, type X87State } from "../v86/index.js";
import { STATUS, initialize, restore, save, setControl, setStatus, statusWord } from "./environment.js";
import { Execution } from "./execution.js";
import { instructionOf } from "./instructions.js";

export interface CoprocessorWiring {
  /** Pulses IRQ 13. */
  signalError(): void;
  noteGap(gap: Gap): void;
}

type Control = (state: X87State) => void;

const FWAIT = 0x9b;

const storeWord =
  (read: (state: X87State) => number): Control =>
  (state) => {
    state.operand.writeUInt16LE(read(state));
    state.write(2);
  };
const nothing: Control = () => {};

/** By the opcode and, in the next byte, the ModR/M byte, or only its middle bits if it names memory. */
const NOT_WAITING: Record<number, Control> = {
  0xd906: (state) => save(state, false),
  0xd907: storeWord((state) => state.control),
  0xdd06: (state) => save(state, true),
  0xdd07: storeWord(statusWord),
  // FNENI, FNDISI and FNSETPM, of the 8087 and the 287.
  0xdbe0: nothing,
  0xdbe1: nothing,
  0xdbe4: nothing,
  0xdbe2: (state) => setStatus(state, state.status & ~0xff),
  0xdbe3: initialize,
  0xdfe0: (state) => (state.ax = statusWord(state)),
};
const WAITING: Record<number, Control> = {
  0xd904: (state) => restore(state, false),
  0xd905: (state) => void (state.read(2) && setControl(state, state.operand.readUInt16LE())),
  0xdd04: (state) => restore(state, true),
};

/**
 * The x87, in place of v86's, which keeps few status bits, raises no exception and works some results out as doubles.
 * emulator/x87.ts runs the plain cases of the common instructions first.
 */
export class Coprocessor {
  readonly #state: X87State;
  readonly #wiring: CoprocessorWiring;

  constructor(state: X87State, wiring: CoprocessorWiring) {
    this.#state = state;
    this.#wiring = wiring;
  }

  /** A write to port F0h: the processor goes on past the error that has been signaled. */
  ignoreError(): void {
    if (this.#state.error === X87_ERROR.signaled) this.#state.error = X87_ERROR.ignored;
  }

  /** Runs the decoded instruction. The instruction pointer is past it already. */
  execute(): void {
    const state = this.#state;
    const { opcode, modrm } = state;
    const key = (opcode << 8) | (modrm < 0xc0 ? (modrm >> 3) & 7 : modrm);
    const notWaiting = NOT_WAITING[key];
    if (notWaiting) return notWaiting(state);
    const control = opcode === FWAIT ? nothing : WAITING[key];
    const instruction = control ? undefined : instructionOf(opcode, modrm);
    if (!control && !instruction) return state.fault(VECTOR.invalidOpcode);
    if (state.status & STATUS.errorSummary && this.#reportError()) return;
    if (!instruction) return control?.(state);
    const execution = new Execution(state);
    instruction(execution, modrm & 7);
    execution.finish();
    if (execution.isApproximate) this.#wiring.noteGap("x87-precision");
  }

  /**
   * On a PC, the processor stops at the next waiting instruction and raises IRQ 13, whose handler lets it go on.
   * Gives whether the instruction has to wait.
   */
  #reportError(): boolean {
    const state = this.#state;
    if (state.faultsOnError) {
      state.fault(VECTOR.coprocessorError);
      return true;
    }
    if (state.error === X87_ERROR.ignored) return false;
    if (state.error === X87_ERROR.unreported) this.#wiring.signalError();
    state.error = X87_ERROR.signaled;
    state.freeze();
    return true;
  }
}

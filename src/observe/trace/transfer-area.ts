import { PSP, PSP_SIGNATURE } from "../../calls/structures/psp.js";
import { linear } from "../../machine/registers.js";
import type { Call } from "../../session/call-stack.js";
import { RunProgress } from "../progress.js";

const SERVICE = { set: 0x1a, exec: 0x4b };

/** Where a search leaves its result: read from the kernel's own variable, or failing that, worked out from the calls. */
export class TransferArea {
  readonly #progress: RunProgress;
  /** Where it is after a child has ended, only the kernel knows. */
  #known: number | "in-psp" | undefined;

  constructor(progress: RunProgress) {
    this.#progress = progress;
    progress.listeners.push({ onProgramStart: () => (this.#known = "in-psp") });
  }

  /** The linear address, for a caller whose code is in this segment. */
  of(callerSegment: number): number | undefined {
    const { session, machine } = this.#progress;
    const kernel = session?.kernel;
    if (kernel?.transferAreaVariable !== undefined) return machine.memory.pointer(kernel.transferAreaVariable);
    if (this.#known !== "in-psp") return this.#known;
    // The PSP is at CS in a .COM, and just below the code in most others.
    const code = linear(callerSegment, 0);
    const psp = [code, code - PSP.bytes].find((address) => machine.memory.word(address) === PSP_SIGNATURE);
    return psp === undefined ? undefined : psp + PSP.tail;
  }

  /** For each call of INT 21h. */
  onCall({ service, registers, onReturn }: Call): void {
    if (service === SERVICE.set) this.#known = linear(registers.ds, registers.dx);
    else if (service === SERVICE.exec) onReturn.push(() => (this.#known = undefined));
  }
}

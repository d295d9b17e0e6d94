import type { InterruptSource } from "./v86/index.js";

/** Why the processor is not running. After any but the first three it cannot go on. */
export type StopReason = "paused" | "time" | "breakpoint" | "halted" | "reset" | "triple-fault" | "no-memory" | "trap";

export interface Stepper {
  /** The instruction pointer is at the first prefix. The instruction after an STI is not announced. */
  beforeInstruction(): void;
  /** The processor has stopped, and the host may now do the work of the BIOS or type a key. */
  beforeHost(): void;
}

/** Called before anything is pushed. */
export type InterruptListener = (vector: number, source: InterruptSource) => void;

export interface ProcessorOptions {
  /** Whether long computations are compiled. With "always", all hot code is, which is for testing the compiler. */
  jit?: boolean | "always";
  /** Whether common instructions take our own interpreter, and not v86's. */
  commonPath?: boolean;
  /** Whether loops that change nothing are skipped. */
  skipIdling?: boolean;
}

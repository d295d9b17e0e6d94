import type { Machine } from "../machine/machine.js";
import type { CallStack } from "./call-stack.js";
import type { Handles } from "./handles.js";
import type { KernelFacts } from "./kernel-facts.js";

/** The running DOS, as every part of a session reads it. */
export interface Guest {
  readonly machine: Machine;
  /** The kernel is unknown while DOS boots. */
  readonly kernel: KernelFacts | undefined;
  /** The open calls of INT 20h, 21h, 27h and 29h. */
  readonly calls: CallStack;
  readonly handles: Handles;
}

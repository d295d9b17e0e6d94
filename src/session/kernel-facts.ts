import type { Machine } from "../machine/machine.js";
import { FAST_CONSOLE } from "./call-stack.js";

/**
 * What the oracle learns of a kernel once it has booted. What the kernel did not answer is left out. It is plain data.
 */
export interface KernelFacts {
  /** The linear address of each interrupt's handler. */
  handlers: number[];
  /** The console driver's own handler of INT 29h, unless another had hooked that vector by then. */
  consoleHandler?: number;
  /** The answer of AH=30h. DOS 1 has no such call, and its major version is 0. */
  version?: { major: number; minor: number };
  /** The answer of AH=52h. */
  listOfLists?: { segment: number; offset: number };
  /** The segment of the first memory control block. */
  firstBlock?: number;
  /** The linear address of the word that holds the current PSP's segment. */
  pspVariable?: number;
  /** The linear address of the far pointer to the disk transfer area. */
  transferAreaVariable?: number;
  /** The indexes in the table of open files that the standard handles had. */
  consoleFiles?: number[];
}

/** What can be seen without asking the kernel anything. */
export function visibleFacts({ memory }: Machine): KernelFacts {
  const handlers = Array.from({ length: 256 }, (_, vector) => memory.pointer(4 * vector));
  return { handlers, consoleHandler: handlers[FAST_CONSOLE] };
}

export function isDos1({ version }: KernelFacts): boolean {
  return version?.major === 0;
}

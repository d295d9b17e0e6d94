import { expectsReset } from "../machine/bios/shutdown.js";
import type { Machine } from "../machine/machine.js";
import type { ProcessorException } from "../machine/processor.js";
import { FRAME_BYTES } from "./call-stack.js";

/** The vectors that the processor's own exceptions have. */
const EXCEPTION_VECTORS = 32;

/**
 * Runs one line, and gives the exception that went wrong in it, if any. One that goes to a handler which was there before
 * the line is DOS's to deal with, and always counts. One that goes to the program's own is routine, as in a test of the
 * processor or under Windows. So is one with which a program resets the processor. These count only if the line does not
 * end, and the program has not got past them.
 */
export function withExceptions<Ending extends { isOver: boolean }>(
  machine: Machine,
  run: () => Ending,
): Ending & { exception?: ProcessorException } {
  const { processor, memory, registers } = machine;
  const vectors = memory.read(0, 4 * EXCEPTION_VECTORS);
  const table = processor.interruptTable;
  let last: { exception: ProcessorException; ss: number; top: number; address: number } | undefined;
  processor.isRoutineException = (exception) => {
    const slot = 4 * exception.vector;
    const goesToDos = processor.interruptTable === table && memory.holds(slot, vectors.subarray(slot, slot + 4));
    if (goesToDos && !expectsReset(machine)) return false;
    // A protected-mode handler has a stack of its own, on which nothing shows whether it is done.
    const place = { ss: registers.all().ss, top: registers.linearSp, address: registers.linearIp };
    last = processor.interruptTable === table ? { exception, ...place } : undefined;
    return true;
  };
  const isOpen = (): boolean => {
    if (!last) return false;
    const isOnStack = registers.all().ss === last.ss && registers.linearSp < last.top;
    const hasFrame = memory.pointer(last.top - FRAME_BYTES) === last.address;
    return registers.linearIp === last.address || (isOnStack && hasFrame);
  };
  try {
    const ending = run();
    return {
      ...ending,
      exception: processor.takeException() ?? (!ending.isOver && isOpen() ? last?.exception : undefined),
    };
  } finally {
    processor.isRoutineException = undefined;
  }
}

import { expectsReset } from "../machine/bios/shutdown.js";
import type { Machine } from "../machine/machine.js";
import type { ProcessorException } from "../machine/processor.js";
import { FRAME_BYTES } from "./call-stack.js";
import { visibleFacts, type KernelFacts } from "./kernel-facts.js";

/** What has been seen of a line's exceptions so far. */
export interface ExceptionsSeen {
  /** The address of the vector table as the line began. */
  table?: number;
  last?: Handling;
  passedOn?: ProcessorException;
}

interface Handling {
  exception: ProcessorException;
  place: { ss: number; top: number; address: number };
  dosHandler: number;
  hasReturned: boolean;
}

/**
 * Runs one line, and gives the exception that went wrong in it, if any. One that reaches the handler which DOS booted
 * with always counts. One that a program handles is routine, as in a test of the processor or under Windows. So is one
 * with which a program resets the processor. These count only if the line does not end, and has not got past them.
 */
export function withExceptions<Ending extends { isOver: boolean }>(
  { machine, kernel }: { machine: Machine; kernel?: KernelFacts | undefined },
  run: () => Ending,
  seen: ExceptionsSeen = {},
): Ending & { exception?: ProcessorException } {
  const { processor, memory, registers } = machine;
  const { handlers } = kernel ?? visibleFacts(machine);
  const table = (seen.table ??= processor.interruptTable);
  const follow = (handling?: Handling): HandledException | undefined =>
    handling && new HandledException(machine, handling, () => (seen.passedOn ??= handling.exception));
  let last = follow(seen.last);
  processor.isRoutineException = (exception) => {
    const dosHandler = handlers[exception.vector]!;
    const hasSameTable = processor.interruptTable === table;
    const goesToDos = hasSameTable && memory.pointer(4 * exception.vector) === dosHandler;
    if (goesToDos && !expectsReset(machine)) return false;
    last?.release();
    // A protected-mode handler has a stack of its own, on which nothing shows whether it is done.
    const place = { ss: registers.all().ss, top: registers.linearSp, address: registers.linearIp };
    seen.last = hasSameTable ? { exception, place, dosHandler, hasReturned: false } : undefined;
    last = follow(seen.last);
    return true;
  };
  try {
    const ending = run();
    const leftToDos = processor.takeException();
    return {
      ...ending,
      exception: seen.passedOn ?? leftToDos ?? (!ending.isOver && last?.isOpen ? seen.last?.exception : undefined),
    };
  } finally {
    last?.release();
    processor.isRoutineException = undefined;
  }
}

/** Follows an exception through a program's handler, by tracepoints. It is made before the exception is delivered. */
class HandledException {
  readonly #machine: Machine;
  readonly #handling: Handling;
  readonly #onPassedOn: () => void;
  readonly #tracepoints: number[];

  constructor(machine: Machine, handling: Handling, onPassedOn: () => void) {
    const { processor } = machine;
    this.#machine = machine;
    this.#handling = handling;
    this.#onPassedOn = onPassedOn;
    processor.tracepoints.listeners.push(this.#onArrival);
    this.#tracepoints = handling.hasReturned ? [] : [handling.place.address, handling.dosHandler];
    for (const address of this.#tracepoints) processor.tracepoints.add(address);
  }

  /** Whether the processor is still at the instruction, or in the handler. */
  get isOpen(): boolean {
    const { registers, memory } = this.#machine;
    const { ss, top, address } = this.#handling.place;
    const isOnStack = registers.all().ss === ss && registers.linearSp < top;
    const hasFrame = !this.#handling.hasReturned && memory.pointer(top - FRAME_BYTES) === address;
    return registers.linearIp === address || (isOnStack && hasFrame);
  }

  release(): void {
    const { tracepoints } = this.#machine.processor;
    const index = tracepoints.listeners.indexOf(this.#onArrival);
    if (index < 0) return;
    tracepoints.listeners.splice(index, 1);
    this.#removeTracepoints();
  }

  #removeTracepoints(): void {
    for (const address of this.#tracepoints.splice(0)) this.#machine.processor.tracepoints.remove(address);
  }

  readonly #onArrival = (address: number): void => {
    const { top, address: faulted } = this.#handling.place;
    const isAtFrame = this.#machine.registers.linearSp === top - FRAME_BYTES;
    if (address === this.#handling.dosHandler && isAtFrame && this.isOpen) this.#onPassedOn();
    if (address !== faulted) return;
    this.#handling.hasReturned = true;
    this.#removeTracepoints();
  };
}

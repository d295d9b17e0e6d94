import { expectsReset } from "../machine/bios/shutdown.js";
import type { Machine } from "../machine/machine.js";
import type { ProcessorException } from "../machine/processor.js";
import { FRAME_BYTES } from "./call-stack.js";
import { visibleFacts, type KernelFacts } from "./kernel-facts.js";

/**
 * Runs one line, and gives the exception that went wrong in it, if any. One that reaches the handler which DOS booted
 * with always counts. One that a program handles is routine, as in a test of the processor or under Windows. So is one
 * with which a program resets the processor. These count only if the line does not end, and has not got past them.
 */
export function withExceptions<Ending extends { isOver: boolean }>(
  { machine, kernel }: { machine: Machine; kernel?: KernelFacts | undefined },
  run: () => Ending,
): Ending & { exception?: ProcessorException } {
  const { processor, memory } = machine;
  const { handlers } = kernel ?? visibleFacts(machine);
  const table = processor.interruptTable;
  let last: HandledException | undefined;
  let passedOn: ProcessorException | undefined;
  processor.isRoutineException = (exception) => {
    const dosHandler = handlers[exception.vector]!;
    const hasSameTable = processor.interruptTable === table;
    const goesToDos = hasSameTable && memory.pointer(4 * exception.vector) === dosHandler;
    if (goesToDos && !expectsReset(machine)) return false;
    last?.release();
    // A protected-mode handler has a stack of its own, on which nothing shows whether it is done.
    last = hasSameTable
      ? new HandledException(machine, exception, dosHandler, () => (passedOn ??= exception))
      : undefined;
    return true;
  };
  try {
    const ending = run();
    const leftToDos = processor.takeException();
    return {
      ...ending,
      exception: passedOn ?? leftToDos ?? (!ending.isOver && last?.isOpen ? last.exception : undefined),
    };
  } finally {
    last?.release();
    processor.isRoutineException = undefined;
  }
}

/** Follows an exception through a program's handler, by tracepoints. It is made before the exception is delivered. */
class HandledException {
  readonly exception: ProcessorException;
  readonly #machine: Machine;
  readonly #place: { ss: number; top: number; address: number };
  readonly #dosHandler: number;
  readonly #onPassedOn: () => void;
  readonly #tracepoints: number[];
  #hasReturned = false;

  constructor(machine: Machine, exception: ProcessorException, dosHandler: number, onPassedOn: () => void) {
    const { registers, processor } = machine;
    this.exception = exception;
    this.#machine = machine;
    this.#place = { ss: registers.all().ss, top: registers.linearSp, address: registers.linearIp };
    this.#dosHandler = dosHandler;
    this.#onPassedOn = onPassedOn;
    processor.tracepoints.listeners.push(this.#onArrival);
    this.#tracepoints = [this.#place.address, dosHandler];
    for (const address of this.#tracepoints) processor.tracepoints.add(address);
  }

  /** Whether the processor is still at the instruction, or in the handler. */
  get isOpen(): boolean {
    const { registers, memory } = this.#machine;
    const { ss, top, address } = this.#place;
    const isOnStack = registers.all().ss === ss && registers.linearSp < top;
    const hasFrame = !this.#hasReturned && memory.pointer(top - FRAME_BYTES) === address;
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
    const { top, address: faulted } = this.#place;
    const isAtFrame = this.#machine.registers.linearSp === top - FRAME_BYTES;
    if (address === this.#dosHandler && isAtFrame && this.isOpen) this.#onPassedOn();
    if (address !== faulted) return;
    this.#hasReturned = true;
    this.#removeTracepoints();
  };
}

import { exceptionName } from "../session/verdict.js";
import type { GuestMemory } from "../machine/memory.js";
import { showAddress, type Namer } from "../observe/address.js";
import { capture } from "./capture.js";
import type { FirstFault } from "./first-fault.js";
import type { Flow, FlowListener } from "./flow.js";

/** So many zero bytes in a row are no code. */
const BLANK_BYTES = 12;
const STALE_BYTES = 8;
/** From INT 30h on, the vector table may hold code: DOS has a jump there. */
const PURE_VECTORS_END = 4 * 0x30;

/** The memory that a .COM was given beyond its own bytes, as it was when the program started. */
interface Spare {
  image: number;
  start: number;
  bytes: Buffer;
}

/** Finds exceptions, and the execution of what is no code. */
export class StrayCode implements FlowListener {
  readonly #flow: Flow;
  readonly #faults: FirstFault;
  readonly #isToBlame: (vector: number) => boolean;
  #spare: Spare | undefined;

  /** `isToBlame` says whether the exception that the processor is raising is the one that went wrong. */
  constructor(flow: Flow, faults: FirstFault, isToBlame: (vector: number) => boolean) {
    this.#isToBlame = isToBlame;
    this.#flow = flow;
    this.#faults = faults;
  }

  /** Linear addresses: where a program's bytes start and end, and where its memory ends. */
  noteProgram(image: number, start: number, end: number): void {
    this.#spare = { image, start, bytes: this.#flow.machine.memory.read(start, Math.max(0, end - start)) };
  }

  forgetProgram(): void {
    this.#spare = undefined;
  }

  onInstruction(): void {
    const { current, machine } = this.#flow;
    if (isBlank(machine.memory, current.linear)) this.#noteUnwritten("memory that nothing has written");
    else if (current.linear < PURE_VECTORS_END && machine.registers.isRealMode) this.#noteUnwritten("the vector table");
    else if (this.#spare && this.#isStale(this.#spare)) this.#noteUnwritten("memory that the program has not written");
  }

  onException(vector: number): void {
    if (!this.#isToBlame(vector)) return;
    const at = this.#flow.here();
    const note = this.#flow.symbols.isOverwritten(at)
      ? ", in code that was overwritten: watch it to find the writer"
      : "";
    this.#faults.add(capture(this.#flow, at, "exception", () => exceptionName(vector) + note));
  }

  /** Whether the program has just left its own bytes for those that an earlier one left behind. */
  #isStale({ image, start, bytes }: Spare): boolean {
    const { current, previous, machine } = this.#flow;
    const offset = current.linear - start;
    if (offset < 0 || offset >= bytes.length || previous.linear < image || previous.linear >= start) return false;
    return machine.memory.holds(current.linear, bytes.subarray(offset, offset + STALE_BYTES));
  }

  #noteUnwritten(what: string): void {
    const { current, previous, hasJumped } = this.#flow;
    const target = { ...current };
    const reason = (name: Namer): string =>
      `${hasJumped ? "a jump" : "execution ran on"} into ${what}, at ${showAddress(target, name)}`;
    this.#faults.add(capture(this.#flow, previous, "unwritten-memory", reason));
  }
}

export function isBlank(memory: GuestMemory, linear: number): boolean {
  for (let at = 0; at < BLANK_BYTES; at++) if (memory.byte(linear + at) !== 0) return false;
  return true;
}

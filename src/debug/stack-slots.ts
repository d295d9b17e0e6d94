import type { CodeAddress } from "../observe/address.js";
import type { Flow } from "./flow.js";
import { OPCODE, stackRegisters } from "./opcodes.js";

/** A PUSH or a POP of one word. */
interface Use extends CodeAddress {
  /** Nothing for a constant or a word of memory. */
  register: string | undefined;
}

interface Slot {
  /** Linear. */
  at: number;
  /** What the PUSH stored. */
  value: number;
  push?: Use;
  /** Since that PUSH, or since a return address was put there. */
  pop?: Use;
}

const SLOTS = 256;
const WORD = 2;

/** Remembers which instruction pushed each word near the top of the stack, and which popped it. */
export class StackSlots {
  readonly #flow: Flow;
  /** By the low bits of the address. */
  readonly #slots: Slot[] = Array.from({ length: SLOTS }, () => ({ at: -1, value: 0 }));
  /** Those of the last instruction, whose values are not yet known. */
  readonly #unread: Slot[] = [];

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  forget(): void {
    this.#unread.length = 0;
    for (const slot of this.#slots) slot.at = -1;
  }

  /** Call it before each instruction. */
  readPushed(): void {
    while (this.#unread.length > 0) {
      const slot = this.#unread.pop()!;
      slot.value = this.#flow.machine.memory.word(slot.at);
    }
  }

  notePush(): void {
    let at = this.#flow.machine.registers.linearSp;
    for (const register of this.#registers()) {
      const slot = this.#claim((at -= WORD));
      slot.push = this.#use(register);
      this.#unread.push(slot);
    }
  }

  notePop(): void {
    const registers = this.#registers();
    let at = this.#flow.machine.registers.linearSp + WORD * registers.length;
    for (const register of registers) {
      const slot = this.#find((at -= WORD));
      if (slot) slot.pop = this.#use(register);
    }
  }

  noteReturnAddress(at: number, bytes: number): void {
    for (let offset = 0; offset < bytes; offset += WORD) this.#claim(at + offset);
  }

  #claim(at: number): Slot {
    const slot = this.#slots[(at >> 1) & (SLOTS - 1)]!;
    slot.at = at;
    slot.push = slot.pop = undefined;
    return slot;
  }

  /** Of a word that is still as it was pushed. */
  pusherOf(at: number): CodeAddress | undefined {
    const slot = this.#find(at);
    return slot?.value === this.#flow.machine.memory.word(at) ? slot.push : undefined;
  }

  /** Whether a word was pushed, and then given another value. */
  wasReplaced(at: number): boolean {
    return this.#find(at)?.push !== undefined && !this.pusherOf(at);
  }

  /**
   * After a PUSH too many, each POP takes the word that was meant for the one before it. So the word that is left at
   * `at` may be innocent: this follows the registers down to the PUSH that has no POP.
   */
  unpairedPush(at: number, bytes: number): CodeAddress | undefined {
    let last = at;
    while (this.#isMeantFor(last, last - bytes)) last -= WORD;
    return last === at ? undefined : this.#find(last)?.push;
  }

  /** The same for a POP too many, where `at` is the return address that was popped. */
  unpairedPop(at: number, bytes: number): CodeAddress | undefined {
    let last = at + bytes - WORD;
    while (this.#isMeantFor(last - bytes, last)) last -= WORD;
    return this.#find(last)?.pop;
  }

  /** Whether the register that was saved in one word was restored from another, which did not hold it. */
  #isMeantFor(pushedAt: number, poppedAt: number): boolean {
    const [saved, other] = [this.#find(pushedAt)?.push?.register, this.#find(poppedAt)];
    return saved !== undefined && other?.pop?.register === saved && other.push?.register !== saved;
  }

  #find(at: number): Slot | undefined {
    const slot = this.#slots[(at >> 1) & (SLOTS - 1)];
    return slot?.at === at ? slot : undefined;
  }

  #use(register: string | undefined): Use {
    const { cs, ip, linear } = this.#flow.current;
    return { cs, ip, linear, register };
  }

  /** One for each word that the current instruction moves, from the highest address down. */
  #registers(): readonly (string | undefined)[] {
    const { current, opcodeAt, machine } = this.#flow;
    const names = stackRegisters(machine.memory.byte(opcodeAt));
    const isWide = machine.memory.byte(current.linear) === OPCODE.operandSize;
    return isWide ? names.flatMap((name) => [name && `e${name}`, name]) : names;
  }
}

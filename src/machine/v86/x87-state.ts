import { readExtended, writeExtended, type Extended } from "../x87/numbers.js";
import { ARITHMETIC_FLAGS, CR0, DECODED, FLAG, HOOK, TRANSIENT, V86 } from "./layout.js";
import type { Emulator, Exports } from "./types.js";

/** Where the last instruction and its operand were. */
export interface Pointers {
  opcode: number;
  codeOffset: number;
  codeSelector: number;
  dataOffset: number;
  dataSelector: number;
}

const POINTERS: Record<keyof Pointers, number> = {
  opcode: V86.X87_OPCODE,
  codeOffset: V86.X87_CODE_OFFSET,
  codeSelector: V86.X87_CODE_SELECTOR,
  dataOffset: V86.X87_DATA_OFFSET,
  dataSelector: V86.X87_DATA_SELECTOR,
};
const REGISTER_BYTES = 16;
const OPERAND_BYTES = 108;

/** The coprocessor's registers where v86 keeps them for MMX and FXSAVE, and the instruction that the hooks have decoded. */
export class X87State {
  /** What `read` fills and `write` stores. */
  readonly operand: Buffer;
  readonly #exports: Exports;
  readonly #bytes: Buffer;
  readonly #words: Int32Array;

  constructor({ exports }: Emulator) {
    this.#exports = exports;
    this.#bytes = Buffer.from(exports.memory.buffer);
    this.#words = new Int32Array(exports.memory.buffer);
    this.operand = this.#bytes.subarray(TRANSIENT.OPERAND, TRANSIENT.OPERAND + OPERAND_BYTES);
  }

  get control(): number {
    return this.#bytes.readUInt16LE(V86.X87_CONTROL);
  }

  set control(word: number) {
    this.#exports.set_control_word(word);
  }

  /** Without the top of the stack. */
  get status(): number {
    return this.#bytes.readUInt16LE(V86.X87_STATUS);
  }

  set status(word: number) {
    this.#bytes.writeUInt16LE(word, V86.X87_STATUS);
  }

  get top(): number {
    return this.#bytes.readUInt8(V86.X87_TOP);
  }

  set top(index: number) {
    this.#bytes[V86.X87_TOP] = index & 7;
  }

  /** A bit for each physical register. */
  get empty(): number {
    return this.#bytes.readUInt8(V86.X87_EMPTY);
  }

  set empty(bits: number) {
    this.#bytes[V86.X87_EMPTY] = bits;
  }

  get pointers(): Pointers {
    const entries = Object.entries(POINTERS).map(([name, address]) => [name, this.#word(address)]);
    return Object.fromEntries(entries) as Pointers;
  }

  set pointers(pointers: Pointers) {
    for (const [name, address] of Object.entries(POINTERS))
      this.#words[address >> 2] = pointers[name as keyof Pointers];
  }

  /** One of `X87_ERROR`. */
  get error(): number {
    return this.#word(HOOK.X87_ERROR);
  }

  set error(stage: number) {
    this.#words[HOOK.X87_ERROR >> 2] = stage;
  }

  get opcode(): number {
    return this.#word(DECODED.OPCODE);
  }

  get modrm(): number {
    return this.#word(DECODED.MODRM);
  }

  get has32BitOperand(): boolean {
    return this.#word(DECODED.IS_WIDE) !== 0;
  }

  get usesDescriptors(): boolean {
    return this.#bytes[V86.PROTECTED_MODE] !== 0 && !(this.#word(V86.FLAGS) & FLAG.virtual86);
  }

  /** CR0.NE: an error is exception 16, and not IRQ 13. */
  get faultsOnError(): boolean {
    return (this.#word(V86.CR0) & CR0.numericError) !== 0;
  }

  get flags(): number {
    return this.#exports.get_eflags();
  }

  /** Sets the six arithmetic flags. */
  set flags(flags: number) {
    this.#words[V86.FLAGS_PENDING >> 2] = 0;
    this.#words[V86.FLAGS >> 2] = (this.#word(V86.FLAGS) & ~ARITHMETIC_FLAGS) | flags;
  }

  set ax(word: number) {
    this.#bytes.writeUInt16LE(word, V86.REGISTERS);
  }

  register(physical: number): Extended {
    return readExtended(this.#bytes, V86.X87_REGISTERS + REGISTER_BYTES * physical);
  }

  setRegister(physical: number, value: Extended): void {
    writeExtended(value, this.#bytes, V86.X87_REGISTERS + REGISTER_BYTES * physical);
  }

  /** From the instruction's memory operand. False after a page fault. */
  read(bytes: number): boolean {
    return this.#exports.read_guest(this.#word(DECODED.ADDRESS), bytes) === 0;
  }

  write(bytes: number): boolean {
    return this.#exports.write_guest(this.#word(DECODED.ADDRESS), bytes) === 0;
  }

  /** Makes this instruction the last one, for `pointers`. */
  rememberInstruction(): void {
    this.#exports.remember_x87_instruction();
  }

  fault(vector: number): void {
    this.#exports.raise(vector, 0);
  }

  /** The processor stops until an interrupt comes, and then tries the instruction again. */
  freeze(): void {
    this.#words[V86.IP >> 2] = this.#word(V86.PREVIOUS_IP);
    this.#bytes[V86.HALTED] = this.#bytes[V86.BOUNDARY] = 1;
  }

  #word(address: number): number {
    return this.#words[address >> 2] ?? 0;
  }
}

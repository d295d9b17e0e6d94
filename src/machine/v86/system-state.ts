import { CR0, DEBUG, FLAG, HOOK, SEGMENT, SYSTEM_REGISTER, TLB, TRANSIENT, V86, VECTOR } from "./layout.js";
import type { Emulator, Exports } from "./types.js";

/** The hidden part of a segment register. */
export interface Segment {
  readonly base: number;
  /** In bytes. */
  readonly limit: number;
  /** The descriptor's access byte. */
  readonly access: number;
  /** The D or B bit. */
  readonly isBig: boolean;
}

export type OperandBytes = 1 | 2 | 4;

/** Ends the current instruction with an exception. Monitors take these as routine, so it has no stack trace to make. */
export class Fault {
  readonly vector: number;
  readonly code: number;

  constructor(vector: number, code = 0) {
    this.vector = vector;
    this.code = code;
  }
}

/** v86 delivers a page fault at once, so this one only ends the instruction. */
const PAGE_FAULT = new Fault(VECTOR.page);
const PAGE_BYTES = 0x1000;
const CR3_RESERVED = 0xfe7;
const FLAGS_ALWAYS_SET = 0x2;
const IS_386_TYPE = 0x8;

/** The registers and the memory as the processor's own system instructions see them. */
export class SystemState {
  readonly #exports: Exports;
  readonly #view: DataView;
  readonly #words: Int32Array;
  readonly #bytes: Uint8Array;

  constructor({ exports }: Emulator) {
    this.#exports = exports;
    this.#view = new DataView(exports.memory.buffer);
    this.#words = new Int32Array(exports.memory.buffer);
    this.#bytes = new Uint8Array(exports.memory.buffer);
  }

  get isRealMode(): boolean {
    return this.#bytes[V86.PROTECTED_MODE] === 0;
  }

  get isVirtual86(): boolean {
    return (this.controlFlags & FLAG.virtual86) !== 0;
  }

  get cpl(): number {
    return this.#bytes[V86.CPL]!;
  }

  set cpl(level: number) {
    if (level === this.cpl) return;
    this.#bytes[V86.CPL] = level;
    this.#words[V86.CODE_PAGE >> 2] = -1;
  }

  get flags(): number {
    return this.#exports.get_eflags();
  }

  /** The resume flag is kept only while it has a breakpoint to hold back, as nothing clears it otherwise. */
  set flags(flags: number) {
    const kept = this.#hasBreakpoints ? flags : flags & ~FLAG.resume;
    this.#words[V86.FLAGS >> 2] = kept | FLAGS_ALWAYS_SET;
    this.#words[V86.FLAGS_PENDING >> 2] = 0;
  }

  /** EFLAGS, of which the arithmetic flags may be out of date. */
  get controlFlags(): number {
    return this.#word(V86.FLAGS);
  }

  /** That of the next instruction, or of the one that has faulted. */
  get eip(): number {
    return (this.#word(V86.IP) - this.base(SEGMENT.cs)) >>> 0;
  }

  /** After CS is loaded. A fault from now on is blamed on the instruction there. */
  set eip(offset: number) {
    this.#words[V86.IP >> 2] = this.#words[V86.PREVIOUS_IP >> 2] = this.base(SEGMENT.cs) + offset;
  }

  get gdtBase(): number {
    return this.#word(V86.GDT_BASE);
  }

  get gdtLimit(): number {
    return this.#word(V86.GDT_LIMIT);
  }

  get idtBase(): number {
    return this.#word(V86.IDT_BASE);
  }

  get idtLimit(): number {
    return this.#word(V86.IDT_LIMIT);
  }

  get isTask32(): boolean {
    return this.#bytes[V86.IS_TSS_32] !== 0;
  }

  register(index: number): number {
    return this.#word(V86.REGISTERS + 4 * index) >>> 0;
  }

  setRegister(index: number, value: number): void {
    this.#words[(V86.REGISTERS >> 2) + index] = value;
  }

  selector(register: number): number {
    return this.#view.getUint16(V86.SEGMENTS + 2 * register, true);
  }

  base(register: number): number {
    return this.#word(V86.SEGMENT_BASES + 4 * register);
  }

  limit(register: number): number {
    return this.#word(V86.SEGMENT_LIMITS + 4 * register) >>> 0;
  }

  /** 0 if it holds no segment. */
  access(register: number): number {
    return this.#bytes[V86.SEGMENT_IS_NULL + register] ? 0 : this.#bytes[V86.SEGMENT_ACCESS + register]!;
  }

  /** Those of SS, even while it holds no segment. */
  get stackAccess(): number {
    return this.#bytes[V86.SEGMENT_ACCESS + SEGMENT.ss]!;
  }

  get isStack32(): boolean {
    return this.#bytes[V86.IS_STACK_32] !== 0;
  }

  /** One of the six segment registers, the task register or the LDT register. It checks nothing. */
  load(register: number, selector: number, { base, limit, access, isBig }: Segment): void {
    this.setSelector(register, selector);
    this.#bytes[V86.SEGMENT_IS_NULL + register] = 0;
    this.#bytes[V86.SEGMENT_ACCESS + register] = access;
    this.#words[(V86.SEGMENT_BASES >> 2) + register] = base;
    this.#words[(V86.SEGMENT_LIMITS >> 2) + register] = limit;
    if (register === SEGMENT.cs) this.#bytes[V86.IS_32] = Number(isBig);
    if (register === SEGMENT.ss) this.#bytes[V86.IS_STACK_32] = Number(isBig);
    if (register === SYSTEM_REGISTER.task) this.#bytes[V86.IS_TSS_32] = Number((access & IS_386_TYPE) !== 0);
    if (register <= SEGMENT.gs) this.#exports.set_window(register, Number(isBig));
  }

  /** Any use of the register is then a fault. */
  loadNull(register: number, selector: number): void {
    this.setSelector(register, selector);
    this.#bytes[V86.SEGMENT_IS_NULL + register] = 1;
  }

  setSelector(register: number, selector: number): void {
    this.#view.setUint16(V86.SEGMENTS + 2 * register, selector, true);
  }

  /** What a task switch does to the control and debug registers. A 286 task has no `cr3`. */
  noteTaskSwitch(cr3: number | undefined): void {
    this.#words[V86.CR0 >> 2]! |= CR0.taskSwitched;
    this.#words[V86.DR7 >> 2]! &= ~DEBUG.localEnables;
    this.#words[HOOK.IRQ_WANTED >> 2] = 1;
    if (cr3 === undefined || this.#word(V86.CR0) >= 0) return;
    this.#words[V86.CR3 >> 2] = cr3 & ~CR3_RESERVED;
    this.#exports.clear_tlb();
  }

  /** A debug exception comes before the new task's first instruction. */
  trapTaskSwitch(): void {
    this.#words[HOOK.DEBUG_PENDING >> 2]! |= DEBUG.taskSwitch;
  }

  /** By linear address. Without `isUser` it is the processor's own access, as to a descriptor table. */
  read(address: number, bytes: OperandBytes, isUser = false): number {
    const at = this.#plainRam(address, bytes, isUser, false);
    if (at !== 0) {
      if (bytes === 4) return this.#view.getUint32(at, true);
      return bytes === 2 ? this.#view.getUint16(at, true) : this.#bytes[at]!;
    }
    const physical = this.#translate(address, bytes, isUser, false);
    return physical.reduceRight((value, each) => value * 0x100 + this.#exports.read8(each), 0);
  }

  write(address: number, bytes: OperandBytes, value: number, isUser = false): void {
    const at = this.#plainRam(address, bytes, isUser, true);
    if (at === 0) {
      const physical = this.#translate(address, bytes, isUser, true);
      physical.forEach((each, index) => this.#exports.write8(each, (value >>> (8 * index)) & 0xff));
    } else if (bytes === 4) this.#view.setUint32(at, value, true);
    else if (bytes === 2) this.#view.setUint16(at, value, true);
    else this.#bytes[at] = value;
  }

  /** Takes now the page fault that an access of the processor's own to this byte would take later. */
  touch(address: number, writes: boolean): void {
    this.#translate(address, 1, false, writes);
  }

  /** What the hooks have passed. */
  argument(index: number): number {
    return this.#word(TRANSIENT.ARGUMENTS + 4 * index) >>> 0;
  }

  set result(value: number) {
    this.#words[TRANSIENT.RESULT >> 2] = value;
  }

  raise(fault: Fault): void {
    if (fault !== PAGE_FAULT) this.#exports.raise(fault.vector, fault.code);
  }

  get #hasBreakpoints(): boolean {
    return (this.#word(V86.DR7) & DEBUG.enables) !== 0;
  }

  /** Where the bytes are in v86's memory, or 0 if they need more than that. */
  #plainRam(address: number, bytes: number, isUser: boolean, writes: boolean): number {
    if (isUser && address & (bytes - 1) && this.controlFlags & this.#word(V86.CR0) & FLAG.alignmentCheck)
      throw new Fault(VECTOR.alignment);
    if (this.#hasBreakpoints) this.#exports.match_data_breakpoints(address, bytes, Number(writes));
    const entry = this.#words[(V86.TLB >> 2) + (address >>> 12)]!;
    const refused = TLB.notRam | (isUser ? TLB.noUser : 0) | (writes ? TLB.readOnly | TLB.hasCode : 0);
    const isPlain = (entry & (TLB.valid | refused)) === TLB.valid && (address & (PAGE_BYTES - 1)) + bytes <= PAGE_BYTES;
    return isPlain ? (entry & -PAGE_BYTES) ^ address : 0;
  }

  /** The physical address of each byte. */
  #translate(address: number, bytes: number, isUser: boolean, writes: boolean): number[] {
    const physical: number[] = [];
    for (let at = address; at < address + bytes; at++) {
      const entry = this.#exports.tlb_entry(at, Number(writes), Number(isUser));
      if (entry === 0) throw PAGE_FAULT;
      physical.push(((entry & -PAGE_BYTES) ^ at) - this.#word(V86.RAM_POINTER));
    }
    return physical;
  }

  #word(address: number): number {
    return this.#words[address >> 2]!;
  }
}

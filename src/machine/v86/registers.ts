import { FLAG, SEGMENT, V86 } from "./layout.js";
import type { Emulator, Exports } from "./types.js";

const at = (index: number): number => V86.REGISTERS + 4 * index;
/** Where each is in v86's memory. */
const WORDS = { ax: at(0), cx: at(1), dx: at(2), bx: at(3), sp: at(4), bp: at(5), si: at(6), di: at(7) };
const WIDE = Object.entries(WORDS).map(([name, address]) => [`e${name}`, address] as const);
const WORD_ADDRESSES = new Map(Object.entries(WORDS));
const SEGMENT_INDEXES = new Map<string, number>(Object.entries(SEGMENT));
const [FS, GS] = [4, 5];

export type RegisterValues = Record<keyof typeof WORDS | "es" | "cs" | "ss" | "ds" | "ip", number>;

/** The processor's registers as real-mode code sees them. */
export class Registers {
  readonly #exports: Exports;
  readonly #view: DataView;

  constructor({ exports }: Emulator) {
    this.#exports = exports;
    this.#view = new DataView(exports.memory.buffer);
  }

  get ax(): number {
    return this.#view.getUint16(WORDS.ax, true);
  }

  get cs(): number {
    return this.#view.getUint16(V86.SEGMENTS + 2 * SEGMENT.cs, true);
  }

  get ip(): number {
    return (this.linearIp - this.#view.getUint32(V86.CS_BASE, true)) >>> 0;
  }

  /** Whether the code segment is one of 32 bits. */
  get is32(): boolean {
    return this.#view.getUint8(V86.IS_32) !== 0;
  }

  /** The address of the next instruction, with its segment's base added. */
  get linearIp(): number {
    return this.#view.getUint32(V86.IP, true);
  }

  get linearSp(): number {
    return this.#view.getUint32(V86.SEGMENT_BASES + 4 * SEGMENT.ss, true) + this.#view.getUint16(WORDS.sp, true);
  }

  get flags(): number {
    return this.#exports.get_eflags();
  }

  /** In real mode only. */
  set flags(flags: number) {
    this.#view.setUint32(V86.FLAGS, flags, true);
    this.#view.setUint32(V86.FLAGS_PENDING, 0, true);
  }

  /** Real mode itself, or virtual 8086 mode under a memory manager. */
  get isRealMode(): boolean {
    return !this.#view.getUint8(V86.PROTECTED_MODE) || (this.#view.getUint32(V86.FLAGS, true) & FLAG.virtual86) !== 0;
  }

  all(): RegisterValues {
    return {
      ax: this.#word(WORDS.ax),
      bx: this.#word(WORDS.bx),
      cx: this.#word(WORDS.cx),
      dx: this.#word(WORDS.dx),
      si: this.#word(WORDS.si),
      di: this.#word(WORDS.di),
      bp: this.#word(WORDS.bp),
      sp: this.#word(WORDS.sp),
      cs: this.#segment(SEGMENT.cs),
      ds: this.#segment(SEGMENT.ds),
      es: this.#segment(SEGMENT.es),
      ss: this.#segment(SEGMENT.ss),
      ip: this.ip,
    };
  }

  #word(address: number): number {
    return this.#view.getUint16(address, true);
  }

  #segment(index: number): number {
    return this.#word(V86.SEGMENTS + 2 * index);
  }

  /** For showing: also FS, GS and the flags, and each 32-bit register whose upper half is not zero. */
  full(): RegisterValues & { flags: number } & Record<string, number> {
    const view = this.#view;
    const values = this.all() as ReturnType<Registers["full"]>;
    values.fs = view.getUint16(V86.SEGMENTS + 2 * FS, true);
    values.gs = view.getUint16(V86.SEGMENTS + 2 * GS, true);
    values.flags = this.flags & 0xffff;
    for (const [name, address] of WIDE)
      if (view.getUint16(address + 2, true)) values[name] = view.getUint32(address, true);
    return values;
  }

  /** In real mode only. `cs` and `ip` go together. */
  set(values: Partial<RegisterValues>): void {
    for (const name in values) {
      const value = values[name as keyof RegisterValues] ?? 0;
      const [address, index] = [WORD_ADDRESSES.get(name), SEGMENT_INDEXES.get(name)];
      if (address !== undefined) this.#view.setUint16(address, value, true);
      if (index === undefined) continue;
      this.#view.setUint16(V86.SEGMENTS + 2 * index, value, true);
      this.#view.setUint32(V86.SEGMENT_BASES + 4 * index, value << 4, true);
    }
    if (values.ip !== undefined) this.jump(values.cs ?? 0, values.ip);
  }

  /** Ends a HLT without an interrupt. */
  leaveHalt(): void {
    this.#view.setUint8(V86.HALTED, 0);
  }

  jump(segment: number, offset: number): void {
    this.#view.setUint16(V86.SEGMENTS + 2 * SEGMENT.cs, segment, true);
    this.#view.setUint32(V86.CS_BASE, segment << 4, true);
    this.#view.setUint32(V86.IP, linear(segment, offset), true);
    this.#exports.update_state_flags();
  }
}

export function linear(segment: number, offset: number): number {
  return (segment << 4) + offset;
}

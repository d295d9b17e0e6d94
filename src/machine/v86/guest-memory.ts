import { HOOK, LOW_BYTES, RAM_BYTES, V86 } from "./layout.js";
import type { Emulator } from "./types.js";

const PAGE_BYTES = 0x1000;
const LARGE_PAGE = 0x80;
const VIDEO = { start: 0xa0000, end: 0xc0000 };
const MEGABYTE = 0x100000;
const NOWHERE = -1;
/** Up to here, a loop is quicker than a call of Buffer's compare. */
const QUICK_COMPARE_BYTES = 32;

/** The guest's RAM by linear address, as the guest would find it: through its page tables and the A20 gate. */
export class GuestMemory {
  readonly #emulator: Emulator;
  readonly #view: DataView;
  readonly #ramStart: number;
  readonly #ram: Uint8Array;

  constructor(emulator: Emulator) {
    this.#emulator = emulator;
    this.#view = new DataView(emulator.exports.memory.buffer);
    this.#ramStart = this.#view.getUint32(V86.RAM_POINTER, true);
    this.#ram = new Uint8Array(this.#view.buffer, this.#ramStart, RAM_BYTES);
  }

  byte(address: number): number {
    return this.#ram[this.#physical(address)] ?? 0xff;
  }

  word(address: number): number {
    if (this.#isPlain(address, 2)) return this.#view.getUint16(this.#ramStart + address, true);
    return this.byte(address) | (this.byte(address + 1) << 8);
  }

  /** The linear address that a segment:offset pair in memory points to. */
  pointer(address: number): number {
    return (this.word(address + 2) << 4) + this.word(address);
  }

  read(address: number, length: number): Buffer {
    const bytes = Buffer.alloc(length, 0xff);
    this.#eachPage(address, length, (physical, done, count) => {
      if (physical !== NOWHERE) bytes.set(this.#ram.subarray(physical, physical + count), done);
    });
    return bytes;
  }

  /** Whether these bytes are there. It allocates nothing, so it can be asked after every instruction. */
  holds(address: number, bytes: Buffer): boolean {
    const ram = this.#ram;
    for (let done = 0, count; done < bytes.length; done += count) {
      count = Math.min(bytes.length - done, PAGE_BYTES - ((address + done) % PAGE_BYTES));
      const start = this.#physical(address + done);
      if (start === NOWHERE) continue;
      if (count > QUICK_COMPARE_BYTES) {
        if (bytes.compare(ram, start, start + count, done, done + count) !== 0) return false;
      } else for (let at = 0; at < count; at++) if (ram[start + at] !== bytes[done + at]) return false;
    }
    return true;
  }

  setByte(address: number, value: number): void {
    const physical = this.#physical(address);
    if (this.#prepareWrite(physical, 1)) this.#ram[physical] = value;
  }

  setWord(address: number, value: number): void {
    this.setByte(address, value & 0xff);
    this.setByte(address + 1, (value >> 8) & 0xff);
  }

  write(address: number, bytes: Uint8Array): void {
    this.#eachPage(address, bytes.length, (physical, done, count) => {
      if (this.#prepareWrite(physical, count)) this.#ram.set(bytes.subarray(done, done + count), physical);
    });
  }

  /** Whether the whole range is there and is neither video memory nor ROM. */
  isRam(address: number, length: number): boolean {
    let isRam = true;
    this.#eachPage(address, length, (physical) => (isRam &&= this.#isWritable(physical)));
    return isRam;
  }

  /** Makes whole pages of the first megabyte ignore the guest's writes. */
  protect(start: number, end: number): void {
    new Uint8Array(this.#view.buffer, HOOK.READ_ONLY).fill(1, start / PAGE_BYTES, end / PAGE_BYTES);
    this.#emulator.exports.full_clear_tlb();
  }

  #prepareWrite(physical: number, length: number): boolean {
    if (!this.#isWritable(physical)) return false;
    if (physical >= LOW_BYTES) this.#view.setInt32(HOOK.EXTENDED_TOUCHED, 1, true);
    this.#emulator.exports.jit_dirty_cache(physical, physical + length);
    return true;
  }

  #isWritable(physical: number): boolean {
    if (physical === NOWHERE || (physical >= VIDEO.start && physical < VIDEO.end)) return false;
    return physical >= MEGABYTE || !this.#view.getUint8(HOOK.READ_ONLY + (physical >> 12));
  }

  #eachPage(address: number, length: number, visit: (physical: number, done: number, count: number) => void): void {
    for (let done = 0, count; done < length; done += count) {
      count = Math.min(length - done, PAGE_BYTES - ((address + done) % PAGE_BYTES));
      visit(this.#physical(address + done), done, count);
    }
  }

  /** Whether these bytes lie where they seem to: in the first megabyte, with no paging. */
  #isPlain(address: number, length: number): boolean {
    return address >= 0 && address + length <= MEGABYTE && this.#view.getInt32(V86.CR0, true) >= 0;
  }

  #physical(address: number): number {
    const view = this.#view;
    const isPaging = view.getInt32(V86.CR0, true) < 0;
    const physical = (isPaging ? this.#walk(address) : address & ~view.getInt32(HOOK.A20_MASK, true)) >>> 0;
    return physical < RAM_BYTES ? physical : NOWHERE;
  }

  #walk(address: number): number {
    const ram = this.#ramStart;
    const entry = (table: number, index: number): number => {
      const slot = ((table & -PAGE_BYTES) >>> 0) + 4 * index;
      return slot < RAM_BYTES ? this.#view.getInt32(ram + slot, true) : 0;
    };
    const directory = entry(this.#view.getInt32(V86.CR3, true), address >>> 22);
    if (!(directory & 1)) return NOWHERE;
    if (directory & LARGE_PAGE && this.#view.getUint8(V86.CR4) & 0x10)
      return (directory & ~0x3fffff) | (address & 0x3fffff);
    const page = entry(directory, (address >> 12) & 0x3ff);
    return page & 1 ? (page & -PAGE_BYTES) | (address & 0xfff) : NOWHERE;
  }
}

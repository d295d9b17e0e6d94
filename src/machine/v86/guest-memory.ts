import { HOOK, LOW_BYTES, RAM_BYTES, V86 } from "./layout.js";
import { NOWHERE, PAGE_BYTES, Paging, type Access } from "./paging.js";
import type { Emulator } from "./types.js";

const VIDEO = { start: 0xa0000, end: 0xc0000 };
const MEGABYTE = 0x100000;
const OPEN_BUS = 0xff;
/** Up to here, a loop is quicker than a call of Buffer's compare. */
const QUICK_COMPARE_BYTES = 32;
/** The bits of DR7 that turn breakpoints on. */
const BREAKPOINTS_ENABLED = 0xff;

export interface PageFault {
  address: number;
  access: "read" | "write";
}

/**
 * The guest's memory by linear address, through its page tables and the A20 gate.
 *
 * Every write acts as the processor's own: it marks its page accessed and dirty, and is not made where the processor's
 * would fault. Of the reads only `load` acts so. The others only look, at RAM and ROM, and the guest cannot tell.
 */
export class GuestMemory {
  /** Told of each write from outside, after it and whatever its value. DMA gives physical addresses. No snapshot holds it. */
  onWrite: ((address: number, length: number) => void) | undefined;
  readonly #emulator: Emulator;
  readonly #view: DataView;
  readonly #paging: Paging;
  readonly #ramStart: number;
  readonly #ram: Uint8Array;

  constructor(emulator: Emulator) {
    this.#emulator = emulator;
    this.#view = new DataView(emulator.exports.memory.buffer);
    this.#paging = new Paging(this.#view);
    this.#ramStart = this.#view.getUint32(V86.RAM_POINTER, true);
    this.#ram = new Uint8Array(this.#view.buffer, this.#ramStart, RAM_BYTES);
  }

  /** Whether the guest has set a breakpoint in the debug registers, which only the processor's own accesses meet. */
  get isWatchedByGuest(): boolean {
    return (this.#view.getUint8(V86.DR7) & BREAKPOINTS_ENABLED) !== 0;
  }

  byte(address: number): number {
    return this.#ram[this.#paging.translate(address, "look")] ?? OPEN_BUS;
  }

  word(address: number): number {
    const physical = this.#paging.translate(address, "look");
    const isWhole = physical !== NOWHERE && physical < RAM_BYTES && (address + 1) % PAGE_BYTES !== 0;
    if (isWhole) return this.#view.getUint16(this.#ramStart + physical, true);
    return this.byte(address) | (this.byte(address + 1) << 8);
  }

  /** The linear address that a segment:offset pair in memory points to. */
  pointer(address: number): number {
    return (this.word(address + 2) << 4) + this.word(address);
  }

  read(address: number, length: number): Buffer {
    return this.#read(address, length, "look");
  }

  /** The same, into a buffer that is used again. Where there is no memory, that stays as it is. */
  readInto(address: number, bytes: Buffer): Buffer {
    return this.#read(address, bytes.length, "look", bytes);
  }

  /** Reads as the processor does, video memory included. */
  load(address: number, length: number): Buffer {
    return this.#read(address, length, "read");
  }

  /** Whether these bytes are there. It allocates nothing, so it can be asked after every instruction. */
  holds(address: number, bytes: Buffer): boolean {
    const ram = this.#ram;
    for (let done = 0, count; done < bytes.length; done += count) {
      count = Math.min(bytes.length - done, PAGE_BYTES - ((address + done) % PAGE_BYTES));
      const start = this.#paging.translate(address + done, "look");
      if (start === NOWHERE || start >= RAM_BYTES) continue;
      if (count > QUICK_COMPARE_BYTES) {
        if (bytes.compare(ram, start, start + count, done, done + count) !== 0) return false;
      } else for (let at = 0; at < count; at++) if (ram[start + at] !== bytes[done + at]) return false;
    }
    return true;
  }

  setByte(address: number, value: number): void {
    this.#store(address, value);
    this.onWrite?.(address, 1);
  }

  setWord(address: number, value: number): void {
    this.#store(address, value);
    this.#store(address + 1, value >> 8);
    this.onWrite?.(address, 2);
  }

  write(address: number, bytes: Uint8Array): void {
    eachPage(address, bytes.length, (done, count) => {
      const physical = this.#paging.use(address + done, "write");
      if (this.#prepareWrite(physical, count)) this.#ram.set(bytes.subarray(done, done + count), physical);
      else if (isVideo(physical)) for (let at = done; at < done + count; at++) this.#store(address + at, bytes[at]!);
    });
    this.onWrite?.(address, bytes.length);
  }

  /** As the DMA controller does, which knows neither pages nor the A20 gate. */
  readPhysical(address: number): number {
    return isVideo(address) ? this.#emulator.cpu.mmap_read8(address) : (this.#ram[address] ?? OPEN_BUS);
  }

  writePhysical(address: number, value: number): void {
    this.#storePhysical(address, value);
    this.onWrite?.(address, 1);
  }

  /** For bytes that were put straight into the video card: does to the page tables what a write of them would have. */
  noteWrite(address: number, length: number): void {
    if (this.#paging.isOn) eachPage(address, length, (done) => this.#paging.use(address + done, "write"));
    this.onWrite?.(address, length);
  }

  /** The first page fault that the processor would have in this range. */
  faultIn(address: number, length: number, access: PageFault["access"]): PageFault | undefined {
    let fault: PageFault | undefined;
    if (!this.#paging.isOn) return fault;
    eachPage(address, length, (done) => {
      if (this.#paging.translate(address + done, access) === NOWHERE) fault ??= { address: address + done, access };
    });
    return fault;
  }

  /** Between instructions: has the processor take a fault that `faultIn` gave, with the next instruction to blame. */
  raise({ address, access }: PageFault): void {
    this.#view.setInt32(V86.PREVIOUS_IP, this.#view.getInt32(V86.IP, true), true);
    this.#emulator.exports[access === "write" ? "write_guest" : "read_guest"](address, 1);
  }

  /** Whether the processor can write to this range, and finds it at the same physical addresses. */
  isUnmoved(address: number, length: number): boolean {
    let isUnmoved = true;
    if (this.#isPlain(address, length)) return isUnmoved;
    eachPage(
      address,
      length,
      (done) => (isUnmoved &&= this.#paging.translate(address + done, "write") === address + done),
    );
    return isUnmoved;
  }

  /** Makes whole pages of the first megabyte ignore the guest's writes. */
  protect(start: number, end: number): void {
    new Uint8Array(this.#view.buffer, HOOK.READ_ONLY).fill(1, start / PAGE_BYTES, end / PAGE_BYTES);
    this.#emulator.exports.full_clear_tlb();
  }

  #read(address: number, length: number, access: Access, bytes: Buffer = Buffer.alloc(length, OPEN_BUS)): Buffer {
    eachPage(address, length, (done, count) => {
      const physical = this.#paging.use(address + done, access);
      if (access === "read" && isVideo(physical)) {
        for (let at = 0; at < count; at++) bytes[done + at] = this.#emulator.cpu.mmap_read8(physical + at);
      } else if (physical !== NOWHERE) bytes.set(this.#ram.subarray(physical, physical + count), done);
    });
    return bytes;
  }

  #store(address: number, value: number): void {
    this.#storePhysical(this.#paging.use(address, "write"), value);
  }

  #storePhysical(physical: number, value: number): void {
    if (this.#prepareWrite(physical, 1)) this.#ram[physical] = value;
    else if (isVideo(physical)) this.#emulator.cpu.mmap_write8(physical, value & 0xff);
  }

  /** Gives whether there is RAM there. */
  #prepareWrite(physical: number, length: number): boolean {
    if (physical === NOWHERE || physical >= RAM_BYTES || isVideo(physical)) return false;
    if (physical < MEGABYTE && this.#view.getUint8(HOOK.READ_ONLY + (physical >> 12))) return false;
    if (physical >= LOW_BYTES) this.#view.setInt32(HOOK.EXTENDED_TOUCHED, 1, true);
    this.#emulator.exports.jit_dirty_cache(physical, physical + length);
    return true;
  }

  /** Whether these bytes lie where they seem to: in the first megabyte, with no paging. */
  #isPlain(address: number, length: number): boolean {
    return address >= 0 && address + length <= MEGABYTE && !this.#paging.isOn;
  }
}

function isVideo(physical: number): boolean {
  return physical >= VIDEO.start && physical < VIDEO.end;
}

function eachPage(address: number, length: number, visit: (done: number, count: number) => void): void {
  for (let done = 0, count; done < length; done += count) {
    count = Math.min(length - done, PAGE_BYTES - ((address + done) % PAGE_BYTES));
    visit(done, count);
  }
}

import { HOOK, RAM_BYTES, V86 } from "./layout.js";

/** An address behind which there is no page. */
export const NOWHERE = -1;
export const PAGE_BYTES = 0x1000;

/** A `look` is the host's own: it needs only a page that is present, and the guest cannot tell. */
export type Access = "look" | "read" | "write";

const ENTRY = { present: 0x01, writable: 0x02, user: 0x04, accessed: 0x20, dirty: 0x40, large: 0x80 };
const CR0_WRITE_PROTECT = 0x10000;
const CR4 = { largePages: 0x10, addressExtension: 0x20 };
const USER_LEVEL = 3;
/** The lowest bit of the address that indexes the directory, and the size of an entry. */
const FORMAT = { plain: { directoryShift: 22, entryBytes: 4 }, extended: { directoryShift: 21, entryBytes: 8 } };
const PAGE_SHIFT = 12;

/** Turns linear addresses into physical ones as the processor does: by its page tables, and then the A20 gate. */
export class Paging {
  readonly #view: DataView;
  readonly #ramStart: number;
  /** Where the last walk found the entry of the directory, and that of the page, which is the same for a large one. */
  #directorySlot = 0;
  #pageSlot = 0;

  constructor(view: DataView) {
    this.#view = view;
    this.#ramStart = view.getUint32(V86.RAM_POINTER, true);
  }

  get isOn(): boolean {
    return this.#view.getInt32(V86.CR0, true) < 0;
  }

  /** Gives `NOWHERE` where the processor would have a page fault. This changes nothing. */
  translate(address: number, access: Access): number {
    return this.isOn ? this.#walk(address, access) : this.#gate(address);
  }

  /** The same for an access that is made, which sets the accessed and dirty bits. */
  use(address: number, access: Access): number {
    const physical = this.translate(address, access);
    if (access === "look" || physical === NOWHERE || !this.isOn) return physical;
    this.#mark(this.#directorySlot, ENTRY.accessed);
    this.#mark(this.#pageSlot, ENTRY.accessed | (access === "write" ? ENTRY.dirty : 0));
    return physical;
  }

  #walk(address: number, access: Access): number {
    const view = this.#view;
    const [cr3, cr4] = [view.getInt32(V86.CR3, true), view.getUint8(V86.CR4)];
    const isExtended = (cr4 & CR4.addressExtension) !== 0;
    const { directoryShift, entryBytes } = isExtended ? FORMAT.extended : FORMAT.plain;
    const root = isExtended ? this.#entry((cr3 & ~0x1f) + entryBytes * (address >>> 30)) : cr3 | ENTRY.present;
    this.#pageSlot = this.#directorySlot = slotOf(root, address >>> directoryShift, entryBytes);
    const directory = this.#entry(this.#directorySlot);
    const isLarge = directory & ENTRY.large && (isExtended || cr4 & CR4.largePages);
    if (!isLarge) this.#pageSlot = slotOf(directory, address >>> PAGE_SHIFT, entryBytes);
    const page = this.#entry(this.#pageSlot);
    const needed = this.#rightsFor(access);
    if (!(root & ENTRY.present) || (directory & page & needed) !== needed) return NOWHERE;
    const offsetMask = (1 << (isLarge ? directoryShift : PAGE_SHIFT)) - 1;
    return this.#gate((page & ~offsetMask) | (address & offsetMask));
  }

  #rightsFor(access: Access): number {
    if (access === "look") return ENTRY.present;
    const isUser = this.#view.getUint8(V86.CPL) === USER_LEVEL;
    const isProtected = access === "write" && (isUser || this.#view.getInt32(V86.CR0, true) & CR0_WRITE_PROTECT);
    return ENTRY.present | (isUser ? ENTRY.user : 0) | (isProtected ? ENTRY.writable : 0);
  }

  #entry(slot: number): number {
    const physical = this.#gate(slot);
    return physical < RAM_BYTES ? this.#view.getInt32(this.#ramStart + physical, true) : 0;
  }

  #mark(slot: number, bits: number): void {
    const at = this.#ramStart + this.#gate(slot);
    this.#view.setUint8(at, this.#view.getUint8(at) | bits);
    this.#view.setInt32(HOOK.EXTENDED_TOUCHED, 1, true);
  }

  #gate(address: number): number {
    return (address & ~this.#view.getInt32(HOOK.A20_MASK, true)) >>> 0;
  }
}

/** A table is one page long. */
function slotOf(table: number, index: number, entryBytes: number): number {
  return (table & -PAGE_BYTES) + ((index * entryBytes) % PAGE_BYTES);
}

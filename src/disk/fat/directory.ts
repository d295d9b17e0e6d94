import type { BlockDevice } from "../../contract/block.js";
import { tooLarge } from "../../contract/errors.js";
import { readCopy } from "../block.js";
import { clusterOffset, damaged, shown, SLOT_BYTES, type Layout } from "./layout.js";
import { decodeSlot, DELETED, fillSlot, isLongNamePiece, newSlot, type Slot } from "./slot.js";
import type { FatTable } from "./table.js";

const MAX_SLOTS = 65536;

/** What the parts of one mounted volume share. */
export interface Mount {
  device: BlockDevice;
  layout: Layout;
  table: FatTable;
}

/** One folder, read once. Changes go straight to the disk. */
export class Directory {
  readonly #mount: Mount;
  readonly #path: string;
  /** None for the fixed root of FAT12 and FAT16. */
  readonly clusters: number[];
  readonly #byName = new Map<string, Slot & { index: number }>();
  readonly #deleted: number[] = [];
  /** The index of the first slot that was never used. */
  #end = 0;

  constructor(mount: Mount, cluster: number, path: string) {
    this.#mount = mount;
    this.#path = path;
    if (cluster === 0 && (path !== "" || this.#isFat32)) throw damaged(`the folder ${shown(path)} has no cluster`);
    this.clusters = mount.table.chain(cluster, path);
    if (this.#capacity > MAX_SLOTS) throw damaged(`the folder ${shown(path)} is longer than a folder can be`);
    for (; this.#end < this.#capacity; this.#end++) {
      const bytes = this.#read(this.#end);
      if (bytes[0] === 0) break;
      if (bytes[0] === DELETED) this.#deleted.push(this.#end);
      const slot = decodeSlot(bytes, this.#isFat32);
      if (slot && !this.#byName.has(slot.name)) this.#byName.set(slot.name, { ...slot, index: this.#end });
    }
  }

  /** In the order of the disk. */
  slots(): Slot[] {
    return [...this.#byName.values()].sort((a, b) => a.index - b.index);
  }

  get(name: string): Slot | undefined {
    return this.#byName.get(name);
  }

  /** Makes sure that `put` will find a slot for this name. */
  reserve(name: string): void {
    if (this.#byName.has(name) || this.#deleted.length > 0 || this.#end < this.#capacity) return;
    const { device, layout, table } = this.#mount;
    if (this.clusters.length === 0 || this.#capacity >= MAX_SLOTS) {
      throw tooLarge(
        `C:${shown(this.#path)} holds ${this.#capacity} names and has no room for ${name}. Put some files in a folder.`,
      );
    }
    const [added] = table.allocate(1, name) as [number];
    device.write(clusterOffset(layout, added), new Uint8Array(layout.clusterBytes));
    table.link([this.clusters.at(-1)!, added]);
    this.clusters.push(added);
  }

  /** A name that is there keeps its place. */
  put(slot: Slot): void {
    const known = this.#byName.get(slot.name)?.index;
    const bytes = fillSlot(known === undefined ? newSlot(slot.name) : this.#read(known), slot, this.#isFat32);
    this.reserve(slot.name);
    const index = known ?? this.#deleted.shift() ?? this.#extend();
    this.#write(index, bytes);
    this.#byName.set(slot.name, { ...slot, index });
  }

  delete(name: string): void {
    let index = this.#byName.get(name)?.index;
    if (index === undefined) return;
    this.#byName.delete(name);
    do {
      this.#write(index, Uint8Array.of(DELETED));
      this.#deleted.push(index--);
    } while (index >= 0 && isLongNamePiece(this.#read(index)));
  }

  /** Writes `.` and `..`. A parent of 0 is the root, on FAT32 too. */
  writeDots(own: Slot, parentCluster: number): void {
    this.#write(0, fillSlot(newSlot("."), own, this.#isFat32));
    this.#write(1, fillSlot(newSlot(".."), { ...own, cluster: parentCluster }, this.#isFat32));
    this.#end = Math.max(this.#end, 2);
  }

  #extend(): number {
    // What lies beyond the end mark need not be zeros.
    if (this.#end + 1 < this.#capacity) this.#write(this.#end + 1, Uint8Array.of(0));
    return this.#end++;
  }

  get #isFat32(): boolean {
    return this.#mount.layout.bits === 32;
  }

  get #capacity(): number {
    const { rootEntries, clusterBytes } = this.#mount.layout;
    return (this.clusters.length * clusterBytes) / SLOT_BYTES || rootEntries;
  }

  #read(index: number): Buffer {
    return readCopy(this.#mount.device, this.#offset(index), SLOT_BYTES);
  }

  #write(index: number, bytes: Uint8Array): void {
    this.#mount.device.write(this.#offset(index), bytes);
  }

  #offset(index: number): number {
    const { layout } = this.#mount;
    const position = index * SLOT_BYTES;
    const cluster = this.clusters[Math.floor(position / layout.clusterBytes)];
    if (cluster === undefined) return layout.rootOffset + position;
    return clusterOffset(layout, cluster) + (position % layout.clusterBytes);
  }
}

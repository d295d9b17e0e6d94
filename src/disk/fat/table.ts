import { SECTOR_BYTES, type BlockDevice } from "../../contract/block.js";
import { tooLarge, type OracleError } from "../../contract/errors.js";
import { readCopy } from "../block.js";
import { damaged, FIRST_CLUSTER, shown, type Layout } from "./layout.js";

const FREE = 0;
/** A multiple of three bytes, so that no 12-bit entry lies across two pages. */
const PAGE_BYTES = 12 * SECTOR_BYTES;
const MASKS = { 12: 0xfff, 16: 0xffff, 32: 0x0fffffff } as const;
const END_MARKS = 8;
const INFO = { signature: 0x41615252, freeCount: 0x1e8 } as const;

/** The file allocation table, read a page at a time. Changes reach the disk at `flush`. */
export class FatTable {
  readonly #device: BlockDevice;
  readonly #layout: Layout;
  readonly #mask: number;
  readonly #pages = new Map<number, Buffer>();
  readonly #changed = new Set<number>();
  /** No cluster below this one is free. */
  #lowestFree = FIRST_CLUSTER;
  /** One past the last cluster. */
  readonly limit: number;

  constructor(device: BlockDevice, layout: Layout) {
    this.#device = device;
    this.#layout = layout;
    this.#mask = MASKS[layout.bits];
    this.limit = FIRST_CLUSTER + layout.clusters;
  }

  /** The clusters of the file or folder at `path`, in order. */
  chain(first: number, path: string): number[] {
    const clusters = new Set<number>();
    for (let cluster = first || undefined; cluster !== undefined; cluster = this.next(cluster, path)) {
      if (clusters.has(cluster)) throw damaged(`the clusters of ${shown(path)} form a loop`);
      clusters.add(cluster);
    }
    return [...clusters];
  }

  /** The cluster after this one of `path`, or nothing at the end of its chain. */
  next(cluster: number, path: string): number | undefined {
    if (cluster < FIRST_CLUSTER || cluster >= this.limit) {
      throw damaged(`${shown(path)} leads to cluster ${cluster}, which the volume does not have`);
    }
    const value = this.#get(cluster);
    if (value === FREE) throw damaged(`${shown(path)} leads to cluster ${cluster}, which is marked free`);
    return value > this.#mask - END_MARKS ? undefined : value;
  }

  /** Makes a chain of the lowest `count` free clusters that are `from` or above. */
  allocate(count: number, path: string, from = FIRST_CLUSTER): number[] {
    const clusters: number[] = [];
    let cluster = Math.max(from, this.#lowestFree);
    for (; clusters.length < count; cluster++) {
      if (cluster >= this.limit) throw noRoom(path);
      if (this.#get(cluster) === FREE) clusters.push(cluster);
    }
    if (from <= this.#lowestFree) this.#lowestFree = cluster;
    this.link(clusters);
    return clusters;
  }

  link(clusters: number[]): void {
    clusters.forEach((cluster, index) => this.set(cluster, clusters[index + 1] ?? this.#mask));
  }

  release(clusters: number[]): void {
    for (const cluster of clusters) {
      this.set(cluster, FREE);
      this.#lowestFree = Math.min(this.#lowestFree, cluster);
    }
  }

  countFree(): number {
    let count = 0;
    for (let cluster = this.#lowestFree; cluster < this.limit; cluster++) if (this.#get(cluster) === FREE) count++;
    return count;
  }

  flush(): void {
    if (this.#changed.size === 0) return;
    for (const start of this.#changed) {
      for (const fat of this.#layout.fatOffsets) this.#device.write(fat + start, this.#page(start));
    }
    this.#changed.clear();
    this.#updateFreeCount();
  }

  #updateFreeCount(): void {
    const { infoOffset } = this.#layout;
    if (infoOffset === undefined) return;
    const info = readCopy(this.#device, infoOffset, SECTOR_BYTES);
    if (info.readUInt32LE() !== INFO.signature) return;
    info.writeUInt32LE(this.countFree(), INFO.freeCount);
    this.#device.write(infoOffset, info);
  }

  #get(cluster: number): number {
    const { page, at, shift, width } = this.#locate(cluster);
    return (page.readUIntLE(at, width) >>> shift) & this.#mask;
  }

  /** Only so many bits of `value` count as an entry has. */
  set(cluster: number, value: number): void {
    const { page, start, at, shift, width } = this.#locate(cluster);
    const kept = page.readUIntLE(at, width) & ~(this.#mask << shift);
    page.writeUIntLE((kept | ((value & this.#mask) << shift)) >>> 0, at, width);
    this.#changed.add(start);
  }

  #locate(cluster: number): { page: Buffer; start: number; at: number; shift: number; width: number } {
    const { bits } = this.#layout;
    const offset = Math.floor((cluster * bits) / 8);
    const at = offset % PAGE_BYTES;
    const start = offset - at;
    return { page: this.#page(start), start, at, shift: (cluster * bits) % 8, width: Math.ceil(bits / 8) };
  }

  #page(start: number): Buffer {
    let page = this.#pages.get(start);
    if (!page) {
      const { fatOffsets, fatBytes } = this.#layout;
      page = readCopy(this.#device, fatOffsets[0]! + start, Math.min(PAGE_BYTES, fatBytes - start));
      this.#pages.set(start, page);
    }
    return page;
  }
}

function noRoom(path: string): OracleError {
  return tooLarge(`C: has no room for ${path}. Send fewer or smaller files.`);
}

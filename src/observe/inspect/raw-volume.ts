import { SECTOR_BYTES, type BlockSource } from "../../contract/block.js";
import type { TableProblem } from "../../contract/inspection.js";
import { FIRST_CLUSTER, SLOT_BYTES, clusterOffset, readLayout, type Layout } from "../../disk/fat/layout.js";
import { ATTRIBUTE, decodeSlot } from "../../disk/fat/slot.js";
import { findBootPartition } from "../../disk/partitions.js";
import { hex } from "../../support/hex.js";
import { asBuffer } from "../../support/text.js";

export interface Extent {
  offset: number;
  bytes: number;
  /** None in the fixed root. */
  cluster?: number;
}

export interface RawDirectory {
  path: string;
  extents: Extent[];
}

/** The clusters of a file, as far as they make sense. `broken` is the link at which they stop doing so. */
export interface Chain {
  clusters: number[];
  broken?: { kind: "missing" | "loop" | "shared" | "free"; message: string };
}

const MASKS = { 12: 0xfff, 16: 0xffff, 32: 0x0fffffff } as const;
const BAD = 8;
const SLOT = { clusterHigh: 0x14, cluster: 0x1a };
/** A multiple of three and of four bytes, so that no entry of a FAT lies across two pages. */
const PAGE_BYTES = 3 * SECTOR_BYTES;
const MAX_PROBLEMS = 100;

/** A FAT volume for looking at. Unlike `Volume` it refuses nothing: it notes damage in `problems` and goes on. */
export class RawVolume {
  readonly layout: Layout;
  readonly problems: TableProblem[] = [];
  readonly #disk: BlockSource;
  readonly #drive: string;
  readonly #pages = new Map<number, Buffer>();
  #directories: Map<number, RawDirectory> | undefined;

  constructor(disk: BlockSource, drive: string, layout: Layout) {
    this.#disk = disk;
    this.#drive = drive;
    this.layout = layout;
  }

  static open(disk: BlockSource, drive: string): RawVolume | undefined {
    const partition = disk.size >= SECTOR_BYTES ? findBootPartition(disk) : undefined;
    const layout = (partition && readLayout(disk, partition.start * SECTOR_BYTES)) ?? readLayout(disk, 0);
    return layout && layout.offset + layout.bytes <= disk.size ? new RawVolume(disk, drive, layout) : undefined;
  }

  hasLayoutOf(other: RawVolume): boolean {
    return this.layout === other.layout || JSON.stringify(this.layout) === JSON.stringify(other.layout);
  }

  bootSector(): Buffer {
    return this.read({ offset: this.layout.offset, bytes: SECTOR_BYTES });
  }

  read({ offset, bytes }: Extent): Buffer {
    return asBuffer(this.#disk.read(offset, bytes));
  }

  isInUse({ cluster }: Extent): boolean {
    return cluster === undefined || this.link(cluster, 0) !== 0;
  }

  /** Whether it is neither free nor marked bad. */
  isAllocated(cluster: number): boolean {
    return this.#exists(cluster) && ![0, MASKS[this.layout.bits] - BAD].includes(this.link(cluster, 0));
  }

  /** Where the entries of a directory with these clusters are. The root of FAT12 and FAT16 has none. */
  extentsOf(clusters: number[] | undefined): Extent[] {
    const { rootOffset, rootEntries, clusterBytes: bytes } = this.layout;
    if (!clusters) return [{ offset: rootOffset, bytes: rootEntries * SLOT_BYTES }];
    return clusters.map((cluster) => ({ offset: clusterOffset(this.layout, cluster), bytes, cluster }));
  }

  clusterOf(slot: Buffer): number {
    const high = this.layout.bits === 32 ? slot.readUInt16LE(SLOT.clusterHigh) : 0;
    return high * 0x10000 + slot.readUInt16LE(SLOT.cluster);
  }

  /** Every directory, by its first cluster. On the way, the chain of every file is checked. */
  directories(): Map<number, RawDirectory> {
    if (this.#directories) return this.#directories;
    const { rootCluster, bits } = this.layout;
    const claimed = new Map<number, string>();
    const root = this.extentsOf(rootCluster ? this.#checkedChain(rootCluster, "", claimed) : undefined);
    const found = new Map<number, RawDirectory>([[rootCluster, { path: "", extents: root }]]);
    for (const { path: folder, extents } of found.values()) {
      for (const bytes of this.slots(extents)) {
        const slot = decodeSlot(bytes, bits === 32);
        if (!slot?.cluster) continue;
        const path = folder ? `${folder}\\${slot.name}` : slot.name;
        const clusters = this.#checkedChain(slot.cluster, path, claimed);
        if (slot.attributes & ATTRIBUTE.directory && clusters.length > 0) {
          found.set(slot.cluster, { path, extents: this.extentsOf(clusters) });
        }
      }
    }
    return (this.#directories = found);
  }

  /** The first `limit` clusters whose entry differs from `other`'s in some copy of the FAT. */
  changedClusters(other: RawVolume, limit: number): number[] {
    const { fatOffsets, fatBytes, bits, clusters } = this.layout;
    const changed: number[] = [];
    for (let start = 0; start < fatBytes && changed.length < limit; start += PAGE_BYTES) {
      const copies = [...fatOffsets.keys()].filter((copy) => !this.#page(start, copy).equals(other.#page(start, copy)));
      if (copies.length === 0) continue;
      const end = Math.min(((start + PAGE_BYTES) * 8) / bits, FIRST_CLUSTER + clusters);
      for (let cluster = (start * 8) / bits; cluster < end; cluster++) {
        if (copies.some((copy) => this.link(cluster, copy) !== other.link(cluster, copy))) changed.push(cluster);
      }
    }
    return changed.slice(0, limit);
  }

  describeLink(cluster: number, copy: number): Record<string, string | number> {
    const { bits } = this.layout;
    const value = this.link(cluster, copy);
    const raw = hex(value, bits / 4);
    if (value === 0) return { state: "free", raw };
    if (value >= MASKS[bits] - BAD) return { state: value === MASKS[bits] - BAD ? "bad" : "last", raw };
    return { state: this.#exists(value) ? "in use" : "invalid", next: value, raw };
  }

  /** The entries of a directory, up to its end mark. */
  *slots(extents: Extent[]): Generator<Buffer> {
    for (const extent of extents) {
      const bytes = this.read(extent);
      for (let at = 0; at < bytes.length; at += SLOT_BYTES) {
        if (bytes[at] === 0) return;
        yield bytes.subarray(at, at + SLOT_BYTES);
      }
    }
  }

  /** Follows the chain of `path`, and enters its clusters in `claimed`. */
  chain(first: number, path: string, claimed: Map<number, string>): Chain {
    const clusters: number[] = [];
    const stop = (kind: NonNullable<Chain["broken"]>["kind"], cluster: number, what: string): Chain => {
      const from = clusters.length > 0 ? `cluster ${clusters.at(-1)}` : "its directory entry";
      return { clusters, broken: { kind, message: `leads from ${from} to cluster ${cluster}, ${what}` } };
    };
    for (let cluster = first; cluster <= MASKS[this.layout.bits] - BAD; cluster = this.link(cluster, 0)) {
      const owner = claimed.get(cluster);
      if (!this.#exists(cluster)) return stop("missing", cluster, "which the volume does not have");
      if (owner === path) return stop("loop", cluster, "which came before");
      if (owner !== undefined) return stop("shared", cluster, `which belongs to ${this.#drive}\\${owner}`);
      if (this.link(cluster, 0) === 0) return stop("free", cluster, "which is marked free");
      claimed.set(cluster, path);
      clusters.push(cluster);
    }
    return { clusters };
  }

  #checkedChain(first: number, path: string, claimed: Map<number, string>): number[] {
    const { clusters, broken } = this.chain(first, path, claimed);
    if (!broken) return clusters;
    const kind = broken.kind === "loop" ? "loop" : "wild-pointer";
    const message = `${this.#drive}\\${path} ${broken.message}.`;
    if (this.problems.length < MAX_PROBLEMS) this.problems.push({ kind, message });
    else this.problems[MAX_PROBLEMS] = { kind: "limit", message: `Only ${MAX_PROBLEMS} broken chains are listed.` };
    return clusters;
  }

  #exists(cluster: number): boolean {
    return cluster >= FIRST_CLUSTER && cluster < FIRST_CLUSTER + this.layout.clusters;
  }

  link(cluster: number, copy: number): number {
    const { bits } = this.layout;
    const offset = Math.floor((cluster * bits) / 8);
    const bytes = this.#page(offset - (offset % PAGE_BYTES), copy).readUIntLE(offset % PAGE_BYTES, Math.ceil(bits / 8));
    return (bytes >>> ((cluster * bits) % 8)) & MASKS[bits];
  }

  #page(start: number, copy: number): Buffer {
    const offset = (this.layout.fatOffsets[copy] ?? 0) + start;
    let page = this.#pages.get(offset);
    if (!page) {
      page = this.read({ offset, bytes: Math.min(PAGE_BYTES, this.layout.fatBytes - start) });
      this.#pages.set(offset, page);
    }
    return page;
  }
}

import { SECTOR_BYTES } from "../../contract/block.js";
import type { Damage } from "../../contract/effects.js";
import { FIRST_CLUSTER } from "../../disk/fat/layout.js";
import { hex } from "../../support/hex.js";
import type { RawVolume } from "../inspect/raw-volume.js";
import { Tree, isSameSlot, typeOf, type Entry, type Fault, type Slot } from "./tree.js";

/** What had one name before the run and after it. */
export interface Pair<Item> {
  before?: Item;
  after?: Item;
}

/** In the second entry of a FAT, later systems note whether the volume was shut down well. */
const STATUS_BITS = { 12: 0, 16: 0xc000, 32: 0x0c000000 } as const;

/**
 * Finds the entries of a volume that a run may have changed, and the damage that it did. It starts from the changed
 * sectors, and reads folders below the root only until it knows whose clusters those are.
 */
export class VolumeDiff {
  readonly touched: Pair<Entry>[] = [];

  readonly #disk: string;
  readonly #before: Tree | undefined;
  readonly #after: Tree | undefined;
  /** The volume as it was, unless it has been formatted since. Only then do its cluster numbers mean the same. */
  readonly #earlier: RawVolume | undefined;
  /** The entries that differ in some copy of the FAT. */
  readonly #links = new Set<number>();
  /** Clusters whose earlier owner must be looked at. */
  readonly #suspects: number[] = [];
  /** The entries that are as they were, in the folders that have been read. Those before `#searched` are done. */
  readonly #kept: Required<Pair<Slot>>[] = [];
  #searched = 0;
  readonly #owners = new Map<number, Pair<Slot>>();
  readonly #passed = new Map<number, string>();

  /** `sectors` are the offsets of those that differ. */
  constructor(disk: string, { before, after }: Pair<RawVolume>, sectors: number[]) {
    this.#disk = disk;
    this.#before = before && new Tree(before);
    this.#after = after && new Tree(after);
    this.#earlier = after && before?.hasLayoutOf(after) ? before : undefined;
    if (after && this.#earlier) for (const offset of sectors) this.#noteSector(this.#earlier, after, offset);
    else if (after) for (let at = 0; at < FIRST_CLUSTER + after.layout.clusters; at++) this.#links.add(at);
    this.#openAll(this.#compareFolder({ before: this.#before?.root, after: this.#after?.root }));
    for (const cluster of this.#suspects) this.#findOwner(cluster);
  }

  damage(): Damage[] {
    const [disk, after] = [this.#disk, this.#after];
    if (!after) return [];
    const { volume } = after;
    const keysOf = ({ kind, entry }: Fault): string[] => [
      `${kind} ${entry.path}`,
      `${kind} ${entry.first}:${entry.size}`,
    ];
    const known = new Set(this.#earlier && this.#before?.faults.flatMap(keysOf));
    const damage: Damage[] = after.faults
      .filter((fault) => !keysOf(fault).some((key) => known.has(key)))
      .map(({ kind, entry, detail }) => ({ kind, disk, path: entry.path, detail }));
    const copies = [...volume.layout.fatOffsets.keys()];
    const unequal = [...this.#links].filter((at) => copies.some((n) => volume.link(at, n) !== volume.link(at, 0)));
    if (unequal.length > 0) damage.push({ kind: "fat-copies", disk, detail: listed(unequal) });
    const lost = this.#lostClusters(after);
    if (lost.length > 0) damage.push({ kind: "lost-clusters", disk, detail: listed(lost) });
    const header = (of: RawVolume): string =>
      `${hex(of.link(0, 0))}h and ${hex(of.link(1, 0) | STATUS_BITS[of.layout.bits])}h`;
    if (this.#earlier && (this.#links.has(0) || this.#links.has(1)) && header(this.#earlier) !== header(volume)) {
      damage.push({ kind: "fat-header", disk, detail: `to ${header(volume)}` });
    }
    return damage;
  }

  #noteSector(before: RawVolume, after: RawVolume, offset: number): void {
    const { fatOffsets, fatBytes, bits, clusters, dataOffset, clusterBytes } = after.layout;
    if (offset >= dataOffset) this.#suspects.push(FIRST_CLUSTER + Math.floor((offset - dataOffset) / clusterBytes));
    const copy = fatOffsets.findIndex((start) => offset >= start && offset < start + fatBytes);
    if (copy < 0) return;
    const [old, now] = [before, after].map((volume) => volume.read({ offset, bytes: SECTOR_BYTES })) as [
      Buffer,
      Buffer,
    ];
    for (let at = 0; at < SECTOR_BYTES; at++) {
      if (old[at] === now[at]) continue;
      const bit = 8 * (offset - fatOffsets[copy]! + at);
      // A byte of FAT12 may hold parts of two entries.
      for (const cluster of [Math.floor(bit / bits), Math.floor((bit + 7) / bits)]) {
        if (cluster >= FIRST_CLUSTER + clusters || before.link(cluster, copy) === after.link(cluster, copy)) continue;
        this.#links.add(cluster);
        if (copy === 0) this.#suspects.push(cluster);
      }
    }
  }

  /** Gives the entries of a folder that differ, and keeps the others in case their clusters are looked for. */
  #compareFolder({ before, after }: Pair<Entry>): Pair<Slot>[] {
    const old = before?.type === "folder" ? this.#before?.list(before) : undefined;
    const now = after?.type === "folder" ? this.#after?.list(after) : undefined;
    const differing: Pair<Slot>[] = [];
    const files: Required<Pair<Slot>>[] = [];
    for (const [name, slot] of now ?? []) {
      const was = old?.get(name);
      const isKept = was && this.#earlier && isSameSlot(was, slot, this.#earlier);
      if (isKept) (typeOf(slot) === "folder" ? this.#kept : files).push({ before: was, after: slot });
      else differing.push({ before: was, after: slot });
    }
    for (const [name, slot] of old ?? []) if (!now?.has(name)) differing.push({ before: slot });
    for (const file of files) this.#kept.push(file);
    return differing;
  }

  /** Opens these, and all that differs below them. */
  #openAll(pairs: Pair<Slot>[]): void {
    for (const slots of pairs) {
      const before = slots.before && this.#before?.open(slots.before);
      const after = slots.after && this.#after?.open(slots.after);
      this.touched.push({ before, after });
      for (const cluster of [...(before?.clusters ?? []), ...(after?.clusters ?? [])]) this.#suspects.push(cluster);
      for (const inner of this.#compareFolder({ before, after })) pairs.push(inner);
    }
  }

  /** Opens the entry that had this cluster before the run, if any had. */
  #findOwner(cluster: number): void {
    const [earlier, before] = [this.#earlier, this.#before];
    if (!earlier || !before) return;
    while (!before.claimed.has(cluster) && earlier.isAllocated(cluster)) {
      const owner = this.#owners.get(cluster);
      if (owner) return this.#openAll([owner]);
      const next = this.#kept[this.#searched];
      if (!next) return;
      this.#searched++;
      const first = earlier.clusterOf(next.before.bytes);
      if (typeOf(next.before) === "folder") this.#openAll([next]);
      else for (const each of earlier.chain(first, "", this.#passed).clusters) this.#owners.set(each, next);
    }
  }

  /** One that is marked bad is lost too, since no sector of these disks is. */
  #lostClusters({ volume, claimed }: Tree): number[] {
    const isTaken = (on: RawVolume | undefined, at: number): boolean => at >= FIRST_CLUSTER && Boolean(on?.link(at, 0));
    const wasLost = (at: number): boolean => isTaken(this.#earlier, at) && !this.#before?.claimed.has(at);
    const end = FIRST_CLUSTER + volume.layout.clusters;
    const inQuestion = new Set([...this.#links, ...(this.#before?.claimed.keys() ?? [])]);
    return [...inQuestion].filter((at) => at < end && !claimed.has(at) && isTaken(volume, at) && !wasLost(at));
  }
}

function listed(clusters: number[]): string {
  const first = clusters.reduce((a, b) => Math.min(a, b));
  return clusters.length === 1 ? `cluster ${first}` : `cluster ${first} and ${clusters.length - 1} more`;
}

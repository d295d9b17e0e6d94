import { SECTOR_BYTES, type BlockDevice, type BlockSource } from "../../contract/block.js";
import { refusal } from "../../contract/errors.js";
import { DEFAULTS } from "../../contract/limits.js";
import { findBootPartition, type Partition } from "../partitions.js";
import { Directory, type Mount } from "./directory.js";
import { clusterOffset, damaged, readLayout, shown, type Layout } from "./layout.js";
import { ATTRIBUTE, encodeName, type Slot } from "./slot.js";
import { FatTable } from "./table.js";

/** DOS itself reaches 32 levels. */
const MAX_LEVELS = 128;

export interface Entry extends Slot {
  path: string;
  isDirectory: boolean;
}

export interface BootVolume {
  partition: Partition;
  layout: Layout;
}

export interface WriteOptions {
  /** `YYYY-MM-DDTHH:MM:SS`; also that of the folders made on the way. Default: the default clock. */
  modified?: string;
  /** Default: those that the file has, or for a new one "archive". */
  attributes?: number;
}

/** The partition that DOS calls C:, if it holds a FAT volume. */
export function findBootVolume(disk: BlockSource): BootVolume | undefined {
  const partition = findBootPartition(disk);
  const layout = partition && readLayout(disk, partition.start * SECTOR_BYTES);
  return layout && { partition, layout };
}

/** The volume that DOS calls C:, on a partitioned disk or on one that is a single volume. */
export function mountBootVolume(device: BlockDevice): Volume {
  const layout = findBootVolume(device)?.layout ?? readLayout(device, 0);
  if (!layout) throw damaged("no boot sector on the disk describes one");
  return new Volume(device, layout);
}

/**
 * FAT12, FAT16 or FAT32, by 8.3 paths as in `DosFile`; the root is "". It remembers what it has read, so mount again
 * after anything else has written to the device. Damage is an `invalid-image` error, and a full disk `too-large`.
 */
export class Volume {
  readonly mount: Mount;
  readonly #directories = new Map<string, Directory>();

  constructor(device: BlockDevice, layout: Layout) {
    if (layout.offset + layout.bytes > device.size) throw damaged("it is larger than its disk");
    this.mount = { device, layout, table: new FatTable(device, layout) };
  }

  /** In the order of the disk; empty if there is no such folder. */
  list(folder = ""): Entry[] {
    return (this.#open(folder)?.slots() ?? []).map((slot) => toEntry(folder, slot));
  }

  /** Every file and folder, each folder before what it holds. */
  walk(): Entry[] {
    const entries: Entry[] = [];
    const seen = new Set<number>();
    const visit = (folder: string, level: number): void => {
      if (level > MAX_LEVELS) throw damaged(`its folders are more than ${MAX_LEVELS} levels deep`);
      for (const cluster of this.#open(folder)?.clusters ?? []) {
        if (seen.has(cluster)) throw damaged(`the folder ${shown(folder)} leads back into another folder`);
        seen.add(cluster);
      }
      for (const entry of this.list(folder)) {
        entries.push(entry);
        if (entry.isDirectory) visit(entry.path, level + 1);
      }
    };
    visit("", 0);
    return entries;
  }

  find(path: string): Entry | undefined {
    const { folder, name } = splitPath(path);
    const slot = this.#open(folder)?.get(name);
    return slot && toEntry(folder, slot);
  }

  readFile(path: string): Buffer {
    const { device, layout, table } = this.mount;
    const entry = this.find(path);
    if (!entry || entry.isDirectory) throw refusal(`C:${shown(path)} is not a file.`);
    const clusters = table.chain(entry.cluster, path);
    if (clusters.length * layout.clusterBytes < entry.size) throw damaged(`${shown(path)} has lost its end`);
    const bytes = Buffer.alloc(entry.size);
    for (const { offset, from, to } of extents(layout, clusters, entry.size)) {
      bytes.set(device.read(offset, to - from), from);
    }
    return bytes;
  }

  /** Makes folders as needed. A file that exists keeps its place in its folder, whether read-only or not. */
  writeFile(path: string, bytes: Uint8Array, options: WriteOptions = {}): void {
    const { device, layout } = this.mount;
    for (const { offset, from, to } of extents(layout, this.allocateFile(path, bytes.length, options), bytes.length)) {
      device.write(offset, bytes.subarray(from, to));
    }
  }

  /** The same for a file that holds whatever its clusters do. Gives those. */
  allocateFile(path: string, size: number, { modified = DEFAULTS.clock, attributes }: WriteOptions = {}): number[] {
    const { layout, table } = this.mount;
    const { folder, name } = splitPath(path);
    encodeName(name);
    const directory = this.#make(folder, modified);
    const old = this.find(path);
    if (old?.isDirectory) {
      throw refusal(`C:${shown(path)} is a folder on this image. Name the file otherwise.`);
    }
    directory.reserve(name);
    const oldClusters = table.chain(old?.cluster ?? 0, path);
    table.release(oldClusters);
    let clusters;
    try {
      clusters = table.allocate(Math.ceil(size / layout.clusterBytes), path);
    } catch (error) {
      table.link(oldClusters);
      throw error;
    }
    attributes ??= old?.attributes ?? ATTRIBUTE.archive;
    directory.put({ name, attributes, cluster: clusters[0] ?? 0, size, modified });
    return clusters;
  }

  makeFolder(path: string, modified: string = DEFAULTS.clock): void {
    this.#make(path, modified);
  }

  /** Removes a file or an empty folder, if it is there. */
  remove(path: string): void {
    const entry = this.find(path);
    if (!entry) return;
    if (this.list(path).length > 0) throw refusal(`C:${shown(path)} is not empty.`);
    this.mount.table.release(this.mount.table.chain(entry.cluster, path));
    this.#open(splitPath(path).folder)?.delete(entry.name);
    this.#directories.delete(path);
  }

  /** Until this is called, the FAT on the device lacks the changes. */
  flush(): void {
    this.mount.table.flush();
  }

  #open(path: string): Directory | undefined {
    let directory = this.#directories.get(path);
    if (directory) return directory;
    const entry = path === "" ? { isDirectory: true, cluster: this.mount.layout.rootCluster } : this.find(path);
    if (!entry?.isDirectory) return undefined;
    directory = new Directory(this.mount, entry.cluster, path);
    this.#directories.set(path, directory);
    return directory;
  }

  #make(path: string, modified: string): Directory {
    const existing = this.#open(path);
    if (existing) return existing;
    if (this.find(path)) {
      throw refusal(`C:${shown(path)} is a file on this image. Name the folder otherwise.`);
    }
    const { device, layout, table } = this.mount;
    const { folder, name } = splitPath(path);
    encodeName(name);
    const parent = this.#make(folder, modified);
    parent.reserve(name);
    const [cluster] = table.allocate(1, path) as [number];
    device.write(clusterOffset(layout, cluster), new Uint8Array(layout.clusterBytes));
    const slot = { name, attributes: ATTRIBUTE.directory, cluster, size: 0, modified };
    parent.put(slot);
    const directory = this.#open(path)!;
    directory.writeDots(slot, this.find(folder)?.cluster ?? 0);
    return directory;
  }
}

export function splitPath(path: string): { folder: string; name: string } {
  const cut = path.lastIndexOf("\\");
  return { folder: path.slice(0, Math.max(cut, 0)), name: path.slice(cut + 1) };
}

export function joinPath(folder: string, name: string): string {
  return folder === "" ? name : `${folder}\\${name}`;
}

function toEntry(folder: string, { name, attributes, cluster, size, modified }: Slot): Entry {
  const isDirectory = (attributes & ATTRIBUTE.directory) !== 0;
  return { name, path: joinPath(folder, name), size, isDirectory, attributes, cluster, modified };
}

/** Where on the disk bytes `from` to `to` of a file lie, for each run of adjacent clusters. */
function extents(layout: Layout, clusters: number[], size: number): { offset: number; from: number; to: number }[] {
  const runs = [];
  for (let index = 0, from = 0; from < size; index++, from += layout.clusterBytes) {
    const cluster = clusters[index]!;
    const to = Math.min(from + layout.clusterBytes, size);
    if (clusters[index - 1] === cluster - 1) runs.at(-1)!.to = to;
    else runs.push({ offset: clusterOffset(layout, cluster), from, to });
  }
  return runs;
}

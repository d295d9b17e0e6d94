import { SECTOR_BYTES, type BlockSource } from "../../contract/block.js";
import { BOOT_DISK } from "../../contract/effects.js";
import { memoryDevice } from "../../disk/block.js";
import { readLayout, type Layout } from "../../disk/fat/layout.js";
import { floppyLayout } from "../../disk/floppy.js";
import {
  findBootPartition,
  isFatPartition,
  readLogicalPartitions,
  readPartitions,
  type Partition,
} from "../../disk/partitions.js";
import { isHardDisk, type FloppyLabel, type MachineDescription, type Medium } from "../../machine/description.js";
import type { DrivesState } from "../../machine/drives/drives.js";
import { FloppyDisk } from "../../machine/drives/floppy-disk.js";
import { HardDisk } from "../../machine/drives/hard-disk.js";
import { RawVolume, type Extent } from "../inspect/raw-volume.js";

/** A disk at two moments. */
export interface DiskStates {
  name: string;
  before: BlockSource;
  after: BlockSource;
  /** Every byte that differs is in one of these. */
  written: Extent[];
}

/** Each disk of the PC, whichever drive it is in by now. */
export function diskStates(description: MachineDescription, before: DrivesState, after: DrivesState): DiskStates[] {
  const { drives, bootDrive, spareDisks = [] } = description;
  const floppy = (name: string, label: FloppyLabel, medium: Medium): DiskStates => {
    const [old, now] = [before.floppies.changes.get(label), after.floppies.changes.get(label)];
    const disk = new FloppyDisk(medium, now);
    return { name, before: new FloppyDisk(medium, old), after: disk, written: disk.writtenSince(old) };
  };
  const inDrives = drives.flatMap((drive): DiskStates | [] => {
    const name = drive.name === bootDrive ? BOOT_DISK : `${drive.name}:`;
    if (!isHardDisk(drive)) return drive.medium ? floppy(name, drive.name, drive.medium) : [];
    const [old, now] = [new HardDisk(), new HardDisk()];
    old.restore(drive.medium, before[drive.name]);
    now.restore(drive.medium, after[drive.name]);
    const written: Extent[] = [];
    for (const [offset, chunk] of after[drive.name]) {
      if (chunk !== before[drive.name].get(offset)) written.push({ offset, bytes: chunk.length });
    }
    return { name, before: old, after: now, written };
  });
  return [...inDrives, ...spareDisks.map((medium, index) => floppy(`inserted disk ${index + 1}`, index + 1, medium))];
}

/** The offsets of the sectors whose bytes differ. */
export function changedSectors({ before, after, written }: DiskStates): number[] {
  const offsets: number[] = [];
  for (const { offset, bytes } of written) {
    const read = (disk: BlockSource): Uint8Array =>
      offset < disk.size ? disk.read(offset, Math.min(bytes, disk.size - offset)) : new Uint8Array();
    const [old, now] = [read(before), read(after)];
    if (Buffer.compare(old, now) === 0) continue;
    for (let at = 0; at < now.length; at += SECTOR_BYTES) {
      const end = at + SECTOR_BYTES;
      if (Buffer.compare(old.subarray(at, end), now.subarray(at, end)) !== 0) offsets.push(offset + at);
    }
  }
  return offsets;
}

/** The FAT volumes of a disk, by name. The first has the disk's own. */
export function volumesOf(disk: BlockSource, name: string): Map<string, RawVolume> {
  const volumes = new Map<string, RawVolume>();
  for (const [index, layout] of layoutsOf(disk).entries()) {
    if (!layout || layout.offset + layout.bytes > disk.size) continue;
    volumes.set(index === 0 ? name : `${name}, partition ${index + 1}`, new RawVolume(disk, "", layout));
  }
  return volumes;
}

function layoutsOf(disk: BlockSource): (Layout | undefined)[] {
  if (disk.size < SECTOR_BYTES) return [];
  const firstSector = memoryDevice(disk.read(0, SECTOR_BYTES));
  const [boot, primary] = [findBootPartition(firstSector), readPartitions(firstSector)];
  const logical = primary.every(isFatPartition) ? [] : readLogicalPartitions(disk);
  const others = [...primary, ...logical].filter((each) => isFatPartition(each) && each.start !== boot?.start);
  const layoutOf = ({ start }: Partition): Layout | undefined => readLayout(disk, start * SECTOR_BYTES);
  return [(boot && layoutOf(boot)) ?? readLayout(firstSector, 0) ?? floppyLayout(disk), ...others.map(layoutOf)];
}

import { SECTOR_BYTES, type BlockDevice, type Geometry } from "../../contract/block.js";
import { BOOT_SIGNATURE, SIGNATURE_OFFSET } from "../partitions.js";
import { BPB, EXTENDED_BPB, FIRST_CLUSTER, MAX_FAT12_CLUSTERS, readLayout, SLOT_BYTES } from "./layout.js";
import { Volume } from "./volume.js";

export const HARD_DISK_MEDIA = 0xf8;
export const FIRST_HARD_DISK = 0x80;
export const MAX_SHORT_SECTORS = 0xffff;

const FAT_COUNT = 2;
const HARD_DISK_ROOT_ENTRIES = 512;
const SERIAL = 0x19920101;

export interface VolumePlan {
  geometry: Geometry;
  start: number;
  sectors: number;
  clusterSectors: number;
  /** These default to a hard disk's. */
  media?: number;
  drive?: number;
  rootEntries?: number;
  fatSectors?: number;
  fats?: number;
  reservedSectors?: number;
}

/** The sectors and the size of the FATs that give a volume exactly this many clusters. */
export function sizeForClusters(
  plan: Omit<VolumePlan, "sectors">,
  clusters: number,
): { sectors: number; fatSectors: number } {
  const fatSectors = sectorsOfFat(clusters, clusters > MAX_FAT12_CLUSTERS ? 16 : 12);
  return { sectors: sectorsBeforeData(plan, fatSectors) + clusters * plan.clusterSectors, fatSectors };
}

/** The clusters that a volume has room for beside FATs of 16 bits. */
export function countClusters(plan: VolumePlan): number {
  return Math.floor((plan.sectors - sectorsBeforeData(plan, fatSectorsOf(plan, 16))) / plan.clusterSectors);
}

/** Makes an empty FAT12 or FAT16 volume, whichever its number of clusters calls for, with no boot code. */
export function formatVolume(device: BlockDevice, plan: VolumePlan): Volume {
  const { geometry, start, sectors, clusterSectors } = plan;
  const { media = HARD_DISK_MEDIA, drive = FIRST_HARD_DISK, rootEntries = HARD_DISK_ROOT_ENTRIES } = plan;
  const { fats = FAT_COUNT, reservedSectors = 1 } = plan;
  const bits = countClusters(plan) > MAX_FAT12_CLUSTERS ? 16 : 12;
  const fatSectors = fatSectorsOf(plan, bits);

  const head = Buffer.alloc(sectorsBeforeData(plan, fatSectors) * SECTOR_BYTES);
  // DOS trusts these fields only under a name that ends in a version it knows.
  head.write("IBM  3.3", BPB.oemName, "latin1");
  head.writeUInt16LE(SECTOR_BYTES, BPB.sectorBytes);
  head.writeUInt8(clusterSectors, BPB.clusterSectors);
  head.writeUInt16LE(reservedSectors, BPB.reservedSectors);
  head.writeUInt8(fats, BPB.fatCount);
  head.writeUInt16LE(rootEntries, BPB.rootEntries);
  if (sectors <= MAX_SHORT_SECTORS) head.writeUInt16LE(sectors, BPB.shortSectors);
  else head.writeUInt32LE(sectors, BPB.longSectors);
  head.writeUInt8(media, BPB.media);
  head.writeUInt16LE(fatSectors, BPB.fatSectors);
  head.writeUInt16LE(geometry.sectors, BPB.trackSectors);
  head.writeUInt16LE(geometry.heads, BPB.heads);
  head.writeUInt32LE(start, BPB.hiddenSectors);
  head.writeUInt8(drive, BPB.drive);
  head.writeUInt8(EXTENDED_BPB, BPB.signature);
  head.writeUInt32LE(SERIAL, BPB.serial);
  head.write(`NO NAME    FAT${bits}   `, BPB.label, "latin1");
  head.writeUInt16LE(BOOT_SIGNATURE, SIGNATURE_OFFSET);
  for (let fat = 0; fat < fats; fat++) {
    const offset = (reservedSectors + fat * fatSectors) * SECTOR_BYTES;
    head.fill(0xff, offset, offset + (FIRST_CLUSTER * bits) / 8).writeUInt8(media, offset);
  }
  device.write(start * SECTOR_BYTES, head);

  const layout = readLayout(device, start * SECTOR_BYTES);
  if (layout?.bits !== bits) throw new RangeError(`${sectors} sectors by ${clusterSectors} make no FAT volume`);
  return new Volume(device, layout);
}

function fatSectorsOf({ fatSectors, sectors, clusterSectors }: VolumePlan, bits: number): number {
  return fatSectors ?? sectorsOfFat(Math.floor(sectors / clusterSectors), bits);
}

function sectorsOfFat(clusters: number, bits: number): number {
  return Math.ceil(((clusters + FIRST_CLUSTER) * bits) / 8 / SECTOR_BYTES);
}

function sectorsBeforeData(plan: Omit<VolumePlan, "sectors">, fatSectors: number): number {
  const { reservedSectors = 1, fats = FAT_COUNT, rootEntries = HARD_DISK_ROOT_ENTRIES } = plan;
  return reservedSectors + fats * fatSectors + (rootEntries * SLOT_BYTES) / SECTOR_BYTES;
}

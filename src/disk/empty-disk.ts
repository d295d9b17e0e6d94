import { SECTOR_BYTES, type Geometry } from "../contract/block.js";
import { hardDiskMegabytes, isFloppySize, type DiskLayout } from "../contract/drives.js";
import { refusal } from "../contract/errors.js";
import { blankDevice } from "./block.js";
import { NO_SYSTEM_SECTOR } from "./boot/assembled.js";
import { installBootCode, partitionAround } from "./boot/boot-code.js";
import { countClusters, FIRST_HARD_DISK, formatVolume, sizeForClusters, type VolumePlan } from "./fat/format.js";
import { BPB, MAX_FAT12_CLUSTERS, MAX_FAT16_CLUSTERS } from "./fat/layout.js";
import type { Volume } from "./fat/volume.js";
import { FLOPPY_FORMATS } from "./floppy.js";
import { diskBytes, patchBootSector, standardGeometry } from "./geometry.js";
import { makeLogical } from "./partitions.js";

const MEGABYTE_SECTORS = (1024 * 1024) / SECTOR_BYTES;
/** As DOS's FORMAT chooses: FAT12 with 4 KiB clusters up to this size, then FAT16 with the smallest from 2 KiB that fit. */
const MAX_FAT12_MEGABYTES = 16;
const MEGABYTES_PER_CLUSTER_SECTOR = 32;
const EDGE_CLUSTERS = 10;

/** A disk of a floppy's size or of so many megabytes, as FORMAT leaves it but for `layout`. `where` names it in errors. */
export function formatEmptyDisk(
  where: string,
  size: string,
  layout: DiskLayout = {},
): { volume: Volume; geometry: Geometry } {
  const plan = withLayout(where, isFloppySize(size) ? floppyPlan(size) : hardDiskPlan(size, layout), layout);
  const { geometry, start, drive } = plan;
  const device = blankDevice(diskBytes(geometry));
  const volume = formatVolume(device, plan);
  if (drive === FIRST_HARD_DISK) partitionAround(device, geometry, volume.mount.layout);
  installBootCode(volume, NO_SYSTEM_SECTOR, drive);
  if (layout.logical) {
    makeLogical(device, geometry);
    // FDISK counts a logical drive's hidden sectors from its own table.
    patchBootSector(device, start, (sector) => sector.writeUInt32LE(geometry.sectors, BPB.hiddenSectors));
  }
  return { volume, geometry };
}

function floppyPlan(size: keyof typeof FLOPPY_FORMATS): VolumePlan {
  const format = FLOPPY_FORMATS[size];
  return { ...format, start: 0, sectors: diskBytes(format.geometry) / SECTOR_BYTES, drive: 0 };
}

/** An extended partition starts with the second cylinder. */
function hardDiskPlan(size: string, { logical }: DiskLayout): VolumePlan {
  const megabytes = hardDiskMegabytes(size)!;
  const { heads, sectors } = standardGeometry(megabytes * MEGABYTE_SECTORS);
  const geometry = { cylinders: Math.floor((megabytes * MEGABYTE_SECTORS) / (heads * sectors)), heads, sectors };
  const forFat16 = 2 ** Math.ceil(Math.log2(megabytes / MEGABYTES_PER_CLUSTER_SECTOR));
  const clusterSectors = megabytes <= MAX_FAT12_MEGABYTES ? 8 : Math.max(4, forFat16);
  const start = sectors + (logical ? heads * sectors : 0);
  return {
    geometry,
    start,
    sectors: diskBytes(geometry) / SECTOR_BYTES - start,
    clusterSectors,
    drive: FIRST_HARD_DISK,
  };
}

function withLayout(where: string, usual: VolumePlan, layout: DiskLayout): VolumePlan {
  const { clusterSectors = usual.clusterSectors, rootEntries = usual.rootEntries, fats, reservedSectors } = layout;
  const isUsual = clusterSectors === usual.clusterSectors && rootEntries === usual.rootEntries && !fats;
  const plan = {
    ...usual,
    clusterSectors,
    rootEntries,
    fats,
    reservedSectors,
    fatSectors: isUsual ? usual.fatSectors : undefined,
  };
  const room = countClusters(plan);
  if (layout.clusters === undefined) {
    if (room > 0 && room <= MAX_FAT16_CLUSTERS)
      return isAtEdge(room) ? { ...plan, ...sizeForClusters(plan, room) } : plan;
    const advice = room > 0 ? 'Give more "clusterSectors"' : "Give a larger size";
    throw refusal(
      `The "layout" of ${where} leaves ${Math.max(room, 0)} clusters, and a FAT has from 1 to ${MAX_FAT16_CLUSTERS}. ${advice}.`,
    );
  }
  const exact = sizeForClusters(plan, layout.clusters);
  if (exact.sectors <= usual.sectors) return { ...plan, ...exact };
  throw refusal(
    `The "layout" of ${where} takes ${exact.sectors} sectors, and its size has room for ${usual.sectors}. Give a larger size, or fewer "clusters".`,
  );
}

/** With FATs of 12 bits, which are smaller, such a volume might have room for more clusters than they can number. */
function isAtEdge(clusters: number): boolean {
  return clusters <= MAX_FAT12_CLUSTERS && clusters > MAX_FAT12_CLUSTERS - EDGE_CLUSTERS;
}

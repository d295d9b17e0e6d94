import { SECTOR_BYTES, type BlockDevice, type DosFile, type Geometry } from "../contract/block.js";
import { hardDiskMegabytes, isFloppySize } from "../contract/drives.js";
import { OracleError, tooLarge } from "../contract/errors.js";
import { NO_SYSTEM_SECTOR } from "./boot/assembled.js";
import { createHardDisk, installBootCode } from "./boot/boot-code.js";
import { BPB, SLOT_BYTES } from "./fat/layout.js";
import { DELETED } from "./fat/slot.js";
import type { Volume } from "./fat/volume.js";
import { FLOPPY_FORMATS, formatFloppy } from "./floppy.js";
import { patchBootSector, standardGeometry } from "./geometry.js";

const DOS_1_SIZES = ["160K", "320K"];
const MEGABYTE_SECTORS = (1024 * 1024) / SECTOR_BYTES;
/** As DOS's FORMAT chooses: FAT12 with 4 KiB clusters up to this size, then FAT16 with the smallest from 2 KiB that fit. */
const MAX_FAT12_MEGABYTES = 16;
const MEGABYTES_PER_CLUSTER_SECTOR = 32;

export interface NewDisk {
  /** A floppy's, or megabytes such as `32M`. */
  size: string;
  files: DosFile[];
  /** The time of every file. */
  modified: string;
  /** DOS tells floppies apart by it. */
  serial: number;
}

/** A newly formatted disk with files on it. `where` names it in errors. */
export function formatDisk(where: string, plan: NewDisk): { device: BlockDevice; geometry: Geometry } {
  const { size, files, modified, serial } = plan;
  const { volume, geometry } = isFloppySize(size)
    ? { volume: formatFloppy(size), geometry: FLOPPY_FORMATS[size].geometry }
    : formatHardDisk(hardDiskMegabytes(size)!);
  const { device, layout } = volume.mount;
  patchBootSector(device, layout.offset / SECTOR_BYTES, (sector) => sector.writeUInt32LE(serial, BPB.serial));
  if (DOS_1_SIZES.includes(size)) device.write(layout.rootOffset, deletedEntries(layout.rootEntries));
  const inRoot = new Set(files.map(({ path }) => path.split("\\", 1)[0])).size;
  if (inRoot > layout.rootEntries) {
    const message = `${where} has too many files for a ${size} disk: ${inRoot} names in its root, which holds ${layout.rootEntries}. Put some in a folder.`;
    throw tooLarge(message);
  }
  try {
    for (const { path, bytes } of files) {
      if (path.endsWith("\\")) volume.makeFolder(path.slice(0, -1), modified);
      else volume.writeFile(path, bytes, { modified });
    }
  } catch (error) {
    throw error instanceof OracleError && error.code === "too-large" ? doesNotFit(where, plan, volume) : error;
  }
  volume.flush();
  return { device, geometry };
}

/** DOS 1 takes only a deleted entry to be free. */
function deletedEntries(count: number): Uint8Array {
  return new Uint8Array(count * SLOT_BYTES).map((_, index) => (index % SLOT_BYTES === 0 ? DELETED : 0));
}

function formatHardDisk(megabytes: number): { volume: Volume; geometry: Geometry } {
  const { heads, sectors } = standardGeometry(megabytes * MEGABYTE_SECTORS);
  const geometry = { cylinders: Math.floor((megabytes * MEGABYTE_SECTORS) / (heads * sectors)), heads, sectors };
  const forFat16 = 2 ** Math.ceil(Math.log2(megabytes / MEGABYTES_PER_CLUSTER_SECTOR));
  const volume = createHardDisk(geometry, megabytes <= MAX_FAT12_MEGABYTES ? 8 : Math.max(4, forFat16));
  installBootCode(volume, NO_SYSTEM_SECTOR);
  return { volume, geometry };
}

function doesNotFit(where: string, { size, files }: NewDisk, { mount: { layout } }: Volume): OracleError {
  const { clusterBytes, clusters } = layout;
  const needed = files.reduce((sum, { bytes }) => sum + Math.ceil(bytes.length / clusterBytes) * clusterBytes, 0);
  const folders = needed > clusters * clusterBytes ? "" : ", and their folders more";
  return tooLarge(
    `The files of ${where} do not fit on a ${size} disk: they take ${needed} bytes in whole clusters${folders}, ` +
      `and it has room for ${clusters * clusterBytes}. Give a larger size, or fewer files.`,
  );
}

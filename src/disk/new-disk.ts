import { SECTOR_BYTES, type BlockDevice, type DosFile, type Geometry } from "../contract/block.js";
import type { DiskLayout, DiskPatch } from "../contract/drives.js";
import { OracleError, tooLarge } from "../contract/errors.js";
import { formatEmptyDisk } from "./empty-disk.js";
import { BPB, SLOT_BYTES } from "./fat/layout.js";
import { ATTRIBUTE, DELETED } from "./fat/slot.js";
import type { Volume } from "./fat/volume.js";
import { patchBootSector } from "./geometry.js";
import { applyPatch } from "./patch.js";

const DOS_1_SIZES = ["160K", "320K"];
/** The hidden file that takes up the room which a disk is not to have. */
const FILLER = { name: "FILLER", attributes: ATTRIBUTE.hidden };

export interface NewDisk {
  /** A floppy's, or megabytes such as `32M`. */
  size: string;
  files: DosFile[];
  /** The time of every file. */
  modified: string;
  /** DOS tells floppies apart by it. */
  serial: number;
  layout?: DiskLayout;
  patches?: DiskPatch[];
}

/** A newly formatted disk with files on it. `where` names it in errors. */
export function formatDisk(where: string, plan: NewDisk): { device: BlockDevice; geometry: Geometry } {
  const { size, files, modified, serial } = plan;
  const { volume, geometry } = formatEmptyDisk(where, size, plan.layout);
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
    fillUp(volume, plan);
  } catch (error) {
    throw error instanceof OracleError && error.code === "too-large" ? doesNotFit(where, plan, volume) : error;
  }
  volume.flush();
  for (const patch of plan.patches ?? []) applyPatch(where, volume, patch);
  return { device, geometry };
}

/** The clusters that stay free are the last. */
function fillUp(volume: Volume, { layout: { freeClusters = Infinity } = {}, modified }: NewDisk): void {
  const { table, layout } = volume.mount;
  const spare = freeClusters === Infinity ? 0 : table.countFree() - freeClusters;
  if (spare > 0) volume.allocateFile(FILLER.name, spare * layout.clusterBytes, { ...FILLER, modified });
}

/** DOS 1 takes only a deleted entry to be free. */
function deletedEntries(count: number): Uint8Array {
  return new Uint8Array(count * SLOT_BYTES).map((_, index) => (index % SLOT_BYTES === 0 ? DELETED : 0));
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

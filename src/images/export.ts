import { existsSync, statSync, truncateSync } from "node:fs";
import { SECTOR_BYTES, type BlockSource, type BootDisk, type Geometry } from "../contract/block.js";
import { refusal } from "../contract/errors.js";
import { copyOnWrite, placeSource } from "../disk/block.js";
import { checkDiskFile, openDiskFile } from "../disk/disk-file.js";
import { ATA_HEADS, diskBytes, restateGeometry, standardGeometry } from "../disk/geometry.js";
import { impliedTracks, readPartitions, resizePartition, writeChs } from "../disk/partitions.js";
import { writeSparse } from "../disk/sparse.js";
import { fillFileAtomic } from "../support/atomic.js";
import { writing } from "./store/writing.js";

const MAX_ATA_CYLINDERS = 16383;

/** Writes a raw hard disk of full length, with holes for its zeros, that QEMU boots with no geometry given. */
export async function exportDisk(stored: BootDisk, file: string, force = false): Promise<void> {
  if (existsSync(file)) checkReplaceable(file, force);
  const source = openDiskFile(stored);
  try {
    checkDiskFile(stored, source);
    const device = withGuessableGeometry(source, stored.geometry);
    await writing(file, "Name a file in a folder that you can write to and that has room.", () =>
      fillFileAtomic(file, async (temporary) => {
        await writeSparse(device, temporary);
        truncateSync(temporary, device.size);
      }),
    );
  } finally {
    source.close();
  }
}

/** The disk is renamed into place, which would do away with a device instead of writing to it. */
function checkReplaceable(file: string, force: boolean): void {
  if (!statSync(file).isFile()) throw refusal(`${file} is not a plain file. Name one.`);
  if (!force) throw refusal(`${file} exists. Add --force to replace it.`);
}

/**
 * A raw file carries no geometry. QEMU takes it from where the first partition ends if that gives 16 heads or fewer,
 * and otherwise from the size. A disk for which it would go wrong is restated in the geometry that its size gives.
 */
function withGuessableGeometry(source: BlockSource, own: Geometry): BlockSource {
  const [first, ...others] = readPartitions(source);
  const isPhysical = own.heads > 1 && own.heads <= ATA_HEADS && own.cylinders <= MAX_ATA_CYLINDERS;
  const geometry = isPhysical ? own : standardGeometry(source.size / SECTOR_BYTES);
  const device = copyOnWrite(placeSource(source, diskBytes(geometry)));
  if (geometry.heads !== own.heads || geometry.sectors !== own.sectors) restateGeometry(device, geometry);
  const implied = first && impliedTracks(device, first);
  if (first && (implied?.heads !== geometry.heads || implied.sectors !== geometry.sectors)) {
    const cylinder = geometry.heads * geometry.sectors;
    const end = Math.ceil((first.start + first.sectors) / cylinder) * cylinder;
    const aligned = { ...first, sectors: end - first.start };
    writeChs(device, aligned, geometry);
    if (others.every(({ start }) => start < first.start || start >= end)) resizePartition(device, aligned);
  }
  return device;
}

import { gunzipSync } from "node:zlib";
import { SECTOR_BYTES, type BlockSource, type Geometry } from "../contract/block.js";
import { DRIVE_LIMITS } from "../contract/drives.js";
import { OracleError, invalidImage } from "../contract/errors.js";
import { attempt } from "../support/attempt.js";
import { memoryDevice, placeSource, readCopy } from "./block.js";
import { ContainerError } from "./containers/container.js";
import { isGzip } from "./containers/gzip.js";
import { findDiskBytes, type OpenedDisk } from "./containers/index.js";
import { floppyGeometry, isHardDiskImage } from "./floppy-geometry.js";
import { floppyLayout } from "./floppy.js";
import { diskBytes } from "./geometry.js";
import { adoptDataDisk } from "./hard-disk.js";

const MIN_HARD_DISK_BYTES = 1024 * 1024;
const MAX_NAMED = 3;

export interface DriveImage {
  device: BlockSource;
  geometry: Geometry;
  /** What it takes in memory. */
  heldBytes: number;
}

type Found = Pick<OpenedDisk, "source" | "geometry">;

/** The floppy in a file of any format that import reads. `label` names the file in errors. */
export async function openFloppyImage(bytes: Uint8Array, label: string): Promise<DriveImage> {
  const { source, geometry: stated } = await onlyDisk(bytes, label);
  if (isHardDiskImage(source)) {
    throw refused(label, `is a hard disk image, of ${source.size} bytes, and no floppy. Give it as drive D.`);
  }
  const geometry = floppyGeometry(source, stated);
  if (!geometry) {
    const sizes = "its boot sector describes none, and none has that size. It may be cut short";
    throw refused(label, `has ${source.size} bytes, and is no floppy: ${sizes}. Give the whole image.`);
  }
  const size = diskBytes(geometry);
  const needed = stated ? 0 : (floppyLayout(source)?.bytes ?? size);
  if (source.size < needed) {
    throw refused(label, `is cut short: it has ${source.size} of its ${needed} bytes. Give the whole image.`);
  }
  return { device: memoryDevice(readCopy(placeSource(source, size), 0, size)), geometry, heldBytes: size };
}

/** The same for a hard disk, which may be blank. */
export async function openHardDiskImage(bytes: Uint8Array, label: string): Promise<DriveImage> {
  const { source, geometry } = await onlyDisk(bytes, label);
  if (!isHardDiskImage(source) && floppyLayout(source) && floppyGeometry(source, geometry)) {
    throw refused(label, "is a floppy image, and D is a hard disk. Give it as drive A or B.");
  }
  try {
    const disk = adoptDataDisk(source);
    if (source.size < MIN_HARD_DISK_BYTES && !isHardDiskImage(source)) {
      throw invalidImage(`It has no FAT volume, and only ${source.size} bytes: it may be cut short.`);
    }
    return { ...disk, heldBytes: Math.max(bytes.length, Math.min(source.size, DRIVE_LIMITS.driveBytes)) };
  } catch (error) {
    if (!(error instanceof OracleError) || error instanceof ContainerError) throw error;
    throw refused(label, `cannot be used. ${error.message} Give the whole image.`);
  }
}

async function onlyDisk(bytes: Uint8Array, label: string): Promise<Found> {
  const { disks, refusal } = await findDiskBytes(bytes, label, DRIVE_LIMITS.driveBytes);
  if (disks.length === 1) return disks[0]!;
  if (disks.length > 1) {
    const names = disks.slice(0, MAX_NAMED).map((disk) => disk.label.slice(label.length + 1));
    const more = disks.length > MAX_NAMED ? ", ..." : "";
    throw refused(
      label,
      `holds ${disks.length} disks (${names.join(", ")}${more}), and a drive takes one. Give just that.`,
    );
  }
  const blank = blankDisk(bytes);
  if (blank) return { source: memoryDevice(blank) };
  throw bytes.length > 0 && floppyLayout(memoryDevice(bytes))
    ? refused(label, `is cut short: it has only ${bytes.length} bytes. Give the whole image.`)
    : refusal;
}

/** Nothing marks a disk that was never formatted, but that it is whole sectors and starts with an empty one. */
function blankDisk(bytes: Uint8Array): Uint8Array | undefined {
  const raw = isGzip(bytes) ? attempt(() => gunzipSync(bytes, { maxOutputLength: DRIVE_LIMITS.driveBytes })) : bytes;
  if (!raw) return undefined;
  const isBlank = raw.subarray(0, SECTOR_BYTES).every((byte) => byte === raw[0]);
  return raw.length > 0 && raw.length % SECTOR_BYTES === 0 && isBlank ? raw : undefined;
}

function refused(label: string, fault: string): OracleError {
  return invalidImage(`"${label}" ${fault}`);
}

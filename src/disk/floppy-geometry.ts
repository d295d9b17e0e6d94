import { SECTOR_BYTES, type BlockSource, type Geometry } from "../contract/block.js";
import { HARD_DISK_MEDIA } from "./fat/format.js";
import { BPB, readLayout } from "./fat/layout.js";
import { findBootVolume } from "./fat/volume.js";
import { FLOPPY_FORMATS, MAX_FLOPPY_BYTES, floppyLayout } from "./floppy.js";
import { diskBytes } from "./geometry.js";

const MAX_CYLINDERS = 84;
const MAX_SECTORS = 36;
/** Beside DOS's own formats: 640K, 800K, and the 1680K and 1720K of distribution disks. */
const KNOWN: Geometry[] = [
  ...Object.values(FLOPPY_FORMATS).map(({ geometry }) => geometry),
  { cylinders: 80, heads: 2, sectors: 8 },
  { cylinders: 80, heads: 2, sectors: 10 },
  { cylinders: 80, heads: 2, sectors: 21 },
  { cylinders: 82, heads: 2, sectors: 21 },
];

/**
 * The tracks of a floppy image, or nothing if it is not one. `stated` is what its container says. The image may be
 * shorter than the geometry, which its boot sector then gave, or have a few bytes more.
 */
export function floppyGeometry(source: BlockSource, stated?: Geometry): Geometry | undefined {
  if (stated) return isFloppy(stated) ? stated : undefined;
  const described = describedGeometry(source);
  if (described && diskBytes(described) >= source.size) return described;
  const bySize = KNOWN.find((geometry) => diskBytes(geometry) === source.size);
  if (bySize || !described) return bySize;
  return source.size <= diskBytes({ ...described, cylinders: MAX_CYLINDERS }) ? described : undefined;
}

/** Whether it has a partition with a FAT volume, is a hard disk's bare volume, or is larger than any floppy. */
export function isHardDiskImage(source: BlockSource): boolean {
  if (source.size > diskBytes({ cylinders: MAX_CYLINDERS, heads: 2, sectors: MAX_SECTORS })) return true;
  const bare = readLayout(source, 0);
  if (bare) return bare.bytes > MAX_FLOPPY_BYTES || source.read(BPB.media, 1)[0] === HARD_DISK_MEDIA;
  return findBootVolume(source) !== undefined;
}

function describedGeometry(source: BlockSource): Geometry | undefined {
  const layout = floppyLayout(source);
  if (!layout) return undefined;
  const { heads, trackSectors: sectors, bytes } = layout;
  const geometry = { cylinders: Math.ceil(bytes / SECTOR_BYTES / (heads * sectors)), heads, sectors };
  return isFloppy(geometry) ? geometry : KNOWN.find((known) => diskBytes(known) === bytes);
}

function isFloppy({ cylinders, heads, sectors }: Geometry): boolean {
  return cylinders <= MAX_CYLINDERS && heads <= 2 && sectors <= MAX_SECTORS;
}

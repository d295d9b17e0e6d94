import { SECTOR_BYTES, type BlockDevice, type BlockSource, type Geometry } from "../contract/block.js";
import { invalidImage } from "../contract/errors.js";
import { copyOnWrite, placeSource } from "./block.js";
import { MBR_CODE } from "./boot/assembled.js";
import { partitionAround, setBootDrive } from "./boot/boot-code.js";
import { BPB, readLayout, type Layout } from "./fat/layout.js";
import { findBootVolume, type BootVolume } from "./fat/volume.js";
import { diskBytes, MAX_HEADS, MAX_SECTORS, patchBootSector, restateGeometry, standardGeometry } from "./geometry.js";
import { activate, impliedTracks, readPartitions, startsAtItsChs } from "./partitions.js";

const MAX_CYLINDERS = 0xffff;

export interface HardDiskImage {
  device: BlockDevice;
  geometry: Geometry;
  /** The user's own bytes, without the padding that containers add. */
  original: BlockSource;
}

/**
 * An installed hard disk, or a bare volume with a partition table put around it; nothing if it has no FAT volume.
 * Only what a boot needs is changed, and that in memory.
 */
export function adoptBootDisk(source: BlockSource): HardDiskImage | undefined {
  const volume = findBootVolume(source);
  const bare = readLayout(source, 0);
  return volume ? adoptPartitioned(source, volume) : bare && adoptBareVolume(source, bare);
}

/** A disk that has no FAT volume, as it is: it can be booted, to see what it says. */
export function adoptUnknownDisk(source: BlockSource): HardDiskImage {
  const geometry = standardGeometry(Math.ceil(source.size / SECTOR_BYTES));
  return { original: source, device: copyOnWrite(placeSource(source, diskBytes(geometry))), geometry };
}

/** A second hard disk, which need not boot or be formatted. It changes only where DOS could not find its volume. */
export function adoptDataDisk(source: BlockSource): Omit<HardDiskImage, "original"> {
  const volume = findBootVolume(source);
  const bare = volume ? undefined : readLayout(source, 0);
  if (bare) return adoptBareVolume(source, bare);
  const size = source.size - (source.size % SECTOR_BYTES);
  const { heads, sectors } = standardGeometry(size / SECTOR_BYTES);
  const geometry = volume ? fitPartitioned(source, volume) : fitGeometry({ heads, sectors }, size, 1)!;
  const device = copyOnWrite(placeSource(source, size));
  if (volume) agreeOnGeometry(device, volume, geometry);
  return { device, geometry };
}

function adoptPartitioned(source: BlockSource, volume: BootVolume): HardDiskImage {
  const geometry = fitPartitioned(source, volume);
  const original = placeSource(source, diskBytes(geometry));
  const device = copyOnWrite(original);
  agreeOnGeometry(device, volume, geometry);
  if (device.read(0, MBR_CODE.length).every((byte) => byte === 0)) device.write(0, MBR_CODE);
  if (!readPartitions(source).some(({ active }) => active)) activate(device, volume.partition);
  return { original, device, geometry };
}

function fitPartitioned(source: BlockSource, { partition, layout }: BootVolume): Geometry {
  const partitions = readPartitions(source);
  const end = Math.max(
    layout.offset + layout.bytes,
    ...partitions.map(({ start, sectors }) => (start + sectors) * SECTOR_BYTES),
  );
  checkLength(source, end);
  const stated = { heads: layout.heads, sectors: layout.trackSectors };
  return (
    fitGeometry(stated, source.size, end) ??
    fitGeometry(impliedTracks(source, partition), source.size, end) ??
    standardGeometry(Math.ceil(source.size / SECTOR_BYTES))
  );
}

/** Tools that make images on a host often leave these fields out, or disagree with each other on the geometry. */
function agreeOnGeometry(device: BlockDevice, { partition, layout }: BootVolume, geometry: Geometry): void {
  const agrees = layout.heads === geometry.heads && layout.trackSectors === geometry.sectors;
  if (!agrees || !startsAtItsChs(device, partition, geometry)) restateGeometry(device, geometry);
  patchBootSector(device, partition.start, (sector) => {
    if (sector.readUInt16LE(BPB.hiddenSectors) === 0) placeBootSector(sector, partition.start);
  });
}

function adoptBareVolume(source: BlockSource, layout: Layout): HardDiskImage {
  checkLength(source, layout.bytes);
  const original = placeSource(source, layout.bytes);
  const start = MAX_SECTORS;
  const geometry = standardGeometry(start + layout.bytes / SECTOR_BYTES);
  const device = copyOnWrite(placeSource(original, diskBytes(geometry), start * SECTOR_BYTES));
  partitionAround(device, geometry, { ...layout, offset: start * SECTOR_BYTES });
  restateGeometry(device, geometry);
  patchBootSector(device, start, (sector) => placeBootSector(sector, start));
  return { original, device, geometry };
}

function placeBootSector(sector: Buffer, start: number): void {
  sector.writeUInt32LE(start, BPB.hiddenSectors);
  setBootDrive(sector);
}

/** Whole cylinders: all that the file has, and at least those that its partitions reach into. */
function fitGeometry({ heads, sectors }: Omit<Geometry, "cylinders">, size: number, end: number): Geometry | undefined {
  if (heads < 1 || heads > MAX_HEADS || sectors < 1 || sectors > MAX_SECTORS) return undefined;
  const cylinderBytes = heads * sectors * SECTOR_BYTES;
  const cylinders = Math.max(Math.floor(size / cylinderBytes), Math.ceil(end / cylinderBytes));
  return cylinders <= MAX_CYLINDERS ? { cylinders, heads, sectors } : undefined;
}

function checkLength({ size }: BlockSource, needed: number): void {
  if (size < needed) throw invalidImage(`It is cut short: it has ${size} of its ${needed} bytes.`);
}

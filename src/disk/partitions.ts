import { SECTOR_BYTES, type BlockDevice, type BlockSource, type Geometry } from "../contract/block.js";
import { readCopy } from "./block.js";

export const PARTITION_TYPE = { fat12: 0x01, smallFat16: 0x04, fat16: 0x06, fat32: 0x0b } as const;
export const SIGNATURE_OFFSET = 0x1fe;
export const BOOT_SIGNATURE = 0xaa55;
export const BIOS_CYLINDERS = 1024;

const FAT_TYPES = new Set([0x01, 0x04, 0x06, 0x0b, 0x0c, 0x0e]);
const EXTENDED_TYPE = 0x05;
const EXTENDED_TYPES = new Set([EXTENDED_TYPE, 0x0f]);
const TABLE_OFFSET = 0x1be;
const ENTRY_BYTES = 16;
const ENTRY = { flag: 0, firstChs: 1, type: 4, lastChs: 5, start: 8, sectors: 12 } as const;
const ACTIVE = 0x80;
const MAX_LOGICAL_DRIVES = 24;

export interface Partition {
  /** The byte offset on the disk of its entry in a partition table. */
  entry: number;
  active: boolean;
  type: number;
  /** Its first sector, counted from the start of the disk. */
  start: number;
  sectors: number;
}

/** The primary partitions: none if the first sector is not a partition table. */
export function readPartitions(disk: BlockSource): Partition[] {
  return readTable(disk, 0, () => 0);
}

/** The entries of the tables chained inside the extended partition: logical drives, and the links between them. */
export function readLogicalPartitions(disk: BlockSource): Partition[] {
  const extended = readPartitions(disk).find(isExtended);
  const found: Partition[] = [];
  let link = extended;
  for (let count = 0; extended && link && count < MAX_LOGICAL_DRIVES; count++) {
    const { start } = link;
    const table = readTable(disk, start, (type) => (EXTENDED_TYPES.has(type) ? extended.start : start));
    found.push(...table);
    link = table.find(isExtended);
  }
  return found;
}

/** The partition that DOS calls C:: the active FAT one, else the first. */
export function findBootPartition(disk: BlockSource): Partition | undefined {
  const candidates = readPartitions(disk).filter(isFatPartition);
  return candidates.find(({ active }) => active) ?? candidates[0];
}

export function isFatPartition({ type }: Partition): boolean {
  return FAT_TYPES.has(type);
}

/** Writes a table of one active partition. */
export function writePartitionTable(
  disk: BlockDevice,
  geometry: Geometry,
  { type, start, sectors }: Pick<Partition, "type" | "start" | "sectors">,
): void {
  const table = Buffer.alloc(SECTOR_BYTES - TABLE_OFFSET);
  table[ENTRY.type] = type;
  table.writeUInt32LE(start, ENTRY.start);
  table.writeUInt32LE(sectors, ENTRY.sectors);
  table.writeUInt16LE(BOOT_SIGNATURE, SIGNATURE_OFFSET - TABLE_OFFSET);
  disk.write(TABLE_OFFSET, table);
  const partition = { entry: TABLE_OFFSET, active: true, type, start, sectors };
  activate(disk, partition);
  writeChs(disk, partition, geometry);
}

/** Makes the only partition a logical drive, in an extended partition whose own table is on the track before it. */
export function makeLogical(disk: BlockDevice, geometry: Geometry): void {
  const [{ start, sectors }] = readPartitions(disk) as [Partition];
  const track = geometry.sectors;
  const table = readCopy(disk, 0, SECTOR_BYTES).fill(0, 0, TABLE_OFFSET + ENTRY.firstChs);
  table.writeUInt32LE(track, TABLE_OFFSET + ENTRY.start);
  disk.write((start - track) * SECTOR_BYTES, table);
  writePartitionTable(disk, geometry, { type: EXTENDED_TYPE, start: start - track, sectors: sectors + track });
  disk.write(TABLE_OFFSET + ENTRY.flag, Uint8Array.of(0));
}

export function activate(disk: BlockDevice, { entry }: Partition): void {
  disk.write(entry + ENTRY.flag, Uint8Array.of(ACTIVE));
}

export function resizePartition(disk: BlockDevice, { entry, sectors }: Partition): void {
  const field = Buffer.alloc(4);
  field.writeUInt32LE(sectors);
  disk.write(entry + ENTRY.sectors, field);
}

/** Restates in cylinders, heads and sectors where a partition lies. */
export function writeChs(disk: BlockDevice, { entry, start, sectors }: Partition, geometry: Geometry): void {
  disk.write(entry + ENTRY.firstChs, encodeChs(start, geometry));
  disk.write(entry + ENTRY.lastChs, encodeChs(start + sectors - 1, geometry));
}

/** Whether a BIOS of this geometry finds the partition's first sector where its entry says. */
export function startsAtItsChs(disk: BlockSource, { entry, start }: Partition, geometry: Geometry): boolean {
  return Buffer.compare(disk.read(entry + ENTRY.firstChs, 3), encodeChs(start, geometry)) === 0;
}

/** The heads and sectors of the disk, if the partition ends with a cylinder, as FDISK makes it. */
export function impliedTracks(disk: BlockSource, { entry }: Partition): Omit<Geometry, "cylinders"> {
  const [head = 0, sector = 0] = disk.read(entry + ENTRY.lastChs, 2);
  return { heads: head + 1, sectors: sector & 0x3f };
}

export function hasBootSignature(disk: BlockSource, sector = 0): boolean {
  const offset = sector * SECTOR_BYTES + SIGNATURE_OFFSET;
  return offset + 2 <= disk.size && readCopy(disk, offset, 2).readUInt16LE() === BOOT_SIGNATURE;
}

function readTable(disk: BlockSource, sector: number, originOf: (type: number) => number): Partition[] {
  if (!hasBootSignature(disk, sector)) return [];
  const partitions: Partition[] = [];
  for (let index = 0; index < 4; index++) {
    const entry = sector * SECTOR_BYTES + TABLE_OFFSET + index * ENTRY_BYTES;
    const bytes = readCopy(disk, entry, ENTRY_BYTES);
    const flag = bytes.readUInt8(ENTRY.flag);
    if (flag !== 0 && flag !== ACTIVE) return [];
    const type = bytes.readUInt8(ENTRY.type);
    const start = bytes.readUInt32LE(ENTRY.start);
    const sectors = bytes.readUInt32LE(ENTRY.sectors);
    if (type === 0 || start === 0 || sectors === 0) continue;
    partitions.push({ entry, active: flag === ACTIVE, type, start: originOf(type) + start, sectors });
  }
  return partitions;
}

function isExtended({ type }: Partition): boolean {
  return EXTENDED_TYPES.has(type);
}

function encodeChs(lba: number, { heads, sectors }: Geometry): Uint8Array {
  const reachable = Math.min(lba, BIOS_CYLINDERS * heads * sectors - 1);
  const track = Math.floor(reachable / sectors);
  const cylinder = Math.floor(track / heads);
  return Uint8Array.of(track % heads, ((reachable % sectors) + 1) | ((cylinder >> 8) << 6), cylinder & 0xff);
}

import { MAX_CYLINDERS, MAX_TRACK_BYTES, type FloppyDisk, type Sector } from "../drives/floppy-disk.js";

/** The bits of the status registers in a result. */
export const ST0 = { head: 0x04, equipmentCheck: 0x10, seekEnd: 0x20, abnormal: 0x40, invalid: 0x80, polled: 0xc0 };
const ST1 = { noAddressMark: 0x01, notWritable: 0x02, noData: 0x04, overrun: 0x10, crc: 0x20, endOfCylinder: 0x80 };
const ST2 = { wrongCylinder: 0x10, dataCrc: 0x20 };
const MODIFIER = { mfm: 0x40, multiTrack: 0x80 };
const SMALLEST_SECTOR = 128;
const LARGEST_SIZE_CODE = 7;
const ID_BYTES = 4;

/** A turning disk under the heads. */
export interface Track {
  disk: FloppyDisk;
  cylinder: number;
  /** Whether the controller's data rate is the one at which the disk was written. */
  isAtRate: boolean;
  onSector(kind: "read" | "write", head: number, id: number): void;
}

/** Moves bytes to or from the host, by DMA or through the data port. It ends early if it overruns. */
export type Channel = (bytes: Uint8Array) => "more" | "last" | "overrun";

/** The seven bytes of a result. */
export type Result = number[];

/** READ DATA and WRITE DATA: goes from sector to sector until the channel or the track ends. */
export function transferSectors(kind: "read" | "write", command: number[], track: Track, channel: Channel): Result {
  const [opcode = 0, select = 0] = command;
  const [, , , , , size = 0, lastId = 0] = command;
  let [, , c = 0, h = 0, r = 0] = command;
  let head = headOf(select);
  const end = (st1 = 0, st2 = 0): Result => [statusOf(select, head, st1), st1, st2, c, h, r, size];
  const { disk, cylinder } = track;
  if (kind === "write" && disk.medium.readOnly) return end(ST1.notWritable);
  for (;;) {
    const sectors = sectorsUnder(head, opcode, track);
    if (sectors.length === 0) return end(ST1.noAddressMark);
    if (c !== cylinder) return end(ST1.noData, ST2.wrongCylinder);
    const sector = sectors.find(({ id, bytes }) => h === head && id === r && bytes.length === sectorBytes(size));
    if (!sector) return end(ST1.noData);
    const address = { cylinder, head, id: r };
    // A write that ends inside a sector fills the rest with zeros.
    const bytes = kind === "read" ? new Uint8Array(sector.bytes) : new Uint8Array(sector.bytes.length);
    const flow = channel(bytes);
    if (flow === "overrun") return end(ST1.overrun);
    if (disk.isBad(address)) return end(ST1.crc, ST2.dataCrc);
    if (kind === "write") disk.writeSector(address, bytes);
    track.onSector(kind, head, r);

    const isTrackEnd = r === lastId;
    const isCylinderEnd = isTrackEnd && !(opcode & MODIFIER.multiTrack && head === 0);
    r = isTrackEnd ? 1 : (r + 1) & 0xff;
    if (isTrackEnd && opcode & MODIFIER.multiTrack) h ^= 1;
    if (isCylinderEnd) c++;
    if (flow === "last") return end();
    if (isCylinderEnd) return end(ST1.endOfCylinder);
    if (isTrackEnd) head = 1;
  }
}

/** READ ID. `turn` is the part of a turn that the disk has made since its index. */
export function readId([opcode = 0, select = 0]: number[], track: Track, turn: number): Result {
  const head = headOf(select);
  const sectors = sectorsUnder(head, opcode, track);
  const sector = sectors[Math.floor(turn * sectors.length)];
  if (!sector) return [statusOf(select, head, ST1.noAddressMark), ST1.noAddressMark, 0, 0, 0, 0, 0];
  return [
    statusOf(select, head, 0),
    0,
    0,
    track.cylinder,
    head,
    sector.id,
    Math.log2(sector.bytes.length / SMALLEST_SECTOR),
  ];
}

/** FORMAT TRACK. Gives nothing for a layout that a disk here cannot hold: another track's numbers, or too many bytes. */
export function formatTrack(command: number[], track: Track, channel: Channel): Result | undefined {
  const [opcode = 0, select = 0, size = 0, count = 0, , fill = 0] = command;
  const { disk, cylinder } = track;
  const head = headOf(select);
  const ids = new Uint8Array(count * ID_BYTES);
  const end = (st1: number): Result => [statusOf(select, head, st1), st1, 0, cylinder, head, 1, size];
  if (disk.medium.readOnly) return end(ST1.notWritable);
  if (
    count === 0 ||
    cylinder >= MAX_CYLINDERS ||
    count * sectorBytes(size) > MAX_TRACK_BYTES ||
    !(opcode & MODIFIER.mfm)
  )
    return undefined;
  if (channel(ids) === "overrun") return end(ST1.overrun);
  const sectors: Sector[] = [];
  for (let at = 0; at < ids.length; at += ID_BYTES) {
    const [c, h, id = 0, n] = ids.subarray(at);
    if (c !== cylinder || h !== head || n !== size) return undefined;
    sectors.push({ id, bytes: new Uint8Array(sectorBytes(size)).fill(fill) });
  }
  disk.formatTrack(cylinder, head, sectors);
  for (const { id } of sectors) track.onSector("write", head, id);
  return end(0);
}

function sectorsUnder(head: number, opcode: number, { disk, cylinder, isAtRate }: Track): readonly Sector[] {
  return isAtRate && opcode & MODIFIER.mfm ? disk.track(cylinder, head) : [];
}

function sectorBytes(sizeCode: number): number {
  return SMALLEST_SECTOR << Math.min(sizeCode, LARGEST_SIZE_CODE);
}

function headOf(select: number): number {
  return select & ST0.head ? 1 : 0;
}

function statusOf(select: number, head: number, st1: number): number {
  return (st1 ? ST0.abnormal : 0) | (head ? ST0.head : 0) | (select & 3);
}

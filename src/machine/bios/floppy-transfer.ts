import { SECTOR_BYTES } from "../../contract/block.js";
import type { FloppyDriveDescription } from "../description.js";
import { DIRECTION } from "../devices/dma.js";
import { FLOPPY_DMA_CHANNEL } from "../devices/floppy-controller.js";
import { MAX_CYLINDERS, MAX_TRACK_BYTES, type FloppyDisk, type SectorAddress } from "../drives/floppy-disk.js";
import { linear } from "../registers.js";
import type { BiosCall, Faulted } from "./call.js";
import { DISK_STATUS } from "./disk-status.js";
import { PARAMETER } from "./floppy-tables.js";

export interface FloppyResult {
  status: number;
  /** By default AH is the status, and AL is kept. */
  ah?: number;
  al?: number;
  /** How many passed under the head. */
  sectors?: number;
}

const DMA_DIRECTIONS = { read: DIRECTION.toMemory, write: DIRECTION.fromMemory, verify: DIRECTION.verify };
const DMA_PAGE_BYTES = 0x10000;
const PARAMETER_VECTOR = 0x1e;
/** Cylinder, head, sector number and size code. */
const ADDRESS_MARK = { bytes: 4, id: 2, size: 3 };

/** Gives the disk if it can be used. A change is reported once, by the first call that meets it. */
export function checkDisk(
  { drives: { floppies } }: BiosCall,
  { name }: FloppyDriveDescription,
): { status: number; disk?: FloppyDisk } {
  const disk = floppies.use(name);
  if (!disk) return { status: DISK_STATUS.notReady };
  if (!floppies.isChanged(name)) return { status: DISK_STATUS.ok, disk };
  floppies.resetChangeLine(name);
  return { status: DISK_STATUS.diskChanged };
}

/** AH=02h, 03h and 04h. AL returns the number of sectors that were done. */
export function transferSectors(
  call: BiosCall,
  drive: FloppyDriveDescription,
  kind: "read" | "write" | "verify",
): FloppyResult | Faulted {
  const { memory } = call;
  const { ax, bx, cx, dx, es } = call.registers.all();
  const count = ax & 0xff;
  let buffer = linear(es, bx);
  if (count === 0) return { status: DISK_STATUS.badCommand, al: 0 };
  if (kind !== "verify" && (buffer % DMA_PAGE_BYTES) + count * SECTOR_BYTES > DMA_PAGE_BYTES) {
    return { status: DISK_STATUS.dmaBoundary, al: 0 };
  }
  let address = { cylinder: cx >> 8, head: dx >> 8, id: cx & 0xff };
  const end = (status: number, done = 0): FloppyResult => {
    const lengths = [count * SECTOR_BYTES, done * SECTOR_BYTES] as const;
    call.dma.showTransfer(FLOPPY_DMA_CHANNEL, DMA_DIRECTIONS[kind], linear(es, bx), ...lengths);
    call.floppyController.showTransfer(dx & 0xff, address.cylinder);
    return { status, al: done, sectors: done };
  };
  const { status, disk } = checkDisk(call, drive);
  if (!disk) return end(status);
  if (kind === "write" && disk.medium.readOnly) return end(DISK_STATUS.writeProtected);

  for (let done = 0; done < count; done++) {
    if (done > 0) address = nextSector(call, disk, address);
    const bytes = disk.readSector(address);
    if (!bytes) return end(DISK_STATUS.sectorNotFound, done);
    if (disk.isBad(address)) return end(DISK_STATUS.crcError, done);
    if (kind === "verify") continue;
    const fault = memory.faultIn(buffer, bytes.length, kind === "read" ? "write" : "read");
    if (fault) return { fault };
    if (kind === "read") memory.write(buffer, bytes);
    else disk.writeSector(address, new Uint8Array(memory.load(buffer, bytes.length)));
    buffer += bytes.length;
    call.drives.reportSector(drive.name, kind, address);
  }
  return end(DISK_STATUS.ok, count);
}

/** AH=05h. ES:BX points to the address marks. */
export function formatTrack(call: BiosCall, drive: FloppyDriveDescription): FloppyResult | Faulted {
  const { memory, registers, drives } = call;
  const { ax, bx, cx, dx, es } = registers.all();
  const { status, disk } = checkDisk(call, drive);
  if (!disk) return { status };
  if (disk.medium.readOnly) return { status: DISK_STATUS.writeProtected };

  const parameters = memory.pointer(4 * PARAMETER_VECTOR);
  const tableFault = memory.faultIn(parameters, PARAMETER.fillByte + 1, "read");
  if (tableFault) return { fault: tableFault };
  const table = memory.load(parameters, PARAMETER.fillByte + 1);
  // An IBM BIOS takes the count from the parameter table, so older callers leave 0 or 1 in AL.
  const count = (ax & 0xff) > 1 ? ax & 0xff : table.readUInt8(PARAMETER.trackSectors);
  const fault = memory.faultIn(linear(es, bx), count * ADDRESS_MARK.bytes, "read");
  if (fault) return { fault };
  const marks = Array.from({ length: count }, (_, index) => {
    const mark = memory.load(linear(es, bx) + index * ADDRESS_MARK.bytes, ADDRESS_MARK.bytes);
    return { id: mark.readUInt8(ADDRESS_MARK.id), length: 128 << (mark.readUInt8(ADDRESS_MARK.size) & 7) };
  });
  const [cylinder, head] = [cx >> 8, dx >> 8];
  const trackBytes = marks.reduce((sum, { length }) => sum + length, 0);
  if (cylinder >= MAX_CYLINDERS || head > 1 || count === 0 || trackBytes > MAX_TRACK_BYTES) {
    return { status: DISK_STATUS.badCommand };
  }
  const fill = table.readUInt8(PARAMETER.fillByte);
  const sectors = marks.map(({ id, length }) => ({ id, bytes: new Uint8Array(length).fill(fill) }));
  disk.formatTrack(cylinder, head, sectors);
  const length = count * ADDRESS_MARK.bytes;
  call.dma.showTransfer(FLOPPY_DMA_CHANNEL, DIRECTION.fromMemory, linear(es, bx), length, length);
  call.floppyController.showTransfer(dx & 0xff, cylinder);
  for (const { id } of marks) drives.reportSector(drive.name, "write", { cylinder, head, id });
  return { status: DISK_STATUS.ok, sectors: count };
}

/** The controller goes on from side 0 to side 1. Many boot sectors count on QEMU's going on to the next cylinder too. */
function nextSector(call: BiosCall, disk: FloppyDisk, { cylinder, head, id }: SectorAddress): SectorAddress {
  const sameTrack = { cylinder, head, id: id + 1 };
  const otherSide = { cylinder, head: 1, id: 1 };
  const nextCylinder = { cylinder: cylinder + 1, head: 0, id: 1 };
  if (disk.readSector(sameTrack)) return sameTrack;
  if (head === 0 && disk.readSector(otherSide)) return otherSide;
  if (disk.readSector(nextCylinder)) call.drives.noteGap("floppy-cylinder");
  return nextCylinder;
}

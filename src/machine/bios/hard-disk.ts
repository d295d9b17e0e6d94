import { SECTOR_BYTES } from "../../contract/block.js";
import type { HardDiskName } from "../description.js";
import { sectorNumber } from "../drives/floppy-disk.js";
import type { PageFault } from "../memory.js";
import { FLAG, linear } from "../registers.js";
import { CALL_INSTRUCTIONS, commonFault, setReturnFlag, type BiosCall, type Faulted, type Served } from "./call.js";
import { BDA } from "./data-area.js";
import { DISK_STATUS, SECTOR_INSTRUCTIONS } from "./disk-status.js";

interface Operation {
  name: HardDiskName;
  kind: "read" | "write" | "verify" | "format";
  sector: number;
  count: number;
  buffer: number;
  /** The address of the packet, for a call by LBA. */
  packet?: number;
}

const NAMES: Record<number, HardDiskName> = { 0x80: "C", 0x81: "D" };
const BY_CHS: Record<number, Operation["kind"]> = { 0x02: "read", 0x03: "write", 0x04: "verify", 0x05: "format" };
const BY_LBA: Record<number, Operation["kind"]> = { 0x42: "read", 0x43: "write", 0x44: "verify" };
const PACKET = { count: 2, offset: 4, segment: 6, sector: 8, sectorHigh: 12, bytes: 16 };
const MAX_SECTORS = 127;

/** INT 13h: reads and writes of a hard disk that succeed. */
export function hardDiskShortcut(call: BiosCall): Served | undefined {
  const operation = packetFault(call) ? undefined : describeOperation(call);
  if (operation?.kind !== "read" && operation?.kind !== "write") return undefined;
  const { count } = operation;
  if (count > MAX_SECTORS || bufferFault(call, operation, count)) return undefined;
  call.diskControllers.showTransfer(operation.name, operation.sector + count);
  return finish(call, operation, count, DISK_STATUS.ok);
}

/** INT 13h: the calls that meet write protection or a bad sector, of which the IDE controller knows nothing. */
export function hardDiskFault(call: BiosCall): Served | Faulted | undefined {
  if (!call.drives.hasHardDiskFaults) return undefined;
  const early = commonFault(call) ?? packetFault(call);
  if (early) return { fault: early };
  const operation = describeOperation(call);
  if (!operation) return undefined;
  const { name, kind, sector, count } = operation;
  const disk = call.drives.hardDisks[name];
  if (disk.medium.readOnly && (kind === "write" || kind === "format")) {
    return finish(call, operation, 0, DISK_STATUS.writeProtected);
  }
  const bad = kind === "format" ? undefined : disk.firstBadSector(sector, count);
  if (bad === undefined) return undefined;
  const fault = bufferFault(call, operation, bad - sector);
  return fault ? { fault } : finish(call, operation, bad - sector, DISK_STATUS.crcError);
}

function packetFault({ registers, memory }: BiosCall): PageFault | undefined {
  if (!BY_LBA[registers.ax >> 8]) return undefined;
  const { ds, si } = registers.all();
  return memory.faultIn(linear(ds, si), PACKET.bytes, "write");
}

function bufferFault({ memory }: BiosCall, { kind, buffer }: Operation, sectors: number): PageFault | undefined {
  if (kind === "verify") return undefined;
  return memory.faultIn(buffer, sectors * SECTOR_BYTES, kind === "read" ? "write" : "read");
}

/** Transfers the first `done` sectors, and returns `status`. */
function finish(call: BiosCall, operation: Operation, done: number, status: number): Served {
  const { memory, drives, registers } = call;
  const { name, kind, sector, buffer, packet } = operation;
  const disk = drives.guestDevice(name);
  const [offset, length] = [sector * SECTOR_BYTES, done * SECTOR_BYTES];
  if (done > 0 && kind === "read") memory.write(buffer, disk.read(offset, length));
  if (done > 0 && kind === "write") disk.write(offset, memory.load(buffer, length));
  if (packet !== undefined && status !== DISK_STATUS.ok) memory.setWord(packet + PACKET.count, done);
  registers.set({ ax: (status << 8) | (packet === undefined ? done : registers.ax & 0xff) });
  memory.setByte(BDA.diskStatus, status);
  memory.setByte(BDA.diskInterrupt, 0);
  setReturnFlag(call, FLAG.carry, status !== DISK_STATUS.ok);
  return { instructions: CALL_INSTRUCTIONS + SECTOR_INSTRUCTIONS * done, hasEffect: true };
}

/** Nothing unless the call names sectors, all of which are on a hard disk. */
function describeOperation({ registers, memory, drives }: BiosCall): Operation | undefined {
  const { ax, bx, cx, dx, si, ds, es } = registers.all();
  const name = NAMES[dx & 0xff];
  if (!name) return undefined;
  const { size, medium } = drives.hardDisks[name];
  const checked = (operation: Operation): Operation | undefined =>
    operation.count > 0 && (operation.sector + operation.count) * SECTOR_BYTES <= size ? operation : undefined;

  const lbaKind = BY_LBA[ax >> 8];
  if (lbaKind) {
    const packet = linear(ds, si);
    const fields = memory.load(packet, PACKET.bytes);
    if (fields.readUInt32LE(PACKET.sectorHigh) !== 0) return undefined;
    const buffer = linear(fields.readUInt16LE(PACKET.segment), fields.readUInt16LE(PACKET.offset));
    const [sector, count] = [fields.readUInt32LE(PACKET.sector), fields.readUInt16LE(PACKET.count)];
    return checked({ name, kind: lbaKind, sector, count, buffer, packet });
  }
  const kind = BY_CHS[ax >> 8];
  const address = { cylinder: (cx >> 8) | ((cx & 0xc0) << 2), head: dx >> 8, id: kind === "format" ? 1 : cx & 0x3f };
  const sector = sectorNumber(medium.geometry, address);
  if (!kind || sector === undefined) return undefined;
  return checked({ name, kind, sector, count: ax & 0xff, buffer: linear(es, bx) });
}

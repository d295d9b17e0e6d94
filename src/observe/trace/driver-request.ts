import { isCharacterDevice } from "../../calls/structures/driver-request.js";
import type { GuestMemory } from "../../machine/memory.js";
import { hex } from "../../support/hex.js";
import { deviceName } from "../inspect/devices.js";
import { addressOf, farAt, showFar, textOf } from "../inspect/memory-image.js";
import { NO_RETURN, type CallText } from "../../calls/entry.js";
import { quoteData } from "../../calls/operands.js";
import { ERRORS } from "../../calls/table/errors.js";

// prettier-ignore
const COMMANDS: Record<number, string> = {
  0x00: "init", 0x01: "media check", 0x02: "build BPB", 0x03: "IOCTL input", 0x04: "input", 0x05: "peek",
  0x06: "input status", 0x07: "input flush", 0x08: "output", 0x09: "output with verify", 0x0a: "output status",
  0x0b: "output flush", 0x0c: "IOCTL output", 0x0d: "open", 0x0e: "close", 0x0f: "removable media",
  0x10: "output until busy", 0x13: "generic IOCTL", 0x17: "get logical device", 0x18: "set logical device",
  0x19: "query IOCTL",
};
const COMMAND = { init: 0x00, mediaCheck: 0x01, input: 0x04, peek: 0x05, output: 0x08, verify: 0x09 };
const READS = [0x03, 0x04];
const WRITES = [0x08, 0x09, 0x0c, 0x10];
const GENERIC = [0x13, 0x19];
const PACKET = { length: 0, unit: 1, command: 2, status: 3, first: 0x0d, buffer: 0x0e, count: 0x12, sector: 0x14 };
const PACKET_BYTES = 0x1e;
/** DR DOS 6.0 and Compaq DOS 3.31 widen the sector's number in place. DOS 4 appends one, and marks the old with FFFFh. */
const LONG_SECTOR = { inPlaceLength: 0x18, appended: 0x1a, mark: 0xffff };
const STATUS = { error: 0x8000, busy: 0x0200, done: 0x0100 };
/** A driver's error 0 is DOS's error 19. */
const FIRST_DEVICE_ERROR = 19;
const MAX_LINE_BYTES = 128;

/** `header` is the driver's, and `address` that of the request. */
export function describeRequest(memory: GuestMemory, header: Buffer, address: number): CallText {
  const packet = memory.read(address, PACKET_BYTES);
  const command = packet.readUInt8(PACKET.command);
  const device = isCharacterDevice(header) ? deviceName(header) : `unit=${packet.readUInt8(PACKET.unit)}`;
  const args = [device, ...describeArgs(memory, header, packet, command)].join(", ");
  return { function: `${hex(command, 2)}h`, name: COMMANDS[command] ?? "unknown", args, result: NO_RETURN };
}

export function describeStatus(memory: GuestMemory, header: Buffer, address: number): string {
  const packet = memory.read(address, PACKET_BYTES);
  const [command, status] = [packet.readUInt8(PACKET.command), packet.readUInt16LE(PACKET.status)];
  if (status & STATUS.error) {
    const name = ERRORS[FIRST_DEVICE_ERROR + (status & 0xff)];
    return `error ${hex(status)}${name ? ` (${name})` : ""}`;
  }
  if (status & STATUS.busy) return "busy";
  const results = describeResults(memory, header, packet, command);
  return [status & STATUS.done ? "done" : `status ${hex(status)}`, ...results].join(", ");
}

function describeArgs(memory: GuestMemory, header: Buffer, packet: Buffer, command: number): string[] {
  const [buffer, count] = [farAt(packet, PACKET.buffer), packet.readUInt16LE(PACKET.count)];
  if (command === COMMAND.init) {
    const line = memory.read(addressOf(farAt(packet, PACKET.count)), MAX_LINE_BYTES);
    return [`"${textOf(line).replace(/<0[AD]>.*/s, "")}"`];
  }
  if (GENERIC.includes(command)) {
    return [
      `category=${hex(packet.readUInt8(PACKET.first), 2)}`,
      `function=${hex(packet.readUInt8(PACKET.first + 1), 2)}`,
    ];
  }
  if (!isCharacterDevice(header) && [COMMAND.input, COMMAND.output, COMMAND.verify].includes(command)) {
    return [`sector=${sectorOf(packet)}`, `count=${count}`, showFar(buffer)];
  }
  if (WRITES.includes(command)) return [quoteData(memory, addressOf(buffer), count), `count=${count}`];
  return READS.includes(command) ? [`count=${count}`] : [];
}

function describeResults(memory: GuestMemory, header: Buffer, packet: Buffer, command: number): string[] {
  const [buffer, count] = [farAt(packet, PACKET.buffer), packet.readUInt16LE(PACKET.count)];
  if (command === COMMAND.init) return [showFar(buffer)];
  if (command === COMMAND.mediaCheck)
    return [`changed=${["yes", "unknown", "no"][packet.readInt8(PACKET.buffer) + 1] ?? "?"}`];
  if (command === COMMAND.peek) return [`byte=${hex(packet.readUInt8(PACKET.first), 2)}`];
  const hasData = READS.includes(command) && isCharacterDevice(header);
  if (hasData) return [`count=${count}`, quoteData(memory, addressOf(buffer), count)];
  return [...READS, ...WRITES].includes(command) ? [`count=${count}`] : [];
}

function sectorOf(packet: Buffer): number {
  const [length, short] = [packet.readUInt8(PACKET.length), packet.readUInt16LE(PACKET.sector)];
  if (length === LONG_SECTOR.inPlaceLength) return packet.readUInt32LE(PACKET.sector);
  return short === LONG_SECTOR.mark ? packet.readUInt32LE(LONG_SECTOR.appended) : short;
}

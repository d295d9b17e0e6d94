import { bytesOf } from "../calls/record.js";
import { DEVICE, REQUEST, isCharacterDevice } from "../calls/structures/driver-request.js";
import { DRIVER_BUFFER, DRIVER_COMMAND, DRIVER_GENERIC, DRIVER_READS, DRIVER_WRITES } from "../calls/table/drivers.js";
import { ERRORS } from "../calls/table/errors.js";
import type { CallRecord } from "../contract/call.js";
import { farAddress, hex } from "../support/hex.js";
import { escaped, quote, quoteData } from "./quoted.js";

interface Request {
  header: Buffer;
  packet: Buffer;
  data: Buffer;
  command: number;
  count: number;
  /** The far pointer to its data, or after INIT, to the end of the driver. */
  pointer: string;
}

/** DR DOS 6.0 and Compaq DOS 3.31 widen the sector's number in place. DOS 4 appends one, and marks the old with FFFFh. */
const LONG_SECTOR = { inPlaceLength: 0x18, mark: 0xffff };
const STATUS = { error: 0x8000, busy: 0x0200, done: 0x0100 };
/** A driver's error 0 is DOS's error 19. */
const FIRST_DEVICE_ERROR = 19;
const LINE_ENDS = [0, 0x0a, 0x0d];

export function describeRequest({ buffersBefore }: CallRecord): string {
  const request = requestIn(buffersBefore);
  const { header, packet } = request;
  const device = isCharacterDevice(header) ? deviceName(header) : `unit=${packet.readUInt8(REQUEST.unit)}`;
  return [device, ...describeArgs(request)].join(", ");
}

export function describeStatus({ buffersAfter }: CallRecord): string {
  const request = requestIn(buffersAfter);
  const status = request.packet.readUInt16LE(REQUEST.status);
  if (status & STATUS.error) {
    const name = ERRORS[FIRST_DEVICE_ERROR + (status & 0xff)];
    return `error ${hex(status)}${name ? ` (${name})` : ""}`;
  }
  if (status & STATUS.busy) return "busy";
  return [status & STATUS.done ? "done" : `status ${hex(status)}`, ...describeResults(request)].join(", ");
}

export function deviceName(header: Buffer): string {
  return escaped(header.subarray(DEVICE.name, DEVICE.bytes)).trimEnd();
}

function requestIn(buffers: Record<string, string>): Request {
  const packet = bytesOf(buffers[DRIVER_BUFFER.request]);
  return {
    header: bytesOf(buffers[DRIVER_BUFFER.header]),
    packet,
    data: bytesOf(buffers[DRIVER_BUFFER.data]),
    command: packet.readUInt8(REQUEST.command),
    count: packet.readUInt16LE(REQUEST.count),
    pointer: farAddress({ ip: packet.readUInt16LE(REQUEST.buffer), cs: packet.readUInt16LE(REQUEST.buffer + 2) }),
  };
}

function describeArgs({ header, packet, data, command, count, pointer }: Request): string[] {
  const { init, input, output, verify } = DRIVER_COMMAND;
  if (command === init) {
    const end = data.findIndex((byte) => LINE_ENDS.includes(byte));
    return [quote(end < 0 ? data : data.subarray(0, end))];
  }
  if (DRIVER_GENERIC.includes(command)) {
    return ["category", "function"].map((name, index) => `${name}=${hex(packet.readUInt8(REQUEST.first + index), 2)}`);
  }
  if (!isCharacterDevice(header) && [input, output, verify].includes(command)) {
    return [`sector=${sectorOf(packet)}`, `count=${count}`, pointer];
  }
  if (DRIVER_WRITES.includes(command)) return [quoteData(data, count), `count=${count}`];
  return DRIVER_READS.includes(command) ? [`count=${count}`] : [];
}

function describeResults({ header, packet, data, command, count, pointer }: Request): string[] {
  if (command === DRIVER_COMMAND.init) return [pointer];
  if (command === DRIVER_COMMAND.mediaCheck)
    return [`changed=${["yes", "unknown", "no"][packet.readInt8(REQUEST.buffer) + 1] ?? "?"}`];
  if (command === DRIVER_COMMAND.peek) return [`byte=${hex(packet.readUInt8(REQUEST.first), 2)}`];
  if (DRIVER_READS.includes(command) && isCharacterDevice(header)) return [`count=${count}`, quoteData(data, count)];
  return [...DRIVER_READS, ...DRIVER_WRITES].includes(command) ? [`count=${count}`] : [];
}

function sectorOf(packet: Buffer): number {
  const [length, short] = [packet.readUInt8(REQUEST.length), packet.readUInt16LE(REQUEST.sector)];
  if (length === LONG_SECTOR.inPlaceLength) return packet.readUInt32LE(REQUEST.sector);
  return short === LONG_SECTOR.mark ? packet.readUInt32LE(REQUEST.longSector) : short;
}

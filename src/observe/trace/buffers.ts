import { CHUNK_BYTES, DATA_SUMS, bytesOf, checksum, fillsOf, inputsOf } from "../../calls/record.js";
import { partsOf, registerOf } from "../../calls/registers.js";
import { EXTENDED_FCB, FCB } from "../../calls/structures/fcb.js";
import { sizeOf } from "../../calls/structures/member.js";
import { PACKET_FOLLOWS } from "../../calls/table/index.js";
import type { FunctionSpec, Kind, Operands, Place } from "../../calls/table/types.js";
import type { CallRecord } from "../../contract/call.js";
import type { RegisterSet } from "../../contract/stop.js";
import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";

export const MAX_BYTES = { path: 128, data: 64 };
const NAME_BYTES = 12;
const READ_BLOCK = 0x27;
const SEGMENT_BYTES = 0x10000;
const PACKET_BYTES = { disk: 16, sectors: 10 };
/** In EXEC's parameter block. */
const TAIL_POINTER = 2;
/** A call must leave arguments of these kinds as they are. */
const READ_ONLY: Kind[] = ["path", "data"];

/** Adds to the record of a call that is being entered the memory that its arguments point to. */
export function readArguments(memory: GuestMemory, spec: FunctionSpec, call: CallRecord): void {
  readOperands(memory, spec.args, call.before, call.buffersBefore, (place) => addressIn(call.before, place));
  // The size of a line's buffer is its first byte.
  if (spec.fills?.["DS:DX"] && spec.otherArgs?.["DS:DX"] === "buffer")
    call.buffersBefore["DS:DX"] = memory.read(addressIn(call.before, "DS:DX"), 1).toString("hex");
}

/** The same as it returns, for its results. `transferArea` is the DTA's linear address, if that is known. */
export function readResults(memory: GuestMemory, spec: FunctionSpec, call: CallRecord, transferArea?: number): void {
  const { after = {}, buffersAfter } = call;
  const locate = (place: Place): number | undefined => addressOfResult(spec, call, place, transferArea);
  const inputs = Object.entries(spec.args ?? {}).filter(([, kind]) => READ_ONLY.includes(kind));
  if (!spec.movesStack) readOperands(memory, Object.fromEntries(inputs), call.before, buffersAfter, locate);
  readOperands(memory, spec.results, after, buffersAfter, locate);
  for (const { place, members } of fillsOf(spec, inputsOf(call))) {
    const address = locate(place);
    if (address === undefined) continue;
    if (members === "data") buffersAfter[DATA_SUMS] = sumChunks(memory.read(address, bytesRead(place, call)));
    else if (2 * sizeOf(members) > (buffersAfter[place]?.length ?? 0))
      buffersAfter[place] = memory.read(address, sizeOf(members)).toString("hex");
  }
}

/** The registers of a result point to it after the call, and those of an argument before. */
export function addressOfResult(
  { args = {}, otherArgs = {} }: FunctionSpec,
  { before, after = {} }: CallRecord,
  place: Place,
  transferArea?: number,
): number | undefined {
  return place === "DTA" ? transferArea : addressIn(place in args || place in otherArgs ? before : after, place);
}

function addressIn(registers: RegisterSet, place: Place): number {
  const [segment, offset] = partsOf(place.replace("-1", ""));
  const paragraph = registerOf(registers, segment) - (place.endsWith("-1") ? 1 : 0);
  return linear(paragraph, offset ? registerOf(registers, offset) : 0);
}

function readOperands(
  memory: GuestMemory,
  operands: Operands = {},
  registers: RegisterSet,
  buffers: Record<string, string>,
  locate: (place: Place) => number | undefined,
): void {
  for (const [place, kind] of Object.entries(operands)) {
    const address = place.includes(":") ? locate(place as Place) : undefined;
    const bytes = address === undefined ? undefined : readOperand(memory, address, kind, registers);
    if (bytes) buffers[place] = bytes.toString("hex");
  }
}

function readOperand(memory: GuestMemory, address: number, kind: Kind, registers: RegisterSet): Buffer | undefined {
  const { ax = 0, cx = 0 } = registers;
  switch (kind) {
    case "path":
    case "dollar-string": {
      const bytes = memory.read(address, MAX_BYTES.path);
      const end = bytes.indexOf(kind === "path" ? 0 : "$");
      return end < 0 ? bytes : bytes.subarray(0, end);
    }
    case "data":
    case "data-read":
      return memory.read(address, Math.min(kind === "data" ? cx : ax, MAX_BYTES.data));
    case "line":
      return memory.read(address, 2 + memory.byte(address + 1));
    case "exec-block": {
      const tail = memory.pointer(address + TAIL_POINTER);
      return memory.read(tail + 1, Math.min(memory.byte(tail), MAX_BYTES.path));
    }
    case "fcb":
    case "rename-fcb": {
      const start = memory.byte(address) === EXTENDED_FCB.mark ? EXTENDED_FCB.bytes : 0;
      return memory.read(address, start + (kind === "fcb" ? 0 : FCB.newName) + NAME_BYTES);
    }
    case "disk-packet":
      return memory.read(address, PACKET_BYTES.disk);
    case "sectors":
      return cx === PACKET_FOLLOWS ? memory.read(address, PACKET_BYTES.sectors) : undefined;
    default:
      return undefined;
  }
}

/** A handle's read gives its count in AX. That of an FCB has records, of which AH=27h gives the count in CX. */
export function bytesRead(place: Place, { before, after = {}, buffersAfter }: CallRecord): number {
  if (place !== "DTA") return Math.min(after.ax ?? 0, before.cx ?? 0);
  const fcb = bytesOf(buffersAfter["DS:DX"]);
  const records = registerOf(before, "AH") === READ_BLOCK ? (after.cx ?? 0) : 1;
  return Math.min(records * fcb.readUInt16LE(fcb.length - FCB.bytes + FCB.recordSize), SEGMENT_BYTES);
}

function sumChunks(data: Buffer): string {
  const sums = Buffer.alloc(2 * Math.ceil(data.length / CHUNK_BYTES));
  for (let at = 0; at < data.length; at += CHUNK_BYTES)
    sums.writeUInt16LE(checksum(data.subarray(at, at + CHUNK_BYTES)), (2 * at) / CHUNK_BYTES);
  return sums.toString("hex");
}

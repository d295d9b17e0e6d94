import { DEVICE, isCharacterDevice } from "../../calls/structures/driver-request.js";
import type { Table } from "../../contract/inspection.js";
import { deviceName } from "../../report/driver-request-text.js";
import { readListOfLists } from "./list-of-lists.js";
import { followChain, rawOf, showFar, tableOf, type Chain, type Far, type Readable } from "./memory-image.js";

const MAX_UNITS = 32;

export function inspectDevices(memory: Readable, nul: Far): Table {
  const { nodes, problems } = readDeviceChain(memory, nul);
  const entries = nodes.map(({ at, bytes }) => ({
    address: showFar(at),
    ...(isCharacterDevice(bytes)
      ? { type: "character", name: deviceName(bytes) }
      : { type: "block", units: bytes.readUInt8(DEVICE.name) }),
    attributes: bytes.readUInt16LE(DEVICE.attributes),
    strategy: bytes.readUInt16LE(DEVICE.strategy),
    interrupt: bytes.readUInt16LE(DEVICE.interrupt),
    raw: rawOf(bytes),
  }));
  return tableOf(entries, problems);
}

/** Where the drivers are loaded. */
export function driverSegments(memory: Readable, listOfLists: Far): number[] {
  const { nul } = readListOfLists(memory, listOfLists);
  return nul ? readDeviceChain(memory, nul).nodes.map(({ at }) => at.segment) : [];
}

export function readDeviceChain(memory: Readable, nul: Far): Chain {
  return followChain(memory, nul, { what: "device header", bytes: DEVICE.bytes, link: DEVICE.next, isPlausible });
}

export function isPlausible(header: Buffer): boolean {
  const entry = header.readUInt16LE(DEVICE.interrupt);
  return entry !== 0 && entry !== 0xffff && (isCharacterDevice(header) || header.readUInt8(DEVICE.name) <= MAX_UNITS);
}

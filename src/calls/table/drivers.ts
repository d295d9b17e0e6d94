import { REQUEST } from "../structures/driver-request.js";
import { EVERY_REGISTER, type FunctionSpec } from "./types.js";

// prettier-ignore
const COMMANDS: Record<number, string> = {
  0x00: "init", 0x01: "media check", 0x02: "build BPB", 0x03: "IOCTL input", 0x04: "input", 0x05: "peek",
  0x06: "input status", 0x07: "input flush", 0x08: "output", 0x09: "output with verify", 0x0a: "output status",
  0x0b: "output flush", 0x0c: "IOCTL output", 0x0d: "open", 0x0e: "close", 0x0f: "removable media",
  0x10: "output until busy", 0x13: "generic IOCTL", 0x17: "get logical device", 0x18: "set logical device",
  0x19: "query IOCTL",
};

export const DRIVER_COMMAND = { init: 0x00, mediaCheck: 0x01, input: 0x04, peek: 0x05, output: 0x08, verify: 0x09 };
export const DRIVER_READS = [0x03, 0x04];
export const DRIVER_WRITES = [0x08, 0x09, 0x0c, 0x10];
export const DRIVER_GENERIC = [0x13, 0x19];

/** The buffers of a request's record: the driver's header, the request itself, and the data that it points to. */
export const DRIVER_BUFFER = { header: "DS:SI", request: "ES:BX", data: "data" } as const;

export function driverFunction(command: number): FunctionSpec {
  const status = { name: "status", offset: REQUEST.status, bytes: 2 };
  const count = { name: "count", offset: REQUEST.count, bytes: 2 };
  const isTransfer = DRIVER_READS.includes(command) || DRIVER_WRITES.includes(command);
  return {
    name: COMMANDS[command] ?? "unknown",
    fills: { [DRIVER_BUFFER.request]: isTransfer ? [status, count] : [status] },
    mayChange: EVERY_REGISTER,
  };
}

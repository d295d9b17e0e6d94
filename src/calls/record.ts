import type { CallRecord } from "../contract/call.js";
import { registerOf } from "./registers.js";
import { REQUEST } from "./structures/driver-request.js";
import { DRIVER_BUFFER, driverFunction } from "./table/drivers.js";
import { findFunction, type FoundFunction } from "./table/index.js";
import type { Fill, FunctionSpec, Inputs, Place } from "./table/types.js";

/** Data that a call has read is recorded as a 16-bit sum of each chunk, under this key. */
export const DATA_SUMS = "sums";
export const CHUNK_BYTES = 64;

export function functionOf(call: Pick<CallRecord, "interrupt" | "before" | "buffersBefore">): FoundFunction {
  if (call.interrupt !== "driver") return findFunction(call.interrupt, call.before.ax ?? 0);
  const command = bytesOf(call.buffersBefore[DRIVER_BUFFER.request])[REQUEST.command] ?? 0;
  return { number: command, spec: driverFunction(command) };
}

export function fillsOf({ fills = {} }: FunctionSpec, inputs: Inputs): Fill[] {
  return Object.entries(fills).flatMap(([place, layout]) => {
    const members = typeof layout === "function" ? layout(inputs) : layout;
    return members?.length ? { place: place as Place, members } : [];
  });
}

export function inputsOf({ before, buffersBefore }: CallRecord): Inputs {
  return { register: (name) => registerOf(before, name), bytes: (location) => bytesOf(buffersBefore[location]) };
}

/** A buffer of a record. One that it lacks is empty. */
export function bytesOf(buffer = ""): Buffer {
  return Buffer.from(buffer, "hex");
}

/** A sum that depends on the order of the bytes. */
export function checksum(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at += 2) {
    sum = (((sum << 1) | (sum >> 15)) + bytes[at]! + ((bytes[at + 1] ?? 0) << 8)) & 0xffff;
  }
  return sum;
}

import { findClobbered } from "../calls/clobbers.js";
import { hasFailed } from "../calls/conventions.js";
import { bytesOf, functionOf } from "../calls/record.js";
import { partsOf, registerOf, showRegister, wordOf } from "../calls/registers.js";
import { FOUND_NAME } from "../calls/structures/dta.js";
import { FCB, fcbStart } from "../calls/structures/fcb.js";
import { ERRORS } from "../calls/table/errors.js";
import type { FunctionSpec, Kind, Operands } from "../calls/table/types.js";
import type { CallRecord } from "../contract/call.js";
import type { RegisterSet } from "../contract/stop.js";
import type { TraceEntry } from "../contract/transcript.js";
import { farAddress, hex } from "../support/hex.js";
import { describeRequest, describeStatus } from "./driver-request-text.js";
import { escaped, quote, quoteData, untilZero } from "./quoted.js";

export type CallText = Pick<TraceEntry, "function" | "name" | "args" | "result" | "clobbered">;

const NO_RETURN = "no return";
const FROM_START = 0;
const STACK = ["SS", "SP"];

export function describeCall(call: CallRecord): CallText {
  const found = functionOf(call);
  const { spec } = found;
  const isRequest = call.interrupt === "driver";
  const text = {
    function: functionNumber(found),
    name: spec.name,
    args: isRequest ? describeRequest(call) : describeOperands(spec.args, call.before, call.buffersBefore),
    result: !call.after
      ? NO_RETURN
      : isRequest
        ? describeStatus(call)
        : describeResult(spec, call.after, call.buffersAfter),
  };
  const names = findClobbered(spec, call).filter((name) => !spec.movesStack || !STACK.includes(name));
  if (names.length === 0) return text;
  const clobbered = names.map(wordOf);
  return { ...text, result: `${text.result}, clobbered ${clobbered.join(" ").toUpperCase()}`, clobbered };
}

/** `3Dh`, or `4400h` where AL picks the function. */
export function functionNumber({ number, isAx }: { number?: number; isAx?: boolean }): string {
  return number === undefined ? "" : `${hex(number, isAx ? 4 : 2)}h`;
}

/** `error 0002 (file not found)`. */
export function describeError(code: number): string {
  return `error ${hex(code)}${ERRORS[code] ? ` (${ERRORS[code]})` : ""}`;
}

function describeResult(spec: FunctionSpec, after: RegisterSet, buffers: CallRecord["buffersAfter"]): string {
  if (!spec.setsCarry || !hasFailed(spec, after)) return describeOperands(spec.results, after, buffers) || "ok";
  const error = describeError(registerOf(after, "AX"));
  return spec.errorResults ? `${error}, ${describeOperands(spec.errorResults, after, buffers)}` : error;
}

function describeOperands(operands: Operands = {}, registers: RegisterSet, buffers: Record<string, string>): string {
  return Object.entries(operands)
    .map(([location, kind]) => describeOperand(location, kind, registers, buffers[location]))
    .join(", ");
}

function describeOperand(location: string, kind: Kind, registers: RegisterSet, buffer: string | undefined): string {
  const [high = 0, low = 0] = partsOf(location).map((name = "") => registerOf(registers, name));
  const { ax = 0, cx = 0, dx = 0 } = registers;
  switch (kind) {
    case "char":
      return quote(Uint8Array.of(high));
    case "handle":
    case "count":
      return `${kind}=${high}`;
    case "position":
    case "distance": {
      const isSigned = kind === "distance" && (ax & 0xff) !== FROM_START;
      return `offset=${isSigned ? (high << 16) | low : high * 0x10000 + low}`;
    }
    case "segment":
      return `segment=${hex(high)}`;
    case "pointer":
    case "buffer":
    case "block":
      return farAddress({ cs: high, ip: low });
    case "path":
    case "exec-block":
      return quote(kind === "path" ? untilZero(bytesOf(buffer)) : bytesOf(buffer));
    case "dollar-string":
      return quoteData(bytesOf(buffer));
    case "data":
    case "data-read":
      return quoteData(bytesOf(buffer), kind === "data" ? cx : ax);
    case "line": {
      const line = bytesOf(buffer);
      return quoteData(line.subarray(2), line[1]);
    }
    case "fcb":
    case "rename-fcb": {
      const fcb = bytesOf(buffer).subarray(fcbStart(bytesOf(buffer)[0]));
      const name = fcbName(fcb, fcb[0]);
      return kind === "fcb" ? name : `${name}, ${fcbName(fcb.subarray(FCB.newName))}`;
    }
    case "found":
      return buffer === undefined ? "found" : quote(untilZero(bytesOf(buffer).subarray(FOUND_NAME.offset)));
    case "disk-packet": {
      const packet = bytesOf(buffer);
      return sectors(packet.readUInt32LE(8), packet.readUInt16LE(2), packet.readUInt16LE(6), packet.readUInt16LE(4));
    }
    case "sectors": {
      if (buffer === undefined) return sectors(dx, cx, high, low);
      const packet = bytesOf(buffer);
      return sectors(packet.readUInt32LE(0), packet.readUInt16LE(4), packet.readUInt16LE(8), packet.readUInt16LE(6));
    }
    default:
      return `${location}=${showRegister(registers, location)}`;
  }
}

function sectors(first: number, count: number, cs: number, ip: number): string {
  return `sector=${first}, count=${count}, ${farAddress({ cs, ip })}`;
}

function fcbName(fcb: Buffer, drive = 0): string {
  const prefix = drive ? `${String.fromCharCode(0x40 + drive)}:` : "";
  const part = (start: number, length: number): string => escaped(fcb.subarray(start, start + length)).trimEnd();
  return `"${prefix}${part(FCB.name, 8)}.${part(FCB.name + 8, 3)}"`;
}

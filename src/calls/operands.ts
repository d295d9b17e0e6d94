import type { GuestMemory } from "../machine/memory.js";
import { FLAG, linear, type RegisterValues } from "../machine/registers.js";
import { decodeCp437 } from "../support/text.js";
import { farAddress, hex } from "../support/hex.js";
import { ERRORS } from "./table/errors.js";
import type { FunctionSpec, Kind, Operands } from "./table/types.js";

/** The guest as a call is entered, or as it returns. */
export interface Scene {
  memory: GuestMemory;
  registers: RegisterValues;
  flags: number;
  /** The linear address of the disk transfer area, if it is known. */
  transferArea?: number;
}

const MAX_BYTES = { path: 128, data: 64 };
const FCB = { extended: 0xff, header: 7, newName: 0x10 };
const FOUND_NAME = 0x1e;
const FROM_START = 0;
const PACKET_FOLLOWS = 0xffff;

export function describeArgs(spec: FunctionSpec, scene: Scene): string {
  return describeOperands(spec.args, scene);
}

export function describeResult(spec: FunctionSpec, scene: Scene): string {
  if (!hasFailed(spec, scene.flags)) return describeOperands(spec.results, scene) || "ok";
  const { ax } = scene.registers;
  const error = `error ${hex(ax)}${ERRORS[ax] ? ` (${ERRORS[ax]})` : ""}`;
  return spec.errorResults ? `${error}, ${describeOperands(spec.errorResults, scene)}` : error;
}

export function hasFailed(spec: FunctionSpec, flags: number): boolean {
  return spec.setsCarry === true && (flags & FLAG.carry) !== 0;
}

/** The first bytes of some data, in quotes. */
export function quoteData(memory: GuestMemory, start: number, length: number): string {
  return quote(memory.read(start, Math.min(length, MAX_BYTES.data))) + (length > MAX_BYTES.data ? "..." : "");
}

function describeOperands(operands: Operands = {}, scene: Scene): string {
  return Object.entries(operands)
    .map(([location, kind]) => describeOperand(location, kind, scene))
    .join(", ");
}

function describeOperand(location: string, kind: Kind, scene: Scene): string {
  const { memory, registers } = scene;
  const [first = "", second = ""] = location.split(":");
  const [high, low] = [register(first, scene), register(second, scene)];
  const address = linear(high, low);
  switch (kind) {
    case "flag":
      return `${location}=${scene.flags & (location === "CF" ? FLAG.carry : FLAG.zero) ? 1 : 0}`;
    case "char":
      return quote(Uint8Array.of(high));
    case "handle":
    case "count":
      return `${kind}=${high}`;
    case "position":
    case "distance": {
      const isSigned = kind === "distance" && (registers.ax & 0xff) !== FROM_START;
      return `offset=${isSigned ? (high << 16) | low : high * 0x10000 + low}`;
    }
    case "segment":
      return `segment=${hex(high)}`;
    case "pointer":
    case "buffer":
    case "block":
      return farAddress({ cs: high, ip: low });
    case "path":
      return quote(until(memory, address, 0));
    case "dollar-string":
      return quoteData(memory, address, until(memory, address, "$".charCodeAt(0)).length);
    case "data":
      return quoteData(memory, address, registers.cx);
    case "data-read":
      return quoteData(memory, address, registers.ax);
    case "line":
      return quoteData(memory, address + 2, memory.byte(address + 1));
    case "exec-block": {
      const tail = memory.pointer(address + 2);
      return quote(memory.read(tail + 1, Math.min(memory.byte(tail), MAX_BYTES.path)));
    }
    case "fcb":
    case "rename-fcb": {
      const fcb = address + (memory.byte(address) === FCB.extended ? FCB.header : 0);
      const name = fcbName(memory, fcb, memory.byte(fcb));
      return kind === "fcb" ? name : `${name}, ${fcbName(memory, fcb + FCB.newName, 0)}`;
    }
    case "found":
      return scene.transferArea === undefined ? "found" : quote(until(memory, scene.transferArea + FOUND_NAME, 0));
    case "disk-packet": {
      const packet = memory.read(address, 16);
      return sectors(packet.readUInt32LE(8), packet.readUInt16LE(2), packet.readUInt16LE(6), packet.readUInt16LE(4));
    }
    case "sectors": {
      if (registers.cx !== PACKET_FOLLOWS) return sectors(registers.dx, registers.cx, high, low);
      const packet = memory.read(address, 10);
      return sectors(packet.readUInt32LE(0), packet.readUInt16LE(4), packet.readUInt16LE(8), packet.readUInt16LE(6));
    }
    default:
      return `${location}=${hex(high, /[HL]$/.test(location) ? 2 : 4)}`;
  }
}

function sectors(first: number, count: number, cs: number, ip: number): string {
  return `sector=${first}, count=${count}, ${farAddress({ cs, ip })}`;
}

function register(name: string, { registers }: Scene): number {
  const values: Partial<Record<string, number>> = registers;
  const [letter, half] = name.toLowerCase();
  if (half !== "h" && half !== "l") return values[name.toLowerCase()] ?? 0;
  return ((values[`${letter}x`] ?? 0) >> (half === "h" ? 8 : 0)) & 0xff;
}

function until(memory: GuestMemory, address: number, terminator: number): Uint8Array {
  const bytes = memory.read(address, MAX_BYTES.path);
  return bytes.includes(terminator) ? bytes.subarray(0, bytes.indexOf(terminator)) : bytes;
}

function fcbName(memory: GuestMemory, address: number, drive: number): string {
  const prefix = drive ? `${String.fromCharCode(0x40 + drive)}:` : "";
  const part = (start: number, length: number): string => escaped(memory.read(address + start, length)).trimEnd();
  return `"${prefix}${part(1, 8)}.${part(9, 3)}"`;
}

function quote(bytes: Uint8Array): string {
  return `"${escaped(bytes)}"`;
}

/** Backslashes stay single, as in a DOS path, so control codes are written in angle brackets. */
export function escaped(bytes: Uint8Array): string {
  const characters = [...decodeCp437(bytes)].map((character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 || code === 0x7f ? `<${hex(code, 2)}>` : character;
  });
  return characters.join("");
}

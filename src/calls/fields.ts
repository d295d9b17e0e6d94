import { hex } from "../support/hex.js";
import { ELSEWHERE, IS_DEVICE, type Comparable, type Returned, type Side } from "./comparable.js";
import { CHUNK_BYTES, DATA_SUMS, bytesOf } from "./record.js";
import { partsOf, registerOf, showRegister } from "./registers.js";
import type { Member } from "./structures/member.js";
import type { Fill, FunctionSpec, Kind, Operands, Place } from "./table/types.js";

/** One thing that a program can see of a call. */
export type Field = { name: string } & (
  | { group: "outcome" | "end" | "output" | "extended" | "handler" }
  /** A register, or with `inputAt`, memory that the call was only to read. */
  | { group: "kept"; inputAt?: string }
  | { group: "result"; location: string; kind: Kind }
  | { group: "memory"; place: Place; member: Member }
  | { group: "data"; offset: number }
);

/** A field, and how to read it on one side. Undefined stands for a value that means nothing. */
export type Reader = [field: Field, read: (call: Returned, side: Side) => string | undefined];

const GET_DEVICE_INFO = 0x4400;

/** What a call must leave alone: the program's memory but for the buffers that it is given, and the PC's own state. */
export const SURROUNDINGS = ["memory", "bios_data", "irq_masks"];

export const OUTPUT_READER: Reader = [{ group: "output", name: "output" }, quotePrinted];

/** The handlers of the program that DOS has called, and what it told them. */
export const HANDLER_READERS = readersOf("handler", {
  critical_errors: ({ handlers }) => hex(handlers?.criticalErrors ?? 0, 2),
  critical_ah: ifCritical(({ criticalAx }) => criticalAx >> 8),
  critical_drive: ifCritical(({ criticalAx }) => ((criticalAx >> 8) & IS_DEVICE ? undefined : criticalAx & 0xff)),
  critical_code: ifCritical(({ criticalDi }) => criticalDi & 0xff),
  breaks: ({ handlers }) => hex(handlers?.breaks ?? 0, 2),
});

/** The registers in which AH=59h gives each part of the extended error. */
export const EXTENDED_ERROR: Record<string, string> = { code: "AX", class: "BH", action: "BL", locus: "CH" };

export const EXTENDED_READERS = Object.entries(EXTENDED_ERROR).map(([name, register]): Reader => [
  { group: "extended", name },
  ({ extendedError }) => extendedError && showRegister(extendedError, register),
]);

export function resultReaders(
  fn: number | undefined,
  spec: FunctionSpec,
  hasFailed: boolean,
  comparable: Comparable,
): Reader[] {
  return Object.entries(resultsOf(fn, spec, hasFailed)).flatMap(([location, kind]): Reader[] => {
    const value = valueReader(location, kind, comparable);
    if (!value) return [];
    const name = kind === "position" || kind === "pointer" ? kind : location;
    const read: Reader[1] = (call, side) =>
      comparable.hasResult(fn, spec, location, call) ? value(call, side) : undefined;
    return [[{ group: "result", name, location, kind }, read]];
  });
}

export function memoryReaders(fills: Fill[], pair: Returned[], comparable: Comparable): Reader[] {
  return fills.flatMap(({ place, members, mark }): Reader[] => {
    if (mark && bytesOf(pair[0]!.buffersAfter[place]).readUInt16LE(mark[0]) !== mark[1]) return [];
    if (members === "data") return dataReaders(pair);
    return members
      .filter(({ isGeometry }) => !isGeometry || comparable.setting.hasSameDisk)
      .map((member) => [
        { group: "memory", name: member.name, place, member },
        ({ buffersAfter }, side) => readMember(bytesOf(buffersAfter[place]), member, side, comparable),
      ]);
  });
}

/** As with a register, only whether each has changed counts. */
export function inputReaders({ buffersBefore }: Returned, { results = {}, fills = {} }: FunctionSpec): Reader[] {
  const inputs = Object.keys(buffersBefore).filter((location) => !(location in results || location in fills));
  return inputs.map((location) => [
    { group: "kept", name: `input_at_${partsOf(location)[1]}`, inputAt: location },
    ({ buffersBefore: before, buffersAfter: after }) =>
      after[location] === undefined ? undefined : after[location] === before[location] ? "kept" : "changed",
  ]);
}

function quotePrinted({ printed }: Returned): string | undefined {
  return printed === undefined ? undefined : `"${printed}"`;
}

function resultsOf(fn: number | undefined, spec: FunctionSpec, hasFailed: boolean): Operands {
  if (hasFailed) return spec.errorResults ?? {};
  return fn === GET_DEVICE_INFO ? { DL: "number", DH: "number" } : { ...spec.results, ...spec.otherResults };
}

function valueReader(location: string, kind: Kind, comparable: Comparable): Reader[1] | undefined {
  const [first, second] = partsOf(location);
  if (kind === "status" || location === "DTA") return undefined;
  if (kind === "segment") {
    // Wherever the memory lies, a kernel that lacks the function leaves the register as it was.
    return ({ before, after }, side) =>
      comparable.segment(registerOf(after, first), side) ??
      (registerOf(after, first) === registerOf(before, first) ? "kept" : "set");
  }
  if (kind === "packed-date") return ({ after }, side) => comparable.date(registerOf(after, first), side);
  if (kind === "packed-time")
    return ({ after }, side) => comparable.time(registerOf(after, first), registerOf(after, "DX"), side);
  if (second === undefined) return ({ after }) => showRegister(after, first);
  if (kind === "position") return ({ after }) => showRegister(after, first) + showRegister(after, second);
  if (kind !== "pointer") return undefined;
  return ({ after }, { ownSegment }) =>
    registerOf(after, first) === ownSegment ? `CS:${showRegister(after, second)}` : ELSEWHERE;
}

/** The first chunk that differs stands for all. */
function dataReaders(pair: Returned[]): Reader[] {
  const [a, b] = pair.map(({ buffersAfter }) => bytesOf(buffersAfter[DATA_SUMS])) as [Buffer, Buffer];
  const at = a.findIndex((byte, offset) => offset < b.length && byte !== b[offset]) & ~1;
  if (at < 0) return [];
  const field: Field = { group: "data", name: "data", offset: (at / 2) * CHUNK_BYTES };
  return [[field, ({ buffersAfter }) => hex(bytesOf(buffersAfter[DATA_SUMS]).readUInt16LE(at))]];
}

function readMember(buffer: Buffer, member: Member, side: Side, comparable: Comparable): string | undefined {
  const { offset, bytes, kind, onlyIfSet } = member;
  if (onlyIfSet !== undefined && buffer[onlyIfSet] === 0) return undefined;
  if (kind === "text" || kind === "asciiz") {
    const text = buffer.toString("latin1", offset, offset + bytes);
    return `"${kind === "text" ? text : text.split("\0")[0]}"`;
  }
  if (offset + bytes > buffer.length) return undefined;
  const value = (buffer.readUIntLE(offset, bytes) & (member.mask ?? -1)) >>> 0;
  if (kind === "date") return comparable.date(value, side);
  if (kind === "segment") return comparable.segment(value, side);
  return kind ? comparable.time(value, buffer.readUInt16LE(kind.timeOfDateAt), side) : hex(value, 2 * bytes);
}

function ifCritical(read: (handlers: NonNullable<Returned["handlers"]>) => number | undefined): Reader[1] {
  return ({ handlers }) => {
    const value = handlers?.criticalErrors ? read(handlers) : undefined;
    return value === undefined ? undefined : hex(value, 2);
  };
}

function readersOf(group: "handler", byName: Record<string, Reader[1]>): Reader[] {
  return Object.entries(byName).map(([name, read]) => [{ group, name }, read]);
}

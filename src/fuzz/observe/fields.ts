import { hex } from "../../support/hex.js";
import { changeableRegisters } from "../../calls/clobbers.js";
import type { Kind, Operands, Register } from "../../calls/table/types.js";
import { ARENA_PARAGRAPHS, CHUNK_BYTES, FLAG, specOf } from "../case.js";
import { RECORD, REGISTERS } from "../run/layout.js";
import type { Log, LoggedCall } from "../run/log.js";
import type { PlannedCall } from "../run/plan.js";
import type { Context } from "./context.js";
import { DRIVE_SIZES, failsBy } from "./conventions.js";
import type { Look } from "./looks.js";
import type { StructureField } from "./structures.js";

/** One thing that a program can see of a call. */
export type Field = { name: string } & (
  | { group: "outcome" | "end" | "output" | "extended" | "handler" }
  | { group: "kept"; inputAt?: Register }
  | { group: "result"; location: string; kind: Kind }
  | { group: "memory"; look: Look; member: StructureField }
  | { group: "data"; offset: number }
);

/** A field, and how to read it on one side. Undefined stands for a value that means nothing. */
export type Reader = [field: Field, read: (logged: LoggedCall, log: Log) => string | undefined];

const DOS = 0x21;
const IS_DEVICE = 0x80;
const NO_MEMORY = 8;
const KEY_FUNCTIONS = [1, 6, 7, 8];

/** The handlers of the program that DOS has called, and what it told them. */
export const HANDLER_READERS = readersOf("handler", {
  critical_errors: byteAt(RECORD.criticalCount),
  critical_ah: ifCritical(RECORD.criticalAx + 1),
  critical_drive: (logged, log) =>
    logged.byte(RECORD.criticalAx + 1) & IS_DEVICE ? undefined : ifCritical(RECORD.criticalAx)(logged, log),
  critical_code: ifCritical(RECORD.criticalDi),
  breaks: byteAt(RECORD.breakCount),
});

export const EXTENDED_READERS = readersOf("extended", {
  code: (logged) => hex(logged.word(RECORD.extended)),
  class: byteAt(RECORD.extended + 3),
  action: byteAt(RECORD.extended + 2),
  locus: byteAt(RECORD.extended + 5),
});

/** Whether a failure of this function sets the extended error. */
export function setsExtendedError(fn: number): boolean {
  return failsBy(fn) === "carry" || (specOf(fn).args?.["DS:DX"]?.endsWith("fcb") ?? false);
}

/** Only whether each has changed: what it has become is often an address in the kernel. */
export function keptReaders(fn: number, hasFailed: boolean): Reader[] {
  const changeable: Set<string> = changeableRegisters(DOS, specOf(fn), hasFailed);
  const kept = REGISTERS.filter((word) => !changeable.has(word)).flatMap((word) => {
    const halves = word.endsWith("X") ? [`${word[0]}H`, `${word[0]}L`] : [];
    return halves.some((half) => changeable.has(half)) ? halves.filter((half) => !changeable.has(half)) : [word];
  });
  const reader = (name: string, value: (logged: LoggedCall) => unknown): Reader => [
    { group: "kept", name },
    (logged) => String(value(logged)),
  ];
  return [
    ...kept.map((name) => reader(name, (logged) => (logged.before(name) === logged.after(name) ? "kept" : "changed"))),
    reader("SP", (logged) => (logged.word(RECORD.stackChange) === 0 ? "kept" : "changed")),
    reader("DF", (logged) => (logged.word(RECORD.flags) & FLAG.direction ? "set" : "clear")),
    reader("IF", (logged) => (logged.word(RECORD.flags) & FLAG.interrupt ? "set" : "clear")),
  ];
}

export function resultReaders(call: PlannedCall, hasFailed: boolean, context: Context): Reader[] {
  return Object.entries(resultsOf(call, hasFailed)).flatMap(([location, kind]): Reader[] => {
    const value = valueReader(location, kind, context);
    if (!value) return [];
    const name = kind === "position" || kind === "pointer" ? kind : location;
    const read: Reader[1] = (logged, log) =>
      isDefined(call, location, logged, context) ? value(logged, log) : undefined;
    return [[{ group: "result", name, location, kind }, read]];
  });
}

export function memoryReaders({ looks }: PlannedCall, pair: LoggedCall[], context: Context): Reader[] {
  return looks.flatMap((look, index): Reader[] => {
    if (look.bytes === "transfer") return dataReaders(index, pair);
    return look.members
      .filter(({ isGeometry }) => !isGeometry || context.hasSameDisk)
      .map((member) => [
        { group: "memory", name: member.name, look, member },
        ({ memory }, log) => readMember(memory[index]!, member, log, context),
      ]);
  });
}

function resultsOf({ fn }: PlannedCall, hasFailed: boolean): Operands {
  const { results, otherResults, errorResults = {} } = specOf(fn);
  if (hasFailed) return errorResults;
  return fn === 0x4400 ? { DL: "number", DH: "number" } : { ...results, ...otherResults };
}

function valueReader(location: string, kind: Kind, context: Context): Reader[1] | undefined {
  const [first = "", second] = location.split(":");
  if (kind === "status" || location === "DTA") return undefined;
  if (location === "ZF") return (logged) => (logged.word(RECORD.flags) & FLAG.zero ? "1" : "0");
  if (kind === "segment") return (logged, log) => segmentOf(logged.after(first), log);
  if (kind === "packed-date") return (logged, log) => context.date(logged.after(first), log);
  if (kind === "packed-time") return (logged, log) => context.time(logged.after(first), logged.after("DX"), log);
  if (second === undefined) return (logged) => hex(logged.after(first), /[HL]$/.test(first) ? 2 : 4);
  if (kind === "position") return (logged) => hex(logged.after(first)) + hex(logged.after(second));
  if (kind !== "pointer") return undefined;
  return (logged, log) => (logged.after(first) === log.ownSegment ? `CS:${hex(logged.after(second))}` : "elsewhere");
}

/** Where the table's results hold only for some arguments, or tell of the clock or the disk. */
function isDefined({ fn, args }: PlannedCall, location: string, logged: LoggedCall, context: Context): boolean {
  const register = location as Register;
  if (DRIVE_SIZES.includes(fn) && register !== "CX") {
    return register === "BX" ? context.isFloppy(args.DL) : context.hasSameDisk;
  }
  switch (fn) {
    case 0x06:
      return args.DL === 0xff && (location === "ZF" || !(logged.word(RECORD.flags) & FLAG.zero));
    case 0x0c:
      return location === "AL" && KEY_FUNCTIONS.includes(Number(args.AL));
    case 0x2a:
      return context.isDateSet;
    case 0x2c:
      if (register === "DH") return context.isSecondKnown;
      return context.isMinuteKnown && (register === "CH" || register === "CL");
    case 0x3305:
    case 0x3306:
      return register !== "AL";
    case 0x38:
      return args.DX !== 0xffff;
    case 0x4400:
      return register === "DL" || (logged.after("DL") & IS_DEVICE) !== 0;
    case 0x48:
    case 0x4a:
      return register !== "BX" || logged.after("AX") === NO_MEMORY;
    case 0x59:
      return context.hasSameError && location !== "ES:DI";
    default:
      return true;
  }
}

/** The first chunk that differs stands for all. */
function dataReaders(index: number, pair: LoggedCall[]): Reader[] {
  const [a, b] = pair.map(({ memory }) => memory[index]!) as [Buffer, Buffer];
  const at = a.findIndex((byte, offset) => offset < b.length && byte !== b[offset]) & ~1;
  if (at < 0) return [];
  const field: Field = { group: "data", name: "data", offset: (at / 2) * CHUNK_BYTES };
  return [[field, ({ memory }) => hex(memory[index]!.readUInt16LE(at))]];
}

function readMember(
  memory: Buffer,
  { offset, bytes, kind }: StructureField,
  log: Log,
  context: Context,
): string | undefined {
  if (kind === "text" || kind === "asciiz") {
    const text = memory.toString("latin1", offset, offset + bytes);
    return `"${kind === "text" ? text : text.split("\0")[0]}"`;
  }
  const value = memory.readUIntLE(offset, bytes);
  if (kind === "date") return context.date(value, log);
  if (kind === "segment") return segmentOf(value, log);
  return kind ? context.time(value, memory.readUInt16LE(kind.timeOfDateAt), log) : hex(value, 2 * bytes);
}

function segmentOf(segment: number, { ownSegment }: Log): string {
  const distance = segment - ownSegment;
  if (segment === 0) return "0000";
  return distance >= 0 && distance <= ARENA_PARAGRAPHS.end ? `CS+${hex(distance)}` : "elsewhere";
}

function ifCritical(offset: number): Reader[1] {
  return (logged) => (logged.byte(RECORD.criticalCount) > 0 ? hex(logged.byte(offset), 2) : undefined);
}

function byteAt(offset: number): Reader[1] {
  return (logged) => hex(logged.byte(offset), 2);
}

function readersOf(group: "handler" | "extended", byName: Record<string, Reader[1]>): Reader[] {
  return Object.entries(byName).map(([name, read]) => [{ group, name }, read]);
}

/** As with a register, only whether each has changed, and also after a call that failed. */
export function inputReaders(looks: Look[]): Reader[] {
  return looks.flatMap(({ input }, index): Reader[] => {
    if (!input) return [];
    const read: Reader[1] = ({ memory }) => (memory[index]!.toString("latin1") === input.content ? "kept" : "changed");
    return [[{ group: "kept", name: `input_at_${input.register}`, inputAt: input.register }, read]];
  });
}

import type { Returned } from "../../../../calls/comparable.js";
import { SURROUNDINGS } from "../../../../calls/fields.js";
import { checksum } from "../../../../calls/record.js";
import { FLAG, wordOf } from "../../../../calls/registers.js";
import { packDate } from "../../../../calls/structures/member.js";
import type { RegisterSet } from "../../../../contract/stop.js";
import type { Answer } from "../../../../contract/answer.js";
import type { BatchAnswer } from "../../../../contract/batch.js";
import type { Damage } from "../../../../contract/effects.js";
import type { Marks } from "../../../../contract/marks.js";
import { asBuffer } from "../../../../support/text.js";
import { isDosFunction, vectorOf } from "../functions.js";
import { LOG_FILE, RECORD, REGISTERS, WIDE_REGISTERS } from "./layout.js";
import type { PlannedCall, PlannedStep } from "./plan.js";

/** What one side did with a case. */
export interface Log {
  /** How the run ended, unless by the interpreter's own exit. */
  ending?: string;
  /** Of the candidate: the first damage that it left and the reference did not. */
  damage?: Damage["kind"];
  ownSegment: number;
  /** The date is packed as in a directory entry. */
  today: number;
  /** By the index of their steps. */
  calls: Map<number, LoggedCall>;
  /** What the calls printed, if that is not known call by call. */
  printed: string;
  /** What has run, if its batch was asked for that. */
  marks?: Marks;
}

const HEADER_BYTES = 6;
const GROUP = /\{([0-9A-F]+)\}/g;

export type LoggedCall = Returned;

/** The ending of a candidate that runs programs, and does not get as far as this case's first call. */
export const NO_START = "does not start";

export function neverStarted({ ownSegment, today }: Log): Log {
  return { ownSegment, today, calls: new Map(), printed: "", ending: NO_START };
}

/** The log that the interpreter wrote to its file. Undefined unless it is whole. */
export function readFileLog(answer: Answer, steps: PlannedStep[]): Log | undefined {
  const file = Buffer.from(answer.files[LOG_FILE]?.base64 ?? "", "base64");
  if (endingOf(answer) !== undefined || file.length < HEADER_BYTES + 2) return undefined;
  const bytes = file.subarray(0, -2);
  if (checksum(bytes) !== file.readUInt16LE(bytes.length)) return undefined;
  return { ...parse(bytes, steps, new Map()), printed: textOf(outputOf(answer)) };
}

/** The log that it printed, as far as it got. Undefined if it did not get as far as its first step. */
export function readConsoleLog(answer: Answer, steps: PlannedStep[]): Log | undefined {
  const log = parsePrinted(textOf(outputOf(answer)), steps);
  return log && { ...log, ending: endingOf(answer) };
}

/** The log of a program that has come to its end in a batch. */
export function readBatchLog(
  { output, result, marks }: NonNullable<BatchAnswer>,
  steps: PlannedStep[],
  target: "memory" | "console",
): Log | undefined {
  const text = textOf(asBuffer(output));
  if (target === "console") return parsePrinted(text, steps);
  return result.length < HEADER_BYTES
    ? undefined
    : { ...parse(asBuffer(result), steps, new Map()), printed: text, marks };
}

function parsePrinted(text: string, steps: PlannedStep[]): Log | undefined {
  const printedBefore = new Map<number, string>();
  let [digits, position] = ["", 0];
  for (const { 0: whole, 1: group, index } of text.matchAll(GROUP)) {
    if (index > position) printedBefore.set(digits.length / 2, text.slice(position, index));
    digits += group;
    position = index + whole.length;
  }
  const bytes = Buffer.from(digits, "hex");
  if (bytes.length < HEADER_BYTES) return undefined;
  return { ...parse(bytes, steps, printedBefore), printed: "" };
}

function parse(bytes: Buffer, steps: PlannedStep[], printedBefore: Map<number, string>): Omit<Log, "printed"> {
  const calls = new Map<number, LoggedCall>();
  let at = HEADER_BYTES;
  const take = (length: number): Buffer => bytes.subarray(at, (at += length));
  while (at + RECORD.bytes <= bytes.length) {
    const printed = printedBefore.get(at) ?? "";
    const record = take(RECORD.bytes);
    const index = record.readUInt16LE(RECORD.step);
    const step = steps[index];
    if (step?.kind !== "call") break;
    const memory = step.captures.map(() => take(at + 2 <= bytes.length ? take(2).readUInt16LE() : Infinity));
    if (at <= bytes.length) calls.set(index, recordOf(step, record, memory, printed));
  }
  const today = packDate(bytes.readUInt16LE(2), bytes.readUInt8(5), bytes.readUInt8(4));
  return { ownSegment: bytes.readUInt16LE(0), today, calls };
}

/** `memory` has the bytes of each of the call's captures. */
function recordOf(
  { fn, captures, withDirection }: PlannedCall,
  record: Buffer,
  memory: Buffer[],
  printed: string,
): LoggedCall {
  const word = (offset: number): number => record.readUInt16LE(offset);
  const call: LoggedCall = {
    interrupt: vectorOf(fn) ?? 0,
    before: registersAt(record, RECORD.inputs, 0, withDirection ? FLAG.direction : 0),
    after: registersAt(record, RECORD.outputs, word(RECORD.stackChange), word(RECORD.flags)),
    buffersBefore: {},
    buffersAfter: {},
    printed,
    changed: SURROUNDINGS.filter((_, index) => record[RECORD.changes + index]),
    handlers: {
      criticalErrors: record.readUInt8(RECORD.criticalCount),
      criticalAx: word(RECORD.criticalAx),
      criticalDi: word(RECORD.criticalDi),
      breaks: record.readUInt8(RECORD.breakCount),
    },
    extendedError: isDosFunction(fn)
      ? { ax: word(RECORD.extended), bx: word(RECORD.extended + 2), cx: word(RECORD.extended + 4) }
      : { ax: 0, bx: 0, cx: 0 },
  };
  WIDE_REGISTERS.forEach((name, bit) => {
    if (word(RECORD.wideChanges) & (1 << bit)) call.after[name] = name.endsWith("s") ? 1 : 0x10000;
  });
  for (const [index, { key, content }] of captures.entries()) {
    if (content !== undefined) call.buffersBefore[key] = Buffer.from(content, "latin1").toString("hex");
    call.buffersAfter[key] ??= memory[index]!.toString("hex");
  }
  return call;
}

function registersAt(record: Buffer, start: number, sp: number, flags: number): RegisterSet {
  const registers: RegisterSet = { sp, flags };
  REGISTERS.forEach((name, index) => (registers[wordOf(name)] = record.readUInt16LE(start + 2 * index)));
  return registers;
}

function endingOf({ outcome, steps }: Answer): string | undefined {
  if (outcome !== "completed") return outcome;
  const { exitCode, termination } = steps.at(-1) ?? {};
  return exitCode === 0 && termination === "normal" ? undefined : "terminated";
}

function outputOf({ outputBase64 }: Answer): Buffer {
  return Buffer.from(outputBase64, "base64");
}

/** A host program's line ends cannot be told apart. */
function textOf(output: Buffer): string {
  return output.toString("latin1").replaceAll("\r\n", "\n");
}

import { CHUNK_BYTES } from "../../../../calls/record.js";
import { FLAG } from "../../../../calls/registers.js";
import {
  ARENA,
  REPLY,
  entriesOf,
  isBlock,
  isBuffer,
  isText,
  isVariable,
  offsetInEs,
  savedRegister,
  specOf,
  variablesNeeded,
  type Value,
} from "../case.js";
import { failsBy } from "../../../../calls/conventions.js";
import type { Capture } from "./captures.js";
import { INTERPRETER } from "./assembled.js";
import { DataArea } from "./data-area.js";
import { BUFFER, CELL, FAILS_BY, LOG, LOG_TARGET, OPERATION, ORIGIN, RECORD, registerOffset } from "./layout.js";
import type { LogTarget } from "./layout.js";
import type { PlannedCall, PlannedStep } from "./plan.js";

const PARAGRAPH = 16;
const READ = 0x3f;

/** The interpreter, with these steps as its data. Those that do not fit below the log are left out. */
export function compile(steps: PlannedStep[], target: LogTarget): Buffer {
  const data = new DataArea(ORIGIN + INTERPRETER.length);
  const compiled: { before: number[]; words: number[] }[] = [];
  let wordCount = 1;
  for (const step of steps) {
    const setsDta = step.kind === "call" && step.setsDta;
    const before = setsDta ? [OPERATION.setDta, addressOf(step.dta ?? 0, data)] : [];
    const words = operationsOf(step, data);
    wordCount += before.length + 3 + words.length;
    if (data.end + 2 * wordCount > LOG) break;
    compiled.push({ before, words });
  }
  const list: number[] = [];
  for (const [index, { before, words }] of compiled.entries()) {
    const next = data.end + 2 * (list.length + before.length + 3 + words.length);
    list.push(...before, OPERATION.beginStep, index, next, ...words);
  }
  // Not from Buffer's pool, all of which a message to a worker would copy.
  const program = Buffer.alloc(data.end - ORIGIN + 2 * list.length + 2);
  program.set(INTERPRETER);
  program.set(data.bytes(), INTERPRETER.length);
  list.forEach((word, index) => program.writeUInt16LE(word & 0xffff, data.end - ORIGIN + 2 * index));
  program.writeUInt16LE(data.end, CELL.firstStep - ORIGIN);
  program[CELL.logTarget - ORIGIN] = LOG_TARGET[target];
  return program;
}

function operationsOf(step: PlannedStep, data: DataArea): number[] {
  switch (step.kind) {
    case "arena":
      return [OPERATION.makeArena, OPERATION.setWord, data.variable(ARENA), 0];
    case "keys":
      return [
        ...[...step.text].flatMap((key) => [OPERATION.typeKey, key.charCodeAt(0)]),
        ...[OPERATION.setWord, data.variable(step.saves), 0],
      ];
    case "poke":
      return [
        step.bytes === 1 ? OPERATION.setByte : OPERATION.setWord,
        data.block(step.block) + step.offset,
        step.value,
      ];
    case "call":
      return callOperations(step, data);
  }
}

function callOperations(call: PlannedCall, data: DataArea): number[] {
  data.beginCall();
  const words = variablesNeeded(call).flatMap((name) => [OPERATION.need, data.variable(name)]);
  if (call.avoidsRoot) words.push(OPERATION.needSubdirectory);
  words.push(OPERATION.setWord, input("AX"), call.fn > 0xff ? call.fn : call.fn << 8);
  if (call.withOtherEs) words.push(OPERATION.copyWord, input("ES"), CELL.ownSegment, 1);
  if (call.withRetry) words.push(OPERATION.setWord, CELL.reply, REPLY.retry);
  const shifted = call.withOtherEs ? offsetInEs(call) : undefined;
  for (const [register, value] of entriesOf(call)) {
    words.push(...prepare(value, call, data), ...load(register, value, data, register === shifted ? -PARAGRAPH : 0));
  }
  if (call.dta !== undefined) words.push(...prepare(call.dta, call, data));
  const flags = FLAG.interrupt | (call.withCarry ? FLAG.carry : 0) | (call.withDirection ? FLAG.direction : 0);
  words.push(OPERATION.callDos, flags, FAILS_BY[failsBy(specOf(call.fn))]);
  if (call.saves !== undefined) {
    const register = savedRegister(call.fn);
    words.push(OPERATION.save, data.variable(call.saves), register ? output(register) : CELL.zero);
  }
  return [...words, ...call.captures.flatMap((capture) => captureOperation(capture, call, data))];
}

function prepare(value: Value, { transfer }: PlannedCall, data: DataArea): number[] {
  if (isBuffer(value)) {
    if (value.buffer === "pattern") return [OPERATION.fillPattern, value.from + transfer];
    return [OPERATION.fill, (transfer >> 1) + CHUNK_BYTES];
  }
  if (!isBlock(value)) return [];
  return (value.segments ?? []).flatMap(({ offset, of }) => [
    ...[OPERATION.copyWord, data.block(value) + offset],
    ...[CELL.ownSegment, of ? data.block(of) / PARAGRAPH : 0],
  ]);
}

function load(register: string, value: Value, data: DataArea, shift: number): number[] {
  if (isVariable(value)) {
    return [OPERATION.copyWord, input(register), data.variable(value.variable), 0];
  }
  if (typeof value === "object" && "paragraphs" in value) {
    return [OPERATION.copyWord, input(register), CELL.ownSegment, value.paragraphs];
  }
  return [
    /[LH]$/.test(register) ? OPERATION.setByte : OPERATION.setWord,
    input(register),
    addressOf(value, data) + shift,
  ];
}

function captureOperation({ place, bytes }: Capture, call: PlannedCall, data: DataArea): number[] {
  if (bytes === "transfer") {
    const length = call.fn === READ ? [output("AX"), 0] : [CELL.zero, call.transfer];
    return [OPERATION.sumChunks, ...length, call.transfer];
  }
  if ("value" in place) {
    return [OPERATION.capture, CELL.ownSegment, 0, CELL.zero, addressOf(place.value, data), bytes];
  }
  const { segment, paragraphs = 0, offset } = place;
  return [OPERATION.capture, output(segment), paragraphs, offset ? output(offset) : CELL.zero, 0, bytes];
}

function addressOf(value: Value, data: DataArea): number {
  if (isText(value)) return data.text(value.text);
  if (isBlock(value)) return data.block(value);
  if (isBuffer(value)) return BUFFER + (value.buffer === "pattern" ? value.from : 0);
  return typeof value === "number" ? value : 0;
}

function input(register: string): number {
  return CELL.record + RECORD.inputs + registerOffset(register);
}

function output(register: string): number {
  return CELL.record + RECORD.outputs + registerOffset(register);
}

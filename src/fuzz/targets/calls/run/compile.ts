import { CHUNK_BYTES } from "../../../../calls/record.js";
import { FLAG } from "../../../../calls/registers.js";
import {
  ARENA,
  REPLY,
  entriesOf,
  isBlock,
  isBuffer,
  isRoutineLabel,
  isText,
  isVariable,
  offsetInEs,
  savedRegister,
  specOf,
  variablesNeeded,
  type Pointer,
  type Value,
} from "../case.js";
import { failsBy } from "../../../../calls/conventions.js";
import { axOf, routineOf } from "../functions.js";
import { gateOf } from "./gate.js";
import { inRegisters, type Capture } from "./captures.js";
import { INTERPRETER } from "./assembled.js";
import { DataArea } from "./data-area.js";
import { BUFFER, CELL, FAILS_BY, HOP, LOG, LOG_TARGET, OPERATION, ORIGIN, RECORD, registerOffset } from "./layout.js";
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
  words.push(OPERATION.setWord, input("AX"), axOf(call.fn));
  if (call.withOtherEs) words.push(OPERATION.copyWord, input("ES"), CELL.ownSegment, 1);
  if (call.reply) words.push(OPERATION.setWord, CELL.reply, REPLY[call.reply]);
  const shifted = call.withOtherEs ? offsetInEs(call) : undefined;
  for (const [register, value] of entriesOf(call)) {
    words.push(...prepare(value, call, data), ...load(register, value, data, register === shifted ? -PARAGRAPH : 0));
  }
  if (call.dta !== undefined) words.push(...prepare(call.dta, call, data));
  for (const [at, offset, word] of call.stores ?? []) words.push(OPERATION.setWord, addressOf(at, data) + offset, word);
  const flags = FLAG.interrupt | (call.withCarry ? FLAG.carry : 0) | (call.withDirection ? FLAG.direction : 0);
  const symbol = routineOf(call.fn);
  const target = symbol === undefined ? call.target : { from: { symbol } };
  if (target) words.push(...pointAt(target, data));
  if (call.pushes !== undefined) words.push(OPERATION.setWord, CELL.stackWord, call.pushes);
  const writable = call.writable.flatMap(({ value, bytes }) => (value === 0 ? [] : [addressOf(value, data), bytes]));
  words.push(OPERATION.callDos, gateOf(call, data), flags, ...writable, 0, FAILS_BY[failsBy(specOf(call.fn))]);
  if (call.saves !== undefined) {
    const register = savedRegister(call.fn);
    words.push(OPERATION.save, data.variable(call.saves), register ? output(register) : CELL.zero);
  }
  if (call.keeps) {
    words.push(...pointAt(call.keeps.pointer, data));
    for (const half of [0, 2]) words.push(OPERATION.copyWord, data.block(call.keeps.in) + half, CELL.cursor + half, 0);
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
  if (!("from" in place)) return [OPERATION.capture, ...sourcesOf(place, data), bytes];
  return [...pointAt(place, data), OPERATION.capture, CELL.cursor + 2, 0, CELL.cursor, 0, bytes];
}

/** Sets the interpreter's cursor. */
function pointAt({ from, hops = [] }: Pointer, data: DataArea): number[] {
  const start = sourcesOf(typeof from === "string" ? inRegisters(from) : { value: from }, data);
  return [OPERATION.point, ...start, ...hops.flatMap(([kind, offset]) => [OPERATION.hop, HOP[kind], offset])];
}

/** The source and the addend of a segment, and those of an offset. */
function sourcesOf(place: Exclude<Capture["place"], Pointer>, data: DataArea): number[] {
  if ("value" in place) return [CELL.ownSegment, 0, CELL.zero, addressOf(place.value, data)];
  const { segment, paragraphs = 0, offset } = place;
  return [output(segment), paragraphs, offset ? output(offset) : CELL.zero, 0];
}

function addressOf(value: Value, data: DataArea): number {
  if (isText(value)) return data.text(value.text);
  if (isBlock(value)) return data.block(value);
  if (isRoutineLabel(value)) return data.symbol(value.symbol);
  if (isBuffer(value)) return BUFFER + (value.buffer === "pattern" ? value.from : 0);
  return typeof value === "number" ? value : 0;
}

function input(register: string): number {
  return CELL.record + RECORD.inputs + registerOffset(register);
}

function output(register: string): number {
  return CELL.record + RECORD.outputs + registerOffset(register);
}

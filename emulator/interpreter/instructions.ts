import { FLAG, SEGMENT } from "../../src/machine/v86/layout.js";
import { CONDITION_FLAGS } from "../decoder/forms.js";
import { skipChecksumRounds } from "./checksum.js";
import {
  COMPARE,
  CONDITIONS,
  NEGATE,
  OPERATIONS,
  TEST,
  afterDivide,
  afterMultiply,
  count,
  mustBeDefined,
  SHIFTS,
  setFlag,
  type Operation,
} from "./flags.js";
import * as operands from "./operands.js";
import {
  add,
  and,
  below,
  choose,
  dispatch,
  divide,
  eq,
  jumpIf,
  load,
  loadSignedByte,
  mul,
  not,
  or,
  sar,
  set,
  shl,
  shr,
  store,
  sub,
  when,
  xor,
} from "../wat.js";
import type { Value, Width } from "../wat.js";

const { AX, CX, DX, SP, SI, DI } = operands;
const { baseOf, branch, done, field, callTo, goFar, goTo, isRegisterForm, loadSegment, locateIn, modrm } = operands;
const { mustBeWritable, offsetAfter, pop, push, register, selectorOf, unlessOverridden } = operands;

const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];

export type Table = (string | undefined)[];

/** The code of each opcode that is common in DOS and its programs. */
export function commonInstructions(): Table {
  const table: Table = [];
  for (const width of [8, 16] as const) {
    addArithmetic(table, width);
    addMoves(table, width);
  }
  addSegmentsAndStack(table);
  addJumps(table);
  return table;
}

function addArithmetic(table: Table, width: Width): void {
  const [w, bytes] = [width === 16 ? 1 : 0, width / 8];
  const reg = register(width, field);
  const apply = (operation: Operation, target: Value, source: Value, isKept: boolean): string =>
    `${operation(width, load(width, target), source)} ${isKept ? store(width, target, "$result") : ""}`;
  const toOperand = (operation: Operation, source: Value, isKept: boolean, length: number): string =>
    `${isKept ? mustBeWritable : ""} ${apply(operation, "$rm", source, isKept)} ${done(length)}`;
  const group = (cases: Table): string => `${modrm(width)} ${dispatch(field, cases, "$uncommon")}`;
  const withImmediate = (source: Value, length: number): string =>
    group(OPERATIONS.map((operation, index) => toOperand(operation, source, index !== COMPARE, length)));
  const shift = (amount: Value, length: number): string =>
    group(
      SHIFTS.map(
        (operation) =>
          operation &&
          `${jumpIf(not(below(sub(amount, 1), width - 1)), "$uncommon")} ${toOperand(operation, amount, true, length)}`,
      ),
    );

  OPERATIONS.forEach((operation, index) => {
    const isKept = index !== COMPARE;
    table[8 * index + w] = `${modrm(width)} ${toOperand(operation, load(width, reg), isKept, 0)}`;
    table[8 * index + 2 + w] = `${modrm(width)} ${apply(operation, reg, load(width, "$rm"), isKept)} ${done(0)}`;
    table[8 * index + 4 + w] = `${apply(operation, AX, load(width, "$code", 1), isKept)} ${done(1 + bytes)}`;
  });
  table[0x80 + w] = withImmediate(load(width, "$code"), bytes);
  table[0x84 + w] = `${modrm(width)} ${toOperand(TEST, load(width, reg), false, 0)}`;
  table[0xa8 + w] = `${apply(TEST, AX, load(width, "$code", 1), false)} ${done(1 + bytes)}`;
  table[0xc0 + w] = shift(load(8, "$code"), 1);
  table[0xd0 + w] = shift(1, 0);
  table[0xd2 + w] = shift(load(8, CX), 0);
  const product = set("$left", mul(load(16, AX), load(16, "$rm")));
  const multiply = `${product} ${store(16, AX, "$left")} ${store(16, DX, shr("$left", 16))} ${afterMultiply} ${done(0)}`;
  const test = toOperand(TEST, load(width, "$code"), false, bytes);
  const invert = `${mustBeWritable} ${store(width, "$rm", xor(load(width, "$rm"), -1))} ${done(0)}`;
  const ofWords = width === 16 ? [multiply, undefined, divideWords()] : [];
  table[0xf6 + w] = group([test, undefined, invert, toOperand(NEGATE, 0, true, 0), ...ofWords]);

  const counted = (target: Value, isDown: boolean): string =>
    `${count(width, load(width, target), isDown)} ${store(width, target, "$result")}`;
  const counts = [false, true].map((isDown) => `${mustBeWritable} ${counted("$rm", isDown)} ${done(0)}`);
  if (width === 8) return void (table[0xfe] = group(counts));
  const target = set("$result", load(16, "$rm"));
  const callNear = `${target} ${push(offsetAfter(0))} ${callTo("$result")}`;
  const near = group([
    ...counts,
    callNear,
    undefined,
    goTo(load(16, "$rm")),
    undefined,
    `${target} ${push("$result")} ${done(0)}`,
  ]);
  const isFarCall = eq(and(load(8, "$code", 1), 0x38), 3 << 3);
  table[0xff] = `${when(isFarCall, callFarIndirect())} ${near}`;
  table[0x83] = withImmediate(and(loadSignedByte("$code"), 0xffff), 1);
  for (const index of EIGHT) {
    table[0x40 + index] = `${counted(AX + 4 * index, false)} ${done(1)}`;
    table[0x48 + index] = `${counted(AX + 4 * index, true)} ${done(1)}`;
  }
  table[0x98] = `${store(16, AX, loadSignedByte(AX))} ${done(1)}`;
  table[0x99] = `${store(16, DX, sar(shl(load(16, AX), 16), 31))} ${done(1)}`;
}

/** A quotient of over 16 bits is a fault. */
function divideWords(): string {
  return [
    set("$top", load(16, "$rm")),
    jumpIf(not(below(load(16, DX), "$top")), "$uncommon"),
    set("$left", or(shl(load(16, DX), 16), load(16, AX))),
    set("$result", divide("$left", "$top")),
    store(16, AX, "$result"),
    store(16, DX, sub("$left", mul("$result", "$top"))),
    afterDivide,
    done(0),
  ].join(" ");
}

function callFarIndirect(): string {
  const readPointer = `${set("$modrm", load(16, "$rm", 2))} ${set("$rm", load(16, "$rm"))}`;
  const pushReturn = push(selectorOf(SEGMENT.cs), offsetAfter(0));
  return `${modrm(16, 4)} ${jumpIf(isRegisterForm, "$uncommon")} ${readPointer} ${pushReturn} ${goFar("$modrm", "$rm")}`;
}

/**
 * For an instruction that holds interrupts back, which is left to v86 near the end of a slice. Otherwise none can come,
 * and the run loop only has to look for a breakpoint, after so many instructions.
 */
function pausingAfter(instructions: number, ...code: string[]): string {
  const end = add("$counter", instructions);
  return `${jumpIf(not(below(end, "$limit")), "$uncommon")} ${code.join(" ")} ${set("$limit", end)}`;
}

function addMoves(table: Table, width: Width): void {
  const [w, bytes] = [width === 16 ? 1 : 0, width / 8];
  const reg = register(width, field);
  const copy = (target: Value, source: Value, offset = 0): string => store(width, target, load(width, source, offset));
  const swap = (a: Value, b: Value): string =>
    `${set("$result", load(width, a))} ${copy(a, b)} ${store(width, b, "$result")}`;
  const inData = (offset: Value): string => locateIn("$rm", unlessOverridden(baseOf(SEGMENT.ds)), offset, bytes);
  const atDestination = `${locateIn("$stack", baseOf(SEGMENT.es), load(16, DI), bytes)} ${mustBeWritable}`;
  const step = (index: number): string =>
    store(16, index, add(load(16, index), choose(and(load(32, "@FLAGS"), FLAG.direction), -bytes, bytes)));

  table[0x86 + w] = `${modrm(width)} ${mustBeWritable} ${swap("$rm", reg)} ${done(0)}`;
  table[0x88 + w] = `${modrm(width)} ${mustBeWritable} ${copy("$rm", reg)} ${done(0)}`;
  table[0x8a + w] = `${modrm(width)} ${copy(reg, "$rm")} ${done(0)}`;
  table[0xa0 + w] = `${inData(load(16, "$code", 1))} ${copy(AX, "$rm")} ${done(3)}`;
  table[0xa2 + w] = `${inData(load(16, "$code", 1))} ${mustBeWritable} ${copy("$rm", AX)} ${done(3)}`;
  table[0xa4 + w] =
    `${inData(load(16, SI))} ${atDestination} ${copy("$stack", "$rm")} ${step(SI)} ${step(DI)} ${done(1)}`;
  table[0xaa + w] = `${atDestination} ${copy("$stack", AX)} ${step(DI)} ${done(1)}`;
  table[0xac + w] =
    `${w ? skipChecksumRounds() : ""} ${inData(load(16, SI))} ${copy(AX, "$rm")} ${step(SI)} ${done(1)}`;
  table[0xc6 + w] =
    `${modrm(width)} ${jumpIf(field, "$uncommon")} ${mustBeWritable} ${copy("$rm", "$code")} ${done(bytes)}`;
  for (const index of EIGHT) {
    table[0xb0 + 8 * w + index] = `${copy(register(width, index), "$code", 1)} ${done(1 + bytes)}`;
    if (width === 16) table[0x90 + index] = `${swap(AX, AX + 4 * index)} ${done(1)}`;
  }
  if (width === 8) return;
  const memoryOnly = jumpIf(isRegisterForm, "$uncommon");
  table[0x8d] = `${operands.readModrm} ${memoryOnly} ${operands.effectiveAddress()} ${store(16, reg, "$rm")} ${done(0)}`;
  const loadPointer = (segment: number): string =>
    `${modrm(16, 4)} ${memoryOnly} ${loadSegment(segment, load(16, "$rm", 2))} ${copy(reg, "$rm")} ${done(0)}`;
  table[0xc4] = loadPointer(SEGMENT.es);
  table[0xc5] = loadPointer(SEGMENT.ds);
}

function addSegmentsAndStack(table: Table): void {
  const [reads, loads]: [Table, Table] = [[], []];
  for (const segment of [SEGMENT.es, SEGMENT.cs, SEGMENT.ss, SEGMENT.ds]) {
    const prefix = `${set("$override", baseOf(segment))} ${set("$code", add("$code", 1))} (br $decode)`;
    table[0x26 + 8 * segment] = `${jumpIf("$override", "$uncommon")} ${prefix}`;
    table[0x06 + 8 * segment] = `${push(selectorOf(segment))} ${done(1)}`;
    reads[segment] = `${mustBeWritable} ${store(16, "$rm", selectorOf(segment))} ${done(0)}`;
  }
  loads[SEGMENT.ss] = `${pausingAfter(1, loadSegment(SEGMENT.ss, load(16, "$rm")))} ${done(0)}`;
  for (const segment of [SEGMENT.es, SEGMENT.ds]) {
    table[0x07 + 8 * segment] = `${pop(1)} ${loadSegment(segment, load(16, "$stack"))} ${done(1)}`;
    loads[segment] = `${loadSegment(segment, load(16, "$rm"))} ${done(0)}`;
  }
  table[0x8c] = `${modrm(16)} ${dispatch(field, reads, "$uncommon")}`;
  table[0x8e] = `${modrm(16)} ${dispatch(field, loads, "$uncommon")}`;
  for (const index of EIGHT.filter((number) => AX + 4 * number !== SP)) {
    table[0x50 + index] = `${push(load(16, AX + 4 * index))} ${done(1)}`;
    table[0x58 + index] = `${pop(1)} ${store(16, AX + 4 * index, load(16, "$stack"))} ${done(1)}`;
  }
  const popped = `${pop(1)} ${store(16, "$rm", load(16, "$stack"))}`;
  table[0x8f] = `${modrm(16)} ${jumpIf(field, "$uncommon")} ${mustBeWritable} ${popped} ${done(0)}`;
  table[0x68] = `${push(load(16, "$code", 1))} ${done(3)}`;
  table[0x6a] = `${push(loadSignedByte("$code", 1))} ${done(2)}`;
  table[0xf8] = `${setFlag(FLAG.carry, false)} ${done(1)}`;
  table[0xf9] = `${setFlag(FLAG.carry, true)} ${done(1)}`;
  table[0xfa] = `${jumpIf(load(8, "@CPL"), "$uncommon")} ${setFlag(FLAG.interrupt, false)} ${done(1)}`;
  // v86 runs the next instruction as part of STI, and then takes an interrupt if one is pending.
  const isRare = or(load(8, "@PROTECTED_MODE"), load(32, "@INTR"), "$override", eq(load(8, "$code", 1), 0xfb));
  table[0xfb] = `${jumpIf(isRare, "$uncommon")} ${pausingAfter(2, setFlag(FLAG.interrupt, true))} ${done(1)}`;
  table[0xfc] = `${setFlag(FLAG.direction, false)} ${done(1)}`;
  table[0xfd] = `${setFlag(FLAG.direction, true)} ${done(1)}`;
}

function addJumps(table: Table): void {
  const [short, first, second] = [loadSignedByte("$code", 1), load(16, "$code", 1), load(16, "$code", 3)];
  // Read first, in case the push lands on the instruction itself.
  const remember = `${set("$rm", first)} ${set("$modrm", second)}`;
  const nearJumps: Table = [];
  CONDITIONS.forEach((condition, index) => {
    const isDefined = mustBeDefined(CONDITION_FLAGS[index >> 1] ?? 0);
    table[0x70 + index] = condition && `${isDefined} ${branch(condition, 2, short)}`;
    nearJumps[index] = condition && `${isDefined} ${branch(condition, 4, load(16, "$code", 2))}`;
  });
  table[0x0f] = dispatch(sub(load(8, "$code", 1), 0x80), nearJumps, "$uncommon");
  table[0xe2] = `${store(16, CX, sub(load(16, CX), 1))} ${branch(load(16, CX), 2, short)}`;
  table[0xe3] = branch(not(load(16, CX)), 2, short);
  table[0xe8] = `${remember} ${push(offsetAfter(3))} ${callTo(and(add(offsetAfter(3), "$rm"), 0xffff))}`;
  table[0xe9] = branch(1, 3, first);
  table[0xeb] = branch(1, 2, short);
  table[0xc2] = `${pop(1, first)} ${goTo(load(16, "$stack"))}`;
  table[0xc3] = `${pop(1)} ${goTo(load(16, "$stack"))}`;
  table[0x9a] = `${remember} ${push(selectorOf(SEGMENT.cs), offsetAfter(5))} ${goFar("$modrm", "$rm")}`;
  table[0xea] = goFar(second, first);
  table[0xca] = `${pop(2, first)} ${goFar(load(16, "$stack", 2), load(16, "$stack"))}`;
  table[0xcb] = `${pop(2)} ${goFar(load(16, "$stack", 2), load(16, "$stack"))}`;
}

import { FLAG, SEGMENT } from "../../src/machine/v86/layout.js";
import { ioLevel } from "../checks/state.js";
import { add, and, below, choose, dispatch, eq, get, increase, jumpIf, load, loadSignedByte } from "../wat.js";
import { not, or, sar, set, store, sub, when, xor, type Value, type Width } from "../wat.js";
import { skipChecksumRounds } from "./checksum.js";
import {
  COMPARE,
  CONDITIONS,
  NEGATE,
  OPERATIONS,
  SUBTRACT,
  TEST,
  count,
  mustBeDefinedFor,
  setFlag,
  shiftsOf,
} from "./flags.js";
import type { Operation } from "./flags.js";
import { EIGHT, loadPart, maskOf, signExtend, storePart, wrap, type Mode, type Table } from "./mode.js";
import { AX, BP, BX, CX, DI, DX, HAS_SIB, SI, SP, baseOf, done, farPointer, field } from "./operands.js";
import {
  isRegisterForm,
  loadSegment,
  loadsSegments,
  locateIn,
  modrm,
  mustBeWritable,
  operandOffset,
  ownRegister,
  register,
} from "./operands.js";
import { selectorOf, unlessOverridden } from "./operands.js";
import { addSignedProducts, productsAndQuotients } from "./products.js";
import { locateSlots, locateTop, pop, push, pushing, release } from "./stack.js";
import { addTransfers, callFarIndirect, callNear, jumpNear } from "./transfers.js";

export const TWO_BYTE_ESCAPE = 0x0f;

/** The code of each opcode that is common in DOS and its programs. */
export function commonInstructions(mode: Mode): Table {
  const [table, twoByte]: [Table, Table] = [[], []];
  for (const width of [8, mode.word] as const) {
    addArithmetic(mode, table, width);
    addMoves(mode, table, width);
  }
  addWords(mode, table, twoByte);
  addSegments(mode, table);
  addStack(mode, table);
  addFlags(mode, table);
  addTransfers(mode, table, twoByte);
  if (mode.kind !== "real") addRare(mode, table, twoByte);
  table[TWO_BYTE_ESCAPE] = `${increase("$code", 1)} ${dispatch(load(8, "$code"), twoByte, "$uncommon")}`;
  return table;
}

function addArithmetic(mode: Mode, table: Table, width: Width): void {
  const [w, bytes] = [width === 8 ? 0 : 1, width / 8];
  const [reg, operand] = [register(width, field), modrm(mode, width)];
  const apply = (operation: Operation, target: Value, source: Value, isKept: boolean): string =>
    `${operation(width, load(width, target), source)} ${isKept ? store(width, target, "$result") : ""}`;
  const toOperand = (operation: Operation, source: Value, isKept: boolean, length: number): string =>
    `${isKept ? mustBeWritable : ""} ${apply(operation, "$rm", source, isKept)} ${done(length)}`;
  const group = (cases: Table): string => `${operand} ${dispatch(field, cases, "$uncommon")}`;
  const withImmediate = (source: Value, length: number): string =>
    group(OPERATIONS.map((operation, index) => toOperand(operation, source, index !== COMPARE, length)));
  const shift = (amount: Value, length: number): string =>
    group(
      shiftsOf(width).map(
        (operation) =>
          operation &&
          `${jumpIf(not(below(sub(amount, 1), width - 1)), "$uncommon")} ${toOperand(operation, amount, true, length)}`,
      ),
    );

  OPERATIONS.forEach((operation, index) => {
    const isKept = index !== COMPARE;
    table[8 * index + w] = `${operand} ${toOperand(operation, load(width, reg), isKept, 0)}`;
    table[8 * index + 2 + w] = `${operand} ${apply(operation, reg, load(width, "$rm"), isKept)} ${done(0)}`;
    table[8 * index + 4 + w] = `${apply(operation, AX, load(width, "$code", 1), isKept)} ${done(1 + bytes)}`;
  });
  table[0x80 + w] = withImmediate(load(width, "$code"), bytes);
  table[0x84 + w] = `${operand} ${toOperand(TEST, load(width, reg), false, 0)}`;
  table[0xa8 + w] = `${apply(TEST, AX, load(width, "$code", 1), false)} ${done(1 + bytes)}`;
  table[0xc0 + w] = shift(load(8, "$code"), 1);
  table[0xd0 + w] = shift(1, 0);
  table[0xd2 + w] = shift(load(8, CX), 0);
  const test = toOperand(TEST, load(width, "$code"), false, bytes);
  const invert = `${mustBeWritable} ${store(width, "$rm", xor(load(width, "$rm"), -1))} ${done(0)}`;
  table[0xf6 + w] = group([
    test,
    undefined,
    invert,
    toOperand(NEGATE, 0, true, 0),
    ...productsAndQuotients(mode, width),
  ]);

  const counted = (target: Value, isDown: boolean): string =>
    `${count(width, load(width, target), isDown)} ${store(width, target, "$result")}`;
  const counts = [false, true].map((isDown) => `${mustBeWritable} ${counted("$rm", isDown)} ${done(0)}`);
  if (width === 8) return void (table[0xfe] = group(counts));
  const target = load(width, "$rm");
  const pushOperand = `${set("$result", target)} ${push(mode, "$result")} ${done(0)}`;
  const near = group([...counts, callNear(mode, target, 0), undefined, jumpNear(mode, target), undefined, pushOperand]);
  const isFarCall = eq(and(load(8, "$code", 1), 0x38), 3 << 3);
  table[0xff] = `${when(isFarCall, callFarIndirect(mode))} ${near}`;
  table[0x83] = withImmediate(wrap(width, loadSignedByte("$code")), 1);
  for (const index of EIGHT) {
    table[0x40 + index] = `${counted(ownRegister(mode, width, index), false)} ${done(1)}`;
    table[0x48 + index] = `${counted(ownRegister(mode, width, index), true)} ${done(1)}`;
  }
}

/**
 * For an instruction that holds interrupts back, which is left to v86 near the end of a slice. Otherwise none can come,
 * and the run loop only has to look for a breakpoint, after so many instructions.
 */
function pausingAfter(instructions: number, ...code: string[]): string {
  const end = add("$counter", instructions);
  return `${jumpIf(not(below(end, "$limit")), "$uncommon")} ${code.join(" ")} ${set("$limit", end)}`;
}

function addMoves(mode: Mode, table: Table, width: Width): void {
  const { address } = mode;
  const [w, bytes] = [width === 8 ? 0 : 1, width / 8];
  const [reg, operand] = [register(width, field), modrm(mode, width)];
  const copy = (target: Value, source: Value, offset = 0): string => store(width, target, load(width, source, offset));
  const swap = (a: Value, b: Value): string =>
    `${set("$result", load(width, a))} ${copy(a, b)} ${store(width, b, "$result")}`;
  const inData = (offset: Value): string =>
    locateIn(mode, "$rm", unlessOverridden(baseOf(SEGMENT.ds)), loadPart(address, offset), bytes);
  const inDestination = locateIn(mode, "$stack", baseOf(SEGMENT.es), loadPart(address, DI), bytes);
  const atDestination = `${inDestination} ${mustBeWritable}`;
  const stride = choose(and(load(32, "@FLAGS"), FLAG.direction), -bytes, bytes);
  const step = (index: number): string => storePart(address, index, add(loadPart(address, index), stride));
  const [absolute, afterAbsolute] = [inData(add("$code", 1)), done(choose(eq(maskOf(address), -1), 5, 3))];
  const skipped = mode.kind === "real" && w ? skipChecksumRounds() : "";

  table[0x86 + w] = `${operand} ${mustBeWritable} ${swap("$rm", reg)} ${done(0)}`;
  table[0x88 + w] = `${operand} ${mustBeWritable} ${copy("$rm", reg)} ${done(0)}`;
  table[0x8a + w] = `${operand} ${copy(reg, "$rm")} ${done(0)}`;
  table[0xa0 + w] = `${absolute} ${copy(AX, "$rm")} ${afterAbsolute}`;
  table[0xa2 + w] = `${absolute} ${mustBeWritable} ${copy("$rm", AX)} ${afterAbsolute}`;
  table[0xa4 + w] = `${inData(SI)} ${atDestination} ${copy("$stack", "$rm")} ${step(SI)} ${step(DI)} ${done(1)}`;
  table[0xaa + w] = `${atDestination} ${copy("$stack", AX)} ${step(DI)} ${done(1)}`;
  table[0xac + w] = `${skipped} ${inData(SI)} ${copy(AX, "$rm")} ${step(SI)} ${done(1)}`;
  if (mode.kind !== "real") {
    const compare = (left: Value): string =>
      `${inDestination} ${SUBTRACT(width, load(width, left), load(width, "$stack"))}`;
    table[0xa6 + w] = `${inData(SI)} ${compare("$rm")} ${step(SI)} ${step(DI)} ${done(1)}`;
    table[0xae + w] = `${compare(AX)} ${step(DI)} ${done(1)}`;
  }
  table[0xc6 + w] = `${operand} ${jumpIf(field, "$uncommon")} ${mustBeWritable} ${copy("$rm", "$code")} ${done(bytes)}`;
  for (const index of EIGHT) {
    table[0xb0 + 8 * w + index] = `${copy(ownRegister(mode, width, index), "$code", 1)} ${done(1 + bytes)}`;
    if (w) table[0x90 + index] = `${swap(AX, ownRegister(mode, width, index))} ${done(1)}`;
  }
}

/** LEA, CBW, CWD, MOVZX and MOVSX. */
function addWords(mode: Mode, table: Table, twoByte: Table): void {
  const { word } = mode;
  const half = word === 16 ? 8 : 16;
  const toRegister = (content: Value): string => `${store(word, register(word, field), content)} ${done(0)}`;
  table[0x8d] = `${operandOffset(mode)} ${toRegister("$rm")}`;
  table[0x98] = `${store(word, AX, signExtend(half, load(half, AX)))} ${done(1)}`;
  table[0x99] = `${store(word, DX, sar(signExtend(word, load(word, AX)), 31))} ${done(1)}`;
  for (const width of word === 16 ? ([8] as const) : ([8, 16] as const)) {
    const w = width === 8 ? 0 : 1;
    twoByte[0xb6 + w] = `${modrm(mode, width)} ${toRegister(load(width, "$rm"))}`;
    twoByte[0xbe + w] = `${modrm(mode, width)} ${toRegister(signExtend(width, load(width, "$rm")))}`;
  }
}

function addSegments(mode: Mode, table: Table): void {
  const { word } = mode;
  const [reads, loads]: [Table, Table] = [[], []];
  for (const segment of [SEGMENT.es, SEGMENT.cs, SEGMENT.ss, SEGMENT.ds]) {
    const prefix = `${set("$override", baseOf(segment))} ${increase("$code", 1)} (br $decode)`;
    if (mode.kind !== "single") table[0x26 + 8 * segment] = `${jumpIf("$override", "$uncommon")} ${prefix}`;
    // Of a wider slot or operand in memory, only the selector's two bytes are written.
    table[0x06 + 8 * segment] = `${pushing(mode, 1, store(16, "$stack", selectorOf(segment)))} ${done(1)}`;
    const widened = word === 32 ? when(isRegisterForm, store(32, "$rm", 0)) : "";
    reads[segment] = `${mustBeWritable} ${widened} ${store(16, "$rm", selectorOf(segment))} ${done(0)}`;
  }
  table[0x8c] = `${modrm(mode, 16)} ${dispatch(field, reads, "$uncommon")}`;
  if (!loadsSegments(mode)) return;
  if (mode.kind === "real")
    loads[SEGMENT.ss] = `${pausingAfter(1, loadSegment(mode, SEGMENT.ss, load(16, "$rm")))} ${done(0)}`;
  for (const segment of [SEGMENT.es, SEGMENT.ds]) {
    const from = (pointer: Value, offset = 0): string => loadSegment(mode, segment, load(16, pointer, offset));
    table[0x07 + 8 * segment] = `${locateTop(mode, 1)} ${from("$stack")} ${release(mode, 1)} ${done(1)}`;
    loads[segment] = `${from("$rm")} ${done(0)}`;
    const offset = store(word, register(word, field), load(word, "$rm"));
    table[segment === SEGMENT.es ? 0xc4 : 0xc5] = `${farPointer(mode)} ${from("$rm", word / 8)} ${offset} ${done(0)}`;
  }
  table[0x8e] = `${modrm(mode, 16)} ${dispatch(field, loads, "$uncommon")}`;
}

function addStack(mode: Mode, table: Table): void {
  const { word, stack } = mode;
  const popInto = (target: Value): string => `${pop(mode, 1)} ${store(word, target, load(word, "$stack"))}`;
  for (const index of EIGHT.filter((number) => AX + 4 * number !== SP)) {
    table[0x50 + index] = `${push(mode, load(word, ownRegister(mode, word, index)))} ${done(1)}`;
    table[0x58 + index] = `${popInto(ownRegister(mode, word, index))} ${done(1)}`;
  }
  // An address with a SIB byte may count from ESP, as it is after the pop.
  const isRare = mode.address === 16 ? field : or(field, eq(and("$modrm", 7), HAS_SIB));
  table[0x8f] = `${modrm(mode, word)} ${jumpIf(isRare, "$uncommon")} ${mustBeWritable} ${popInto("$rm")} ${done(0)}`;
  table[0x68] = `${push(mode, load(word, "$code", 1))} ${done(1 + word / 8)}`;
  table[0x6a] = `${push(mode, loadSignedByte("$code", 1))} ${done(2)}`;
  // ENTER with no nesting level, after which the top of the stack must still be inside its segment. Then LEAVE.
  table[0xc8] = [
    jumpIf(load(8, "$code", 3), "$uncommon"),
    set("$top", wrap(stack, sub(loadPart(stack, SP), word / 8, load(16, "$code", 1)))),
    locateSlots(mode, 1),
    set("$rm", "$top"),
    set("$result", sub(load(word, SP), word / 8)),
    push(mode, load(word, BP)),
    store(word, BP, "$result"),
    storePart(stack, SP, "$rm"),
    done(4),
  ].join(" ");
  table[0xc9] = `${locateTop(mode, 1, BP)} ${release(mode, 1)} ${store(word, BP, load(word, "$stack"))} ${done(1)}`;
}

/** PUSHA, POPA, XLAT, IMUL and SETcc. Every call compiles the "real" copy, so that leaves them to the "single" one. */
function addRare(mode: Mode, table: Table, twoByte: Table): void {
  const { word, address } = mode;
  const registers = EIGHT.map((index) => AX + 4 * index);
  const popped = registers.map((own, index) =>
    own === SP ? "" : store(word, own, load(word, "$stack", ((7 - index) * word) / 8)),
  );
  table[0x60] = `${push(mode, ...registers.map((own) => load(word, own)))} ${done(1)}`;
  table[0x61] = `${pop(mode, 8)} ${popped.join(" ")} ${done(1)}`;
  const entry = wrap(address, add(loadPart(address, BX), load(8, AX)));
  const translated = locateIn(mode, "$rm", unlessOverridden(baseOf(SEGMENT.ds)), entry, 1);
  table[0xd7] = `${translated} ${store(8, AX, load(8, "$rm"))} ${done(1)}`;
  addSignedProducts(mode, table, twoByte);
  const setByte = `${modrm(mode, 8)} ${mustBeWritable} ${store(8, "$rm", "$result")} ${done(0)}`;
  const tests = CONDITIONS.map(
    (holds, index) => holds && `${mustBeDefinedFor(index)} ${set("$result", holds)} (br $tested)`,
  );
  const test = `(block $tested ${dispatch(and(load(8, "$code"), 0xf), tests, "$uncommon")})`;
  for (const index of tests.keys()) twoByte[0x90 + index] = `${test} ${setByte}`;
}

function addFlags(mode: Mode, table: Table): void {
  const mustBePrivileged = jumpIf(below(ioLevel, load(8, "@CPL")), "$uncommon");
  table[0xf8] = `${setFlag(FLAG.carry, false)} ${done(1)}`;
  table[0xf9] = `${setFlag(FLAG.carry, true)} ${done(1)}`;
  table[0xfa] = `${mustBePrivileged} ${setFlag(FLAG.interrupt, false)} ${done(1)}`;
  table[0xfc] = `${setFlag(FLAG.direction, false)} ${done(1)}`;
  table[0xfd] = `${setFlag(FLAG.direction, true)} ${done(1)}`;
  if (mode.kind === "single") return;
  // v86 runs the next instruction as part of STI, and then takes an interrupt if one is pending.
  const isRare = jumpIf(or(get("@INTR"), "$override", eq(load(8, "$code", 1), 0xfb)), "$uncommon");
  table[0xfb] = `${mustBePrivileged} ${isRare} ${pausingAfter(2, setFlag(FLAG.interrupt, true))} ${done(1)}`;
}

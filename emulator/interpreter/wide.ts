import { REGISTER, SEGMENT } from "../../src/machine/v86/layout.js";
import {
  add,
  and,
  below,
  choose,
  dispatch,
  eq,
  ifElse,
  increase,
  isAny,
  jumpIf,
  load,
  loadSignedByte,
} from "../wat.js";
import { set, shl, shr, store, when, type Value, type Width } from "../wat.js";
import { COMPARE, OPERATIONS, TEST, WITH_CARRY, count, type Operation } from "./flags.js";
import type { Table } from "./instructions.js";
import * as operands from "./operands.js";

const { AX, baseOf, done, field, goTo, isRegisterForm, loadSegment, locateIn, mustBeWritable } = operands;
const { offsetAfter, pop, pushDouble, register, selectorOf, unlessOverridden } = operands;

const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];
/** Added to the index of an opcode that has the operand-size prefix. */
export const WIDE = 0x100;
const HAS_SIB = 4;
const NO_BASE = 5;

/**
 * What GCC makes of C for real mode, as in SeaBIOS, which every key and every reading of the clock goes through:
 * instructions with 32-bit operands, or with 32-bit addresses, which `$is_address_32` tells.
 */
export function wideInstructions(): Table {
  const table: Table = [];
  for (const width of [8, 16, 32] as const) {
    const opcodes = width === 8 ? [0, WIDE] : [width === 16 ? 1 : WIDE + 1];
    for (const [opcode, code] of withOperand(width)) for (const offset of opcodes) table[opcode + offset] = code;
  }
  addWords(table);
  addDoubleWords(table);
  return table;
}

/** By the opcode of the form for bytes. */
function withOperand(width: Width): [opcode: number, code: string][] {
  const [reg, bytes] = [register(width, field), width / 8];
  const forms: [number, string][] = [
    [0x80, withImmediate(width, load(width, "$code"), bytes)],
    [0x84, `${modrm(width)} ${apply(width, TEST, "$rm", load(width, reg), false)} ${done(0)}`],
    [0x88, `${modrm(width)} ${mustBeWritable} ${store(width, "$rm", load(width, reg))} ${done(0)}`],
    [0x8a, `${modrm(width)} ${store(width, reg, load(width, "$rm"))} ${done(0)}`],
  ];
  operations().forEach((operation, index) => {
    if (!operation) return;
    const isKept = index !== COMPARE;
    const toOperand = `${isKept ? mustBeWritable : ""} ${apply(width, operation, "$rm", load(width, reg), isKept)}`;
    forms.push([8 * index, `${modrm(width)} ${toOperand} ${done(0)}`]);
    if (width !== 32) return;
    forms.push([8 * index + 2, `${modrm(32)} ${apply(32, operation, reg, load(32, "$rm"), isKept)} ${done(0)}`]);
    forms.push([8 * index + 4, `${apply(32, operation, AX, load(32, "$code", 1), isKept)} ${done(5)}`]);
  });
  return forms;
}

function addWords(table: Table): void {
  const [reads, loads]: [Table, Table] = [[], []];
  for (const segment of [SEGMENT.es, SEGMENT.cs, SEGMENT.ss, SEGMENT.ds])
    reads[segment] = `${mustBeWritable} ${store(16, "$rm", selectorOf(segment))} ${done(0)}`;
  for (const segment of [SEGMENT.es, SEGMENT.ds])
    loads[segment] = `${loadSegment(segment, load(16, "$rm"))} ${done(0)}`;
  table[0x83] = withImmediate(16, and(loadSignedByte("$code"), 0xffff), 1);
  table[0x8c] = `${modrm(16)} ${dispatch(field, reads, "$uncommon")}`;
  table[0x8e] = `${modrm(16)} ${dispatch(field, loads, "$uncommon")}`;
  table[0x8f] = popOperand(16);
  table[0xff] = pushOperand(16);
}

function addDoubleWords(table: Table): void {
  const at = (opcode: number, code: string): string => (table[WIDE + opcode] = code);
  const isInSegment = (offset: Value): string => jumpIf(below(0xffff, offset), "$uncommon");
  for (const index of EIGHT) {
    const own = register(32, index);
    at(0x40 + index, `${count(32, load(32, own), false)} ${store(32, own, "$result")} ${done(1)}`);
    at(0x48 + index, `${count(32, load(32, own), true)} ${store(32, own, "$result")} ${done(1)}`);
    at(0xb8 + index, `${store(32, own, load(32, "$code", 1))} ${done(5)}`);
    if (index === REGISTER.sp) continue;
    at(0x50 + index, `${pushDouble(load(32, own))} ${done(1)}`);
    at(0x58 + index, `${pop(2)} ${store(32, own, load(32, "$stack"))} ${done(1)}`);
  }
  const zeroExtend = (width: Width): string =>
    `${increase("$code", 1)} ${modrm(width)} ${store(32, register(32, field), load(width, "$rm"))} ${done(0)}`;
  const twoByte: Table = [];
  [twoByte[0xb6], twoByte[0xb7]] = [zeroExtend(8), zeroExtend(16)];
  at(0x0f, dispatch(load(8, "$code", 1), twoByte, "$uncommon"));
  at(0x68, `${pushDouble(load(32, "$code", 1))} ${done(5)}`);
  at(0x83, withImmediate(32, loadSignedByte("$code"), 1));
  at(0x8f, popOperand(32));
  at(0xff, pushOperand(32));
  const top = `${operands.locateTop(2)} ${set("$result", load(32, "$stack"))}`;
  at(0xc3, `${top} ${isInSegment("$result")} ${pop(2)} ${goTo("$result")}`);
  const target = set("$result", add(offsetAfter(5), load(32, "$code", 1)));
  at(0xe8, `${target} ${isInSegment("$result")} ${pushDouble(offsetAfter(5))} ${goTo("$result")}`);
}

/** Without ADC and SBB, which are rare here. */
function operations(): (Operation | undefined)[] {
  return OPERATIONS.map((operation, index) => (WITH_CARRY.includes(index) ? undefined : operation));
}

function apply(width: Width, operation: Operation, target: Value, source: Value, isKept: boolean): string {
  return `${operation(width, load(width, target), source)} ${isKept ? store(width, target, "$result") : ""}`;
}

function withImmediate(width: Width, source: Value, length: number): string {
  const cases = operations().map((operation, index) => {
    const isKept = index !== COMPARE;
    return (
      operation && `${isKept ? mustBeWritable : ""} ${apply(width, operation, "$rm", source, isKept)} ${done(length)}`
    );
  });
  return `${modrm(width)} ${dispatch(field, cases, "$uncommon")}`;
}

/** An address with a SIB byte may count from ESP, as it is after the pop. */
function popOperand(width: 16 | 32): string {
  const isRare = jumpIf(eq(and("$modrm", 7), HAS_SIB), "$uncommon");
  const popped = `${pop(width / 16)} ${store(width, "$rm", load(width, "$stack"))}`;
  return `${modrm(width)} ${jumpIf(field, "$uncommon")} ${isRare} ${mustBeWritable} ${popped} ${done(0)}`;
}

function pushOperand(width: 16 | 32): string {
  const cases: Table = [];
  const push = width === 32 ? pushDouble : operands.push;
  cases[6] = `${set("$result", load(width, "$rm"))} ${push("$result")} ${done(0)}`;
  return `${modrm(width)} ${dispatch(field, cases, "$uncommon")}`;
}

/** As that of operands.ts, for either size of address. */
function modrm(width: Width): string {
  return `${operands.readModrm} ${ifElse(
    isRegisterForm,
    [set("$rm", register(width, and("$modrm", 7))), set("$entry", 0)],
    [
      ifElse("$is_address_32", [effectiveAddress32()], [operands.effectiveAddress()]),
      locateIn("$rm", unlessOverridden("$left"), "$rm", width / 8),
    ],
  )}`;
}

/** As `effectiveAddress`. An offset beyond 64 KB is uncommon. */
function effectiveAddress32(): string {
  const mode = shr("$modrm", 6);
  const [sibIndex, sibScale] = [and(shr("$top", 3), 7), shr("$top", 6)];
  const displacement32 = [increase("$rm", load(32, "$code")), increase("$code", 4)];
  return [
    set("$rm", 0),
    set("$left", and("$modrm", 7)),
    when(
      eq("$left", HAS_SIB),
      set("$top", load(8, "$code")),
      increase("$code", 1),
      set("$left", and("$top", 7)),
      set("$rm", choose(eq(sibIndex, REGISTER.sp), 0, shl(load(32, register(32, sibIndex)), sibScale))),
    ),
    ifElse(
      and(eq(mode, 0), eq("$left", NO_BASE)),
      [...displacement32, set("$left", baseOf(SEGMENT.ds))],
      [
        increase("$rm", load(32, register(32, "$left"))),
        when(eq(mode, 1), increase("$rm", loadSignedByte("$code")), increase("$code", 1)),
        when(eq(mode, 2), ...displacement32),
        set("$left", choose(isAny("$left", REGISTER.sp, REGISTER.bp), baseOf(SEGMENT.ss), baseOf(SEGMENT.ds))),
      ],
    ),
    jumpIf(below(0xffff, "$rm"), "$uncommon"),
  ].join(" ");
}

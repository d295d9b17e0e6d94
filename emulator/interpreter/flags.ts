import { ARITHMETIC_FLAGS, FLAG } from "../../src/machine/v86/layout.js";
import { MARK_SHIFT, isSignInDoubt } from "../checks/undefined-flags.js";
import { AF, ALL_FLAGS, CF, CONDITION_FLAGS, OF, SF } from "../decoder/forms.js";
import {
  and,
  below,
  choose,
  either,
  eq,
  jumpIf,
  load,
  not,
  or,
  sar,
  set,
  shl,
  shr,
  store,
  sub,
  add,
  xor,
  ne,
} from "../wat.js";
import type { Value, Width } from "../wat.js";

// v86 works flags out when they are needed, from the last operand and result. This keeps that record exactly as it does.
const CLEARED_BY_LOGIC = FLAG.carry | FLAG.adjust | FLAG.overflow;
const IS_SUBTRACTION = 1 << 31;

const flags = load(32, "@FLAGS");
const pending = load(32, "@FLAGS_PENDING");
const [operand, result, topBit] = [load(32, "@LAST_OPERAND"), load(32, "@LAST_RESULT"), load(32, "@LAST_TOP_BIT")];

const flag = (bit: number, worked: string): string => either(and(pending, bit), worked, ne(and(flags, bit), 0));
const carry = flag(FLAG.carry, below(xor(result, sar(pending, 31)), xor(operand, sar(pending, 31))));
const zero = flag(FLAG.zero, and(shr(and(xor(result, -1), sub(result, 1)), topBit), 1));
const sign = flag(FLAG.sign, and(shr(result, topBit), 1));
const otherOperand = sub(result, operand, shr(pending, 31));
const overflow = flag(FLAG.overflow, and(shr(and(xor(operand, result), xor(otherOperand, result)), topBit), 1));

/** Leaves an instruction that reads an undefined flag to the checks. */
const mustBeDefined = (read: number): string => jumpIf(and(pending, read << MARK_SHIFT), "$uncommon");
export const mustBeDefinedFor = (condition: number): string => mustBeDefined(CONDITION_FLAGS[condition >> 1] ?? 0);
const undefinedUnlessOne = (count: Value, always: number): string =>
  choose(eq(count, 1), always << MARK_SHIFT, (always | OF) << MARK_SHIFT);

/** By the low four bits of a conditional jump. Parity is rare. */
export const CONDITIONS = [
  overflow,
  carry,
  zero,
  or(carry, zero),
  sign,
  undefined,
  xor(sign, overflow),
  or(zero, xor(sign, overflow)),
].flatMap((condition) => [condition, condition && not(condition)]);

/** Leaves the result in `$result`, and the flags set. */
export type Operation = (width: Width, left: Value, right: Value) => string;

function record(width: Width, computed: string, changed: Value): string {
  const masked = set("$result", and(computed, (2 ** width - 1) | 0));
  return `${masked} ${store(32, "@LAST_RESULT", "$result")} ${store(32, "@LAST_TOP_BIT", width - 1)} ${store(32, "@FLAGS_PENDING", changed)}`;
}

const arithmetic =
  (combine: typeof add, changed: number): Operation =>
  (width, left, right) =>
    `${set("$left", left)} ${store(32, "@LAST_OPERAND", "$left")} ${record(width, combine("$left", right), changed)}`;

const logic =
  (combine: typeof and): Operation =>
  (width, left, right) =>
    `${record(width, combine(left, right), ARITHMETIC_FLAGS & ~CLEARED_BY_LOGIC)} ${store(32, "@FLAGS", and(flags, ~CLEARED_BY_LOGIC))}`;

/** Sets these flags for good, to the bits of `bits`. */
const settle = (mask: number, bits: string): string => store(32, "@FLAGS", or(and(flags, ~mask), bits));
const bit = (source: Value, index: number, flagBit: number): string =>
  shl(and(shr(source, index), 1), Math.log2(flagBit));

const withCarry =
  (isSubtraction: boolean): Operation =>
  (width, left, right) => {
    const combine = isSubtraction ? sub : add;
    const signs = isSubtraction ? xor("$left", "$top") : xor("$top", "$result");
    const carries = xor(isSubtraction ? "$result" : "$left", and(xor("$left", "$top"), xor("$top", "$result")));
    return [
      mustBeDefined(CF),
      set("$left", left),
      set("$top", right),
      set("$stack", combine("$left", "$top", carry)),
      store(32, "@LAST_OPERAND", "$left"),
      record(width, "$stack", (ARITHMETIC_FLAGS & ~CLEARED_BY_LOGIC) | (isSubtraction ? IS_SUBTRACTION : 0)),
      settle(
        CLEARED_BY_LOGIC,
        or(
          bit(carries, width - 1, FLAG.carry),
          and(xor("$left", "$top", "$result"), FLAG.adjust),
          bit(and(signs, xor("$left", "$result")), width - 1, FLAG.overflow),
        ),
      ),
    ].join(" ");
  };

const SHIFTED = FLAG.carry | FLAG.overflow;

/** These take a count from 1 to less than the width. v86 leaves the bits that SHL shifts out in its last result. */
const shiftLeft: Operation = (width, left, right) =>
  `${set("$top", shl(left, sub(right, 1)))} ${set("$left", shl("$top", 1))} ${record(width, "$left", or(ARITHMETIC_FLAGS & ~SHIFTED, undefinedUnlessOne(right, AF)))} ${store(32, "@LAST_RESULT", "$left")}
  ${settle(SHIFTED, or(bit("$top", width - 1, FLAG.carry), bit(xor("$left", "$top"), width - 1, FLAG.overflow)))}`;

const shiftRight: Operation = (width, left, right) =>
  `${set("$left", left)} ${set("$top", right)} ${record(width, shr("$left", "$top"), or(ARITHMETIC_FLAGS & ~SHIFTED, undefinedUnlessOne(right, AF)))}
  ${settle(SHIFTED, or(and(shr("$left", sub("$top", 1)), 1), bit("$left", width - 1, FLAG.overflow)))}`;

const shiftRightSigned: Operation = (width, left, right) =>
  `${set("$top", sar(shl(left, 32 - width), add(right, 31 - width)))} ${set("$left", sar("$top", 1))}
  ${record(width, "$left", or(ARITHMETIC_FLAGS & ~SHIFTED, undefinedUnlessOne(right, AF)))} ${store(32, "@LAST_RESULT", "$left")}
  ${settle(SHIFTED, and("$top", FLAG.carry))}`;

/** The carry is bit `carryBit` of `$result`, and the overflow is whether the two bits of `overflowBits` differ. */
function rotated(result: string, count: Value, carryBit: number, overflowBits: [number, number]): string {
  const isOverflow = xor(shr("$result", overflowBits[0]), shr("$result", overflowBits[1]));
  return `${set("$result", result)}
  ${store(32, "@FLAGS_PENDING", or(and(pending, ~(SHIFTED | ((CF | OF) << MARK_SHIFT))), undefinedUnlessOne(count, 0)))}
  ${settle(SHIFTED, or(bit("$result", carryBit, FLAG.carry), bit(isOverflow, 0, FLAG.overflow)))}`;
}

const rotateLeft: Operation = (width, left, right) =>
  rotated(or(shl(left, right), shr(left, sub(width, right))), right, 0, [0, width - 1]);

const rotateRight: Operation = (width, left, right) =>
  rotated(or(shr(left, right), shl(left, sub(width, right))), right, width - 1, [width - 1, width - 2]);

const rotateLeftWithCarry: Operation = (width, left, right) => {
  const result = or(shl(left, right), shl(carry, sub(right, 1)), shr(left, sub(width + 1, right)));
  return `${mustBeDefined(CF)} ${rotated(result, right, width, [width, width - 1])}`;
};

const rotateRightWithCarry: Operation = (width, left, right) => {
  const result = or(shr(left, right), shl(carry, sub(width, right)), shl(left, sub(width + 1, right)));
  return `${mustBeDefined(CF)} ${rotated(result, right, width, [width - 1, width - 2])}`;
};

/** By the middle bits of the ModR/M byte. A rotation through the carry needs a bit more than its operand has. */
export function shiftsOf(width: Width): (Operation | undefined)[] {
  const withCarry = width === 32 ? [undefined, undefined] : [rotateLeftWithCarry, rotateRightWithCarry];
  return [rotateLeft, rotateRight, ...withCarry, shiftLeft, shiftRight, undefined, shiftRightSigned];
}

/** Of MUL and IMUL, whose product's low half is in `$left`. Changes `$stack`. */
export function afterMultiply(width: Width, overflows: Value, isSigned: boolean): string {
  const signs = [and(shr("$left", width - 1), 1), sign, and(pending, SF << MARK_SHIFT)] as const;
  const undefinedSign = isSigned ? choose(isSignInDoubt(...signs, overflows), SF, 0) : SF;
  return [
    set("$stack", shl(or(ALL_FLAGS & ~(CF | OF | SF), undefinedSign), MARK_SHIFT)),
    record(width, "$left", or(ARITHMETIC_FLAGS & ~SHIFTED, "$stack")),
    settle(SHIFTED, choose(overflows, SHIFTED, 0)),
  ].join(" ");
}

export const SUBTRACT = arithmetic(sub, ARITHMETIC_FLAGS | IS_SUBTRACTION);

export const NEGATE: Operation = (width, left) => SUBTRACT(width, 0, left);

/** DIV changes no flag in v86, and Intel defines none after it. */
export const afterDivide = store(32, "@FLAGS_PENDING", or(pending, ALL_FLAGS << MARK_SHIFT));

export const TEST = logic(and);

/** ADD, OR, ADC, SBB, AND, SUB, XOR, CMP. */
export const OPERATIONS = [
  arithmetic(add, ARITHMETIC_FLAGS),
  logic(or),
  withCarry(false),
  withCarry(true),
  TEST,
  SUBTRACT,
  logic(xor),
  SUBTRACT,
];
export const COMPARE = 7;

/** INC and DEC, which keep the carry. */
export function count(width: Width, operand: Value, isDown: boolean): string {
  const changed = (ARITHMETIC_FLAGS & ~FLAG.carry) | (isDown ? IS_SUBTRACTION : 0);
  return `${store(32, "@FLAGS", or(and(flags, ~FLAG.carry), carry))} ${arithmetic(isDown ? sub : add, changed)(width, operand, 1)}`;
}

export function setFlag(bit: number, isSet: boolean): string {
  const settled = bit === FLAG.carry ? store(32, "@FLAGS_PENDING", and(pending, ~(bit | (CF << MARK_SHIFT)))) : "";
  return `${settled} ${store(32, "@FLAGS", isSet ? or(flags, bit) : and(flags, ~bit))}`;
}

import { FLAG } from "../../../src/machine/registers.js";
import { STATUS } from "../../../src/machine/x87/environment.js";
import { isNan, kindOf, negate, orderOf, readExtended, sum, toExact } from "../../../src/machine/x87/numbers.js";
import { EXCEPTION } from "../../../src/machine/x87/operation.js";
import type { Mask } from "./differences.js";
import { isString, isX87, type Form } from "./forms.js";
import { FIELD, X87 } from "./layout.js";

// Where QEMU 7.2 parts from Intel's manuals. test/machine/instructions.test.ts and x87.test.ts hold us to the manuals.

/** One case, before and after. */
export interface Outcome {
  form: Form;
  before: Buffer;
  /** Where its memory operand is in the record. */
  operand: number;
  ours: Buffer;
  theirs: Buffer;
}

const UD2 = Buffer.of(0x0f, 0x0b);
const NOP = 0x90;
const PAGE_FAULT = { vector: 14, isWrite: 2 };
const ALL_EXCEPTIONS = 0xff;
const FULL_PRECISION = 0x300;
const CONVERTS = /^(fbld|fprem1?|frndint|fscale|fxtract|fsin|fcos|fsincos|fptan)$/;
const TRIGONOMETRIC = /^(fsin|fcos|fsincos|fptan)$/;
const TRANSCENDENTAL = /^(f2xm1|fyl2x|fyl2xp1|fpatan)$/;

/** What QEMU runs in place of an encoding that it decodes wrongly: one that the manuals give the same effect. */
export function bytesForQemu({ bytes, mnemonic, opcode, field, isLockRefused }: Form): Buffer {
  // It runs most instructions with LOCK, and aborts on some. It looks late, or never, at the middle bits of these.
  if (isLockRefused || (mnemonic === "invalid" && [0x8f, 0xc6, 0xc7, 0xff, 0x0fba].includes(opcode))) return UD2;
  if (mnemonic === "reservednop" && opcode >= 0x0f18) return Buffer.alloc(bytes.length, NOP);
  const copy = Buffer.from(bytes);
  if (mnemonic === "test" && opcode >= 0xf6 && field === 1) copy[bytes.indexOf(opcode) + 1]! &= ~0x08;
  return copy;
}

export function maskErrata(mask: Mask, outcome: Outcome): void {
  const { form, ours } = outcome;
  // It pushes no resume flag with a fault.
  mask.bits(FIELD.EFLAGS + 2, FLAG.resume >> 16);
  // It lacks this one.
  if (form.mnemonic === "int1") mask.all();
  if (ours[FIELD.VECTOR] === PAGE_FAULT.vector) {
    // An instruction that reads and then writes faults there as a read, and a REP's flags are those of no round.
    if (ours[FIELD.ERROR_CODE]! & PAGE_FAULT.isWrite) mask.bits(FIELD.ERROR_CODE, PAGE_FAULT.isWrite);
    if (isString(form.opcode)) mask.bits(FIELD.EFLAGS, 0xff | FLAG.overflow);
    // It reads the operands of CMPS in the other order, which shows when both fault.
    if (form.mnemonic.startsWith("cmps")) mask.range(FIELD.ERROR_CODE, FIELD.CR2 + 4);
  }
  // It keeps no opcode, and stores zeros in the reserved words.
  mask.range(X87.pointers, X87.registers);
  if (isX87(form.opcode)) maskX87(mask, outcome);
}

function maskX87(mask: Mask, outcome: Outcome): void {
  const { form, before, operand, ours, theirs } = outcome;
  const { mnemonic, operandBytes } = form;
  for (const word of [X87.control, X87.status, X87.tags]) mask.range(word + 2, word + 4);
  // It has no stack faults, sets C1 reliably only for FXAM, and seldom reports a denormal operand.
  if (ours[X87.status]! & EXCEPTION.stack || mnemonic === "fstpnce") return mask.all();
  mask.bits(X87.status, EXCEPTION.denormal | (mnemonic === "fxam" ? 0 : STATUS.c1));
  // It leaves these three as they were.
  if (/^fu?comip?$/.test(mnemonic)) mask.bits(FIELD.EFLAGS, FLAG.overflow | FLAG.sign | FLAG.adjust);
  // It applies the precision control to loads, conversions and remainders too.
  const isShortened = (before.readUInt16LE(X87.control) & FULL_PRECISION) !== FULL_PRECISION;
  if (isShortened && (CONVERTS.test(mnemonic) || /^(Int32|Float64)$/.test(form.memoryType))) return mask.all();
  // It raises exceptions, and stores part of a number, before it finds that the operand's page is absent.
  if (ours[FIELD.VECTOR] === PAGE_FAULT.vector) {
    mask.bits(X87.status, ALL_EXCEPTIONS);
    mask.bits(FIELD.CR2, 0xf);
    if (mnemonic === "fbstp") mask.range(operand, operand + 10);
  }
  // It makes a signaling NaN from memory quiet before it chooses between two NaNs.
  const isNanBoth = [before, ours, theirs].every((record) => isNan(readExtended(record, X87.registers)));
  if (isNanBoth && /^Float(32|64)$/.test(form.memoryType)) mask.range(X87.registers, X87.registers + 10);
  // It takes a denormal factor of a logarithm for twice its value.
  if (mnemonic.startsWith("fyl2x") && kindOf(readExtended(before, X87.registers + 10)) === "denormal")
    return mask.all();
  // It leaves an empty register empty after a store to it.
  if (/^fstp?$/.test(mnemonic) && form.register !== undefined)
    mask.bits(X87.tags, 3 << (2 * (((before[X87.status + 1]! >> 3) + form.register) & 7)));
  // It gives other bits of the quotient after a NaN, and after rounding it.
  if (mnemonic === "fprem1" || (mnemonic === "fprem" && isNan(readExtended(ours, X87.registers))))
    mask.bits(X87.status, STATUS.c0 | STATUS.c1 | STATUS.c3);
  // The manuals leave these undefined outside a small range.
  if (
    /^(f2xm1|fyl2xp1)$/.test(mnemonic) &&
    readExtended(before, X87.registers).exponent > 0x3ffc + Number(mnemonic === "f2xm1") * 2
  )
    return mask.all();
  if (/^(fnstenv|fnsave)$/.test(mnemonic)) {
    mask.range(operand + 3 * operandBytes, operand + 7 * operandBytes);
    for (let word = 0; word < 3; word++)
      mask.range(operand + word * operandBytes + 2, operand + (word + 1) * operandBytes);
  }
  if (TRIGONOMETRIC.test(mnemonic) || TRANSCENDENTAL.test(mnemonic)) maskApproximations(mask, outcome);
}

/** These get the caveat x87-precision. QEMU works the first four out as doubles, with another pi and no exceptions. */
function maskApproximations(mask: Mask, { form, before, ours, theirs }: Outcome): void {
  const isDouble = TRIGONOMETRIC.test(form.mnemonic);
  const argument = readExtended(before, X87.registers);
  if (
    isDouble &&
    (kindOf(argument) !== "normal" || orderOf(toExact(argument)) > 3 || orderOf(toExact(argument)) < -1000)
  )
    return mask.all();
  mask.bits(X87.status, isDouble ? ALL_EXCEPTIONS : EXCEPTION.inexact | EXCEPTION.underflow);
  for (const at of [X87.registers, X87.registers + 10]) {
    const [a, b] = [readExtended(ours, at), readExtended(theirs, at)];
    if (![a, b].every((value) => kindOf(value) === "normal" || kindOf(value) === "denormal")) continue;
    const error = sum(toExact(a), negate(toExact(b)));
    if (orderOf(error) <= Math.max(orderOf(toExact(a)) - (isDouble ? 40 : 62), toExact(a).scale))
      mask.range(at, at + 10);
  }
}

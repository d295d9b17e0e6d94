import { DECODED, FLAG, REGISTER, V86 } from "../../src/machine/v86/layout.js";
import { field, registerAt } from "../decoder/decode.js";
import { AF, ALL_FLAGS, CF, FORM, HANDLER, OF, SF, TRAIT, TWO_BYTE } from "../decoder/forms.js";
import {
  add,
  and,
  below,
  call,
  choose,
  eq,
  func,
  get,
  isAny,
  jumpIf,
  leave,
  load,
  loadSignedByte,
  ne,
  not,
} from "../wat.js";
import { has, increase, or, put, repeatWhile, set, shl, shr, sub, when, xor, type Value } from "../wat.js";

/**
 * Which flags Intel leaves undefined just now is kept in spare bits of v86's FLAGS_PENDING, as a byte in the form of
 * forms.ts. v86 overwrites that word whenever an instruction sets all flags, so the common case costs nothing.
 */
export const MARK_SHIFT = 16;
export const marks = and(shr(get(V86.FLAGS_PENDING), MARK_SHIFT), ALL_FLAGS);
export const currentCount = load(8, registerAt(REGISTER.cx));

const OPCODE = { lahf: 0x9f, pop: 0x58, popf: 0x9d };
/** A POPF within so many instructions shows that a copy of the flags was only taken to change them. */
const POPF_DISTANCE = 4;
const AH = 4;
/** How far ahead the compiler looks for the use of a flag, and what it takes a shift by CL to shift by. */
const LOOKAHEAD = { instructions: 16, count: 2 };

/**
 * In IMUL, a processor either leaves the sign flag alone or takes it from the product. Where both give the same, as in
 * Windows' `SUB / IMUL / JL`, the flag is not in doubt.
 */
export function isSignInDoubt(sign: Value, signBefore: Value, wasUndefined: Value, overflows: Value): string {
  return or(xor(sign, signBefore), wasUndefined, overflows);
}

/** Around IMUL, whose marks are in `$marks`. Changes `$before`. */
export function multiplying(run: string): string {
  const flags = call("$v86.get_eflags");
  const isInDoubt = isSignInDoubt(and(flags, SF), and("$before", SF), shr("$before", 8), and(flags, FLAG.overflow));
  return [
    set("$before", or(and(flags, SF), shl(and(marks, SF), 8))),
    run,
    when(not(isInDoubt), set("$marks", and("$marks", ~SF))),
  ].join(" ");
}

export function undefinedFlags(): string {
  const forget = put(V86.FLAGS_PENDING, and(get(V86.FLAGS_PENDING), ~(ALL_FLAGS << MARK_SHIFT)));
  return [func("forget_undefined_flags", {}, forget), marksAfter(), flagsRead(), immediateMask(), leadsToUse()].join(
    "\n",
  );
}

/** The undefined flags after the decoded instruction, given those before it and the count in CL. */
function marksAfter(): string {
  const opcode = get(DECODED.OPCODE);
  const bits = shl(load(8, add(get(DECODED.FORM), get(DECODED.IS_WIDE)), FORM.OPERAND_BYTES), 3);
  const isShlOrShr = and(below(opcode, TWO_BYTE), below(sub(and(shr(get(DECODED.MODRM), 3), 7), 4), 3));
  return func(
    "marks_after",
    { params: "marks count", locals: "undefined", returns: true },
    set("$undefined", field("FLAGS_UNDEFINED")),
    when(
      eq(field("HANDLER"), HANDLER.shift),
      when(field("IMMEDIATE_BYTES"), set("$count", load(8, get(DECODED.IMMEDIATE)))),
      set("$count", choose(isAny(opcode, 0xd0, 0xd1), 1, and("$count", 31))),
      when(not("$count"), leave("$marks")),
      when(ne("$count", 1), set("$undefined", or("$undefined", OF))),
      when(and(isShlOrShr, not(below("$count", bits))), set("$undefined", or("$undefined", CF))),
      when(and(below(TWO_BYTE, opcode), below(bits, "$count")), set("$undefined", ALL_FLAGS)),
    ),
    or(and("$marks", xor(field("FLAGS_WRITTEN"), -1)), "$undefined"),
  );
}

/**
 * The flags that the instruction at `$code` depends on. PUSHF and LAHF mostly save the flags for later, so they count by
 * what follows: a POP into a register with no POPF after it, and any mask that is put on the register. Leaves the
 * instruction at `$code` decoded.
 */
function flagsRead(): string {
  const decode = (code: string): string => call("$decode", code, "$is_32", "$is_stack_32");
  const advance = `${set("$next", add("$next", get(DECODED.LENGTH)))} ${decode("$next")}`;
  const opcode = get(DECODED.OPCODE);
  return func(
    "flags_read",
    { params: "code is_32 is_stack_32", locals: "next read", returns: true },
    when(ne(field("HANDLER"), HANDLER.savesFlags), leave(field("FLAGS_READ"))),
    set("$next", "$code"),
    `(block $known ${[
      // After a shift, LAHF is a common way to keep the carry.
      when(
        eq(opcode, OPCODE.lahf),
        advance,
        set("$read", and(call("$immediate_mask", ALL_FLAGS & ~AF, 0), ~OF)),
        "(br $known)",
      ),
      advance,
      jumpIf(ne(and(opcode, ~7), OPCODE.pop), "$known"),
      advance,
      set("$read", call("$immediate_mask", ALL_FLAGS, 1)),
      ...Array<string>(POPF_DISTANCE).fill(`${advance} ${when(eq(opcode, OPCODE.popf), set("$read", 0))}`),
    ].join(" ")})`,
    decode("$code"),
    leave("$read"),
  );
}

/**
 * For the compiler: whether the code that follows the decoded instruction, in a straight line, may use a flag that
 * it leaves undefined. Only the interpreter can then tell. Leaves the instruction at `$code` decoded.
 */
function leadsToUse(): string {
  const decode = (code: string): string => call("$decode", code, "$is_32", "$is_stack_32");
  const opcode = get(DECODED.OPCODE);
  const isConditional = and(has(field("TRAITS"), TRAIT.near), ne(field("FLAGS_READ"), 0));
  const isFar = or(
    isAny(opcode, 0x9a, 0xca, 0xcb, 0xcc, 0xcd, 0xea),
    and(eq(opcode, 0xff), isAny(and(get(DECODED.MODRM), 0x38), 0x18, 0x28)),
  );
  const isTransfer = or(
    isFar,
    and(has(field("TRAITS"), TRAIT.near), not(isConditional), not(isAny(opcode, 0xe2, 0xe3))),
  );
  return func(
    "leads_to_use",
    { params: "code is_32 is_stack_32", locals: "next marks count is_used", returns: true },
    set("$marks", call("$marks_after", 0, LOOKAHEAD.count)),
    when(not("$marks"), leave(0)),
    set("$next", "$code"),
    repeatWhile(
      and(ne("$marks", 0), not("$is_used"), below("$count", LOOKAHEAD.instructions)),
      increase("$next", get(DECODED.LENGTH)),
      decode("$next"),
      set("$is_used", has("$marks", call("$flags_read", "$next", "$is_32", "$is_stack_32"))),
      set("$marks", choose(isTransfer, 0, and("$marks", xor(field("FLAGS_WRITTEN"), -1)))),
      increase("$count", 1),
    ),
    decode("$code"),
    leave("$is_used"),
  );
}

/** The flags in the immediate of a decoded AND, OR, XOR or TEST on a copy of the flags, or else `$otherwise`. */
function immediateMask(): string {
  const [opcode, modrm] = [get(DECODED.OPCODE), get(DECODED.MODRM)];
  const operation = and(shr(modrm, 3), 7);
  const isOnAccumulator = isAny(and(opcode, ~1), 0x0c, 0x24, 0x34, 0xa8);
  const isInGroup = or(
    and(eq(and(opcode, ~3), 0x80), isAny(operation, 1, 4, 6)),
    and(eq(and(opcode, ~1), 0xf6), not(operation)),
  );
  const immediate = get(DECODED.IMMEDIATE);
  return func(
    "immediate_mask",
    { params: "otherwise is_word", locals: "mask", returns: true },
    when(not(or(isOnAccumulator, isInGroup)), leave("$otherwise")),
    set(
      "$mask",
      choose(
        eq(opcode, 0x83),
        loadSignedByte(immediate),
        choose(and(opcode, 1), load(16, immediate), load(8, immediate)),
      ),
    ),
    when(and("$is_word", isInGroup, not(and(opcode, 1)), ne(and(modrm, AH), 0)), set("$mask", shl("$mask", 8))),
    when(and(not("$is_word"), and(opcode, 1)), set("$mask", shr("$mask", 8))),
    or(and("$mask", ALL_FLAGS & ~OF), and(shr("$mask", 10), OF)),
  );
}

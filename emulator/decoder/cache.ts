import { DECODED, DECODER_CACHE, V86 } from "../../src/machine/v86/layout.js";
import { isOutside, sizeAddress, windowOf } from "../checks/limits.js";
import {
  add,
  and,
  below,
  call,
  choose,
  eq,
  func,
  get,
  has,
  jumpIf,
  leave,
  load,
  mul,
  ne,
  not,
  or,
  put,
  shl,
} from "../wat.js";
import { set, store, sub, value, when, type Value } from "../wat.js";
import { ACCESS_BYTES, NO_REGISTER, field, ofAccess, registerAt } from "./decode.js";
import { ALL_FLAGS, HANDLER, TRAIT } from "./forms.js";

/**
 * An entry holds what the decoder said of the bytes at one address. It is checked against those bytes at each use, so
 * nothing ever has to empty it, and no snapshot holds it.
 */
export const ENTRY = {
  BYTES: 0,
  MASK: 8,
  /** The address, and above it the sizes of the code and the stack. */
  TAG: 16,
  /** The flags that it reads; then the undefined ones that stay so; then those that it makes so. */
  READS: 20,
  KEEPS: 21,
  UNDEFINES: 22,
  /** Whether v86 can run it, and the three bytes before this say all of its flags. */
  IS_PLAIN: 23,
  SPAN_COUNT: 24,
  /** Its length if it is a near transfer, or else 0. */
  NEAR_LENGTH: 28,
  SPANS: 32,
  DECODED: 128,
} as const;

/** An access in the form that is quickest to check. Its registers are addresses; address 0 always holds zero. */
const SPAN = { BASE: 0, INDEX: 4, SCALE: 8, DISPLACEMENT: 12, MASK: 16, BYTES: 20, WINDOW: 24, SIZE: 28 } as const;
const SPAN_BYTES = 32;
const DECODED_BYTES = DECODED.ACCESSES + 2 * ACCESS_BYTES - DECODED.FORM;
const MAX_LENGTH = 8;

const load64 = (address: Value, offset = 0): string => `(i64.load offset=${offset} ${value(address)})`;
const store64 = (address: Value, offset: number, bits: string): string =>
  `(i64.store offset=${offset} ${value(address)} ${bits})`;
const tag = or("$code", shl(load(8, V86.IS_32), 30), shl(load(8, V86.IS_STACK_32), 31));

export const entryFor = (code: Value): string =>
  add(DECODER_CACHE.START, mul(and(code, DECODER_CACHE.ENTRIES - 1), DECODER_CACHE.ENTRY_BYTES));

/** Of `$entry` and `$code`. */
export const isHit = and(
  eq(load(32, "$entry", ENTRY.TAG), tag),
  `(i64.eq (i64.and ${load64("$code")} ${load64("$entry", ENTRY.MASK)}) ${load64("$entry", ENTRY.BYTES)})`,
);

export const restoreDecoded = copyDecoded([DECODED.FORM, 0], ["$entry", ENTRY.DECODED]);

function copyDecoded(to: [Value, number], from: [Value, number]): string {
  const offsets = Array.from({ length: DECODED_BYTES / 8 }, (_, index) => 8 * index);
  return offsets.map((offset) => store64(to[0], to[1] + offset, load64(from[0], from[1] + offset))).join(" ");
}

/** Branches to `label` unless all the accesses of `$entry` surely lie inside their segments. Changes `$offset`. */
export function unlessInside(label: string): string {
  const check = (index: number): string => {
    const of = (name: keyof typeof SPAN): string => load(32, "$entry", ENTRY.SPANS + index * SPAN_BYTES + SPAN[name]);
    const offset = and(add(get(of("BASE")), shl(get(of("INDEX")), of("SCALE")), of("DISPLACEMENT")), of("MASK"));
    return [
      set("$offset", offset),
      jumpIf(isOutside(of("WINDOW"), of("SIZE"), "$offset", of("BYTES")), label),
      // The slots of a 16-bit stack wrap, whatever its limit.
      jumpIf(below(of("MASK"), add("$offset", of("BYTES"), -1)), label),
    ].join(" ");
  };
  const count = load(32, "$entry", ENTRY.SPAN_COUNT);
  return when(count, check(0), when(ne(count, 1), check(1)));
}

/** `$remember_decoded` fills `$entry` from the instruction at `$code`, which has just been decoded and found valid. */
export function decoderCache(): string {
  const length = get(DECODED.LENGTH);
  const handler = field("HANDLER");
  const isShiftByCl = and(
    eq(handler, HANDLER.shift),
    not(field("IMMEDIATE_BYTES")),
    ne(and(get(DECODED.OPCODE), ~1), 0xd0),
  );
  const isLeftToV86 = or(below(handler, HANDLER.signedMultiply), eq(handler, HANDLER.conditionalLoop));
  return func(
    "remember_decoded",
    { params: "entry code" },
    when(below(MAX_LENGTH, length), leave()),
    store64("$entry", ENTRY.MASK, `(i64.shr_u (i64.const -1) (i64.extend_i32_u ${shl(sub(MAX_LENGTH, length), 3)}))`),
    store64("$entry", ENTRY.BYTES, `(i64.and ${load64("$code")} ${load64("$entry", ENTRY.MASK)})`),
    store(32, "$entry", tag, ENTRY.TAG),
    store(8, "$entry", field("FLAGS_READ"), ENTRY.READS),
    store(8, "$entry", call("$marks_after", ALL_FLAGS, 0), ENTRY.KEEPS),
    store(8, "$entry", call("$marks_after", 0, 0), ENTRY.UNDEFINES),
    store(8, "$entry", and(isLeftToV86, not(isShiftByCl)), ENTRY.IS_PLAIN),
    store(8, "$entry", choose(has(field("TRAITS"), TRAIT.near), length, 0), ENTRY.NEAR_LENGTH),
    store(32, "$entry", 0, ENTRY.SPAN_COUNT),
    ...[0, 1].map(rememberSpan),
    copyDecoded(["$entry", ENTRY.DECODED], [DECODED.FORM, 0]),
  );
}

function rememberSpan(index: number): string {
  const access = DECODED.ACCESSES + index * ACCESS_BYTES;
  const of = (name: Parameters<typeof ofAccess>[1]): string => ofAccess(access, name);
  const register = (name: "BASE" | "INDEX"): string => choose(eq(of(name), NO_REGISTER), 0, registerAt(of(name)));
  const fields: Record<keyof typeof SPAN, Value> = {
    BASE: register("BASE"),
    INDEX: register("INDEX"),
    SCALE: of("SCALE"),
    DISPLACEMENT: of("DISPLACEMENT"),
    MASK: of("MASK"),
    BYTES: mul(of("SLOTS"), of("BYTES")),
    WINDOW: windowOf(of("SEGMENT")),
    SIZE: sizeAddress(of("SEGMENT"), of("WRITES")),
  };
  return when(
    // One of no bytes, such as LEA's, is the only one of its instruction.
    and(below(access, get(DECODED.ACCESSES_END)), ne(of("SLOTS"), 0)),
    ...Object.entries(fields).map(([name, operand]) =>
      store(32, "$entry", operand, ENTRY.SPANS + index * SPAN_BYTES + SPAN[name as keyof typeof SPAN]),
    ),
    put(add("$entry", ENTRY.SPAN_COUNT), index + 1),
  );
}

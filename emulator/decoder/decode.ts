import { DECODED, FORMS, REGISTER, SEGMENT, TRANSIENT, V86 } from "../../src/machine/v86/layout.js";
import { add, and, below, byteOf, call, choose, eq, func, get, has, ifElse, increase, isAny, leave } from "../wat.js";
import { load, loadSignedByte, mul, ne, not, or, put, set, shl, shr, sub, when, xor, type Value } from "../wat.js";
import { FORM, FORM_BYTES, HANDLER, TRAIT, TWO_BYTE } from "./forms.js";

/**
 * One place in memory that the instruction touches: `SLOTS` times `BYTES` bytes, from the offset
 * `(BASE + ((INDEX & INDEX_MASK) << SCALE) + DISPLACEMENT) & MASK`. An instruction has at most two.
 */
export const ACCESS = {
  SEGMENT: 0,
  BASE: 4,
  INDEX: 8,
  INDEX_MASK: 12,
  SCALE: 16,
  DISPLACEMENT: 20,
  MASK: 24,
  BYTES: 28,
  SLOTS: 32,
  WRITES: 36,
} as const;
export const ACCESS_BYTES = 40;
export const NO_REGISTER = 8;
export const MAX_INSTRUCTION_BYTES = 15;
export const PREFIX = { lock: 1, repeat: 2, operandSize: 4, addressSize: 8 } as const;

const { ax, bx, sp, bp, si, di } = REGISTER;
const NO_OVERRIDE = -1;

export const field = (name: keyof typeof FORM): string => load(8, get(DECODED.FORM), FORM[name]);
export const ofAccess = (access: Value, name: keyof typeof ACCESS): string => load(32, access, ACCESS[name]);
export const isMemoryForm = below(get(DECODED.MODRM), 0xc0);
export const registerAt = (index: Value): string => add(V86.REGISTERS, shl(index, 2));
export const operandBytes = shl(2, get(DECODED.IS_WIDE));

/** `$decode` describes the instruction at `$code` in `DECODED`. It reads no further than 32 bytes, and changes nothing else. */
export function decoder(): string {
  return [decode(), decodeModrm(), addAccess(), offsetOf()].join("\n");
}

function decode(): string {
  const byte = load(8, "$at");
  const prefix = (condition: Value, action: string): string =>
    when(condition, action, increase("$at", 1), "(br $prefix)");
  const flag = (bit: number): string => set("$prefixes", or("$prefixes", bit));
  const ofForm = (name: keyof typeof FORM): string => load(8, "$form", FORM[name]);
  const sized = (name: keyof typeof FORM): string => load(8, add("$form", "$wide"), FORM[name]);
  const data = choose(eq("$segment", NO_OVERRIDE), SEGMENT.ds, "$segment");
  const access = (segment: Value, base: Value, displacement: Value, writes: Value): string =>
    call("$add_access", segment, base, displacement, "$mask", sized("OPERAND_BYTES"), writes);
  const stackAccess = (base: Value, displacement: Value, writes: Value): string =>
    call("$add_access", SEGMENT.ss, base, displacement, choose("$is_stack_32", -1, 0xffff), shl(2, "$wide"), writes);
  const last = (name: keyof typeof ACCESS, operand: Value): string =>
    put(add(get(DECODED.ACCESSES_END), ACCESS[name] - ACCESS_BYTES), operand);
  const writes = and("$traits", TRAIT.writes);
  const isPush = `(i32.lt_s (local.get $slots) (i32.const 0))`;
  return func(
    "decode",
    { params: "code is_32 is_stack_32", locals: "at opcode prefixes segment form traits wide mask slots" },
    set("$at", "$code"),
    set("$segment", NO_OVERRIDE),
    `(loop $prefix ${set("$opcode", byte)} ${when(
      and(load(8, "$opcode", TRANSIENT.IS_PREFIX), below(sub("$at", "$code"), MAX_INSTRUCTION_BYTES)),
      prefix(eq("$opcode", 0x66), flag(PREFIX.operandSize)),
      prefix(eq("$opcode", 0x67), flag(PREFIX.addressSize)),
      prefix(below("$opcode", 0x40), set("$segment", and(shr("$opcode", 3), 3))),
      prefix(below("$opcode", 0x66), set("$segment", and("$opcode", 7))),
      prefix(eq("$opcode", 0xf0), flag(PREFIX.lock)),
      prefix(1, flag(PREFIX.repeat)),
    )})`,
    increase("$at", 1),
    when(eq("$opcode", 0x0f), set("$opcode", add(TWO_BYTE, byte)), increase("$at", 1)),
    set("$wide", xor("$is_32", has("$prefixes", PREFIX.operandSize))),
    set("$mask", choose(xor("$is_32", has("$prefixes", PREFIX.addressSize)), -1, 0xffff)),
    set("$form", add(FORMS, mul("$opcode", 8 * FORM_BYTES))),
    put(DECODED.ACCESSES_END, DECODED.ACCESSES),
    put(DECODED.MODRM, 0xc0),
    when(
      and(ofForm("TRAITS"), TRAIT.modrm),
      put(DECODED.MODRM, choose(and(ofForm("TRAITS"), TRAIT.registersOnly), or(byte, 0xc0), byte)),
      increase("$form", mul(and(shr(byte, 3), 7), FORM_BYTES)),
      increase("$at", 1),
    ),
    set("$traits", ofForm("TRAITS")),
    when(
      isMemoryForm,
      access("$segment", NO_REGISTER, 0, writes),
      set("$at", call("$decode_modrm", "$at", get(DECODED.MODRM), DECODED.ACCESSES)),
      // POP works its address out with ESP as it is afterwards.
      when(
        and(eq("$opcode", 0x8f), eq(ofAccess(DECODED.ACCESSES, "BASE"), sp)),
        last("DISPLACEMENT", add(ofAccess(DECODED.ACCESSES, "DISPLACEMENT"), shl(2, "$wide"))),
      ),
    ),
    when(
      and("$traits", TRAIT.absolute),
      access(data, NO_REGISTER, get("$at"), writes),
      increase("$at", choose(eq("$mask", -1), 4, 2)),
    ),
    // The rounds of a REP are checked as it runs.
    when(
      not(and("$prefixes", PREFIX.repeat)),
      when(and("$traits", TRAIT.source), access(data, si, 0, 0)),
      when(and("$traits", TRAIT.destination), access(SEGMENT.es, di, 0, writes)),
    ),
    when(eq(ofForm("HANDLER"), HANDLER.translate), access(data, bx, 0, 0), last("INDEX", ax), last("INDEX_MASK", 0xff)),
    set("$slots", loadSignedByte("$form", FORM.STACK)),
    when(
      "$slots",
      stackAccess(
        choose(eq(ofForm("HANDLER"), HANDLER.leave), bp, sp),
        choose(isPush, mul("$slots", shl(2, "$wide")), 0),
        isPush,
      ),
      last("SLOTS", choose(isPush, sub(0, "$slots"), "$slots")),
    ),
    // The top of the stack must still be inside its segment after ENTER.
    when(eq(ofForm("HANDLER"), HANDLER.enter), stackAccess(sp, sub(0, load(16, "$at"), shl(2, "$wide")), 0)),
    put(DECODED.FORM, "$form"),
    put(DECODED.OPCODE, "$opcode"),
    put(DECODED.PREFIXES, "$prefixes"),
    put(DECODED.IS_WIDE, "$wide"),
    put(DECODED.IMMEDIATE, "$at"),
    put(DECODED.LENGTH, sub(add("$at", sized("IMMEDIATE_BYTES")), "$code")),
  );
}

/** Fills in the access of a memory operand from the bytes at `$at`, which follow the ModR/M byte, and gives their end. */
function decodeModrm(): string {
  const assign = (name: keyof typeof ACCESS, operand: Value): string => put(add("$access", ACCESS[name]), operand);
  const none = NO_REGISTER;
  const absolute = [set("$base", none), set("$mod", 2)];
  return func(
    "decode_modrm",
    { params: "at modrm access", locals: "mod base sib long", returns: true },
    set("$mod", shr("$modrm", 6)),
    set("$base", and("$modrm", 7)),
    ifElse(
      eq(ofAccess("$access", "MASK"), 0xffff),
      [
        set("$long", 2),
        assign("INDEX", byteOf([si, di, si, di, none, none, none, none], "$base")),
        set("$base", byteOf([bx, bx, bp, bp, si, di, bp, bx], "$base")),
        when(eq(and("$modrm", 0xc7), 6), ...absolute),
      ],
      [
        set("$long", 4),
        when(
          eq("$base", sp),
          set("$sib", load(8, "$at")),
          increase("$at", 1),
          set("$base", and("$sib", 7)),
          when(
            ne(and(shr("$sib", 3), 7), sp),
            assign("INDEX", and(shr("$sib", 3), 7)),
            assign("SCALE", shr("$sib", 6)),
          ),
        ),
        when(and(eq("$base", bp), not("$mod")), ...absolute),
      ],
    ),
    assign("BASE", "$base"),
    when(
      eq(ofAccess("$access", "SEGMENT"), NO_OVERRIDE),
      assign("SEGMENT", choose(isAny("$base", sp, bp), SEGMENT.ss, SEGMENT.ds)),
    ),
    when(eq("$mod", 1), assign("DISPLACEMENT", loadSignedByte("$at")), leave(add("$at", 1))),
    when(eq("$mod", 2), assign("DISPLACEMENT", get("$at")), leave(add("$at", "$long"))),
    leave("$at"),
  );
}

function addAccess(): string {
  const fields: Record<keyof typeof ACCESS, Value> = {
    SEGMENT: "$segment",
    BASE: "$base",
    INDEX: NO_REGISTER,
    INDEX_MASK: -1,
    SCALE: 0,
    DISPLACEMENT: "$displacement",
    MASK: "$mask",
    BYTES: "$bytes",
    SLOTS: ne("$bytes", 0),
    WRITES: "$writes",
  };
  return func(
    "add_access",
    { params: "segment base displacement mask bytes writes", locals: "access" },
    set("$access", get(DECODED.ACCESSES_END)),
    ...Object.entries(fields).map(([name, operand]) =>
      put(add("$access", ACCESS[name as keyof typeof ACCESS]), operand),
    ),
    put(DECODED.ACCESSES_END, add("$access", ACCESS_BYTES)),
  );
}

/** The offset of an access in its segment, with the registers as they are now. */
function offsetOf(): string {
  const register = (name: "BASE" | "INDEX"): string =>
    choose(eq(ofAccess("$access", name), NO_REGISTER), 0, get(registerAt(ofAccess("$access", name))));
  const index = shl(and(register("INDEX"), ofAccess("$access", "INDEX_MASK")), ofAccess("$access", "SCALE"));
  const sum = add(register("BASE"), index, ofAccess("$access", "DISPLACEMENT"));
  return func("offset_of", { params: "access", returns: true }, and(sum, ofAccess("$access", "MASK")));
}

/** A byte for each opcode: 1 for a prefix. */
export function prefixTable(): Buffer {
  const table = Buffer.alloc(256);
  for (const prefix of [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3]) table[prefix] = 1;
  return table;
}

import {
  DECODED,
  HOOK,
  RAM_BYTES,
  REGISTER,
  SEGMENT,
  TLB,
  TRANSIENT,
  V86,
  VECTOR,
} from "../../src/machine/v86/layout.js";
import { ENTRY, entryFor, isHit, restoreDecoded, unlessInside } from "../decoder/cache.js";
import { MAX_INSTRUCTION_BYTES, PREFIX, field, isMemoryForm, registerAt } from "../decoder/decode.js";
import { ALL_FLAGS, HANDLER, TRAIT } from "../decoder/forms.js";
import {
  add,
  and,
  below,
  call,
  choose,
  drop,
  eq,
  func,
  get,
  has,
  increase,
  isAny,
  jumpIf,
  leave,
  load,
  ne,
  not,
} from "../wat.js";
import { or, put, repeatWhile, set, shl, shr, store, sub, when, xor, type Value } from "../wat.js";
import { fault, faultIf, limitOf, noteGap, trapsSensitive } from "./state.js";
import { MARK_SHIFT, currentCount, marks, multiplying } from "./undefined-flags.js";

const OPCODE = { pop: 0x8f, pushf: 0x9c, popf: 0x9d };
const PAGE_BYTES = 0x1000;
/** The check of undefined flags decodes up to seven instructions in a row. */
const LOOKAHEAD_BYTES = 128;

const start = get(V86.PREVIOUS_IP);
const codeLimit = limitOf(SEGMENT.cs);
const isBeyondCode = (address: Value): string => below(codeLimit, sub(address, get(V86.CS_BASE)));
const runV86 = call("$old.interpreter3run", "$opcode");

export const isLockRefused = and(
  has(get(DECODED.PREFIXES), PREFIX.lock),
  not(and(has(field("TRAITS"), TRAIT.lockable), isMemoryForm)),
);
export const isTooLong = below(MAX_INSTRUCTION_BYTES, get(DECODED.LENGTH));

/** Stands in front of v86's interpreter: decodes each instruction, makes the checks that v86 lacks, and runs some itself. */
export function checkedInterpreter(): string {
  return [execute(), executeChecked(), executeDecoded(), runNear(), fetch(), peekPage(), raise()].join("\n");
}

/** An instruction that has been decoded before, and that is far from every edge, needs few of the checks. */
function execute(): string {
  const ofEntry = (name: keyof typeof ENTRY): string => load(8, "$entry", ENTRY[name]);
  const isNearEdge = or(
    below(PAGE_BYTES - LOOKAHEAD_BYTES, and(start, PAGE_BYTES - 1)),
    below(codeLimit, add(sub(start, get(V86.CS_BASE)), MAX_INSTRUCTION_BYTES)),
  );
  return func(
    "new.interpreter3run",
    { params: "opcode", locals: "code entry marks offset" },
    // v86 comes back here after each prefix.
    when(ne(get(V86.IP), add(start, 1)), runV86, leave()),
    when(get(TRANSIENT.MARKING), when(call("$run_marked", "$opcode"), leave())),
    put(TRANSIENT.WAS_INTERPRETED, 1),
    when(
      isNearEdge,
      set("$offset", and(start, PAGE_BYTES - 1)),
      call("$execute_checked", "$opcode", call("$fetch", start), 0),
      // v86 may have gone on to the next page by itself, which `$enter_page` has yet to see.
      when(below(PAGE_BYTES - MAX_INSTRUCTION_BYTES, "$offset"), put(V86.CODE_PAGE, -1)),
      leave(),
    ),
    set("$code", add(get(V86.RAM_POINTER), xor(start, get(V86.CODE_PAGE_DELTA)))),
    set("$entry", entryFor("$code")),
    `(block $checked ${[
      jumpIf(not(isHit), "$checked"),
      set("$marks", marks),
      jumpIf(and("$marks", ofEntry("READS")), "$checked"),
      unlessInside("$checked"),
      when(not(ofEntry("IS_PLAIN")), restoreDecoded, call("$execute_decoded", "$opcode"), leave()),
      when(ofEntry("NEAR_LENGTH"), call("$run_near", "$opcode", ofEntry("NEAR_LENGTH")), leave()),
      when(and(not(ofEntry("UNDEFINES")), or(not("$marks"), eq(ofEntry("KEEPS"), ALL_FLAGS))), runV86, leave()),
      set("$marks", or(and("$marks", ofEntry("KEEPS")), ofEntry("UNDEFINES"))),
      keepingMarks(runV86),
      leave(),
    ].join(" ")})`,
    call("$execute_checked", "$opcode", "$code", "$entry"),
  );
}

/** `$entry` is where to remember the instruction, or 0. */
function executeChecked(): string {
  const sizes = [load(8, V86.IS_32), load(8, V86.IS_STACK_32)];
  const lastByte = add(start, sub(get(DECODED.LENGTH), 1));
  return func(
    "execute_checked",
    { params: "opcode code entry" },
    call("$decode", "$code", ...sizes),
    faultIf(or(isTooLong, isBeyondCode(start), isBeyondCode(lastByte)), VECTOR.protection),
    when(and(xor(start, lastByte), -PAGE_BYTES), when(call("$read_guest", lastByte, 1), leave())),
    faultIf(isLockRefused, VECTOR.invalidOpcode),
    faultIf(and(isAny(get(DECODED.OPCODE), OPCODE.pushf, OPCODE.popf), trapsSensitive), VECTOR.protection),
    // v86 finds that the target of a POP is in a null segment only after it has moved the stack pointer.
    when(eq(get(DECODED.OPCODE), OPCODE.pop), set("$entry", 0)),
    // The address of a bit string depends on a register's value, and XLAT's on part of one.
    when(eq(field("HANDLER"), HANDLER.bitString), call("$locate_bit"), set("$entry", 0)),
    when(and(ne("$entry", 0), ne(field("HANDLER"), HANDLER.translate)), call("$remember_decoded", "$entry", "$code")),
    when(call("$check_accesses"), leave()),
    when(marks, when(and(marks, call("$flags_read", "$code", ...sizes)), noteGap("undefined-flags"))),
    call("$execute_decoded", "$opcode"),
  );
}

function executeDecoded(): string {
  return func(
    "execute_decoded",
    { params: "opcode", locals: "marks before" },
    when(and(field("TRAITS"), TRAIT.near), call("$run_near", "$opcode", get(DECODED.LENGTH)), leave()),
    when(not(or(field("FLAGS_WRITTEN"), field("HANDLER"))), runV86, leave()),
    set("$marks", call("$marks_after", marks, currentCount)),
    when(eq(field("HANDLER"), HANDLER.signedMultiply), keepingMarks(multiplying(runV86)), leave()),
    keepingMarks(when(not(call("$execute_own")), runV86)),
  );
}

/** A near transfer beyond the code segment is a fault of its own, so it is undone. */
function runNear(): string {
  const [esp, ecx] = [registerAt(REGISTER.sp), registerAt(REGISTER.cx)];
  return func(
    "run_near",
    { params: "opcode length", locals: "esp ecx" },
    set("$esp", get(esp)),
    set("$ecx", get(ecx)),
    put(HOOK.VECTORED, 0),
    runV86,
    when(not(isBeyondCode(get(V86.IP))), leave()),
    when(or(get(HOOK.VECTORED), eq(get(V86.IP), add(start, "$length"))), leave()),
    put(esp, "$esp"),
    put(ecx, "$ecx"),
    fault(VECTOR.protection),
  );
}

/** Runs an instruction, and then marks the flags in `$marks` as undefined, unless it has raised an interrupt. */
function keepingMarks(run: string): string {
  const others = and(get(V86.FLAGS_PENDING), ~(ALL_FLAGS << MARK_SHIFT));
  const mark = put(V86.FLAGS_PENDING, or(others, shl("$marks", MARK_SHIFT)));
  return `${put(HOOK.VECTORED, 0)} ${run} ${when(not(get(HOOK.VECTORED)), mark)}`;
}

/** Points at the bytes from `$ip` on, whose page is the current one. Near its end, that is a copy with the next page's. */
function fetch(): string {
  return func(
    "fetch",
    { params: "ip", locals: "code inside next index", returns: true },
    set("$code", add(get(V86.RAM_POINTER), xor("$ip", get(V86.CODE_PAGE_DELTA)))),
    set("$inside", sub(PAGE_BYTES, and("$ip", PAGE_BYTES - 1))),
    when(not(below("$inside", LOOKAHEAD_BYTES)), leave("$code")),
    set("$next", call("$peek", add("$ip", "$inside"))),
    when(below("$inside", MAX_INSTRUCTION_BYTES), call("$fetch_video", "$next", MAX_INSTRUCTION_BYTES)),
    when(eq("$next", add("$code", "$inside")), leave("$code")),
    repeatWhile(
      below("$index", LOOKAHEAD_BYTES),
      store(
        8,
        "$index",
        load(8, choose(below("$index", "$inside"), add("$code", "$index"), add("$next", sub("$index", "$inside")))),
        TRANSIENT.INSTRUCTION_COPY,
      ),
      increase("$index", 1),
    ),
    leave(TRANSIENT.INSTRUCTION_COPY),
  );
}

/** Points at the RAM of a linear address, with no fault and no trace in the page tables, or else at zeros. */
function peekPage(): string {
  return func(
    "peek",
    { params: "address", locals: "entry", returns: true },
    set("$entry", load(32, shl(shr("$address", 12), 2), V86.TLB)),
    when(not("$entry"), set("$entry", call("$walk", "$address", 0, 0, 0, 0))),
    when(not("$entry"), leave(TRANSIENT.ZEROS)),
    set("$address", call("$physical", "$entry", "$address")),
    choose(below("$address", RAM_BYTES), add("$address", get(V86.RAM_POINTER)), TRANSIENT.ZEROS),
  );
}

function raise(): string {
  const hasCode = or(below(sub("$vector", VECTOR.invalidTask), 5), eq("$vector", VECTOR.alignment));
  const isPlainRam = (refused: number): string =>
    `(local.tee $ram ${call("$plain_ram", "$address", "$bytes", TLB.noUser | refused)})`;
  const copy = (to: Value, from: Value): string =>
    [
      set("$target", to),
      set("$address", from),
      repeatWhile(
        below("$index", "$bytes"),
        store(8, add("$target", "$index"), load(8, add("$address", "$index"))),
        increase("$index", 1),
      ),
    ].join(" ");
  return [
    func(
      "raise",
      { params: "vector code", exported: true },
      put(V86.IP, get(V86.PREVIOUS_IP)),
      call("$v86.call_interrupt_vector", "$vector", 0, hasCode, "$code"),
    ),
    func(
      "raise_unrecorded",
      { params: "vector", locals: "recorded" },
      set("$recorded", get(HOOK.EXCEPTION)),
      call("$raise", "$vector", 0),
      put(HOOK.EXCEPTION, "$recorded"),
    ),
    // These two copy between the guest and OPERAND, and return whether a page fault was raised.
    func(
      "read_guest",
      { params: "address bytes", locals: "index target ram", returns: true, exported: true },
      when(isPlainRam(0), copy(TRANSIENT.OPERAND, "$ram"), leave(0)),
      repeatWhile(
        below("$index", "$bytes"),
        call("$v86.safe_read8", TRANSIENT.READ_RESULT, add("$address", "$index")),
        when(and(get(TRANSIENT.READ_RESULT), 1), leave(1)),
        store(8, "$index", get(TRANSIENT.READ_RESULT + 4), TRANSIENT.OPERAND),
        increase("$index", 1),
      ),
      leave(0),
    ),
    func(
      "write_guest",
      { params: "address bytes", locals: "index target ram", returns: true, exported: true },
      when(isPlainRam(TLB.readOnly | TLB.hasCode), copy("$ram", TRANSIENT.OPERAND), leave(0)),
      when(and(call("$v86.writable_or_pagefault", "$address", "$bytes"), 1), leave(1)),
      repeatWhile(
        below("$index", "$bytes"),
        drop(call("$v86.safe_write8", add("$address", "$index"), load(8, "$index", TRANSIENT.OPERAND))),
        increase("$index", 1),
      ),
      leave(0),
    ),
  ].join("\n");
}

import { mayBranch } from "../../src/contract/marks.js";
import { FORMS, SEGMENT, TLB } from "../../src/machine/v86/layout.js";
import { limitOf } from "../checks/state.js";
import { isUnnoted, noteDistance, slotOf } from "../coverage.js";
import { FORM, FORM_BYTES, TRAIT, TWO_BYTE } from "../decoder/forms.js";
import { add, and, below, call, choose, dispatch, eq, func, increase, jumpIf, leave, load, mul, ne } from "../wat.js";
import { not, or, set, shr, store, sub, when, xor, type Value } from "../wat.js";
import { TWO_BYTE_ESCAPE, commonInstructions } from "./instructions.js";
import { interruptInstructions } from "./interrupts.js";
import { REAL, protectedMode, single, type Mode, type Table } from "./mode.js";
import { baseOf, locateAhead } from "./operands.js";

const LOCALS = "code override modrm rm entry left result top stack segment stack_mask";
/** Nearer than this to the end of a page or of the segment, an instruction with addresses of this size may lie across it. */
const MARGIN = { 16: 7, 32: 16 };
/** What `$interpret_less_common` has done. */
const DID = { nothing: 0, instruction: 1, farTransfer: 2 };
/** Added to the index of an opcode whose operand has 32 bits. */
const WIDE = 0x100;

const ip = load(32, "@IP");
const is32 = load(8, "@IS_32");
const smaller = (a: Value, b: Value): string => choose(below(a, b), a, b);
const setStackMask = set("$stack_mask", choose(load(8, "@IS_STACK_32"), -1, 0xffff));

export function interpreters(): string {
  return [
    loop("interpret_common", REAL),
    loop("interpret_marking", REAL, true),
    loop("interpret_protected_16", protectedMode(16)),
    loop("interpret_protected_32", protectedMode(32)),
    lessCommonInterpreter(),
  ].join("\n");
}

/**
 * As `$interpret` of hooks/run-loop.wat, for code of one mode, and several times as fast. It runs the common instructions
 * itself, and hands each other one on, as it does any whose operand is not plain RAM or that might fault. The guest
 * cannot tell it from v86's, down to the count of instructions, and a test holds them to that.
 *
 * No instruction calls a function, which would cost them all their registers.
 * `$start` and `$code` point into v86's memory, at the instruction and at its next byte; less `$bias` they are linear.
 * The copy that `isMarking` also marks for coverage, so that the others pay nothing for that.
 */
function loop(name: string, mode: Mode, isMarking = false): string {
  const isReal = mode.kind === "real";
  const marking = (...code: string[]): string => (isMarking ? code.join(" ") : "");
  const save = `${store(32, "@IP", sub("$start", "$bias"))} ${store(32, "@COUNTER", "$counter")}`;
  const count = store(32, "@COUNTER", add(load(32, "@COUNTER"), 1));
  const hasTime = below(load(32, "@COUNTER"), "$limit");
  const note = call("$note_instruction", "$start", sub("$start", "$bias"));
  const margin = MARGIN[mode.word];
  const table = commonInstructions(mode);
  const keepsSize = isReal ? 1 : eq(is32, Number(mode.word === 32));
  return func(
    name,
    { params: "limit", locals: `start bias page room counter readable slot from ${LOCALS}`, returns: true },
    set("$readable", or(TLB.valid | TLB.notRam, choose(eq(load(8, "@CPL"), 3), TLB.noUser, 0))),
    store(8, "@BOUNDARY", 0),
    `(loop $fetch
      ${set("$left", ip)}
      ${when(
        ne(and("$left", -4096), load(32, "@CODE_PAGE")),
        store(32, "@PREVIOUS_IP", "$left"),
        when(not(call("$enter_page", "$left")), leave(0)),
      )}
      ${set("$start", add(load(32, "@RAM_POINTER"), xor("$left", load(32, "@CODE_PAGE_DELTA"))))}
      ${set("$bias", sub("$start", "$left"))}
      ${set("$page", and("$start", -4096))}
      ${set("$counter", load(32, "@COUNTER"))}
      ${isReal ? "" : setStackMask}
      (block $arrived
        (block $uncommon
          ${measureCode("$room", isReal ? 0xffff : lastOffset(Number(mode.word === 32)), margin)}
          ${set("$room", smaller(add(sub("$start", "$page"), smaller("$room", 0x1000), 1 - margin), 0x1000 - margin))}
          ${jumpIf(not(below(sub("$start", "$page"), "$room")), "$uncommon")}
          ${set("$code", "$start")}
          ${set("$override", 0)}
          (loop $decode
            ${marking(
              set("$slot", slotOf("$start")),
              when(isUnnoted("$slot", "$start"), save, set("$slot", note), "(br $fetch)"),
            )}
            (block $next
              (block $far ${dispatch(load(8, "$code"), isMarking ? markingWays(table) : table, "$uncommon")})
              ${set("$start", add("$result", "$bias"))}
              ${increase("$counter", 1)}
              ${save}
              (br $arrived))
            ${increase("$counter", 1)}
            ${when(not(below("$counter", "$limit")), save, leave(0))}
            ${set("$code", "$start")}
            ${set("$override", 0)}
            ${jumpIf(below(sub("$start", "$page"), "$room"), "$decode")})
          ${save}
          (br $fetch))
        ${save}
        ${marking(set("$slot", note))}
        ${set("$result", call("$interpret_less_common", "$start", "$bias", "$readable"))}
        ${when(
          "$result",
          marking(call("$note_next", "$slot", sub("$start", "$bias"))),
          count,
          jumpIf(eq("$result", DID.farTransfer), "$arrived"),
          jumpIf(hasTime, "$fetch"),
          leave(0),
        )}
        ${store(32, "@PREVIOUS_IP", ip)}
        ${store(32, "@IP", add(ip, 1))}
        ${call("$v86.interpreter3run", add(load(8, "$start"), mode.word === 32 ? WIDE : 0))}
        ${count}
        ${jumpIf(and(not(load(8, "@BOUNDARY")), hasTime), "$fetch")}
        ${leave(call("$loads_ss", "$start"))})
      ${jumpIf(and(hasTime, keepsSize, not(call("$marks_here"))), "$fetch")})`,
    store(8, "@BOUNDARY", 1),
    leave(0),
  );
}

/** The last offset at which code of this size can be fetched. */
function lastOffset(isCode32: Value): string {
  return smaller(limitOf(SEGMENT.cs), choose(isCode32, -1, 0xffff));
}

/** Sets `local` to the distance from IP to the offset `last`. Less than `margin` is uncommon. */
function measureCode(local: string, last: Value, margin: number): string {
  return [
    set(local, sub(ip, load(32, "@CS_BASE"))),
    jumpIf(below(last, local), "$uncommon"),
    set(local, sub(last, local)),
    jumpIf(below(local, margin), "$uncommon"),
  ].join(" ");
}

/** Only a conditional jump notes where it has led. */
function markingWays(table: Table): Table {
  const note = `${set("$from", sub("$start", "$from"))} ${noteDistance("$slot", "$from")} (br $next)`;
  const marked = (code: string): string =>
    `${set("$from", "$start")} (block $jumped ${code.replaceAll("(br $next)", "(br $jumped)")}) ${note}`;
  return Array.from(table, (code, opcode) => (code && mayBranch(opcode) ? marked(code) : code));
}

/**
 * One instruction at `$start`, in any mode, of those that call a function or have a rare prefix. They are apart so that
 * V8 is soon done optimising the common ones. Gives one of `DID`.
 */
function lessCommonInterpreter(): string {
  const once = (local: string, content: number): string =>
    `${jumpIf(local, "$uncommon")} ${set(local, content)} ${increase("$code", 1)} (br $decode)`;
  const prefixes: Table = [];
  [prefixes[0x66], prefixes[0x67]] = [once("$other_operand", 1), once("$other_address", 1)];
  for (const segment of Object.values(SEGMENT))
    prefixes[segment < SEGMENT.fs ? 0x26 + 8 * segment : 0x60 + segment] = once("$override", baseOf(segment));
  const table = commonInstructions(single(16));
  commonInstructions(single(32)).forEach((code, opcode) => (table[WIDE + opcode] = code));
  const isTwoByte = eq(load(8, "$opcode"), TWO_BYTE_ESCAPE);
  const middleBits = and(shr(load(8, "$code", 1), 3), 7);
  const form = mul(add(mul(add(load(8, "$code"), mul(isTwoByte, TWO_BYTE)), 8), middleBits), FORM_BYTES);
  const isWide = xor(is32, "$other_operand");
  return func(
    "interpret_less_common",
    {
      params: "start bias readable",
      locals: `other_operand other_address address_mask opcode after bytes form ${LOCALS}`,
      returns: true,
    },
    `(block $uncommon
      ${jumpIf(below(0x1000 - MARGIN[32], and("$start", 0xfff)), "$uncommon")}
      ${measureCode("$left", lastOffset(is32), MARGIN[32])}
      ${set("$code", "$start")}
      ${setStackMask}
      (block $next
        (block $far
          (block $other ${jumpIf(is32, "$other")} ${dispatch(load(8, "$code"), interruptInstructions(), "$other")})
          (loop $decode (block $prefixed ${dispatch(load(8, "$code"), prefixes, "$prefixed")}))
          ${set("$address_mask", choose(xor(is32, "$other_address"), -1, 0xffff))}
          ${set("$opcode", "$code")}
          ${increase("$code", isTwoByte)}
          ${set("$form", form)}
          ${set("$bytes", load(8, add("$form", isWide), FORMS + FORM.OPERAND_BYTES))}
          ${when(and(load(8, "$form", FORMS + FORM.TRAITS), TRAIT.modrm), locateAhead(single(16)))}
          ${set("$code", "$opcode")}
          ${dispatch(add(load(8, "$code"), mul(isWide, WIDE)), table, "$uncommon")})
        ${store(32, "@IP", "$result")}
        ${leave(DID.farTransfer)})
      ${store(32, "@IP", sub("$start", "$bias"))}
      ${leave(DID.instruction)})`,
    leave(DID.nothing),
  );
}

import { mayBranch } from "../../src/contract/marks.js";
import { SEGMENT, TLB } from "../../src/machine/v86/layout.js";
import { isUnnoted, noteDistance, slotOf } from "../coverage.js";
import { add, and, below, call, choose, dispatch, eq, func, increase, jumpIf, leave, load, ne } from "../wat.js";
import { not, or, set, store, sub, when, xor } from "../wat.js";
import { commonInstructions, type Table } from "./instructions.js";
import { interruptInstructions } from "./interrupts.js";
import { baseOf } from "./operands.js";
import { WIDE, wideInstructions } from "./wide.js";

const LOCALS = "code override modrm rm entry left result top stack";
/** Nearer than this to the end of a page or of the segment, an instruction may lie across it. */
const MARGIN = { common: 7, lessCommon: 16 };
/** What `$interpret_less_common` has done. */
const DID = { nothing: 0, instruction: 1, farTransfer: 2 };

const ip = load(32, "@IP");

export function interpreters(): string {
  return `${commonInterpreter(false)}\n${commonInterpreter(true)}\n${lessCommonInterpreter()}`;
}

/**
 * `$interpret_common`: as `$interpret` of hooks/run-loop.wat, for 16-bit real-mode code, and several times as fast. It runs the
 * common instructions itself, and hands each other one on, as it does any whose operand is not plain RAM. The guest
 * cannot tell it from v86's, down to the count of instructions, and a test holds them to that.
 *
 * No instruction calls a function, which would cost them all their registers.
 * `$start` and `$code` point into v86's memory, at the instruction and at its next byte; less `$bias` they are linear.
 * `$interpret_marking` is a second copy that also marks for coverage, so that the first pays nothing for that.
 */
function commonInterpreter(isMarking: boolean): string {
  const marking = (...code: string[]): string => (isMarking ? code.join(" ") : "");
  const save = `${store(32, "@IP", sub("$start", "$bias"))} ${store(32, "@COUNTER", "$counter")}`;
  const count = store(32, "@COUNTER", add(load(32, "@COUNTER"), 1));
  const hasTime = below(load(32, "@COUNTER"), "$limit");
  const note = call("$note_instruction", "$start", sub("$start", "$bias"));
  return func(
    isMarking ? "interpret_marking" : "interpret_common",
    { params: "limit", locals: `start bias page room counter readable slot from ${LOCALS}`, returns: true },
    isMarking ? "" : when(load(32, "@MARKING"), leave(call("$interpret_marking", "$limit"))),
    set("$readable", or(TLB.valid | TLB.notRam, choose(load(8, "@CPL"), TLB.noUser, 0))),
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
      ${set("$room", sub(add(load(32, "@CS_BASE"), 0x10000 - MARGIN.common, "$bias"), "$page"))}
      ${set("$room", choose(below("$room", 0x1000 - MARGIN.common), "$room", 0x1000 - MARGIN.common))}
      (block $arrived
        (block $uncommon
          ${jumpIf(below(0x10000 - MARGIN.common - 1, sub("$left", load(32, "@CS_BASE"))), "$uncommon")}
          ${jumpIf(not(below(sub("$start", "$page"), "$room")), "$uncommon")}
          ${set("$code", "$start")}
          ${set("$override", 0)}
          (loop $decode
            ${marking(
              set("$slot", slotOf("$start")),
              when(isUnnoted("$slot", "$start"), save, set("$slot", note), "(br $fetch)"),
            )}
            (block $next
              (block $far ${dispatch(load(8, "$code"), isMarking ? markingWays(commonInstructions()) : commonInstructions(), "$uncommon")})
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
        ${call("$v86.interpreter3run", load(8, "$start"))}
        ${count}
        ${jumpIf(and(not(load(8, "@BOUNDARY")), hasTime), "$fetch")}
        ${leave(call("$loads_ss", "$start"))})
      ${jumpIf(and(hasTime, not(call("$marks_here"))), "$fetch")})`,
    store(8, "@BOUNDARY", 1),
    leave(0),
  );
}

/** Only a conditional jump notes where it has led. */
function markingWays(table: Table): Table {
  const note = `${set("$from", sub("$start", "$from"))} ${noteDistance("$slot", "$from")} (br $next)`;
  const marked = (code: string): string =>
    `${set("$from", "$start")} (block $jumped ${code.replaceAll("(br $next)", "(br $jumped)")}) ${note}`;
  return Array.from(table, (code, opcode) => (code && mayBranch(opcode) ? marked(code) : code));
}

/**
 * One instruction at `$start`, of those that call a function or have a size prefix. They are apart so that V8 is soon
 * done optimising the common ones. Gives one of `DID`.
 */
function lessCommonInterpreter(): string {
  const nextByte = `${increase("$code", 1)} (br $decode)`;
  const once = (local: string, content: number): string =>
    `${jumpIf(local, "$uncommon")} ${set(local, content)} ${nextByte}`;
  const prefixes: Table = [];
  [prefixes[0x66], prefixes[0x67]] = [once("$wide", WIDE), once("$is_address_32", 1)];
  for (const segment of [SEGMENT.es, SEGMENT.cs, SEGMENT.ss, SEGMENT.ds])
    prefixes[0x26 + 8 * segment] = once("$override", baseOf(segment));
  const isNearEnd = or(
    below(0x1000 - MARGIN.lessCommon, and("$start", 0xfff)),
    below(0x10000 - MARGIN.lessCommon, sub(ip, load(32, "@CS_BASE"))),
  );
  return func(
    "interpret_less_common",
    { params: "start bias readable", locals: `wide is_address_32 ${LOCALS}`, returns: true },
    `(block $uncommon
      ${jumpIf(isNearEnd, "$uncommon")}
      ${set("$code", "$start")}
      (block $next
        (block $far
          (block $prefixed ${dispatch(load(8, "$code"), interruptInstructions(), "$prefixed")})
          (loop $decode (block $opcode ${dispatch(load(8, "$code"), prefixes, "$opcode")}))
          ${jumpIf(not(or("$wide", "$is_address_32")), "$uncommon")}
          ${dispatch(add(load(8, "$code"), "$wide"), wideInstructions(), "$uncommon")})
        ${store(32, "@IP", "$result")}
        ${leave(DID.farTransfer)})
      ${store(32, "@IP", sub("$start", "$bias"))}
      ${leave(DID.instruction)})`,
    leave(DID.nothing),
  );
}

import { REGISTER, SEGMENT, SYSTEM_REGISTER, TLB, V86 } from "../../src/machine/v86/layout.js";
import { registerAt } from "../decoder/decode.js";
import { add, and, below, call, choose, eq, func, get, has, ifElse, leave, load, ne, not, or, put } from "../wat.js";
import { set, shl, shr, store, sub, when, xor, type Value } from "../wat.js";
import { accessByteOf, baseOf, isCareful, isNull, limitOf, usesDescriptors } from "./state.js";

/** Bits of a descriptor's access byte. Each kind is present, and has been accessed before. */
const ACCESS = { kind: 0x9d, data: 0x91, code: 0x99, expandsDown: 0x04, writable: 0x02 };
const [BIG, GRANULAR] = [1 << 22, 1 << 23];
const PAGE_BYTES = 0x1000;
const [DONE, NOT_DONE] = [1, 0];

const cpl = load(8, V86.CPL);
const access = load(8, "$descriptor", 5);
const dpl = and(shr(access, 5), 3);
const rpl = and("$selector", 3);
const esp = registerAt(REGISTER.sp);
const giveUpIf = (...conditions: Value[]): string => when(or(0, ...conditions), leave(NOT_DONE));
const high = load(32, "$descriptor", 4);
const isNullSelector = below("$selector", 4);
const LOCALS = "descriptor limit entry";

/**
 * What 16-bit protected mode does all the time: loads of data segments, and far transfers within a privilege level.
 * Each returns 0, with nothing changed, unless it is a case that cannot fault. src/machine/protection/ has all cases.
 */
export function commonSegments(): string {
  return [plainRam(), loadData(), ...farTransfers()].join("\n");
}

/** Points `target` at so many bytes of RAM within one page whose TLB entry has none of the bits `refused`, or gives up. */
function findPlainRam(target: string, address: Value, bytes: Value, refused: Value): string {
  return [
    set(target, address),
    set("$entry", load(32, shl(shr(target, 12), 2), V86.TLB)),
    giveUpIf(
      ne(and("$entry", or(refused, TLB.valid | TLB.notRam)), TLB.valid),
      below(PAGE_BYTES, add(and(target, PAGE_BYTES - 1), bytes)),
    ),
    set(target, xor(and("$entry", -PAGE_BYTES), target)),
  ].join(" ");
}

function plainRam(): string {
  return func(
    "plain_ram",
    { params: "address bytes refused", locals: "entry", returns: true },
    findPlainRam("$address", "$address", "$bytes", "$refused"),
    leave("$address"),
  );
}

/** Points `$descriptor` at that of `$selector`, and puts its limit in `$limit`, or gives up. */
function findDescriptor(): string {
  const { ldt } = SYSTEM_REGISTER;
  const isLocal = has("$selector", 4);
  const address = add(choose(isLocal, baseOf(ldt), get(V86.GDT_BASE)), and("$selector", ~7));
  return [
    giveUpIf(
      not(usesDescriptors),
      isCareful,
      isNullSelector,
      and(isLocal, isNull(ldt)),
      below(choose(isLocal, limitOf(ldt), get(V86.GDT_LIMIT)), or("$selector", 7)),
    ),
    findPlainRam("$descriptor", address, 8, 0),
    set("$limit", or(load(16, "$descriptor"), and(high, 0xf0000))),
    when(and(high, GRANULAR), set("$limit", or(shl("$limit", 12), 0xfff))),
  ].join(" ");
}

/** After `findDescriptor`. The window of a segment that expands up depends only on its limit and its access byte. */
function loadDescriptor(segment: Value): string {
  const base = or(and(load(32, "$descriptor", 2), 0xffffff), and(high, 0xff000000 | 0));
  return [
    store(16, shl(segment, 1), "$selector", V86.SEGMENTS),
    store(8, segment, 0, V86.SEGMENT_IS_NULL),
    store(32, shl(segment, 2), base, V86.SEGMENT_BASES),
    when(eq(segment, SEGMENT.cs), store(8, V86.IS_32, has(high, BIG))),
    when(eq(segment, SEGMENT.ss), store(8, V86.IS_STACK_32, has(high, BIG))),
    when(
      or(ne(limitOf(segment), "$limit"), ne(accessByteOf(segment), access), and(access, ACCESS.expandsDown)),
      store(8, segment, access, V86.SEGMENT_ACCESS),
      store(32, shl(segment, 2), "$limit", V86.SEGMENT_LIMITS),
      call("$set_window", segment, has(high, BIG)),
    ),
  ].join(" ");
}

function loadData(): string {
  return func(
    "load_common_data",
    { params: "segment selector", locals: LOCALS, returns: true },
    when(
      and(isNullSelector, ne("$segment", SEGMENT.ss)),
      store(16, shl("$segment", 1), "$selector", V86.SEGMENTS),
      store(8, "$segment", 1, V86.SEGMENT_IS_NULL),
      leave(DONE),
    ),
    findDescriptor(),
    giveUpIf(ne(and(access, ACCESS.kind & ~ACCESS.expandsDown), ACCESS.data), below(dpl, cpl), below(dpl, rpl)),
    when(eq("$segment", SEGMENT.ss), giveUpIf(not(and(access, ACCESS.writable)), ne(dpl, cpl), ne(rpl, cpl))),
    loadDescriptor("$segment"),
    leave(DONE),
  );
}

function farTransfers(): string[] {
  const mask = choose(load(8, V86.IS_STACK_32), -1, 0xffff);
  const frameBytes = shl(4, "$is_wide");
  const findCode = [
    findDescriptor(),
    giveUpIf(ne(and(access, ACCESS.kind), ACCESS.code), ne(dpl, cpl), ne(rpl, cpl)),
    giveUpIf(below("$limit", "$ip")),
  ].join(" ");
  const moveStack = (bytes: Value): string =>
    put(esp, or(and(get(esp), xor(mask, -1)), and(add(get(esp), bytes), mask)));
  const enter = [loadDescriptor(SEGMENT.cs), put(V86.IP, add(get(V86.CS_BASE), "$ip")), leave(DONE)].join(" ");
  const [cs, next] = [load(16, V86.SEGMENTS + 2 * SEGMENT.cs), sub(get(V86.IP), get(V86.CS_BASE))];
  const refused = or(TLB.readOnly | TLB.hasCode, choose(eq(cpl, 3), TLB.noUser, 0));
  const pushReturn = [
    set("$top", sub(and(get(esp), mask), frameBytes)),
    giveUpIf(below(and(get(esp), mask), frameBytes), not(call("$is_within", SEGMENT.ss, "$top", frameBytes, 1))),
    findPlainRam("$top", add(baseOf(SEGMENT.ss), "$top"), frameBytes, refused),
    ifElse(
      "$is_wide",
      [store(32, "$top", next), store(32, "$top", cs, 4)],
      [store(16, "$top", next), store(16, "$top", cs, 2)],
    ),
    moveStack(sub(0, frameBytes)),
  ];
  return [
    func(
      "common_far_jump",
      { params: "ip selector is_call is_wide", locals: `${LOCALS} top`, returns: true },
      findCode,
      when("$is_call", ...pushReturn),
      enter,
    ),
    func(
      "common_far_return",
      { params: "ip selector bytes is_wide", locals: LOCALS, returns: true },
      findCode,
      moveStack(add(frameBytes, "$bytes")),
      enter,
    ),
  ];
}

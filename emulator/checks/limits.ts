import { CR0, DECODED, FLAG, HOOK, SEGMENT, V86, VECTOR, WINDOW } from "../../src/machine/v86/layout.js";
import { ACCESS_BYTES, PREFIX, field, ofAccess, operandBytes } from "../decoder/decode.js";
import { HANDLER, TWO_BYTE } from "../decoder/forms.js";
import { add, and, below, call, choose, divide, eq, func, get, has, increase, isAny, leave, load } from "../wat.js";
import { mul, ne, not, or, put, repeatWhile, set, shl, shr, store, sub, value, when, xor, type Value } from "../wat.js";
import { accessByteOf, baseOf, checksAlignment, faultIf, hasBreakpoints, isNull, isRealMode } from "./state.js";
import { limitOf, noteGap, usesDescriptors } from "./state.js";

/** The bits of a segment's access byte. */
const TYPE = { code: 0x08, expandsDown: 0x04, readsOrWrites: 0x02 };
/** The size of a window that nothing is outside of, not even a word at the last offset. */
const UNLIMITED = "(i64.const 0x200000000)";
const REAL_MODE = { limit: 0xffff, access: 0x93 };
/** BOUND and the loads of a far pointer, whose operand is two items. So is that of a far JMP or CALL. */
const PAIR_OPCODES = [0x62, 0xc4, 0xc5, TWO_BYTE + 0xb2, TWO_BYTE + 0xb4, TWO_BYTE + 0xb5, 0xff];

/** ARPL, SLDT and its group, LAR and LSL. */
const PROTECTED_OPCODES = [0x63, TWO_BYTE, TWO_BYTE + 2, TWO_BYTE + 3];
const POPCNT = TWO_BYTE + 0xb8;

/** An invalid opcode, or a coprocessor that is not there, is found before the operand is looked at. */
const hasEarlierFault = or(
  and(isAny(get(DECODED.OPCODE), ...PROTECTED_OPCODES), not(usesDescriptors)),
  and(eq(get(DECODED.OPCODE), POPCNT), not(and(get(DECODED.PREFIXES), PREFIX.repeat))),
  and(
    isAny(field("HANDLER"), HANDLER.coprocessor, HANDLER.vector),
    has(get(V86.CR0), CR0.emulation | CR0.taskSwitched),
  ),
);

const long = (operand: Value): string => `(i64.extend_i32_u ${value(operand)})`;

export const windowOf = (segment: Value): string => add(HOOK.WINDOWS, mul(segment, WINDOW.BYTES));
export const sizeAddress = (segment: Value, writes: Value): string =>
  add(windowOf(segment), choose(writes, WINDOW.WRITE_SIZE, WINDOW.READ_SIZE));
export const isOutside = (window: Value, size: Value, offset: Value, bytes: Value): string =>
  `(i64.gt_u (i64.add ${long(sub(offset, get(window)))} ${long(bytes)}) (i64.load ${value(size)}))`;

/** Segment limits and rights, which v86 does not check. A segment's window says both, in every mode. */
export function segmentLimits(): string {
  const outside = isOutside(windowOf("$segment"), sizeAddress("$segment", "$writes"), "$offset", "$bytes");
  return [
    func("is_within", { params: "segment offset bytes writes", returns: true }, not(outside)),
    setWindow(),
    checkAccess(),
    checkAccesses(),
    alignmentOf(),
    safeRounds(),
    ...realModeSegments(),
  ].join("\n");
}

/** From the limit and the access byte that the register has just been given. */
function setWindow(): string {
  const isCode = has("$type", TYPE.code);
  const isOpen = has("$type", TYPE.readsOrWrites);
  const size = `(select ${UNLIMITED} (i64.add ${long("$span")} (i64.const 1)) ${eq("$span", -1)})`;
  const putSize = (offset: number, isAllowed: Value): string =>
    `(i64.store offset=${offset} ${windowOf("$segment")} (select ${size} (i64.const 0) ${value(isAllowed)}))`;
  const putBit = (address: number, isSet: Value): string =>
    put(address, or(and(get(address), xor(shl(1, "$segment"), -1)), shl(isSet, "$segment")));
  return func(
    "set_window",
    { params: "segment is_big", locals: "type first span top reads writes", exported: true },
    set("$type", accessByteOf("$segment")),
    set("$span", limitOf("$segment")),
    set("$reads", or(not(isCode), isOpen)),
    set("$writes", and(not(isCode), isOpen)),
    when(
      eq(and("$type", TYPE.code | TYPE.expandsDown), TYPE.expandsDown),
      set("$top", choose("$is_big", -1, 0xffff)),
      set("$reads", below("$span", "$top")),
      set("$writes", and("$writes", "$reads")),
      set("$first", add("$span", 1)),
      set("$span", sub("$top", "$first")),
    ),
    store(32, windowOf("$segment"), "$first", WINDOW.FIRST),
    putSize(WINDOW.READ_SIZE, "$reads"),
    putSize(WINDOW.WRITE_SIZE, "$writes"),
    putBit(HOOK.RESTRICTED_SEGMENTS, or(not("$writes"), ne("$first", 0), below("$span", REAL_MODE.limit))),
    putBit(HOOK.UNLIMITED_SEGMENTS, and(eq("$span", -1), choose(eq("$segment", SEGMENT.cs), "$reads", "$writes"))),
  );
}

/**
 * Returns whether it has faulted. HIMEM counts on the fault to enter unreal mode, so one whose handler is in the
 * segment of the real-mode code itself is routine, and is not recorded as the run's exception.
 */
function checkAccess(): string {
  const handlerSegment = load(16, add(get(V86.RAM_POINTER), shl("$vector", 2)), 2);
  const isRoutine = and(isRealMode, eq(handlerSegment, load(16, V86.SEGMENTS + 2 * SEGMENT.cs)));
  const address = add(baseOf("$segment"), "$offset");
  return func(
    "check_access",
    { params: "segment offset bytes writes alignment", locals: "vector", returns: true },
    faultIf(isNull("$segment"), VECTOR.protection, 1),
    when(
      not(call("$is_within", "$segment", "$offset", "$bytes", "$writes")),
      set("$vector", choose(eq("$segment", SEGMENT.ss), VECTOR.stack, VECTOR.protection)),
      faultIf(not(isRoutine), "$vector", 1),
      call("$raise_unrecorded", "$vector"),
      leave(1),
    ),
    when(checksAlignment, faultIf(and(address, sub("$alignment", 1)), VECTOR.alignment, 1)),
    when(hasBreakpoints, call("$match_data_breakpoints", address, "$bytes", "$writes")),
    leave(0),
  );
}

/** Of the decoded instruction. Returns whether it has faulted. */
function checkAccesses(): string {
  const of = (name: Parameters<typeof ofAccess>[1]): string => ofAccess("$access", name);
  const check = (bytes: Value, alignment: Value): string =>
    call("$check_access", of("SEGMENT"), "$offset", bytes, of("WRITES"), alignment);
  const isVectorSafe = and(call("$is_within", of("SEGMENT"), "$offset", of("BYTES"), 0), not(checksAlignment));
  return func(
    "check_accesses",
    { locals: "access offset slots", returns: true },
    when(hasEarlierFault, leave(0)),
    set("$access", DECODED.ACCESSES),
    repeatWhile(
      below("$access", get(DECODED.ACCESSES_END)),
      set("$offset", call("$offset_of", "$access")),
      // Only the first byte of an operand of MMX or SSE is certain.
      when(
        eq(field("HANDLER"), HANDLER.vector),
        when(check(1, 1), leave(1)),
        when(or(not(isVectorSafe), hasBreakpoints), noteGap("unimplemented")),
        leave(0),
      ),
      set("$slots", of("SLOTS")),
      repeatWhile(
        "$slots",
        when(check(of("BYTES"), call("$alignment_of", of("BYTES"))), leave(1)),
        set("$offset", and(add("$offset", of("BYTES")), of("MASK"))),
        increase("$slots", -1),
      ),
      increase("$access", ACCESS_BYTES),
    ),
    leave(0),
  );
}

/** What the alignment check asks of an operand of the decoded instruction. Six bytes are those of SGDT or SIDT. */
function alignmentOf(): string {
  return func(
    "alignment_of",
    { params: "bytes", returns: true },
    when(or(isAny(get(DECODED.OPCODE), ...PAIR_OPCODES), below(10, "$bytes")), leave(operandBytes)),
    choose(eq("$bytes", 10), 8, choose(eq("$bytes", 6), 2, "$bytes")),
  );
}

/** How many of the next `$count` rounds of a REP stay inside their segment. The first, at `$offset`, does. */
function safeRounds(): string {
  const isDown = and(get(V86.FLAGS), FLAG.direction);
  const first = get(windowOf("$segment"));
  const last = sub(add(first, get(sizeAddress("$segment", "$writes"))), 1);
  const isUnrestricted = not(and(shr(get(HOOK.RESTRICTED_SEGMENTS), "$segment"), 1));
  const wrapsWhole = and(eq("$mask", 0xffff), isUnrestricted, not(and("$offset", sub("$bytes", 1))));
  return func(
    "safe_rounds",
    { params: "count segment offset mask bytes writes", locals: "top more", returns: true },
    when(wrapsWhole, leave("$count")),
    set("$top", choose(below(last, "$mask"), last, "$mask")),
    set("$more", divide(choose(isDown, sub("$offset", first), sub("$top", "$offset")), "$bytes")),
    // Upwards, the last of those may lie across the end.
    when(
      and(not(isDown), ne("$more", 0), below(sub("$top", "$offset", mul("$more", "$bytes")), sub("$bytes", 1))),
      increase("$more", -1),
    ),
    choose(below("$more", "$count"), add("$more", 1), "$count"),
  );
}

/** v86 leaves the limits at 0 after a reset. In real mode, the code segment can be written. */
function realModeSegments(): string[] {
  const open = (segment: number): string =>
    `${store(8, V86.SEGMENT_ACCESS + segment, REAL_MODE.access)} ${call("$set_window", segment, 0)}`;
  const reset = (segment: number): string =>
    `${put(V86.SEGMENT_LIMITS + 4 * segment, REAL_MODE.limit)} ${open(segment)}`;
  return [
    func("open_code_segment", {}, open(SEGMENT.cs)),
    func(
      "new.reset_cpu",
      {},
      call("$old.reset_cpu"),
      ...Object.values(SEGMENT).map(reset),
      ...[V86.IDT_LIMIT, V86.GDT_LIMIT].map((limit) => put(limit, REAL_MODE.limit)),
    ),
  ];
}

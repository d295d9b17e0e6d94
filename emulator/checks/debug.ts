import { DEBUG, DECODED, HOOK, V86, VECTOR } from "../../src/machine/v86/layout.js";
import { MAX_INSTRUCTION_BYTES, PREFIX, registerAt } from "../decoder/decode.js";
import { add, and, below, byteOf, call, eq, func, get, has, increase, leave, load, ne, not, or, put } from "../wat.js";
import { repeatWhile, set, shl, shr, store, sub, when, xor, type Value } from "../wat.js";
import { faultIf, isCareful, noteGap } from "./state.js";

/** What a breakpoint is for, in DR7. */
const KIND = { code: 0, write: 1, port: 2, readOrWrite: 3 };
/** One less than the length of a breakpoint, by its field in DR7. */
const LAST_BYTES = [0, 1, 7, 3, 0, 0, 0, 0];
const DR6 = { breakpoints: 0xf, writable: 0xe00f, alwaysSet: 0xffff0ff0 };
const DR7 = { writable: 0xffff23ff, alwaysSet: 0x400 };
/** In CR4. Without it, DR4 and DR5 are DR6 and DR7. */
const DEBUG_EXTENSIONS = 0x8;
const BREAKPOINTS = [0, 1, 2, 3];

const addressOf = (index: number): string => get(V86.DR0 + 4 * index);
const isEnabled = (index: number): string => has(get(V86.DR7), 3 << (2 * index));
const kindOf = (index: number): string => and(shr(get(V86.DR7), 16 + 4 * index), 3);
const noteDebug = (bits: Value): string => call("$note_debug", bits);

/** The debug registers, and what else hooks/careful.wat needs. */
export function debugChecks(): string {
  return [
    func("is_careful", { returns: true }, isCareful),
    func("note_debug", { params: "bits" }, put(HOOK.DEBUG_PENDING, or(get(HOOK.DEBUG_PENDING), "$bits"))),
    func(
      "is_repeating",
      { params: "ip", returns: true },
      and(eq(get(V86.IP), "$ip"), has(get(DECODED.PREFIXES), PREFIX.repeat)),
    ),
    raiseDebug(),
    ...matchBreakpoints(),
    moveDebugRegister(),
    fetchVideoInstruction(),
  ].join("\n");
}

/** Before the next instruction. */
function raiseDebug(): string {
  return func(
    "raise_debug",
    {},
    put(V86.DR6, or(and(get(V86.DR6), ~DR6.breakpoints), get(HOOK.DEBUG_PENDING))),
    put(V86.DR7, and(get(V86.DR7), ~DEBUG.generalDetect)),
    put(V86.PREVIOUS_IP, get(V86.IP)),
    call("$raise_unrecorded", VECTOR.debug),
  );
}

function matchBreakpoints(): string[] {
  const matchData = (index: number): string => {
    const isWatched = or(eq(kindOf(index), KIND.readOrWrite), and(eq(kindOf(index), KIND.write), ne("$writes", 0)));
    const first = and(addressOf(index), xor("$last", -1));
    return when(
      and(isEnabled(index), isWatched),
      set("$last", byteOf(LAST_BYTES, and(shr(get(V86.DR7), 18 + 4 * index), 3))),
      when(below(sub(add(first, "$last"), "$address"), add("$bytes", "$last")), noteDebug(1 << index)),
    );
  };
  const matchCode = (index: number): string =>
    when(and(isEnabled(index), eq(kindOf(index), KIND.code), eq(addressOf(index), "$ip")), noteDebug(1 << index));
  return [
    func(
      "match_data_breakpoints",
      { params: "address bytes writes", locals: "last", exported: true },
      ...BREAKPOINTS.map(matchData),
    ),
    func("match_code_breakpoints", { params: "ip" }, ...BREAKPOINTS.map(matchCode)),
  ];
}

/** The decoded MOV to or from a debug register. */
function moveDebugRegister(): string {
  const general = registerAt(and(get(DECODED.MODRM), 7));
  const own = add(V86.DR0, shl("$index", 2));
  const watchesPort = or(0, ...BREAKPOINTS.map((index) => and(isEnabled(index), eq(kindOf(index), KIND.port))));
  return func(
    "move_debug_register",
    { locals: "index" },
    set("$index", and(shr(get(DECODED.MODRM), 3), 7)),
    when(
      eq(and("$index", 6), 4),
      faultIf(and(get(V86.CR4), DEBUG_EXTENSIONS), VECTOR.invalidOpcode),
      increase("$index", 2),
    ),
    faultIf(load(8, V86.CPL), VECTOR.protection),
    when(
      and(get(V86.DR7), DEBUG.generalDetect),
      put(V86.IP, get(V86.PREVIOUS_IP)),
      noteDebug(DEBUG.generalDetected),
      call("$raise_debug"),
      leave(),
    ),
    when(not(and(get(DECODED.OPCODE), 2)), put(general, get(own)), leave()),
    put(own, get(general)),
    put(V86.DR6, or(and(get(V86.DR6), DR6.writable), DR6.alwaysSet)),
    put(V86.DR7, or(and(get(V86.DR7), DR7.writable), DR7.alwaysSet)),
    when(watchesPort, noteGap("unimplemented")),
    store(8, V86.BOUNDARY, 1),
  );
}

/** Each read of the video card is slow, so this takes one byte after another until they make an instruction. */
function fetchVideoInstruction(): string {
  const isIncomplete = and(below("$bytes", "$length"), below("$bytes", MAX_INSTRUCTION_BYTES + 1));
  return func(
    "fetch_video_instruction",
    { params: "ip", locals: "bytes length" },
    set("$length", call("$is_video", call("$code_at", "$ip"))),
    repeatWhile(
      isIncomplete,
      call("$fetch_video", add(call("$code_at", "$ip"), "$bytes"), 1),
      increase("$bytes", 1),
      call("$decode", call("$fetch", "$ip"), load(8, V86.IS_32), load(8, V86.IS_STACK_32)),
      set("$length", get(DECODED.LENGTH)),
    ),
  );
}

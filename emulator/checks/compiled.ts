import { COMPILER, DECODED, FLAG, GAP, HOOK, REGISTER, SEGMENT } from "../../src/machine/v86/layout.js";
import { TRANSIENT, V86 } from "../../src/machine/v86/layout.js";
import { ACCESS_BYTES, NO_REGISTER, field, isMemoryForm, ofAccess } from "../decoder/decode.js";
import { HANDLER, TRAIT } from "../decoder/forms.js";
import { add, and, below, call, choose, eq, func, get, has, increase, isAny, leave, load } from "../wat.js";
import { loadSignedByte, mul, ne, not, or, put, repeatWhile, set, shl, shr, store, sub, when } from "../wat.js";
import { FIRST_REGISTER_LOCAL, OP, emit, emitConstant, emitDeclineIf, emitLoad, emitStore, emitWith } from "./emit.js";
import { emittedBytes, emittedLength, emitter } from "./emit.js";
import { isLockRefused, isTooLong } from "./execute.js";
import { isPlainEnter } from "./instructions.js";
import { sizeAddress, windowOf } from "./limits.js";
import { limitOf } from "./state.js";

const OPCODE = { ud2: 0x0b, pop: 0x8f, popf: 0x9d };
/** What a module was compiled for. v86 runs it only in that same state. The first two are v86's, and the others ours. */
const STATE = {
  is32: 0x01,
  isStack32: 0x02,
  /** CS, SS and DS have no limit. */
  isUnlimited: 0x10,
  /** Every segment has at least the 64 KB of real mode, and can be written. */
  isUnrestricted: 0x20,
  /** Nothing that the module can reach with the code's own size of jump is beyond the code segment. */
  isCodeInside: 0x40,
};
const FLAT_SEGMENTS = (1 << SEGMENT.cs) | (1 << SEGMENT.ss) | (1 << SEGMENT.ds);
const PAGE_OFFSET = 0xfff;

const cpu = load(32, "$context", COMPILER.CONTEXT_CPU);
const setUp = `${set("$cpu", cpu)} ${set("$builder", load(32, "$context", COMPILER.CONTEXT_BUILDER))}`;
const state = load(8, "$cpu", COMPILER.CPU_STATE_FLAGS);
const sizes = [has(state, STATE.is32), has(state, STATE.isStack32)];
/** The physical address of the instruction whose first byte v86 has just read. */
const start = sub(load(32, "$cpu", COMPILER.CPU_IP), 1);
const code = add(get(V86.RAM_POINTER), start);
const opcode = get(DECODED.OPCODE);
const of = (name: Parameters<typeof ofAccess>[1]): string => ofAccess("$access", name);
/** The page of IP is always up to date in compiled code. */
const emitPageOffset = [emitLoad(V86.IP), emitWith(~PAGE_OFFSET, OP.and), emitLoad(V86.CS_BASE), emit(OP.sub)].join(
  " ",
);
const emitIsBeyondCode = `${emitLoad(V86.SEGMENT_LIMITS + 4 * SEGMENT.cs)} ${emit(OP.above)}`;

/**
 * Holds v86's compiler to the checks of execute.ts. An instruction that needs the interpreter is compiled as UD2, and
 * `$new.call_interrupt_vector` hands any invalid opcode in compiled code back to the interpreter. Each other one gets
 * code that does the same where it would go beyond a segment.
 */
export function checkedCompiler(): string {
  const checks = [emitLimitCheck(), emitBlockCheck(), emitJumpCheck(), compileIndirect(), emitFlagsCheck()];
  return [setStateFlags(), analyze(), compile(), isDeclined(), emitter(), ...checks].join("\n");
}

/** Before each entry to compiled code, which ends at any load of a segment register. A 16-bit module has one page. */
function setStateFlags(): string {
  const limit = limitOf(SEGMENT.cs);
  const isPageInside = not(or(below(limit, 0xffff), below(limit, sub(or(get(V86.IP), PAGE_OFFSET), get(V86.CS_BASE)))));
  const own = or(
    mul(eq(and(get(HOOK.UNLIMITED_SEGMENTS), FLAT_SEGMENTS), FLAT_SEGMENTS), STATE.isUnlimited),
    mul(not(get(HOOK.RESTRICTED_SEGMENTS)), STATE.isUnrestricted),
    mul(choose(load(8, V86.IS_32), eq(limit, -1), isPageInside), STATE.isCodeInside),
  );
  return func(
    "set_state_flags",
    {},
    call("$v86.update_state_flags"),
    store(8, V86.STATE_FLAGS, or(load(8, V86.STATE_FLAGS), own)),
  );
}

/** v86's first pass, which finds the basic blocks. It comes back here after each prefix. */
function analyze(): string {
  const run = call("$old.analyzer8analyzer", "$opcode", "$cpu", "$analysis");
  return func(
    "new.analyzer8analyzer",
    { params: "opcode cpu analysis" },
    when(get(TRANSIENT.IS_ANALYZING), run, leave()),
    put(TRANSIENT.COMPILED_LENGTH, 0),
    when(call("$is_declined", "$cpu"), call("$v86.analyzer0f8analyzer", OPCODE.ud2, "$cpu", "$analysis"), leave()),
    put(TRANSIENT.IS_ANALYZING, 1),
    run,
    put(TRANSIENT.IS_ANALYZING, 0),
  );
}

function compile(): string {
  const run = call("$old.gen3jit3jit", "$opcode", "$context", "$flags");
  const staysInside = and(has(state, STATE.isCodeInside), not(below(has(state, STATE.is32), get(DECODED.IS_WIDE))));
  const mayLeave = and(has(field("TRAITS"), TRAIT.near), not(staysInside));
  return func(
    "new.gen3jit3jit",
    { params: "opcode context flags", locals: "cpu builder access end" },
    setUp,
    when(ne(start, load(32, "$context", COMPILER.CONTEXT_INSTRUCTION)), run, leave()),
    when(call("$is_declined", "$cpu"), call("$v86.jit0f3jit", OPCODE.ud2, "$context", "$flags"), leave()),
    set("$end", add(start, get(DECODED.LENGTH))),
    when(not(has(state, STATE.isCodeInside)), call("$emit_block_check", "$context", and("$end", PAGE_OFFSET))),
    set("$access", DECODED.ACCESSES),
    repeatWhile(
      below("$access", get(DECODED.ACCESSES_END)),
      call("$emit_limit_check", "$context", "$access"),
      increase("$access", ACCESS_BYTES),
    ),
    when(
      mayLeave,
      when(isAny(opcode, 0xc2, 0xc3, 0xff), call("$compile_indirect", "$opcode", "$context", "$flags"), leave()),
      call("$emit_jump_check", "$context", and("$end", PAGE_OFFSET)),
    ),
    run,
    when(eq(opcode, OPCODE.popf), call("$emit_flags_check", "$context", "$end")),
    put(TRANSIENT.COMPILED_LENGTH, emittedLength),
  );
}

function isDeclined(): string {
  const isOnStack = and(isMemoryForm, eq(ofAccess(DECODED.ACCESSES, "BASE"), REGISTER.sp));
  const isFlat = and(call("$is_unlimited", state, DECODED.ACCESSES), eq(ofAccess(DECODED.ACCESSES, "MASK"), -1));
  return func(
    "is_declined",
    { params: "cpu", returns: true },
    call("$decode", code, ...sizes),
    when(or(isLockRefused, isTooLong), leave(1)),
    when(not(and(get(HOOK.GAPS), GAP["undefined-flags"])), when(call("$leads_to_use", code, ...sizes), leave(1))),
    // v86 does not wrap SP in the address of a POP.
    when(and(eq(opcode, OPCODE.pop), isOnStack, not(has(state, STATE.isStack32))), leave(1)),
    // The address of a bit string depends on a register's value, so only a flat segment needs no check.
    when(eq(field("HANDLER"), HANDLER.bitString), leave(and(isMemoryForm, not(isFlat)))),
    and(not(below(field("HANDLER"), HANDLER.enter)), not(isPlainEnter)),
  );
}

function emitLimitCheck(): string {
  const is64K = and(has(state, STATE.isUnrestricted), ne(of("MASK"), -1));
  const isFixed = and(eq(of("BASE"), NO_REGISTER), eq(of("INDEX"), NO_REGISTER));
  const alwaysFits = or(eq("$bytes", 1), and(isFixed, below(add(and(of("DISPLACEMENT"), 0xffff), "$bytes"), 0x10001)));
  const addRegister = (name: "BASE" | "INDEX", ...scale: string[]): string =>
    when(ne(of(name), NO_REGISTER), emit(OP.get, add(of(name), FIRST_REGISTER_LOCAL)), ...scale, emit(OP.add));
  const emitOffset = [
    emitConstant(of("DISPLACEMENT")),
    addRegister("BASE"),
    addRegister("INDEX", emitWith(of("INDEX_MASK"), OP.and), emitWith(of("SCALE"), OP.shl)),
    emitWith(of("MASK"), OP.and),
  ].join(" ");
  const emitIsPast64K = `${emitOffset} ${emitWith(sub(0x10000, "$bytes"), OP.above)}`;
  const isWritableOrRead = or(ne(of("SEGMENT"), SEGMENT.cs), not(of("WRITES")));
  return [
    func(
      "is_unlimited",
      { params: "state access", returns: true },
      and(has("$state", STATE.isUnlimited), shr(FLAT_SEGMENTS, of("SEGMENT")), isWritableOrRead),
    ),
    func(
      "emit_limit_check",
      { params: "context access", locals: "cpu builder bytes" },
      setUp,
      set("$bytes", mul(of("SLOTS"), of("BYTES"))),
      when(or(not("$bytes"), call("$is_unlimited", state, "$access"), and(is64K, alwaysFits)), leave()),
      // The slots of a 16-bit stack wrap, whatever its limit.
      when(or(is64K, and(ne(of("MASK"), -1), ne(of("SLOTS"), 1))), emitIsPast64K, emitDeclineIf()),
      when(is64K, leave()),
      emitOffset,
      emitLoad(windowOf(of("SEGMENT"))),
      emit(OP.sub, OP.extend),
      emitConstant("$bytes"),
      emit(OP.extend, OP.addLong),
      emitLoad(sizeAddress(of("SEGMENT"), of("WRITES")), OP.loadLong),
      emit(OP.aboveLong),
      emitDeclineIf(),
    ),
  ].join("\n");
}

/**
 * One check at the start of a basic block, that its last byte is inside the code segment. Each further instruction
 * rewrites the constant. A block has begun if v86 has emitted code of its own since the last instruction.
 */
function emitBlockCheck(): string {
  const last = sub("$end", 1);
  const twoByteConstant = or(0x80, and(last, 0x7f), shl(shr(last, 7), 8));
  return func(
    "emit_block_check",
    { params: "context end", locals: "cpu builder" },
    setUp,
    when(
      ne(emittedLength, get(TRANSIENT.COMPILED_LENGTH)),
      emitPageOffset,
      emit(OP.const),
      put(TRANSIENT.COMPILED_BLOCK_END, emittedLength),
      emit(0, 0, OP.add),
      emitIsBeyondCode,
      emitDeclineIf(),
    ),
    store(16, add(emittedBytes, get(TRANSIENT.COMPILED_BLOCK_END)), twoByteConstant),
  );
}

/** Before a jump or a call by a distance, whether or not it will be taken. */
function emitJumpCheck(): string {
  const isShort = eq(field("IMMEDIATE_BYTES"), 1);
  return func(
    "emit_jump_check",
    { params: "context end", locals: "cpu builder" },
    setUp,
    emitPageOffset,
    emitWith(add("$end", choose(isShort, loadSignedByte(get(DECODED.IMMEDIATE)), get(get(DECODED.IMMEDIATE)))), OP.add),
    when(not(get(DECODED.IS_WIDE)), emitWith(0xffff, OP.and)),
    emitIsBeyondCode,
    emitDeclineIf(),
  );
}

/** RET, and a JMP or CALL through a register or memory. The target is known only afterwards, so a bad one is undone. */
function compileIndirect(): string {
  const esp = FIRST_REGISTER_LOCAL + REGISTER.sp;
  return func(
    "compile_indirect",
    { params: "opcode context flags", locals: "cpu builder" },
    setUp,
    emitStore(TRANSIENT.SAVED_IP, emitLoad(V86.IP)),
    emitStore(TRANSIENT.SAVED_SP, emit(OP.get, esp)),
    call("$old.gen3jit3jit", "$opcode", "$context", "$flags"),
    emitLoad(V86.IP),
    emitLoad(V86.CS_BASE),
    emit(OP.sub),
    emitIsBeyondCode,
    emitDeclineIf(emitStore(V86.IP, emitLoad(TRANSIENT.SAVED_IP)), emitLoad(TRANSIENT.SAVED_SP), emit(OP.set, esp)),
  );
}

/** After POPF: the next instruction, at `$end`, is declined if the trap flag or the alignment check is now on. */
function emitFlagsCheck(): string {
  const instruction = add("$context", COMPILER.CONTEXT_INSTRUCTION);
  return func(
    "emit_flags_check",
    { params: "context end", locals: "cpu builder own" },
    setUp,
    emitLoad(V86.CR0),
    emitWith(FLAG.alignmentCheck, OP.and),
    emitWith(FLAG.trap, OP.or),
    emitLoad(V86.FLAGS),
    emit(OP.and),
    set("$own", get(instruction)),
    put(instruction, "$end"),
    emitDeclineIf(),
    put(instruction, "$own"),
  );
}

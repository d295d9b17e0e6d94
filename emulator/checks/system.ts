import { HOOK, HOST_CALL, REGISTER, SEGMENT, SYSTEM_CALL } from "../../src/machine/v86/layout.js";
import { TRANSIENT, V86, VECTOR } from "../../src/machine/v86/layout.js";
import { registerAt } from "../decoder/decode.js";
import { and, below, call, choose, drop, eq, func, get, has, ifElse, isAny, leave, load, ne, not, or } from "../wat.js";
import { put, set, shl, store, sub, when, type Value } from "../wat.js";
import {
  accessByteOf,
  ioLevel,
  trapsSensitive,
  deferringPageFault,
  faultIf,
  isRealMode,
  isVirtual86,
  noteGap,
  usesDescriptors,
} from "./state.js";

const OPCODE = { int3: 0xcc, into: 0xce };
const VECTORS_LIMIT = 0x3ff;
/** More than a far transfer of real mode pushes or pops. */
const STACK_MARGIN = 8;
const CR0 = { protection: 1, notWriteThrough: 1 << 29, cacheDisabled: 1 << 30, paging: 1 << 31, defined: 0xe005003f };
/** In CR4: the virtual interrupt flag, in virtual 8086 mode and in protected mode. */
const VIRTUAL_INTERRUPTS = 0x3;

/** Gives the operation's result, which is 0 after a fault. */
const system = (operation: keyof typeof SYSTEM_CALL, ...args: Value[]): string =>
  call("$call_system", SYSTEM_CALL[operation], ...[0, 1, 2, 3].map((index) => args[index] ?? 0));

/**
 * Hands all that uses descriptors, gates and tasks to src/machine/protection/, in place of v86's own code, which lacks
 * much of it. v86 keeps only those far transfers of real and virtual 8086 mode that cannot meet a limit.
 */
export function systemCalls(): string {
  const args = ["$a", "$b", "$c", "$d"];
  const isStackInside = below(sub(load(16, registerAt(REGISTER.sp)), STACK_MARGIN), 0x10000 - 2 * STACK_MARGIN);
  const isRestricted = and(get(HOOK.RESTRICTED_SEGMENTS), (1 << SEGMENT.cs) | (1 << SEGMENT.ss));
  const isUnusual = or(usesDescriptors, isRestricted, load(8, V86.IS_STACK_32), call("$is_careful"));
  return [
    func(
      "call_system",
      { params: "operation a b c d", returns: true },
      ...args.map((argument, index) => put(TRANSIENT.ARGUMENTS + 4 * index, argument)),
      call("$call_host", or(HOST_CALL.SYSTEM, shl("$operation", 8))),
      get(TRANSIENT.RESULT),
    ),
    func("is_plain_transfer", { params: "is_wide", returns: true }, and(not(or("$is_wide", isUnusual)), isStackInside)),
    deliver(),
    ...farTransfers(),
    ...segmentInstructions(),
    checkPorts(),
    ...controlRegisters(),
  ].join("\n");
}

/** In virtual 8086 mode, INT n heeds the I/O privilege level. INT3 and INTO do not. */
function deliver(): string {
  const args = ["$vector", "$software", "$has_code", "$code"];
  const lastByte = load(8, call("$peek", sub(get(V86.IP), 1)));
  const isExempt = and(isAny("$vector", 3, 4), isAny(lastByte, OPCODE.int3, OPCODE.into));
  const hasPlainVectors = and(isRealMode, not(get(V86.IDT_BASE)), not(below(get(V86.IDT_LIMIT), VECTORS_LIMIT)));
  return func(
    "deliver",
    { params: "vector software has_code code" },
    when(and(ne("$software", 0), trapsSensitive), faultIf(not(isExempt), VECTOR.protection)),
    ifElse(
      and(hasPlainVectors, call("$is_plain_transfer", 0)),
      [call("$old.call_interrupt_vector", ...args)],
      [drop(system("interrupt", ...args))],
    ),
  );
}

function farTransfers(): string[] {
  const transfer = (name: string, operation: keyof typeof SYSTEM_CALL, third: string): string => {
    const args = ["$ip", and("$selector", 0xffff), `$${third}`, "$is_wide"];
    return func(
      `new.${name}`,
      { params: `ip selector ${third} is_wide` },
      when(call("$is_plain_transfer", "$is_wide"), call(`$old.${name}`, ...args), leave()),
      when(not(call(`$common_${name}`, ...args)), drop(system(operation, ...args))),
    );
  };
  return [
    transfer("far_jump", "farJump", "is_call"),
    transfer("far_return", "farReturn", "bytes"),
    func(
      "new.iret",
      { params: "is_16" },
      when(call("$is_plain_transfer", not("$is_16")), call("$old.iret", "$is_16"), leave()),
      drop(system("interruptReturn", "$is_16")),
      call("$v86.handle_irqs"),
    ),
  ];
}

function segmentInstructions(): string[] {
  /** After a page fault, v86 still stores the result, so that must be what the register holds. */
  const inspect = (name: string, operation: keyof typeof SYSTEM_CALL): string =>
    func(
      `new.${name}`,
      { params: "selector original", locals: "result", returns: true },
      deferringPageFault(set("$result", system(operation, "$selector", "$original"))),
      choose(get(HOOK.DEFERRED_PAGE_FAULT), "$original", "$result"),
    );
  return [
    func(
      "new.switch_seg",
      { params: "segment selector", locals: "is_stack_32", returns: true },
      when(
        usesDescriptors,
        when(call("$load_common_data", "$segment", "$selector"), leave(1)),
        leave(system("loadSegment", "$segment", "$selector")),
      ),
      // Real mode changes only the base. v86 would also make the stack one of 16 bits.
      set("$is_stack_32", load(8, V86.IS_STACK_32)),
      drop(call("$old.switch_seg", "$segment", "$selector")),
      store(8, V86.IS_STACK_32, "$is_stack_32"),
      leave(1),
    ),
    func("new.load_ldt", { params: "selector", returns: true }, not(system("loadLdt", "$selector"))),
    func("new.load_tr", { params: "selector" }, drop(system("loadTaskRegister", "$selector"))),
    inspect("misc_instr3lar", "accessRights"),
    inspect("misc_instr3lsl", "segmentLimit"),
    func("new.verr", { params: "selector" }, drop(system("verify", "$selector", 0))),
    func("new.verw", { params: "selector" }, drop(system("verify", "$selector", 1))),
  ];
}

function checkPorts(): string {
  return func(
    "new.test_privileges_for_io",
    { params: "port bytes", returns: true },
    when(not(or(isVirtual86, below(ioLevel, load(8, V86.CPL)))), leave(1)),
    put(HOOK.VECTORED, 0),
    when(system("checkPorts", "$port", "$bytes"), leave(1)),
    faultIf(not(get(HOOK.VECTORED)), VECTOR.protection, 0),
    leave(0),
  );
}

function controlRegisters(): string[] {
  const lacks = (bit: number, needed: number): string => eq(and("$value", bit | needed), bit);
  return [
    func(
      "new.set_cr0",
      { params: "value", locals: "access" },
      faultIf(or(lacks(CR0.paging, CR0.protection), lacks(CR0.notWriteThrough, CR0.cacheDisabled)), VECTOR.protection),
      set("$access", accessByteOf(SEGMENT.cs)),
      call("$old.set_cr0", and("$value", CR0.defined)),
      store(8, V86.SEGMENT_ACCESS + SEGMENT.cs, "$access"),
      when(isRealMode, call("$open_code_segment")),
    ),
    func(
      "new.instr_0F22",
      { params: "register index" },
      call("$old.instr_0F22", "$register", "$index"),
      when(has(get(V86.CR4), VIRTUAL_INTERRUPTS), noteGap("unimplemented")),
    ),
  ];
}

import {
  CR0,
  DECODED,
  FLAG,
  HOOK,
  HOST_CALL,
  REGISTER,
  SEGMENT,
  TRANSIENT,
  V86,
  VECTOR,
} from "../../src/machine/v86/layout.js";
import { ACCESS, field, isMemoryForm, ofAccess, operandBytes, registerAt } from "../decoder/decode.js";
import { HANDLER, TWO_BYTE } from "../decoder/forms.js";
import {
  add,
  and,
  below,
  call,
  choose,
  dispatch,
  eq,
  func,
  get,
  ifElse,
  increase,
  isAny,
  leave,
  load,
  ne,
  not,
} from "../wat.js";
import { mul, or, put, repeatWhile, sar, set, shl, shr, store, sub, when, xor, type Value } from "../wat.js";
import { baseOf, faultIf, isNull, noteGap } from "./state.js";

const [ESP, EBP] = [registerAt(REGISTER.sp), registerAt(REGISTER.bp)];
/** The time-stamp counter, and those of SYSENTER. */
const EMULATED_MODEL_REGISTERS = [0x10, 0x174, 0x175, 0x176];

const [DONE, NOT_DONE] = [1, 0];
const isWide = get(DECODED.IS_WIDE);
const modrm = get(DECODED.MODRM);
const middleBits = and(shr(modrm, 3), 7);
const register = get(registerAt(middleBits));
const signed = (operand: Value): string => choose(isWide, operand, sar(shl(operand, 16), 16));
const merged = (old: Value, fresh: Value, mask: Value): string => or(and(old, xor(mask, -1)), and(fresh, mask));
const lessThan = (left: string, right: string): string => `(i32.lt_s ${left} ${right})`;
const stepOver = put(V86.IP, add(get(V86.PREVIOUS_IP), get(DECODED.LENGTH)));
/** Puts the linear address of the ModR/M operand in `DECODED`. */
const locateOperand = when(call("$locate_operand"), leave(DONE));

/** Of the eight slots of PUSHA or POPA. */
const wrapsAround = below(
  ofAccess(DECODED.ACCESSES, "MASK"),
  add(call("$offset_of", DECODED.ACCESSES), shl(operandBytes, 3), -1),
);

/** ENTER with no nesting level is right in v86. */
export const isPlainEnter = and(eq(field("HANDLER"), HANDLER.enter), not(and(load(8, get(DECODED.IMMEDIATE), 2), 31)));

/** `$execute_own` runs the decoded instruction if it is one that v86 lacks or gets wrong, and returns whether it did. */
export function ownInstructions(): string {
  const handlers: Partial<Record<keyof typeof HANDLER, string[]>> = {
    enter: [when(isPlainEnter, leave(NOT_DONE)), stepOver, call("$enter")],
    allRegisters: [when(not(wrapsAround), leave(NOT_DONE)), stepOver, call("$move_all_registers")],
    bound: [faultIf(not(isMemoryForm), VECTOR.invalidOpcode, DONE), locateOperand, stepOver, call("$bound")],
    bitString: [when(not(isMemoryForm), leave(NOT_DONE)), locateOperand, stepOver, call("$bit_string")],
    coprocessor: [
      faultIf(and(get(V86.CR0), CR0.emulation | CR0.taskSwitched), VECTOR.noCoprocessor, DONE),
      when(isMemoryForm, locateOperand),
      stepOver,
      call("$leave_compiled_code"),
      when(not(call("$execute_common_x87")), call("$call_host", HOST_CALL.COPROCESSOR)),
    ],
    wait: [
      faultIf(
        eq(and(get(V86.CR0), CR0.monitor | CR0.taskSwitched), CR0.monitor | CR0.taskSwitched),
        VECTOR.noCoprocessor,
        DONE,
      ),
      stepOver,
      when(call("$has_x87_error"), call("$call_host", HOST_CALL.COPROCESSOR)),
    ],
    debugTrap: [stepOver, put(V86.PREVIOUS_IP, get(V86.IP)), call("$raise_unrecorded", VECTOR.debug)],
    invalidateCache: [faultIf(load(8, V86.CPL), VECTOR.protection, DONE), stepOver],
    noOperation: [stepOver],
    debugRegister: [stepOver, call("$move_debug_register")],
    fastSystemCall: [
      stepOver,
      ifElse(and(get(DECODED.OPCODE), 1), [call("$v86.instr_0F35")], [call("$v86.instr_0F34")]),
      store(8, V86.BOUNDARY, 1),
      when(not(get(HOOK.VECTORED)), call("$set_window", SEGMENT.cs, 1), call("$set_window", SEGMENT.ss, 1)),
    ],
    modelRegister: [
      when(
        not(or(load(8, V86.CPL), isAny(get(registerAt(REGISTER.cx)), ...EMULATED_MODEL_REGISTERS))),
        noteGap("unimplemented"),
      ),
      leave(NOT_DONE),
    ],
    unimplemented: [
      noteGap("unimplemented"),
      // LDMXCSR and STMXCSR execute, though SSE heeds no rounding mode and reports no exception.
      when(eq(get(DECODED.OPCODE), TWO_BYTE + 0xae), leave(NOT_DONE)),
      call("$raise_unrecorded", VECTOR.invalidOpcode),
    ],
  };
  const cases = Object.keys(HANDLER).map((name) => {
    const body = handlers[name as keyof typeof HANDLER];
    return body && `${body.join(" ")} ${leave(DONE)}`;
  });
  const execute = `(block $other ${dispatch(field("HANDLER"), cases, "$other")})`;
  return [
    func("execute_own", { returns: true }, execute, leave(NOT_DONE)),
    locate(),
    enter(),
    moveAllRegisters(),
    bound(),
    ...bitString(),
  ].join("\n");
}

/** Returns whether it has faulted. */
function locate(): string {
  const segment = ofAccess(DECODED.ACCESSES, "SEGMENT");
  return func(
    "locate_operand",
    { returns: true },
    faultIf(isNull(segment), VECTOR.protection, 1),
    put(DECODED.OFFSET, call("$offset_of", DECODED.ACCESSES)),
    put(DECODED.SELECTOR, load(16, shl(segment, 1), V86.SEGMENTS)),
    put(DECODED.ADDRESS, add(baseOf(segment), get(DECODED.OFFSET))),
    leave(0),
  );
}

/** No register changes until all that can fault is over. */
function enter(): string {
  const onStack = (offset: Value): string => add(baseOf(SEGMENT.ss), and(offset, "$mask"));
  const check = (offset: Value, writes: number): string =>
    when(call("$check_access", SEGMENT.ss, and(offset, "$mask"), operandBytes, writes, operandBytes), leave());
  const pushOperand = [
    set("$top", sub("$top", operandBytes)),
    check("$top", 1),
    when(call("$write_guest", onStack("$top"), operandBytes), leave()),
  ].join(" ");
  const push = (operand: Value): string => `${put(TRANSIENT.OPERAND, operand)} ${pushOperand}`;
  return func(
    "enter",
    { locals: "mask top frame outer level size" },
    set("$mask", choose(load(8, V86.IS_STACK_32), -1, 0xffff)),
    set("$size", load(16, get(DECODED.IMMEDIATE))),
    set("$level", and(load(8, get(DECODED.IMMEDIATE), 2), 31)),
    set("$top", get(ESP)),
    set("$outer", get(EBP)),
    push("$outer"),
    set("$frame", merged(get(ESP), "$top", "$mask")),
    repeatWhile(
      below(1, "$level"),
      set("$outer", sub("$outer", operandBytes)),
      check("$outer", 0),
      when(call("$read_guest", onStack("$outer"), operandBytes), leave()),
      pushOperand,
      increase("$level", -1),
    ),
    push("$frame"),
    faultIf(not(call("$is_within", SEGMENT.ss, and(sub("$top", "$size"), "$mask"), operandBytes, 1)), VECTOR.stack),
    put(EBP, merged(get(EBP), "$frame", choose(isWide, -1, 0xffff))),
    put(ESP, merged(get(ESP), sub("$top", "$size"), "$mask")),
  );
}

/** On a 16-bit stack. POPA reads all its slots once, for their page faults, before it changes a register. */
function moveAllRegisters(): string {
  const slot = add(baseOf(SEGMENT.ss), and(add("$lowest", mul(sub(7, "$index"), operandBytes)), 0xffff));
  const own = registerAt("$index");
  const each = (...body: string[]): string =>
    `${set("$index", 0)} ${repeatWhile(below("$index", 8), ...body, increase("$index", 1))}`;
  const read = when(call("$read_guest", slot, operandBytes), leave());
  const popped = merged(get(own), get(TRANSIENT.OPERAND), choose(isWide, -1, 0xffff));
  return func(
    "move_all_registers",
    { locals: "lowest index" },
    set("$lowest", get(ESP)),
    ifElse(
      and(get(DECODED.OPCODE), 1),
      [
        each(read),
        each(read, when(ne("$index", REGISTER.sp), put(own, popped))),
        increase("$lowest", shl(operandBytes, 3)),
      ],
      [
        increase("$lowest", mul(operandBytes, -8)),
        each(put(TRANSIENT.OPERAND, get(own)), when(call("$write_guest", slot, operandBytes), leave())),
      ],
    ),
    put(ESP, merged(get(ESP), "$lowest", 0xffff)),
  );
}

function bound(): string {
  const [lower, upper] = [0, operandBytes].map((offset) => signed(get(add(TRANSIENT.OPERAND, offset)))) as [
    string,
    string,
  ];
  return func(
    "bound",
    {},
    when(call("$read_guest", get(DECODED.ADDRESS), shl(operandBytes, 1)), leave()),
    faultIf(or(lessThan(signed(register), lower), lessThan(upper, signed(register))), VECTOR.bound),
  );
}

/** BT, BTS, BTR and BTC on memory with the bit's number in a register. v86 does not wrap a 16-bit address there. */
function bitString(): string[] {
  const displacement = DECODED.ACCESSES + ACCESS.DISPLACEMENT;
  const operand = get(TRANSIENT.OPERAND);
  const kind = and(shr(get(DECODED.OPCODE), 3), 3);
  const changed = choose(
    eq(kind, 1),
    or(operand, "$bit"),
    choose(eq(kind, 2), and(operand, xor("$bit", -1)), xor(operand, "$bit")),
  );
  return [
    func(
      "locate_bit",
      {},
      when(
        isMemoryForm,
        put(displacement, add(get(displacement), and(sar(signed(register), 3), sub(0, operandBytes)))),
      ),
    ),
    func(
      "bit_string",
      { locals: "bit carry" },
      when(call("$read_guest", get(DECODED.ADDRESS), operandBytes), leave()),
      set("$bit", shl(1, and(register, sub(shl(operandBytes, 3), 1)))),
      set("$carry", ne(and(operand, "$bit"), 0)),
      when(
        kind,
        put(TRANSIENT.OPERAND, changed),
        when(call("$write_guest", get(DECODED.ADDRESS), operandBytes), leave()),
      ),
      put(V86.FLAGS_PENDING, and(get(V86.FLAGS_PENDING), ~FLAG.carry)),
      put(V86.FLAGS, or(and(get(V86.FLAGS), ~FLAG.carry), "$carry")),
    ),
    func("leave_compiled_code", {}, when(get(HOOK.IN_JIT), put(TRANSIENT.IS_DECLINED, 1), store(8, V86.BOUNDARY, 1))),
  ];
}

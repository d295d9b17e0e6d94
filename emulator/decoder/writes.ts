import { DECODED, REGISTER, SEGMENT, TRANSIENT, V86 } from "../../src/machine/v86/layout.js";
import { baseOf } from "../checks/state.js";
import { add, and, below, call, choose, eq, func, get, has, increase, isAny, leave, load, mul, put } from "../wat.js";
import { or, repeatWhile, set, shl, sub, when, xor, type Value } from "../wat.js";
import { ACCESS_BYTES, PREFIX, field, ofAccess, operandBytes, registerAt } from "./decode.js";
import { HANDLER } from "./forms.js";

/** INS, MOVS and STOS, of bytes. Each has its wider form at the next opcode. */
const STRING_WRITES = [0x6c, 0xa4, 0xaa];

/**
 * `$list_writes` is for watchpoints. It puts the linear address and the size of each write that the instruction at `$ip`
 * will make in `TRANSIENT.WRITES`, and gives their count. Of a REP, that is the next round.
 */
export function listWrites(): string {
  const list = (address: Value, bytes: Value): string =>
    [
      put(add(TRANSIENT.WRITES, shl("$count", 3)), address),
      put(add(TRANSIENT.WRITES + 4, shl("$count", 3)), bytes),
      increase("$count", 1),
    ].join(" ");
  const of = (name: Parameters<typeof ofAccess>[1]): string => ofAccess("$access", name);
  const [opcode, prefixes] = [get(DECODED.OPCODE), get(DECODED.PREFIXES)];
  const indexOf = (register: number): string =>
    and(get(registerAt(register)), choose(xor(load(8, V86.IS_32), has(prefixes, PREFIX.addressSize)), -1, 0xffff));
  // Only the first byte of an operand of MMX or SSE is certain.
  const isVector = eq(field("HANDLER"), HANDLER.vector);
  // The table of forms leaves a far CALL's pushes out, as a gate may change the stack.
  const isFarCall = or(eq(opcode, 0x9a), and(eq(opcode, 0xff), eq(and(get(DECODED.MODRM), 0x38), 0x18)));
  const frameBytes = shl(operandBytes, 1);
  const frame = and(sub(get(registerAt(REGISTER.sp)), frameBytes), choose(load(8, V86.IS_STACK_32), -1, 0xffff));
  return func(
    "list_writes",
    { params: "ip", locals: "access count", returns: true, exported: true },
    call("$decode", call("$peek", "$ip"), load(8, V86.IS_32), load(8, V86.IS_STACK_32)),
    set("$access", DECODED.ACCESSES),
    repeatWhile(
      below("$access", get(DECODED.ACCESSES_END)),
      when(
        of("WRITES"),
        list(
          add(baseOf(of("SEGMENT")), call("$offset_of", "$access")),
          choose(isVector, 1, mul(of("BYTES"), of("SLOTS"))),
        ),
      ),
      increase("$access", ACCESS_BYTES),
    ),
    when(isFarCall, list(add(baseOf(SEGMENT.ss), frame), frameBytes)),
    when(
      and(has(prefixes, PREFIX.repeat), isAny(and(opcode, ~1), ...STRING_WRITES)),
      when(eq(indexOf(REGISTER.cx), 0), leave("$count")),
      list(add(baseOf(SEGMENT.es), indexOf(REGISTER.di)), choose(and(opcode, 1), operandBytes, 1)),
    ),
    leave("$count"),
  );
}

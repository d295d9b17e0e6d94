import { FLAG, HOOK, SEGMENT, TRANSIENT, V86 } from "../../src/machine/v86/layout.js";
import { isRealMode, trapsSensitive } from "../checks/state.js";
import { marks } from "../checks/undefined-flags.js";
import { add, and, below, call, get, has, jumpIf, load, not, or, put, set, shl, shr } from "../wat.js";
import { single, type Table } from "./mode.js";
import { done, selectorOf } from "./operands.js";
import { locateTop, push, release } from "./stack.js";
import { goFar, offsetAfter } from "./transfers.js";

const VECTORS_LIMIT = 0x3ff;

/** PUSHF and POPF in 16-bit code, and INT and IRET in real mode itself, while no interrupt is pending and nothing steps or listens. */
export function interruptInstructions(): Table {
  const table: Table = [];
  const mode = single(16);
  const unless = (...conditions: string[]): string => jumpIf(or(0, ...conditions), "$uncommon");
  const flags = set("$result", and(call("$v86.get_eflags"), 0xffff));
  const popFlags = (words: number): string =>
    [
      locateTop(mode, words),
      set("$result", load(16, "$stack", 2 * (words - 1))),
      unless(get(HOOK.INTR), has("$result", FLAG.trap)),
      release(mode, words),
      call("$v86.update_eflags", or(and(get(V86.FLAGS), ~0xffff), "$result")),
    ].join(" ");

  table[0x9c] = `${unless(trapsSensitive, marks)} ${flags} ${push(mode, "$result")} ${done(1)}`;
  table[0x9d] = `${unless(trapsSensitive)} ${popFlags(1)} ${done(1)}`;
  table[0xcd] = [
    unless(not(isRealMode)),
    unless(get(TRANSIENT.REPORTS_INTERRUPTS), get(V86.IDT_BASE), below(get(V86.IDT_LIMIT), VECTORS_LIMIT)),
    // Read first, as v86 does, in case the push lands on the vector.
    set("$rm", get(add(get(V86.RAM_POINTER), shl(load(8, "$code", 1), 2)))),
    flags,
    push(mode, "$result", selectorOf(SEGMENT.cs), offsetAfter(2)),
    call("$forget_undefined_flags"),
    put(V86.FLAGS, and(get(V86.FLAGS), ~(FLAG.interrupt | FLAG.alignmentCheck))),
    goFar(shr("$rm", 16), and("$rm", 0xffff)),
  ].join(" ");
  table[0xcf] = `${unless(not(isRealMode))} ${popFlags(3)} ${goFar(load(16, "$stack", 2), load(16, "$stack"))}`;
  return table;
}

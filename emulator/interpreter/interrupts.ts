import { FLAG, HOOK, SEGMENT, TRANSIENT, V86 } from "../../src/machine/v86/layout.js";
import { isRealMode } from "../checks/state.js";
import { marks } from "../checks/undefined-flags.js";
import { add, and, below, call, get, has, jumpIf, load, not, or, put, set, shl, shr } from "../wat.js";
import type { Table } from "./instructions.js";
import { done, goFar, locateTop, offsetAfter, pop, push, selectorOf } from "./operands.js";

const VECTORS_LIMIT = 0x3ff;

/** INT, IRET, PUSHF and POPF in real mode itself, while no interrupt is pending and nothing steps or listens. */
export function interruptInstructions(): Table {
  const table: Table = [];
  const unless = (...conditions: string[]): string => jumpIf(or(not(isRealMode), ...conditions), "$uncommon");
  const flags = set("$result", and(call("$v86.get_eflags"), 0xffff));
  const popFlags = (words: number): string =>
    [
      locateTop(words),
      set("$result", load(16, "$stack", 2 * (words - 1))),
      unless(get(HOOK.INTR), has("$result", FLAG.trap)),
      pop(words),
      call("$v86.update_eflags", or(and(get(V86.FLAGS), ~0xffff), "$result")),
    ].join(" ");

  table[0x9c] = `${unless(marks)} ${flags} ${push("$result")} ${done(1)}`;
  table[0x9d] = `${popFlags(1)} ${done(1)}`;
  table[0xcd] = [
    unless(get(TRANSIENT.REPORTS_INTERRUPTS), get(V86.IDT_BASE), below(get(V86.IDT_LIMIT), VECTORS_LIMIT)),
    // Read first, as v86 does, in case the push lands on the vector.
    set("$rm", get(add(get(V86.RAM_POINTER), shl(load(8, "$code", 1), 2)))),
    flags,
    push("$result", selectorOf(SEGMENT.cs), offsetAfter(2)),
    call("$forget_undefined_flags"),
    put(V86.FLAGS, and(get(V86.FLAGS), ~(FLAG.interrupt | FLAG.alignmentCheck))),
    goFar(shr("$rm", 16), and("$rm", 0xffff)),
  ].join(" ");
  table[0xcf] = `${popFlags(3)} ${goFar(load(16, "$stack", 2), load(16, "$stack"))}`;
  return table;
}

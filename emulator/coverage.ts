import { COVERAGE, HOST_CALL, MARK_ENTRY, TRANSIENT, V86 } from "../src/machine/v86/layout.js";
import { add, and, below, call, choose, eq, func, get, leave, load, mul, ne, or, put, set, shl } from "./wat.js";
import { store, sub, when, xor, type Value } from "./wat.js";

/**
 * The marks of coverage. Each address has a slot: the complement of the first four bytes of the instruction that last ran
 * there, a bit for each distance at which the next one was found, and the number of its entry in the log. An instruction
 * gets a new entry when those bytes differ, so code that is loaded over other code is told from it.
 */
const STATE = { on: 1, noted: 2 };

export const slotOf = (code: Value): string => shl(and(code, COVERAGE.SLOTS - 1), Math.log2(COVERAGE.SLOT_BYTES));

/** An empty slot stands for FF FF FF FF, which is no instruction. */
export const isUnnoted = (slot: Value, code: Value): string => ne(xor(load(32, slot, COVERAGE.START), get(code)), -1);

/** `distance` is a local. */
export function noteDistance(slot: Value, distance: string): string {
  const bit = shl(1, choose(below(distance, MARK_ENTRY.FAR), distance, MARK_ENTRY.FAR));
  const field = COVERAGE.START + COVERAGE.SLOT_DISTANCES;
  return store(16, slot, or(load(16, slot, field), bit), field);
}

export function coverageHooks(): string {
  return [noteInstruction(), noteNext(), runMarked()].join("\n");
}

/** For the instruction at the pointer `$code` and the linear address `$ip`. Gives its slot. */
function noteInstruction(): string {
  const [distances, number] = [COVERAGE.SLOT_DISTANCES, COVERAGE.SLOT_ENTRY].map((field) => COVERAGE.START + field);
  const entryOf = (index: Value): string => add(COVERAGE.LOG, mul(index, MARK_ENTRY.BYTES));
  const count = get(TRANSIENT.MARK_COUNT);
  const copyCode = Array.from({ length: MARK_ENTRY.CODE_BYTES / 4 }, (_, word) =>
    store(32, "$entry", get(add("$code", 4 * word - MARK_ENTRY.CODE_BEFORE)), MARK_ENTRY.CODE + 4 * word),
  );
  return func(
    "note_instruction",
    { params: "code ip", locals: "slot entry", returns: true },
    set("$slot", slotOf("$code")),
    when(
      isUnnoted("$slot", "$code"),
      when(eq(count, COVERAGE.ENTRIES - 1), call("$call_host", HOST_CALL.MARKS_FULL)),
      // The entry that loses the slot keeps its distances. Entry 0 is nobody's.
      store(16, entryOf(load(16, "$slot", number)), load(16, "$slot", distances), MARK_ENTRY.DISTANCES),
      put(TRANSIENT.MARK_COUNT, add(count, 1)),
      set("$entry", entryOf(count)),
      store(32, "$entry", "$slot", MARK_ENTRY.SLOT),
      store(32, "$entry", get(V86.CS_BASE), MARK_ENTRY.BASE),
      store(32, "$entry", sub("$ip", get(V86.CS_BASE)), MARK_ENTRY.IP),
      store(16, "$entry", load(8, V86.IS_32), MARK_ENTRY.IS_32),
      ...copyCode,
      store(32, "$slot", xor(get("$code"), -1), COVERAGE.START),
      store(16, "$slot", 0, distances),
      store(16, "$slot", count, number),
    ),
    leave("$slot"),
  );
}

/** After the instruction that was at the linear address `$ip`. */
function noteNext(): string {
  return func(
    "note_next",
    { params: "slot ip", locals: "distance" },
    set("$distance", sub(get(V86.IP), "$ip")),
    noteDistance("$slot", "$distance"),
  );
}

/** Runs an instruction in v86's interpreter, which calls this again. Gives 0 to that second call. */
function runMarked(): string {
  return func(
    "run_marked",
    { params: "opcode", locals: "slot ip", returns: true },
    when(eq(get(TRANSIENT.MARKING), STATE.noted), put(TRANSIENT.MARKING, STATE.on), leave(0)),
    set("$ip", get(V86.PREVIOUS_IP)),
    set("$slot", call("$note_instruction", call("$code_at", "$ip"), "$ip")),
    put(TRANSIENT.MARKING, STATE.noted),
    call("$v86.interpreter3run", "$opcode"),
    call("$note_next", "$slot", "$ip"),
    leave(1),
  );
}

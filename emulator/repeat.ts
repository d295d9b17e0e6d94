import { FLAG, REGISTER, SEGMENT, V86 } from "../src/machine/v86/layout.js";
import { deferringPageFault } from "./checks/state.js";
import { registerAt } from "./decoder/decode.js";
import {
  add,
  and,
  below,
  call,
  choose,
  func,
  get,
  leave,
  ne,
  not,
  or,
  put,
  set,
  sub,
  when,
  type Value,
} from "./wat.js";

const ECX = V86.REGISTERS + 4 * REGISTER.cx;
const MAX_ROUNDS = 0x10000;
const BYTES: Record<string, number> = { b: 1, w: 2, d: 4 };

/**
 * Wraps each of v86's REP instructions, such as `movsw_rep`. One runs at most 65,536 rounds at a time, one while the
 * processor is careful, and none past the limit of a segment; then it starts again. Each round counts as an instruction.
 */
export function repeatWrappers(functionNames: string[]): string {
  return functionNames
    .map((name) => /^(movs|cmps|lods|outs|stos|scas|ins)([bwd])_rep(n?z)?$/.exec(name))
    .flatMap((match) => (match ? [wrapper(match[0], match[1] ?? "", BYTES[match[2] ?? ""] ?? 1, match[3])] : []))
    .join("\n");
}

function wrapper(name: string, operation: string, bytes: number, condition: string | undefined): string {
  const hasSource = ["movs", "cmps", "lods", "outs"].includes(operation);
  const hasDestination = !["lods", "outs"].includes(operation);
  const left = and(get(ECX), "$mask");
  const stayInside = (segment: Value, index: number, writes: boolean): string =>
    [
      set("$offset", and(get(registerAt(index)), "$mask")),
      when(call("$check_access", segment, "$offset", bytes, Number(writes), bytes), leave()),
      set("$rounds", call("$safe_rounds", "$rounds", segment, "$offset", "$mask", bytes, Number(writes))),
    ].join(" ");
  const goesOn = condition ? ne(and(call("$v86.get_eflags"), FLAG.zero), condition === "z" ? 0 : FLAG.zero) : 1;
  return func(
    `new.${name}`,
    { params: hasSource ? "wide segment" : "wide", locals: "mask before rounds offset held" },
    set("$mask", choose("$wide", -1, 0xffff)),
    when(not(left), leave()),
    set("$before", get(ECX)),
    set("$rounds", choose(call("$is_careful"), 1, choose(below(left, MAX_ROUNDS), left, MAX_ROUNDS))),
    hasSource ? stayInside("$segment", REGISTER.si, false) : "",
    hasDestination ? stayInside(SEGMENT.es, REGISTER.di, !condition) : "",
    set("$held", sub(left, "$rounds")),
    put(ECX, sub("$before", "$held")),
    deferringPageFault(call(`$old.${name}`, "$wide", ...(hasSource ? ["$segment"] : []))),
    set("$rounds", left),
    put(ECX, add(get(ECX), "$held")),
    put(V86.COUNTER, add(get(V86.COUNTER), sub("$before", get(ECX)))),
    when(or(not("$held"), ne("$rounds", 0)), leave()),
    when(goesOn, put(V86.IP, get(V86.PREVIOUS_IP))),
  );
}

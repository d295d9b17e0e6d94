import type { Stop } from "../contract/stop.js";
import { farAddress } from "../support/hex.js";
import type { Machine } from "../machine/machine.js";
import { showAddress, type CodeAddress, type Namer } from "../observe/address.js";
import { CODE_BYTES, disassemble, type CodeBytes } from "./disassemble.js";
import type { Flow } from "./flow.js";
import { frameTitle, type Frame, type FullRegisters } from "./frames.js";
import { showHistoryEntry, type HistoryEntry } from "./history.js";

/** A stop as it was taken. Making text of it costs more, and is left until it is known to be wanted. */
export interface TakenStop {
  kind: Stop["kind"];
  reason: (name: Namer) => string;
  name: Namer;
  registers: FullRegisters;
  code: CodeBytes;
  stack: number[];
  calls: Pick<Frame, "vector" | "source" | "registers" | "caller">[];
  history?: HistoryEntry[];
}

const STACK_WORDS = 16;

export function capture(flow: Flow, at: CodeAddress, kind: TakenStop["kind"], reason: TakenStop["reason"]): TakenStop {
  const { registers, memory } = flow.machine;
  const history = flow.history.entries();
  // Where jumps came from and went to, instructions start.
  const starts = history.flatMap(({ transfer }) => (transfer ? [transfer.from.linear, transfer.to.linear] : []));
  const before = Math.min(CODE_BYTES.before, at.ip);
  const bytes = memory.read(at.linear - before, before + CODE_BYTES.after);
  const code = { at: { ...at }, bytes, before, is32: registers.is32, starts };
  const stack = stackOf(flow.machine);
  const values = { ...flow.registers(), cs: at.cs, ip: at.ip };
  return {
    kind,
    reason,
    name: flow.symbols.name,
    registers: values,
    code,
    stack,
    calls: [...flow.frames.open],
    history,
  };
}

export function describeCapture(taken: TakenStop): Stop {
  const { kind, reason, name, registers, code, stack, calls, history } = taken;
  return {
    kind,
    reason: reason(name),
    address: farAddress(code.at),
    ...name(code.at),
    registers,
    code: disassemble(code, name),
    stack,
    calls: calls.map((call) => `${frameTitle(call)} from ${showAddress(call.caller, name)}`),
    ...(history && { history: history.map((entry) => showHistoryEntry(entry, name)) }),
  };
}

function stackOf({ registers, memory }: Machine): number[] {
  const { sp, esp = sp } = registers.full();
  const base = registers.linearSp - sp;
  const [top, mask] = registers.is32 ? [esp, -1] : [sp, 0xffff];
  return Array.from({ length: STACK_WORDS }, (_, index) => memory.word(base + ((top + 2 * index) & mask)));
}

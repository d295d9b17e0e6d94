import { CallStack, type OpenCall } from "../session/call-stack.js";
import { hex } from "../support/hex.js";
import { findFunction } from "../calls/table/index.js";
import type { Machine } from "../machine/machine.js";
import type { InterruptSource } from "../machine/processor.js";
import type { Registers } from "../machine/registers.js";
import type { CodeAddress } from "../observe/address.js";
import type { HistoryMark } from "./history.js";

export type FullRegisters = ReturnType<Registers["full"]>;

/** An interrupt that has been entered. PUSHF and a far call to the current handler count as a software one. */
export interface Frame extends OpenCall {
  source: InterruptSource;
  /** The instruction that called, or that was about to run. */
  caller: CodeAddress;
  /** As the caller had them, before anything was pushed. */
  registers: FullRegisters;
  /** Where the history stood. A hardware interrupt leaves none once it has returned. */
  history: HistoryMark;
}

/** After a stretch that was not stepped: forgets each whose frame is no longer on its stack, and all inside that. */
export function dropReturned(frames: CallStack<Frame>, { memory, registers: now }: Machine): void {
  const { ss, sp } = now.all();
  const index = frames.open.findIndex(({ registers, stack, returnAddress }) => {
    const isPopped = registers.ss === ss && registers.sp !== 0 && sp >= registers.sp;
    return isPopped || memory.pointer(stack) !== returnAddress;
  });
  if (index >= 0) frames.dropFrom(index);
}

/** Whether it must return on the stack that it was entered on. */
export function keepsTheStack({ vector, registers }: Frame): boolean {
  const { movesStack, neverReturns } = findFunction(vector, registers.ax).spec;
  return !movesStack && !neverReturns;
}

/** `INT 21h AH=3Dh (open)`. */
export function frameTitle({ vector, source, registers }: Pick<Frame, "vector" | "source" | "registers">): string {
  const title = `INT ${hex(vector, 2)}h`;
  if (source !== "software") return `${title} (${source})`;
  const { number, isAx, spec } = findFunction(vector, registers.ax);
  const chosen = number === undefined ? "" : isAx ? ` AX=${hex(number)}h` : ` AH=${hex(number, 2)}h`;
  return `${title}${chosen}${spec.name === "unknown" ? "" : ` (${spec.name})`}`;
}

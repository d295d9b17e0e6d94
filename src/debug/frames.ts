import { hex } from "../support/hex.js";
import { findFunction } from "../calls/table/index.js";
import type { Machine } from "../machine/machine.js";
import type { InterruptSource } from "../machine/processor.js";
import { linear, type Registers } from "../machine/registers.js";
import type { CodeAddress } from "./address.js";
import type { HistoryMark } from "./history.js";

export type FullRegisters = ReturnType<Registers["full"]>;

/** An interrupt that has been entered. PUSHF and a far call to the current handler count as a software one. */
export interface Frame {
  vector: number;
  source: InterruptSource;
  /** The instruction that called, or that was about to run. */
  caller: CodeAddress;
  /** Linear. */
  returnAddress: number;
  /** As the caller had them, before anything was pushed. */
  registers: FullRegisters;
  /** Where the history stood. A hardware interrupt leaves none once it has returned. */
  history: HistoryMark;
}

/** What an interrupt pushes: the flags, CS and IP. */
export const FRAME_BYTES = 6;

const DOS = 0x21;
const EXEC = 0x4b;
/** INT 23h may return with RETF, INT 25h and 26h do, and INT 2Eh keeps no stack at all. */
const MOVES_THE_STACK = [0x23, 0x25, 0x26, 0x2e];
/** Deeper than any DOS lets calls nest: only a guest that abandons them gets here. */
const MAX_OPEN_FRAMES = 64;

/** The interrupts that have not returned, outermost first. */
export class FrameStack {
  readonly open: Frame[] = [];

  push(frame: Frame): void {
    const { ss, sp } = frame.registers;
    // One whose frame this overwrites was left without a return, as by Ctrl-C.
    const dead = this.open.findLastIndex((open) => open.registers.ss === ss && open.registers.sp === sp);
    if (dead >= 0 && !this.open.slice(dead).some(isExec)) this.open.length = dead;
    if (this.open.length >= MAX_OPEN_FRAMES) this.open.splice(MAX_OPEN_FRAMES / 2, 1);
    this.open.push(frame);
  }

  /** Whether any returns to this address: a quick test before `leave`. */
  awaits(address: number): boolean {
    return this.open.some((frame) => frame.returnAddress === address);
  }

  /** Ends the interrupt that returns here, and those inside it. A software one may come back on any stack. */
  leave(address: number, ss: number, sp: number, isReturn: boolean): Frame | undefined {
    const waiting = this.open.filter((frame) => frame.returnAddress === address);
    const frame =
      waiting.findLast(({ registers }) => registers.ss === ss && registers.sp === sp) ??
      waiting.findLast((each) => each.source === "software" && (isReturn || isExec(each)) && !neverReturns(each));
    if (frame) this.open.length = this.open.indexOf(frame);
    return frame;
  }

  /** After a stretch that was not followed: forgets each whose frame is no longer on its stack, and all inside that. */
  dropReturned({ memory, registers: now }: Machine): void {
    const { ss, sp } = now.all();
    const index = this.open.findIndex(({ registers, returnAddress }) => {
      const isPopped = registers.ss === ss && registers.sp !== 0 && sp >= registers.sp;
      return isPopped || memory.pointer(linear(registers.ss, (registers.sp - FRAME_BYTES) & 0xffff)) !== returnAddress;
    });
    if (index >= 0) this.open.length = index;
  }

  /** After a program has ended: its last call, and all inside that, will not return. */
  dropEnded(): void {
    const index = this.open.findLastIndex(neverReturns);
    if (index >= 0) this.open.length = index;
  }
}

export function isExec({ vector, source, registers }: Frame): boolean {
  return vector === DOS && source === "software" && registers.ax >> 8 === EXEC;
}

export function neverReturns({ vector, source, registers }: Frame): boolean {
  return source === "software" && findFunction(vector, registers.ax).spec.neverReturns === true;
}

/** Whether it must return on the stack that it was entered on. */
export function keepsTheStack(frame: Frame): boolean {
  return !MOVES_THE_STACK.includes(frame.vector) && !isExec(frame) && !neverReturns(frame);
}

/** `INT 21h AH=3Dh (open)`. */
export function frameTitle({ vector, source, registers }: Pick<Frame, "vector" | "source" | "registers">): string {
  const title = `INT ${hex(vector, 2)}h`;
  if (source !== "software") return `${title} (${source})`;
  const { number, isAx, spec } = findFunction(vector, registers.ax);
  const chosen = number === undefined ? "" : isAx ? ` AX=${hex(number)}h` : ` AH=${hex(number, 2)}h`;
  return `${title}${chosen}${spec.name === "unknown" ? "" : ` (${spec.name})`}`;
}

import { DOS, findFunction } from "../calls/table/index.js";
import type { Machine } from "../machine/machine.js";
import { linear, type RegisterValues } from "../machine/registers.js";
import { decodeCp437 } from "../support/text.js";

export const BREAKPOINT = 0x03;
export const TERMINATE = 0x20;
export { DOS };
export const STAY_RESIDENT = 0x27;
export const FAST_CONSOLE = 0x29;
/** What an interrupt pushes: the flags, CS and IP. */
export const FRAME_BYTES = 6;
export const OPCODE = { int3: 0xcc, int: 0xcd };

const PATH_BYTES = 128;
const LOAD_AND_RUN = 0x4b00;
/** Every vector that nothing has set points to this IRET. */
const UNSET_HANDLER = linear(0xf000, 0xff53);
/** INT 25h and 26h return with the flags still on the stack. */
const KEEP_FLAGS = [0x25, 0x26];
/** Deeper than any DOS lets calls nest: only a guest that abandons them gets here. */
const MAX_OPEN_CALLS = 64;
const SITE_CODE_BYTES = 6;

/** What a `CallStack` needs to know of an interrupt that has been entered. */
export interface OpenCall {
  vector: number;
  registers: Pick<RegisterValues, "ax" | "ss">;
  /** This and `returnAddress` are linear. It is the address of the interrupt's frame. */
  stack: number;
  returnAddress: number;
  /** Whether it reuses the frame of a call that never returned, as when FreeDOS ends a program on Ctrl-C. */
  isRestart?: boolean;
  onReturn?: (() => void)[];
}

/** A call of an interrupt handler, seen at the handler's entry. */
export interface Call extends OpenCall {
  /** AH. */
  service: number;
  registers: RegisterValues;
  caller: { cs: number; ip: number };
  /** Run when it returns, with the registers as the caller gets them. */
  onReturn: (() => void)[];
}

/** Describes the call whose handler the processor is about to enter. */
export function callAt({ registers, memory }: Machine, vector: number): Call {
  const stack = registers.linearSp;
  const values = registers.all();
  const caller = { ip: memory.word(stack), cs: memory.word(stack + 2) };
  const returnAddress = linear(caller.cs, caller.ip);
  return { vector, service: values.ax >> 8, registers: values, caller, stack, returnAddress, onReturn: [] };
}

/** The call, if the processor is at this vector's current handler because of one: by INT, or by PUSHF and a far CALL. */
export function callEntering(machine: Machine, vector: number, address: number): Call | undefined {
  const { memory } = machine;
  if (address !== memory.pointer(4 * vector)) return undefined;
  const call = callAt(machine, vector);
  const after = call.returnAddress;
  const isInt = memory.byte(after - 2) === OPCODE.int;
  if (isInt ? memory.byte(after - 1) === vector : vector === BREAKPOINT && memory.byte(after - 1) === OPCODE.int3) {
    return call;
  }
  // Several vectors may share a handler, and then only the instruction says which was meant.
  const isForAnother = address === UNSET_HANDLER || (isInt && memory.pointer(4 * memory.byte(after - 1)) === address);
  return isForAnother ? undefined : call;
}

/** Pushes what an interrupt would, for an IRET to this place. */
export function pushFrame({ registers, memory }: Machine, cs: number, ip: number, flags: number): void {
  registers.set({ sp: (registers.all().sp - FRAME_BYTES) & 0xffff });
  [ip, cs, flags].forEach((word, index) => memory.setWord(registers.linearSp + 2 * index, word));
}

export function isVectorSet({ memory }: Machine, vector: number): boolean {
  return ![0, UNSET_HANDLER].includes(memory.pointer(4 * vector));
}

/** Names the instruction that made a call, wherever its program is loaded. */
export function callSite({ memory }: Machine, call: Call): string {
  return `${call.caller.ip} ${memory.read(call.returnAddress - SITE_CODE_BYTES, SITE_CODE_BYTES).toString("hex")}`;
}

export function isExec({ vector, registers }: OpenCall): boolean {
  return vector === DOS && registers.ax === LOAD_AND_RUN;
}

/** The path that a call names, by default at DS:DX. */
export function pathOf({ memory }: Machine, { registers }: Call, offset = registers.dx): string {
  const bytes = memory.read(linear(registers.ds, offset), PATH_BYTES);
  return decodeCp437(bytes.subarray(0, bytes.indexOf(0)));
}

export function neverReturns({ vector, registers }: OpenCall): boolean {
  return findFunction(vector, registers.ax).spec.neverReturns === true;
}

/** Keeps a breakpoint or a tracepoint at each address to which a call is to return. */
export interface ReturnPoints {
  add(address: number): void;
  remove(address: number): void;
}

/** Calls that have been entered and have not returned, the outermost first. */
export class CallStack<Entry extends OpenCall = Call> {
  readonly open: Entry[] = [];
  readonly #points: ReturnPoints | undefined;

  constructor(points?: ReturnPoints) {
    this.#points = points;
  }

  /** The innermost call of INT 21h, unless that is the EXEC whose program is running. */
  get current(): Entry | undefined {
    const call = this.open.findLast(({ vector }) => vector === DOS);
    return call && !isExec(call) ? call : undefined;
  }

  get execs(): Entry[] {
    return this.open.filter(isExec);
  }

  push(call: Entry): void {
    // A call whose frame the new one overwrites was left without a return, as by Ctrl-C or a critical error.
    let index = 0;
    while (index < this.open.length && !sharesFrame(this.open[index]!, call)) index++;
    const overwritten = this.open.at(index);
    if (overwritten && !this.open.slice(index).some(isExec)) {
      call.isRestart = overwritten.returnAddress === call.returnAddress;
      this.dropFrom(index);
    }
    if (this.open.length >= MAX_OPEN_CALLS) this.dropFrom(MAX_OPEN_CALLS / 2);
    this.open.push(call);
    this.#points?.add(call.returnAddress);
  }

  /**
   * Ends the call that returns to this address, if there is one, and those inside it. `top` is SS:SP, which must be as
   * the caller had it. But a child's exit need not restore its parent's stack, nor need a call that `mayBeUnbalanced`.
   */
  leave(address: number, top: number, mayBeUnbalanced?: (call: Entry) => boolean): Entry | undefined {
    let found = -1;
    for (let index = this.open.length - 1; index >= 0; index--) {
      const call = this.open[index]!;
      if (call.returnAddress !== address) continue;
      const isSure = isBalanced(call, top) || isExec(call);
      if (isSure || (found < 0 && mayBeUnbalanced?.(call) && !neverReturns(call))) found = index;
      if (isSure) break;
    }
    if (found < 0) return undefined;
    const call = this.open[found]!;
    this.dropFrom(found);
    for (const action of call.onReturn ?? []) action();
    return call;
  }

  /** After a program has ended: its last call, and all inside that, will not return. */
  dropEnded(): void {
    const index = this.open.findLastIndex(neverReturns);
    if (index >= 0) this.dropFrom(index);
  }

  dropFrom(index: number): void {
    while (this.open.length > index) {
      const { returnAddress } = this.open.pop()!;
      this.#points?.remove(returnAddress);
    }
  }

  /** After a restore, which clears the processor's breakpoints. */
  rearm(): void {
    for (const call of this.open) this.#points?.add(call.returnAddress);
  }
}

function isBalanced({ stack, vector }: OpenCall, top: number): boolean {
  const frame = top - FRAME_BYTES;
  return stack === frame || (stack === frame + 2 && KEEP_FLAGS.includes(vector));
}

function sharesFrame(open: OpenCall, call: OpenCall): boolean {
  return !isExec(open) && open.registers.ss === call.registers.ss && open.stack === call.stack;
}

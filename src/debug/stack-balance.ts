import { FRAME_BYTES } from "../session/call-stack.js";
import { hex } from "../support/hex.js";
import { linear } from "../machine/registers.js";
import { copyOf, isInRom, showAddress, type CodeAddress, type Namer } from "../observe/address.js";
import { capture } from "./capture.js";
import type { FirstFault } from "./first-fault.js";
import type { Flow, FlowListener } from "./flow.js";
import { frameTitle, keepsTheStack, type Frame } from "./frames.js";
import { OPCODE, Op, followsCall } from "./opcodes.js";
import { StackSlots } from "./stack-slots.js";

/** A CALL that has not returned. */
interface OpenRoutine {
  /** The linear address of the return address that it pushed. */
  top: number;
  caller: CodeAddress;
}

/** Code that is further than this from its frame is taken to be on a stack of its own. */
const MAX_IMBALANCE = 64;
const MAX_OPEN_CALLS = 256;
/** Of `MAX_OPEN_CALLS`, so many from one place are a recursion. */
const RECURSION = 64;
/** The most data that a routine is taken to have after its CALL, and to return behind. */
const MAX_INLINE_BYTES = 4096;

/** Finds a return that is made on another stack depth than its call, and calls that nest without end. */
export class StackBalance implements FlowListener {
  readonly #flow: Flow;
  readonly #faults: FirstFault;
  readonly #calls: OpenRoutine[] = [];
  readonly #isJudged: () => boolean;
  readonly #slots: StackSlots;
  /** The call that was taken for an endless recursion, until the stack has unwound to it. */
  #recursion: OpenRoutine | undefined;

  /** `isJudged` says whether the calls that have been seen can be trusted to be all there are. */
  constructor(flow: Flow, faults: FirstFault, isJudged: () => boolean) {
    this.#isJudged = isJudged;
    this.#flow = flow;
    this.#faults = faults;
    this.#slots = new StackSlots(flow);
  }

  onResume(): void {
    this.#calls.length = 0;
    this.#slots.forget();
  }

  onInstruction(): void {
    const { op } = this.#flow;
    this.#slots.readPushed();
    if (op === Op.Push) this.#slots.notePush();
    else if (op === Op.Pop) this.#slots.notePop();
    else if (op === Op.Return) this.#checkReturn();
    else if (op === Op.InterruptReturn) this.#checkInterruptReturn("IRET");
    else if (op === Op.FarReturn && this.#dropsFlags()) this.#checkInterruptReturn("RETF 2");
    else if (op === Op.FarReturn) this.#checkReturn();
  }

  onTransfer(op: Op, to: CodeAddress): void {
    if (op !== Op.Call && op !== Op.FarCall) return;
    const { current, machine } = this.#flow;
    const top = machine.registers.linearSp;
    this.#dropCallsBelow(top + 1);
    this.#slots.noteReturnAddress(top, op === Op.FarCall ? 4 : 2);
    // A CALL of the next instruction only puts IP on the stack.
    if (to.cs === current.cs && to.ip === machine.memory.word(top)) return;
    if (this.#calls.push({ top, caller: copyOf(current) }) === MAX_OPEN_CALLS) this.#checkRecursion();
    if (this.#calls.length > MAX_OPEN_CALLS) this.#calls.shift();
  }

  onEnter({ stack }: Frame): void {
    this.#slots.noteReturnAddress(stack, FRAME_BYTES);
  }

  onLeave(frame: Frame): void {
    const { memory, registers } = this.#flow.machine;
    const { ss, sp } = registers.all();
    const entry = frame.registers;
    // A handler may leave the flags for its caller to pop, as that of INT 25h does.
    const popsFlags = memory.byte(registers.linearIp) === OPCODE.popf && ((sp + 2) & 0xffff) === entry.sp;
    if (!keepsTheStack(frame) || (ss === entry.ss && (sp === entry.sp || popsFlags))) return this.#faults.clear(frame);
    if (!this.#isJudged()) return;
    const [now, then] = [`${hex(ss)}:${hex(sp)}`, `${hex(entry.ss)}:${hex(entry.sp)}`];
    const reason = `unbalanced stack: ${frameTitle(frame)} returned with SS:SP ${now}, and was called with ${then}`;
    const taken = capture(this.#flow, this.#flow.current, "unbalanced-stack", () => reason);
    this.#faults.add({ ...taken, calls: [...taken.calls, frame] });
  }

  #checkRecursion(): void {
    const calls = this.#calls;
    const last = calls.at(-1)!;
    const { caller } = last;
    const same = calls.filter((call) => call.caller.linear === caller.linear);
    if (this.#recursion || same.length < RECURSION) return;
    this.#recursion = last;
    const reason = (): string => `recursion: this call has been made ${same.length} times, and none has returned`;
    this.#faults.suspect(() => capture(this.#flow, caller, "recursion", reason), [last]);
  }

  #dropsFlags(): boolean {
    const { opcodeAt, machine } = this.#flow;
    return machine.memory.byte(opcodeAt) === OPCODE.retfWithCount && machine.memory.word(opcodeAt + 1) === 2;
  }

  #checkInterruptReturn(instruction: string): void {
    const { current, frames, machine } = this.#flow;
    const { memory, registers } = machine;
    if (frames.open.length === 0 || !registers.isRealMode || isInRom(current.linear)) return;
    const { ss, sp } = registers.all();
    const excess = (frame: Frame): number => ((frame.registers.sp - FRAME_BYTES - sp) << 16) >> 16;
    const near = frames.open.filter((frame) => frame.registers.ss === ss && Math.abs(excess(frame)) <= MAX_IMBALANCE);
    const frame = near.at(-1);
    if (!frame || !keepsTheStack(frame) || near.some((each) => excess(each) === 0)) return;
    const bytes = excess(frame);
    // With a whole frame of its own on the stack, it may be the end of a call, or a jump within the handler.
    const isOwn =
      memory.word(registers.linearSp + 2) === current.cs || this.#followsCall(memory.pointer(registers.linearSp));
    if ((bytes >= FRAME_BYTES && isOwn) || this.#isPopf()) return;
    this.#suspect(() => `${instruction} from ${frameTitle(frame)}`, bytes, [frame]);
  }

  /** PUSH CS and a near CALL of an IRET pop the flags, in a way that early 286s did not get wrong. */
  #isPopf(): boolean {
    const { current, previous, machine } = this.#flow;
    const top = machine.registers.linearSp;
    const call = this.#calls.at(-1);
    return call?.top === top && call.caller.linear === previous.linear && machine.memory.word(top + 2) === current.cs;
  }

  /** PUSH and RET make a jump, and a POP leaves a routine early. So only code with symbols is held to its calls. */
  #checkReturn(): void {
    const { op, current, frames, machine, symbols } = this.#flow;
    const { memory, registers } = machine;
    const top = registers.linearSp;
    if (this.#recursion && top >= this.#recursion.top) {
      this.#faults.clear(this.#recursion);
      this.#recursion = undefined;
    }
    const call = this.#calls.at(-1);
    this.#dropCallsBelow(top + 1);
    const bytes = call ? call.top - top : 0;
    if (!call || bytes === 0 || Math.abs(bytes) > MAX_IMBALANCE || !registers.isRealMode) return;
    const [ip, cs] = [memory.word(top), op === Op.FarReturn ? memory.word(top + 2) : current.cs];
    const target = { cs, ip, linear: linear(cs, ip) };
    const label = symbols.name(target).symbol;
    const isMeant = this.#followsCall(target.linear) || (label !== undefined && ip !== 0 && !label.includes("+"));
    // A routine may store a return address of its own making, to go on behind the data that follows its CALL.
    const distance = target.linear - call.caller.linear;
    const skipsData = bytes > 0 && distance > 0 && distance <= MAX_INLINE_BYTES && this.#slots.wasReplaced(top);
    if (isMeant || skipsData || !symbols.name(current).symbol) return;
    const what = (name: Namer): string =>
      `${op === Op.FarReturn ? "RETF" : "RET"} from the call at ${showAddress(call.caller, name)}`;
    this.#suspect(what, bytes, [call, ...frames.open]);
  }

  /** Those whose return address is now being taken from the stack, or has been. */
  #dropCallsBelow(address: number): void {
    for (let call = this.#calls.at(-1); call && call.top < address; call = this.#calls.at(-1)) {
      if (call.top === address - 1 && this.#flow.op !== Op.Call) this.#faults.clear(call);
      this.#calls.pop();
    }
  }

  #suspect(what: (name: Namer) => string, bytes: number, unless: object[]): void {
    if (!this.#isJudged()) return;
    const cause = this.#causeOf(bytes);
    const reason = (name: Namer): string =>
      `unbalanced stack: ${what(name)} with ${Math.abs(bytes)} bytes ${bytes > 0 ? "more" : "fewer"} on the stack ` +
      `than at its entry${cause ? `; ${cause.what} at ${showAddress(cause.at, name)}` : ""}`;
    this.#faults.suspect(() => capture(this.#flow, this.#flow.current, "unbalanced-stack", reason), unless);
  }

  #followsCall(address: number): boolean {
    return followsCall((back) => this.#flow.machine.memory.byte(address - back));
  }

  #causeOf(bytes: number): { what: string; at: CodeAddress } | undefined {
    const slots = this.#slots;
    const top = this.#flow.machine.registers.linearSp;
    const returnAddress = top + bytes;
    const cause = (what: string, at?: CodeAddress) => at && { what, at };
    if (bytes < 0) return cause("nothing was pushed for the POP", slots.unpairedPop(returnAddress, -bytes));
    return (
      cause("nothing pops what was pushed", slots.unpairedPush(returnAddress - 2, bytes)) ??
      cause("the word on top was pushed", slots.pusherOf(top))
    );
  }
}

import { CallStack, FRAME_BYTES } from "../session/call-stack.js";
import { hex } from "../support/hex.js";
import type { Machine } from "../machine/machine.js";
import type { InterruptSource, Stepper } from "../machine/processor.js";
import { FLAG, linear } from "../machine/registers.js";
import { copyOf, isInRom, type CodeAddress } from "../observe/address.js";
import { dropReturned, type Frame, type FullRegisters } from "./frames.js";
import { History } from "./history.js";
import { OPCODE, OPS, Op, refine } from "./opcodes.js";
import type { Symbols } from "../observe/symbols/placement.js";

export interface FlowListener {
  /** After a stretch that was not stepped. */
  onResume?(): void;
  /** Before `flow.current` runs. */
  onInstruction?(): void;
  /** `flow.current` has run, and the host may now do the work of the BIOS or type a key. */
  onHost?(): void;
  /** Control has gone from `flow.current` to `to`. */
  onTransfer?(op: Op, to: CodeAddress): void;
  onEnter?(frame: Frame): void;
  /** The registers are as the caller gets them. */
  onLeave?(frame: Frame): void;
  /** `flow.current` has raised it. */
  onException?(vector: number): void;
}

const MAX_PREFIXES = 14;
const INT_BYTES = 2;
const VECTORS = { divideError: 0, singleStep: 1, breakpoint: 3, overflow: 4, invalidOpcode: 6 };
const TRANSFERS: Partial<Record<Op, [kind: string, depthChange: number]>> = {
  [Op.Call]: ["call", 1],
  [Op.FarCall]: ["call", 1],
  [Op.Return]: ["return", -1],
  [Op.FarReturn]: ["return", -1],
  [Op.InterruptReturn]: ["IRET", -1],
};

/** Turns the processor's steps into jumps, calls and interrupts. It only reads the guest. */
export class Flow implements Stepper {
  readonly machine: Machine;
  readonly symbols: Symbols;
  readonly history: History;
  readonly frames = new CallStack<Frame>();
  readonly listeners: FlowListener[] = [];
  /** The instruction that is about to run, or between two the one that has run. It changes in place. */
  readonly current: CodeAddress = { cs: 0, ip: 0, linear: 0 };
  readonly previous: CodeAddress = { cs: 0, ip: 0, linear: 0 };
  op = Op.Plain;
  /** The linear address of `current`'s opcode, behind its prefixes. */
  opcodeAt = 0;
  /** Whether control came to `current` other than from the instruction before it in memory. */
  hasJumped = true;
  /** Whether the host had a turn just before `current`. */
  wasHostLast = false;
  /** How many instructions it has seen. */
  steps = 0;
  /** Vectors whose handlers count as called when a far call reaches them. */
  readonly calledVectors = new Set([0x21]);
  /** Set while a transfer waits to learn where it went. */
  #pending: { op: Op; kind?: string; from?: CodeAddress; next?: number } | undefined;
  #hasArrived = true;
  /** The processor runs the instruction after an STI as part of it, so that is announced early. */
  #isAfterSti = false;

  constructor(machine: Machine, symbols: Symbols, historyLength: number) {
    this.symbols = symbols;
    this.machine = machine;
    this.history = new History(historyLength);
  }

  /** As they are for the instruction that is about to run. */
  registers(): FullRegisters {
    const values = this.machine.registers.full();
    if (!this.#isAfterSti) return values;
    return Object.assign(values, { ip: this.current.ip, flags: values.flags | FLAG.interrupt });
  }

  /** After a stretch that it has not seen. */
  resume(): void {
    this.#pending = undefined;
    this.#hasArrived = true;
    dropReturned(this.frames, this.machine);
    Object.assign(this.current, this.here());
    for (const listener of this.listeners) listener.onResume?.();
  }

  /** For an INT that it did not see coming. The instruction pointer is behind it, and nothing is pushed yet. */
  enterUnannounced(vector: number): void {
    if (!this.machine.registers.isRealMode) return;
    const { cs, ip, linear } = this.here();
    const caller = { cs, ip: ip - INT_BYTES, linear: linear - INT_BYTES };
    dropReturned(this.frames, this.machine);
    this.#enter({ vector, source: "software", caller, returnAddress: linear }, { ...this.registers(), ip: caller.ip });
    this.#pending = { op: Op.Interrupt, kind: `INT ${hex(vector, 2)}h`, from: caller };
  }

  /** For a call that the oracle makes: it puts the processor at the handler, with a frame on the stack. */
  enterIfAtHandler(): void {
    const { memory, registers } = this.machine;
    const [ip, cs] = [memory.word(registers.linearSp), memory.word(registers.linearSp + 2)];
    if (registers.isRealMode) this.#enterByCall({ cs, ip, linear: memory.pointer(registers.linearSp) }, this.here());
  }

  here(): CodeAddress {
    const { cs, ip, linearIp } = this.machine.registers;
    return { cs, ip, linear: linearIp };
  }

  beforeInstruction(): void {
    const { registers } = this.machine;
    if (this.#pending) this.#arrive();
    this.#announce(registers.cs, registers.ip, registers.linearIp);
    if (this.op !== Op.Sti || registers.flags & FLAG.trap) return;
    this.#isAfterSti = true;
    for (const { current } = this; this.op === Op.Sti;) {
      const length = this.opcodeAt + 1 - current.linear;
      this.#announce(current.cs, current.ip + length, current.linear + length);
    }
    this.#isAfterSti = false;
  }

  beforeHost(): void {
    if (this.#pending) this.#arrive();
    for (const listener of this.listeners) listener.onHost?.();
    this.wasHostLast = true;
  }

  onInterrupt(vector: number, source: InterruptSource): void {
    // An INT is taken from its opcode, since under a memory manager the processor reports a fault instead.
    if (source === "software") return;
    const { registers } = this.machine;
    const isFault = source === "exception" && vector !== VECTORS.singleStep;
    if (isFault && !isProgramsFault(this.machine, vector)) return;
    if (isFault) for (const listener of this.listeners) listener.onException?.(vector);
    else if (this.#pending) this.#arrive();
    const from = this.here();
    if (registers.isRealMode) this.#enter({ vector, source, caller: from, returnAddress: from.linear });
    this.#pending = { op: Op.Interrupt, kind: `INT ${hex(vector, 2)}h (${source})`, from };
  }

  #announce(cs: number, ip: number, linear: number): void {
    const { current, previous } = this;
    const { memory } = this.machine;
    previous.cs = current.cs;
    previous.ip = current.ip;
    previous.linear = current.linear;
    current.cs = cs;
    current.ip = ip;
    current.linear = linear;
    this.hasJumped = this.#hasArrived;
    this.#hasArrived = false;
    this.steps++;
    let at = linear;
    let op: Op = OPS[memory.byte(at)]!;
    while (op === Op.Prefix && at - linear < MAX_PREFIXES) op = OPS[memory.byte(++at)]!;
    if (op === Op.Group || op === Op.TwoByte) op = refine(op, memory.byte(at + 1));
    this.op = op;
    this.opcodeAt = at;
    for (const listener of this.listeners) listener.onInstruction?.();
    this.wasHostLast = false;
    if (op >= Op.Branch) this.#depart(op, at);
  }

  #depart(op: Op, at: number): void {
    const { memory, registers } = this.machine;
    if (op !== Op.Interrupt) {
      const next = op === Op.Branch ? at + 2 : op === Op.NearBranch ? at + (registers.is32 ? 6 : 4) : undefined;
      this.#pending = { op, next };
      return;
    }
    const opcode = memory.byte(at);
    if (opcode === OPCODE.into && !(registers.flags & FLAG.overflow)) return;
    const fixed = opcode === OPCODE.into ? VECTORS.overflow : VECTORS.breakpoint;
    const [vector, length] = opcode === OPCODE.int ? [memory.byte(at + 1), INT_BYTES] : [fixed, 1];
    this.#pending = { op, kind: `INT ${hex(vector, 2)}h` };
    if (registers.isRealMode)
      this.#enter({ vector, source: "software", caller: copyOf(this.current), returnAddress: at + length });
  }

  #arrive(): void {
    const { op, kind, next, from = copyOf(this.current) } = this.#pending!;
    const { registers } = this.machine;
    this.#pending = undefined;
    if (registers.linearIp === next) return;
    this.#hasArrived = true;
    const to = this.here();
    const [usualKind, depthChange] = TRANSFERS[op] ?? ["jump", op === Op.Interrupt ? 1 : 0];
    if (!isInRom(from.linear) || !isInRom(to.linear))
      this.history.add({ kind: kind ?? usualKind, from, to }, depthChange, this.frames.open.at(-1)?.history);
    if (registers.isRealMode) {
      if (op === Op.FarCall || (op === Op.Call && this.#followsPushCs())) this.#enterByCall(from, to);
      else if (op === Op.FarReturn || op === Op.InterruptReturn || op === Op.FarJump) this.#leave(op, to);
    }
    for (const listener of this.listeners) listener.onTransfer?.(op, to);
  }

  #followsPushCs(): boolean {
    const { memory, registers } = this.machine;
    return memory.word(registers.linearSp + 2) === registers.cs;
  }

  #enterByCall(caller: CodeAddress, to: CodeAddress): void {
    const { memory, registers } = this.machine;
    for (const vector of this.calledVectors) {
      if (memory.pointer(4 * vector) !== to.linear) continue;
      const stack = registers.linearSp;
      const values = registers.full();
      const before = {
        cs: caller.cs,
        ip: caller.ip,
        sp: (values.sp + FRAME_BYTES) & 0xffff,
        flags: memory.word(stack + 4),
      };
      const frame = { vector, source: "software", caller, returnAddress: memory.pointer(stack) } as const;
      return this.#enter(frame, Object.assign(values, before));
    }
  }

  #enter(entry: Omit<Frame, "registers" | "history" | "stack">, registers = this.registers()): void {
    const { vector, source, caller, returnAddress } = entry;
    const stack = linear(registers.ss, (registers.sp - FRAME_BYTES) & 0xffff);
    const frame = { vector, source, caller, returnAddress, stack, registers, history: this.history.mark() };
    this.frames.push(frame);
    for (const listener of this.listeners) listener.onEnter?.(frame);
  }

  #leave(op: Op, to: CodeAddress): void {
    const mayBeUnbalanced = op === Op.FarJump ? undefined : isSoftware;
    const frame = this.frames.leave(to.linear, this.machine.registers.linearSp, mayBeUnbalanced);
    if (!frame) return;
    if (frame.source === "software") this.history.returnTo(frame.history);
    else this.history.rewind(frame.history);
    for (const listener of this.listeners) listener.onLeave?.(frame);
  }
}

function isSoftware({ source }: Frame): boolean {
  return source === "software";
}

/** A memory manager takes protection and page faults as routine: under one, only two exceptions are the program's. */
export function isProgramsFault({ registers }: Machine, vector: number): boolean {
  const isPlainRealMode = registers.isRealMode && !(registers.flags & FLAG.virtual86);
  if (vector === VECTORS.singleStep) return false;
  return isPlainRealMode || vector === VECTORS.divideError || vector === VECTORS.invalidOpcode;
}

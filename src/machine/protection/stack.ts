import { REGISTER, SEGMENT, SYSTEM_REGISTER, VECTOR, type SystemState } from "../v86/index.js";
import { ACCESS, faultOn, type Descriptor } from "./descriptor.js";
import { commit, stackDescriptorOf } from "./segments.js";

/** The size of each item on a stack. */
export type SlotBytes = 2 | 4;

/** A segment that has yet to be loaded into SS. */
interface NewSegment {
  selector: number;
  descriptor: Descriptor;
}

const USER_LEVEL = 3;

/** A stack whose pointer moves only here until `commit`, so that a fault leaves SS and ESP as they were. */
export class Stack {
  readonly #cpu: SystemState;
  // These and the pointer are kept as signed 32-bit numbers, which V8 stores without allocating.
  readonly #base: number;
  readonly #limit: number;
  readonly #mask: number;
  readonly #expandsDown: boolean;
  readonly #slotBytes: SlotBytes;
  readonly #isUser: boolean;
  readonly #new: NewSegment | undefined;
  #pointer: number;

  /** By default, the current one. */
  constructor(cpu: SystemState, slotBytes: SlotBytes, pointer = cpu.register(REGISTER.sp), other?: NewSegment) {
    this.#cpu = cpu;
    const descriptor = other?.descriptor;
    this.#base = descriptor?.base ?? cpu.base(SEGMENT.ss);
    this.#limit = (descriptor?.limit ?? cpu.limit(SEGMENT.ss)) | 0;
    this.#mask = (descriptor?.isBig ?? cpu.isStack32) ? -1 : 0xffff;
    this.#expandsDown = ((descriptor?.access ?? cpu.stackAccess) & ACCESS.conformsOrExpands) !== 0;
    this.#slotBytes = slotBytes;
    this.#isUser = (descriptor?.dpl ?? cpu.cpl) === USER_LEVEL;
    this.#new = other;
    this.#pointer = this.#wrap(pointer);
  }

  push(value: number): void {
    this.skip(-this.#slotBytes);
    this.#cpu.write(this.#addressOf(this.#pointer), this.#slotBytes, value, this.#isUser);
  }

  /** Faults as so many pushes would for want of room, and writes nothing. */
  checkRoom(slots: number): void {
    for (let slot = 1; slot <= slots; slot++) this.#addressOf(this.#wrap(this.#pointer - slot * this.#slotBytes));
  }

  pop(): number {
    const value = this.#cpu.read(this.#addressOf(this.#pointer), this.#slotBytes, this.#isUser);
    this.skip(this.#slotBytes);
    return value;
  }

  popSelector(): number {
    return this.pop() & 0xffff;
  }

  skip(bytes: number): void {
    this.#pointer = this.#wrap(this.#pointer + bytes);
  }

  /** A 16-bit stack leaves the upper half of ESP as it was, even that of another level's stack. */
  commit(): void {
    const cpu = this.#cpu;
    if (this.#new) commit(cpu, SEGMENT.ss, this.#new.selector, this.#new.descriptor);
    cpu.setRegister(REGISTER.sp, this.#pointer | (cpu.register(REGISTER.sp) & ~this.#mask));
  }

  #wrap(offset: number): number {
    return offset & this.#mask;
  }

  #addressOf(pointer: number): number {
    const offset = pointer >>> 0;
    const limit = this.#limit >>> 0;
    const last = offset + this.#slotBytes - 1;
    const isInside = this.#expandsDown
      ? offset > limit && last <= this.#mask >>> 0
      : offset <= limit && last >>> 0 <= limit;
    if (!isInside) throw faultOn(VECTOR.stack, this.#new?.selector ?? 0);
    return (this.#base + pointer) | 0;
  }
}

/** The stack that the current task has for an inner privilege level. */
export function innerStack(cpu: SystemState, level: number, slotBytes: SlotBytes): Stack {
  const { task } = SYSTEM_REGISTER;
  const bytes = cpu.isTask32 ? 4 : 2;
  const offset = bytes * (2 * level + 1);
  if (offset + bytes + 1 > cpu.limit(task)) throw faultOn(VECTOR.invalidTask, cpu.selector(task));
  const selector = cpu.read(cpu.base(task) + offset + bytes, 2);
  const pointer = cpu.read(cpu.base(task) + offset, bytes);
  const descriptor = stackDescriptorOf(cpu, selector, level, VECTOR.invalidTask);
  return new Stack(cpu, slotBytes, pointer, { selector, descriptor });
}

/** Pops the stack of an outer privilege level. */
export function popOuterStack(cpu: SystemState, stack: Stack, level: number, absent: number): Stack {
  const [pointer, selector] = [stack.pop(), stack.popSelector()];
  const descriptor = stackDescriptorOf(cpu, selector, level, VECTOR.protection, absent);
  return new Stack(cpu, 2, pointer, { selector, descriptor });
}

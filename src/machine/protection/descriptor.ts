import { Fault, SYSTEM_REGISTER, VECTOR, type Segment, type SystemState } from "../v86/index.js";

/** The bits of a descriptor's access byte. */
export const ACCESS = {
  accessed: 0x01,
  /** Of code: readable. Of data: writable. Of a task: busy. */
  readsOrWrites: 0x02,
  /** Of code: conforming. Of data: expands down. */
  conformsOrExpands: 0x04,
  /** Of a system descriptor: the 386's kind, and not the 286's. */
  code: 0x08,
  segment: 0x10,
  present: 0x80,
} as const;

/** The types of system descriptors, in the 286's kind. */
export const TYPE = { task: 1, ldt: 2, busyTask: 3, callGate: 4, taskGate: 5, interruptGate: 6, trapGate: 7 } as const;

const IS_LOCAL = 4;
const [BIG, GRANULAR] = [1 << 22, 1 << 23];
const ACCESS_OFFSET = 5;
const NO_TYPE = 0;

export const rplOf = (selector: number): number => selector & 3;
export const dplOf = (access: number): number => (access >> 5) & 3;
export const isNull = (selector: number): boolean => selector < 4;
export const isLocal = (selector: number): boolean => (selector & IS_LOCAL) !== 0;
export const isConforming = (access: number): boolean => (~access & 0x1c) === 0;

/** An exception whose error code names a selector. */
export const faultOn = (vector: number, selector: number): Fault => new Fault(vector, selector & ~3);

/** The eight bytes of an entry of the GDT, an LDT or the IDT. */
export class Descriptor implements Segment {
  readonly low: number;
  readonly high: number;
  readonly #cpu: SystemState;
  readonly #address: number;

  constructor(cpu: SystemState, address: number) {
    this.#cpu = cpu;
    this.#address = address;
    this.low = cpu.read(address, 4) | 0;
    this.high = cpu.read(address + 4, 4) | 0;
  }

  get base(): number {
    return (this.low >>> 16) | ((this.high & 0xff) << 16) | (this.high & 0xff000000);
  }

  get limit(): number {
    const units = (this.low & 0xffff) | (this.high & 0xf0000);
    return this.high & GRANULAR ? units * 0x1000 + 0xfff : units;
  }

  get access(): number {
    return (this.high >> 8) & 0xff;
  }

  get isBig(): boolean {
    return (this.high & BIG) !== 0;
  }

  get dpl(): number {
    return dplOf(this.access);
  }

  get isPresent(): boolean {
    return (this.access & ACCESS.present) !== 0;
  }

  /** Code or data. */
  get isSegment(): boolean {
    return (this.access & ACCESS.segment) !== 0;
  }

  get isCode(): boolean {
    return this.isSegment && (this.access & ACCESS.code) !== 0;
  }

  get isConforming(): boolean {
    return isConforming(this.access);
  }

  get isReadable(): boolean {
    return this.isSegment && (!this.isCode || (this.access & ACCESS.readsOrWrites) !== 0);
  }

  get isWritable(): boolean {
    return this.isSegment && !this.isCode && (this.access & ACCESS.readsOrWrites) !== 0;
  }

  /** One of `TYPE`, or 0 for a segment and for the reserved types. */
  get type(): number {
    const type = this.access & 7;
    if (this.isSegment || (this.is386 && (type === TYPE.ldt || type === TYPE.taskGate))) return NO_TYPE;
    return type;
  }

  /** Of a gate or a task. */
  get is386(): boolean {
    return (this.access & ACCESS.code) !== 0;
  }

  get gateSelector(): number {
    return this.low >>> 16;
  }

  get gateOffset(): number {
    return ((this.low & 0xffff) | (this.is386 ? this.high & 0xffff0000 : 0)) >>> 0;
  }

  get gateParameters(): number {
    return this.high & 0x1f;
  }

  /** Whether a program of this privilege may use it through this selector. */
  isVisible(cpl: number, selector: number): boolean {
    return this.isConforming || this.dpl >= Math.max(cpl, rplOf(selector));
  }

  markAccessed(): void {
    if (!(this.access & ACCESS.accessed)) this.#writeAccess(this.access | ACCESS.accessed);
  }

  markBusy(isBusy: boolean): void {
    this.#writeAccess((this.access & ~ACCESS.readsOrWrites) | (isBusy ? ACCESS.readsOrWrites : 0));
  }

  #writeAccess(access: number): void {
    this.#cpu.write(this.#address + ACCESS_OFFSET, 1, access);
  }
}

/** Gives nothing for a null selector, and for one beyond its table. */
export function findDescriptor(cpu: SystemState, selector: number): Descriptor | undefined {
  const { ldt } = SYSTEM_REGISTER;
  const limit = isLocal(selector) ? (cpu.access(ldt) ? cpu.limit(ldt) : 0) : cpu.gdtLimit;
  if (isNull(selector) || (selector | 7) > limit) return undefined;
  return new Descriptor(cpu, (isLocal(selector) ? cpu.base(ldt) : cpu.gdtBase) + (selector & ~7));
}

/** Raises `vector` if there is none. */
export function descriptorOf(cpu: SystemState, selector: number, vector: number = VECTOR.protection): Descriptor {
  const descriptor = findDescriptor(cpu, selector);
  if (!descriptor) throw faultOn(vector, selector);
  return descriptor;
}

/** That of a task or an LDT, which only the GDT can hold. Raises `vector` if it is not of this type. */
export function systemDescriptorOf(cpu: SystemState, selector: number, type: number, vector: number): Descriptor {
  const descriptor = isLocal(selector) ? undefined : findDescriptor(cpu, selector);
  if (descriptor?.type !== type) throw faultOn(vector, selector);
  return descriptor;
}

export function mustBePresent(descriptor: Descriptor, selector: number, vector: number = VECTOR.notPresent): void {
  if (!descriptor.isPresent) throw faultOn(vector, selector);
}

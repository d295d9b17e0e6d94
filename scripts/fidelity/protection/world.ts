import { FLAG, REGISTER, SEGMENT } from "../../../src/machine/v86/layout.js";
import type { Random } from "../random.js";
import { ALIAS, ALIAS_BYTES, ALIAS_COUNT, AT, EXCEPTIONS, FIELD, GDT_BYTES, PAGE_BYTES } from "./layout.js";
import { PLACE, RECORD_BYTES, SELECTOR, type Group } from "./layout.js";
import { KIND, PAGE, TYPE, writeDescriptor, writeSlots, writeTask } from "./tables.js";
import type { Gate, Rights, Segment, Task } from "./tables.js";

/** A selector and an offset, and where in the record they lead. */
export interface Pointer {
  selector: number;
  offset: number;
  at: number;
}

/** The last part of each page of stubs is all INT3. */
export const LANDING = PAGE_BYTES - 0x80;
export const CR0 = { usual: 0x80000011, writeProtect: 0x10000, alignmentMask: 0x40000 };

const RECORD_PAGE = AT.RECORD & -PAGE_BYTES;
const LDT_ENTRIES = 4;
const IS_LOCAL = 4;
const ARITHMETIC_AND_INTERRUPT = 0xad5;
/** Types that no transfer can enter: data, an LDT and the reserved ones. */
const DEAD_TYPES = [0x10, 0x12, 0x13, 0x16, 0x00, 0x02, 0x08, 0x0a, 0x0d];

/**
 * One case: a sound system of tables and tasks, which a scenario adds to. All that it adds is sound too, but for the
 * flaws that `spoil` and `selectorFor` put in now and then.
 */
export class World {
  readonly record = Buffer.alloc(RECORD_BYTES);
  readonly random: Random;
  readonly group: Group;
  readonly cpl: number;
  readonly task: Task;
  readonly taskSegment: Segment = { type: TYPE.task32, dpl: 0, base: AT.RECORD + FIELD.TASK, limit: 0x6f };
  /** The linear address of the group's page of stubs. */
  readonly page: number;
  /** Offsets and limits fall on multiples of this. */
  grain = 1;
  #nextGlobal = 1;
  #nextLocal = 0;

  constructor(random: Random, group: Group, page: number, entry: number) {
    [this.random, this.group, this.page] = [random, group, page];
    this.cpl = group.isUser ? 3 : random.pick([0, 0, 1, 2]);
    for (let at = FIELD.MEMORY; at < RECORD_BYTES; at++) this.record[at] = random.below(0x100);
    this.record.writeUInt32LE(CR0.usual, FIELD.CR0);
    for (let alias = 0; alias < ALIAS_COUNT; alias++) this.setPages(alias, PAGE.all, PAGE.all);
    for (let vector = 0; vector < EXCEPTIONS; vector++)
      this.setGate(vector, { type: TYPE.taskGate, dpl: 3, selector: SELECTOR.TASKS + 8 * vector });
    const ldt = { type: TYPE.ldt, dpl: 0, base: this.linear(ALIAS.system, FIELD.LDT), limit: 8 * LDT_ENTRIES - 1 };
    const flags = random.below(0x1000) & ARITHMETIC_AND_INTERRUPT;
    this.task = {
      eip: 0,
      flags: flags | (random.below(4) << 12) | (this.isVirtual86 ? FLAG.virtual86 : 0),
      registers: Array.from({ length: 8 }, () => random.below(2 ** 32)),
      selectors: Array<number>(6).fill(0),
      ldt: this.add(ldt),
      stacks: [0, 1, 2].map(() => [0, 0]),
    };
    this.startAt(entry);
  }

  get isVirtual86(): boolean {
    return this.group.kind === "virtual 8086";
  }

  /** Gives the record. */
  finish(): Buffer {
    if (this.task.selectors[SEGMENT.ss] === 0) this.useStack(PLACE.stack);
    writeDescriptor(this.record, FIELD.GDT, this.taskSegment);
    writeTask(this.record, FIELD.TASK, this.task, this.taskSegment.type === TYPE.task32);
    return this.record;
  }

  linear(alias: number, at: number): number {
    return AT.ALIASES + alias * ALIAS_BYTES + AT.RECORD - RECORD_PAGE + at;
  }

  setPages(alias: number, first: number, second: number): void {
    const entries = [RECORD_PAGE | first, (RECORD_PAGE + PAGE_BYTES) | second];
    writeSlots(this.record, FIELD.PAGE_ENTRIES + 8 * alias, entries, 4);
  }

  setGate(vector: number, gate: Gate): void {
    writeDescriptor(this.record, FIELD.IDT + 8 * vector, gate);
  }

  /** Gives its selector, with an RPL of 0. */
  add(entry: Segment | Gate, isLocal = false): number {
    if (isLocal && this.#nextLocal < LDT_ENTRIES) {
      writeDescriptor(this.record, FIELD.LDT + 8 * this.#nextLocal, entry);
      return 8 * this.#nextLocal++ + IS_LOCAL;
    }
    if (8 * this.#nextGlobal >= FIELD.LDT) throw new Error("A case has more descriptors than its GDT holds.");
    writeDescriptor(this.record, FIELD.GDT + 8 * this.#nextGlobal, entry);
    return SELECTOR.FIRST_OF_CASE + 8 * this.#nextGlobal++;
  }

  /** One time in eight, changes its type, its privilege or its presence. */
  spoil<Entry extends Rights>(entry: Entry, types = DEAD_TYPES): Entry {
    const { random } = this;
    if (!random.oneIn(8)) return entry;
    return { ...entry, ...random.pick([{ type: random.pick(types) }, { dpl: random.below(4) }, { isAbsent: true }]) };
  }

  /** Adds the entry to either table. One time in ten, the selector is null, beyond its table or of another RPL. */
  selectorFor(entry: Segment | Gate, rpl: number, isLocal = this.random.oneIn(4)): number {
    const { random } = this;
    const selector = this.add(entry, isLocal);
    if (!random.oneIn(10)) return selector | rpl;
    return random.pick([selector, selector, 0, GDT_BYTES, 8 * LDT_ENTRIES + IS_LOCAL]) | random.below(4);
  }

  /** An offset near an edge, or a plain one. */
  anyOffset(isWide: boolean): number {
    const { random } = this;
    const edge = random.pick([0x1000, 0x2000, 0x1234, 0x10000, 0, ...(isWide ? [0x11000] : [])]);
    const offset = edge + random.pick([random.below(16) - 8, 4 * random.below(8) - 16]);
    return (isWide && offset >= 0 ? offset : offset & 0xffff) & -this.grain;
  }

  /** A data segment in which `offset` is `at` in the record. With a `reach`, its limit may be that near the offset. */
  dataSegment(alias: number, at: number, offset: number, dpl: number, reach = 0): Segment {
    const { random } = this;
    const base = this.linear(alias, at) - offset;
    const type = TYPE.data | random.below(2);
    if (reach === 0 || random.oneIn(3)) return { type, dpl, base, limit: offset > 0xffff ? 0xfffff : 0xffff };
    const limit = Math.max(0, offset + random.below(2 * reach) - reach) | (this.grain - 1);
    return { type: type | (random.oneIn(3) ? KIND.down : 0), dpl, base, limit, isGranular: random.oneIn(6) };
  }

  /** Loads a segment register so that the offset that it gives is about `at` in the record. */
  useData(register: number, alias: number, at: number, isWide: boolean, reach = 0, change = {}): Pointer {
    let offset = reach ? this.anyOffset(isWide && !this.isVirtual86) : 0x1234;
    let selector: number;
    if (this.isVirtual86) {
      selector = (this.linear(alias, at) - offset) >> 4;
      at -= (this.linear(alias, at) - offset) & 15;
    } else {
      let segment = { ...this.dataSegment(alias, at, offset, this.cpl, reach), isBig: this.random.oneIn(2), ...change };
      if (this.group.kind === "flat" && isWide && register !== SEGMENT.es) {
        offset = this.linear(alias, at);
        segment = { type: TYPE.data, dpl: this.cpl, base: 0, limit: 0xffffffff, isBig: true };
      }
      selector = this.add(segment) | this.cpl;
    }
    this.task.selectors[register] = selector;
    return { selector, offset, at };
  }

  /** Gives where the top of the stack is in the record. */
  useStack(at: number, reach = 0): number {
    const { isStack32 } = this.group;
    const top = this.useData(SEGMENT.ss, ALIAS.stack, at, isStack32, reach, { isBig: isStack32 });
    this.setRegister(REGISTER.sp, top.offset, isStack32);
    if (this.task.selectors[SEGMENT.ds] === 0) this.useData(SEGMENT.ds, ALIAS.data, PLACE.data, this.group.is32);
    return top.at;
  }

  /** Without `isWide`, the upper half stays random. */
  setRegister(index: number, value: number, isWide: boolean): void {
    const { registers } = this.task;
    registers[index] = (isWide ? value : (registers[index]! & 0xffff0000) | (value & 0xffff)) >>> 0;
  }

  /** Starts the case at this linear address, with so many bytes of the code segment from there on. */
  startAt(entry: number, bytes = PAGE_BYTES, type: number = TYPE.code): void {
    const { kind, is32 } = this.group;
    const base = kind === "flat" ? 0 : this.page - PAGE_BYTES;
    this.task.eip = entry - base;
    const limit = kind === "flat" ? 0xffffffff : this.task.eip + bytes - 1;
    const code = { type, dpl: this.cpl, base, limit, isBig: is32 };
    this.task.selectors[SEGMENT.cs] = this.isVirtual86 ? base >> 4 : this.add(code) | this.cpl;
  }

  /** Code that is all INT3, to run at this level. */
  landing(level: number, isWide: boolean): { selector: number; offset: number } {
    const { random } = this;
    const offset = 0x100 + random.below(0x4000) + (isWide && random.oneIn(4) ? 0x10000 : 0);
    const isConforming = random.oneIn(5);
    const code = {
      type: (TYPE.code & ~KIND.open) | random.below(4) | (isConforming ? KIND.conforming : 0),
      dpl: isConforming ? random.below(level + 1) : level,
      base: this.page + LANDING - offset,
      limit: random.oneIn(6) ? offset - 1 + random.below(2) : 0x1ffff,
      isBig: random.oneIn(2),
    };
    return { selector: this.selectorFor(this.spoil(code), level), offset };
  }

  /** A stack that a transfer will switch to. */
  otherStack(level: number, isWide: boolean): [pointer: number, selector: number] {
    const { random } = this;
    const offset = random.oneIn(3) ? this.anyOffset(isWide) : 0x1234;
    const at = random.oneIn(4) ? PLACE.pageEnd + 8 : PLACE.innerStack;
    const segment = this.dataSegment(ALIAS.system, at, offset, level, random.oneIn(4) ? 24 : 0);
    const isBig = offset > 0xffff || random.oneIn(2);
    return [offset, this.selectorFor(this.spoil({ ...segment, isBig }, [...DEAD_TYPES, TYPE.code]), level)];
  }
}

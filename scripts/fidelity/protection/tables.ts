import { AT } from "./layout.js";

/** The low five bits of a descriptor's access byte. */
export const TYPE = {
  task16: 0x01,
  ldt: 0x02,
  callGate16: 0x04,
  taskGate: 0x05,
  interruptGate16: 0x06,
  trapGate16: 0x07,
  task32: 0x09,
  data: 0x12,
  code: 0x1a,
} as const;
/** Added to a type. */
export const KIND = { accessed: 1, busy: 2, open: 2, down: 4, conforming: 4, wide: 8 } as const;
export const PAGE = { present: 1, writable: 2, user: 4, all: 7 } as const;

export interface Rights {
  type: number;
  dpl: number;
  isAbsent?: boolean;
}

export interface Segment extends Rights {
  base: number;
  /** In bytes. One of over 1 MB must end a page. */
  limit: number;
  isBig?: boolean;
  isGranular?: boolean;
}

export interface Gate extends Rights {
  selector: number;
  offset?: number;
  parameters?: number;
}

export interface Task {
  eip: number;
  flags: number;
  registers: number[];
  selectors: number[];
  ldt: number;
  /** The pointer and the selector for levels 0 to 2. */
  stacks: [number, number][];
  link?: number;
  traps?: boolean;
}

/** Puts the bit of port E0h right behind a 386 task. */
export const PORTS = { first: 0xe0, mapOffset: 104 } as const;

const accessOf = ({ type, dpl, isAbsent }: Rights): number => type | (dpl << 5) | (isAbsent ? 0 : 0x80);

export function writeDescriptor(memory: Buffer, at: number, entry: Segment | Gate): void {
  if ("selector" in entry) {
    const { selector, offset = 0, parameters = 0 } = entry;
    const words = [offset & 0xffff, selector, (accessOf(entry) << 8) | parameters, offset >>> 16];
    return words.forEach((word, index) => memory.writeUInt16LE(word, at + 2 * index));
  }
  const { base, isBig, limit } = entry;
  const isGranular = entry.isGranular || limit > 0xfffff;
  const units = isGranular ? limit >>> 12 : limit;
  memory.writeUInt16LE(units & 0xffff, at);
  memory.writeUIntLE(base & 0xffffff, at + 2, 3);
  memory.set([accessOf(entry), (units >> 16) | (isBig ? 0x40 : 0) | (isGranular ? 0x80 : 0), base >>> 24], at + 5);
}

export function writeTask(memory: Buffer, at: number, task: Task, is32: boolean): void {
  const { eip, flags, registers, selectors, ldt, stacks, link = 0 } = task;
  const state = [eip, flags, ...registers, ...selectors.slice(0, is32 ? 6 : 4), ldt];
  const portMap = PORTS.mapOffset - PORTS.first / 8;
  const slots = is32
    ? [link, ...stacks.flat(), AT.PAGE_DIRECTORY, ...state, Number(task.traps ?? false) | (portMap << 16)]
    : [link, ...stacks.flat(), ...state];
  writeSlots(memory, at, slots, is32 ? 4 : 2);
}

export function writeSlots(memory: Buffer, at: number, values: number[], bytes: number): void {
  values.forEach((value, index) => memory.writeUIntLE((value >>> 0) % 2 ** (8 * bytes), at + bytes * index, bytes));
}

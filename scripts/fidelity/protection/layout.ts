/** The guest's memory in the sweep, which has no BIOS and no DOS. monitor.asm gets these names as macros. */
export const AT = {
  MONITOR: 0x1000,
  /** The monitor has a task for each exception, and one to start in. */
  TASKS: 0x2000,
  /** The addresses of the next case and of the end of the cases. */
  NEXT_CASE: 0x3000,
  CASES_END: 0x3004,
  MONITOR_STACK: 0x4000,
  PAGE_DIRECTORY: 0x4000,
  PAGE_TABLE: 0x5000,
  /** The monitor's part of the GDT. The rest is the start of the running case, which lies across two pages. */
  GDT: 0x8c00,
  RECORD: 0x8d00,
  /** A page of instructions for each group of cases. No page lies where a 16-bit offset in a flat segment would. */
  STUBS: 0x1a000,
  /** The record's two pages again, once for each of `ALIAS`, with the rights that the case gives them. */
  ALIASES: 0x48000,
  CASES: 0x400000,
} as const;

/** A case is one record: its tables, tasks, stacks and data. The monitor overwrites it with what they are afterwards. */
export const FIELD = {
  GDT: 0,
  LDT: 0x80,
  IDT: 0xa0,
  /** The task that the case starts in, and one that it may switch to. */
  TASK: 0x140,
  OTHER_TASK: 0x1b0,
  CR0: 0x220,
  DR0: 0x224,
  DR1: 0x228,
  DR7: 0x22c,
  PAGE_ENTRIES: 0x230,
  /** These five say how the case came back to the monitor. */
  VECTOR: 0x248,
  ERROR_CODE: 0x24c,
  LAST_TASK: 0x250,
  CR2: 0x254,
  DR6: 0x258,
  /** Whether the case runs near the end of its code segment. */
  IS_NEAR_END: 0x25c,
  MEMORY: 0x260,
} as const;
export const RECORD_BYTES = 0x400;
/** In the record. */
export const PLACE = { innerStack: 0x2c0, pageEnd: 0x300, data: 0x360, stack: 0x3a0, pointer: 0x3f0 } as const;

export const ALIAS = { data: 0, stack: 1, system: 2 } as const;
export const ALIAS_COUNT = 3;
export const ALIAS_BYTES = 0x4000;
export const PAGE_BYTES = 0x1000;
export const TASK_BYTES = 0x80;

/** The exceptions, each of which is a task gate to the monitor unless the case changes it. Then comes a free vector. */
export const EXCEPTIONS = 19;
export const GDT_BYTES = 0x180;

export const SELECTOR = { CODE: 0x08, DATA: 0x10, TASKS: 0x18, FIRST_OF_CASE: 0x100 } as const;

/** v86 compiles a page for one state of the processor, so each state has its own page. */
export interface Group {
  kind: "virtual 8086" | "segmented" | "flat";
  is32: boolean;
  isStack32: boolean;
  isUser: boolean;
}

const BOTH = [false, true];

export const GROUPS: Group[] = [
  { kind: "virtual 8086", is32: false, isStack32: false, isUser: true },
  ...BOTH.map((isUser): Group => ({ kind: "flat", is32: true, isStack32: true, isUser })),
  ...BOTH.flatMap((is32) =>
    BOTH.flatMap((isStack32) => BOTH.map((isUser): Group => ({ kind: "segmented", is32, isStack32, isUser }))),
  ),
];

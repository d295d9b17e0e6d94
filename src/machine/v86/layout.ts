import { MARK_ENTRY } from "../../contract/marks.js";

/**
 * The one definition of the flags and addresses that the hooks of emulator/ and this folder share. First, those in the
 * WebAssembly memory of the pinned v86, each of which the build checks against a running one: see emulator/README.md.
 */
export const V86 = {
  REGISTERS: 64,
  LAST_TOP_BIT: 96,
  FLAGS_PENDING: 100,
  LAST_OPERAND: 104,
  STATE_FLAGS: 108,
  LAST_RESULT: 112,
  FLAGS: 120,
  SEGMENT_ACCESS: 512,
  IP: 556,
  PREVIOUS_IP: 560,
  IDT_LIMIT: 564,
  IDT_BASE: 568,
  GDT_LIMIT: 572,
  GDT_BASE: 576,
  CR0: 580,
  CR3: 592,
  CR4: 596,
  CPL: 612,
  HALTED: 616,
  CODE_PAGE: 620,
  CODE_PAGE_DELTA: 624,
  COUNTER: 664,
  SEGMENTS: 668,
  DR0: 684,
  DR6: 708,
  DR7: 712,
  SEGMENT_IS_NULL: 724,
  SEGMENT_BASES: 736,
  CS_BASE: 740,
  SEGMENT_LIMITS: 768,
  PROTECTED_MODE: 800,
  IS_32: 804,
  IS_STACK_32: 808,
  MEMORY_SIZE: 812,
  X87_EMPTY: 816,
  X87_TOP: 1032,
  X87_CONTROL: 1036,
  X87_STATUS: 1040,
  X87_OPCODE: 1044,
  X87_CODE_OFFSET: 1048,
  X87_CODE_SELECTOR: 1052,
  X87_DATA_OFFSET: 1056,
  X87_DATA_SELECTOR: 1060,
  IS_TSS_32: 1128,
  X87_REGISTERS: 1152,
  BOUNDARY: 37376,
  TLB_CODE: 49180,
  TLB_CODE_END: 4243484,
  TLB: 4283748,
  RAM_POINTER: 8478052,
  SOFTFLOAT_FLAGS: 8478056,
  SOFTFLOAT_ROUNDING: 8478057,
  STACK_BOTTOM: 8478064,
  STACK_TOP: 9526640,
  INITIAL_PAGES: 146,
} as const;

/** Offsets in the structures of v86's compiler: its JitContext, CpuContext and WasmBuilder. */
export const COMPILER = {
  CONTEXT_CPU: 32,
  CONTEXT_BUILDER: 36,
  CONTEXT_INSTRUCTION: 44,
  CPU_IP: 0,
  CPU_STATE_FLAGS: 9,
  BUILDER_BYTES: 72,
  BUILDER_LENGTH: 76,
} as const;

/** v86's table of functions. Its compiler's modules go in the slots from `FIRST_COMPILED` on. */
export const TABLE = { SLOTS: 1024 + 900, FIRST_COMPILED: 1024 } as const;

/** The low bits of an entry of v86's TLB. */
export const TLB = { valid: 0x01, readOnly: 0x02, noUser: 0x04, notRam: 0x08, hasCode: 0x20 } as const;

/** The hooks' own variables, in a part of the memory that v86 leaves unused, so that snapshots hold them. */
export const HOOK = {
  STOP: 2048,
  IRQ_WANTED: 2052,
  DELIVERING: 2056,
  VECTORED: 2060,
  FAULT_DEPTH: 2064,
  /** The first processor exception since it was cleared, plus one; then its CS and IP. */
  EXCEPTION: 2068,
  EXCEPTION_CS: 2072,
  EXCEPTION_IP: 2076,
  /** The address bits that are forced to zero: bit 20 while the A20 gate is closed. */
  A20_MASK: 2080,
  IN_JIT: 2084,
  GAPS: 2088,
  EXTENDED_TOUCHED: 2092,
  GROWN_PAGES: 2096,
  /** The exception that is being delivered, plus one. */
  DELIVERED_FAULT: 2100,
  /** One of `X87_ERROR`. */
  X87_ERROR: 2104,
  /** Bits of DR6: those of a debug exception that comes next, and those that wait for the instruction after a load of SS. */
  DEBUG_PENDING: 2108,
  DEBUG_HELD: 2112,
  /** A bit for each segment register: some offset below 64 KB cannot be written; every offset can be used. */
  RESTRICTED_SEGMENTS: 2116,
  UNLIMITED_SEGMENTS: 2120,
  /** While the first is set, a page fault waits for the end of its instruction. The second is its error code, plus one. */
  DEFERS_PAGE_FAULT: 2124,
  DEFERRED_PAGE_FAULT: 2128,
  /** The processor's INTR pin: 1 while the interrupt controller has a request. */
  INTR: 2300,
  /** A byte for each 4 KB page of the first megabyte: not zero where writes are ignored. */
  READ_ONLY: 2304,
  /** A `WINDOW` for each segment register. */
  WINDOWS: 2560,
  END: 2752,
} as const;

/** The offsets that a segment admits: from `FIRST` on, so many bytes for a read, and for a write. Sizes have 64 bits. */
export const WINDOW = { FIRST: 0, READ_SIZE: 8, WRITE_SIZE: 16, BYTES: 32 } as const;

/** How far an unmasked exception of the coprocessor has come. A write to port F0h lets the processor go on. */
export const X87_ERROR = { unreported: 0, signaled: 1, ignored: 2 } as const;

/** No port: the hooks read a byte from it to get the vector of a hardware interrupt. */
export const INTERRUPT_ACKNOWLEDGE = -1;

export const WASM_PAGE_BYTES = 0x10000;
export const RAM_BYTES = 16 * 1024 * 1024;
/** All that real mode can address. */
export const LOW_BYTES = 0x110000;
/** The memory has this fixed size, so views on it stay valid. Pages that are never written cost nothing. */
export const MEMORY_PAGES = 2048;
/** A byte for each real-mode address, above the heap, with the bits of `MARK`. */
export const BREAKPOINTS = MEMORY_PAGES * WASM_PAGE_BYTES - LOW_BYTES;

export const MARK = { BREAKPOINT: 1, TRACEPOINT: 2 } as const;

/** The decoder's table of opcodes. */
export const FORMS = BREAKPOINTS - WASM_PAGE_BYTES;
const CACHE_SIZE = { ENTRIES: 8192, ENTRY_BYTES: 256 } as const;
export const DECODER_CACHE = { ...CACHE_SIZE, START: FORMS - CACHE_SIZE.ENTRIES * CACHE_SIZE.ENTRY_BYTES };

export { MARK_ENTRY };
const MARKS_SIZE = { SLOTS: 0x200000, SLOT_BYTES: 8, SLOT_DISTANCES: 4, SLOT_ENTRY: 6, ENTRIES: 0x10000 } as const;
const MARKS_LOG = DECODER_CACHE.START - MARKS_SIZE.ENTRIES * MARK_ENTRY.BYTES;
/** The slots and the log of emulator/coverage.ts. */
export const COVERAGE = { ...MARKS_SIZE, LOG: MARKS_LOG, START: MARKS_LOG - MARKS_SIZE.SLOTS * MARKS_SIZE.SLOT_BYTES };
export const HEAP_END = COVERAGE.START - WASM_PAGE_BYTES;

/** The hooks' variables that no snapshot holds. */
export const TRANSIENT = {
  /** A byte for each vector whose current handler is a breakpoint. */
  WATCHED_VECTORS: HEAP_END,
  /** The same for tracepoints. */
  TRACED_VECTORS: HEAP_END + 0xe00,
  TRACED_COUNT: HEAP_END + 0xf00,
  MARKS_EVERYWHERE: HEAP_END + 0xf04,
  /** Not zero while instructions are marked for coverage; and how many entries its log has. */
  MARKING: HEAP_END + 0xdf0,
  MARK_COUNT: HEAP_END + 0xdf4,
  /** What `list_writes` has found. */
  WRITES: HEAP_END + 0xf10,
  WATCHED_COUNT: HEAP_END + 0x100,
  REPORTS_STEPS: HEAP_END + 0x104,
  REPORTS_INTERRUPTS: HEAP_END + 0x108,
  SPEED: HEAP_END + 0x10c,
  /** Of the last block that v86's loop ran: it was not compiled code; it met an instruction that is never compiled. */
  WAS_INTERPRETED: HEAP_END + 0x110,
  IS_DECLINED: HEAP_END + 0x114,
  IS_ANALYZING: HEAP_END + 0x118,
  /** How many blocks v86's loop has run since the host last took the count. */
  BLOCKS: HEAP_END + 0x11c,
  /** Of a `SYSTEM_CALL`, which has four arguments. */
  RESULT: HEAP_END + 0x124,
  ARGUMENTS: HEAP_END + 0x280,
  READ_RESULT: HEAP_END + 0x128,
  /** In the module that is being compiled: the end of the last instruction's code, and its block's last offset. */
  COMPILED_LENGTH: HEAP_END + 0x130,
  COMPILED_BLOCK_END: HEAP_END + 0x134,
  /** Compiled code keeps these across a near transfer, to undo one that leaves the segment. */
  SAVED_IP: HEAP_END + 0x138,
  SAVED_SP: HEAP_END + 0x13c,
  X87_NUMBERS: HEAP_END + 0x140,
  OPERAND: HEAP_END + 0x180,
  INSTRUCTION_COPY: HEAP_END + 0x200,
  IS_PREFIX: HEAP_END + 0x300,
  /** A page that is never written. */
  ZEROS: HEAP_END + 0x1000,
} as const;

/** What the decoder says of the current instruction. */
export const DECODED = {
  FORM: HEAP_END + 0x400,
  /** From 100h for a two-byte one. */
  OPCODE: HEAP_END + 0x404,
  PREFIXES: HEAP_END + 0x408,
  /** C0h if there is none. */
  MODRM: HEAP_END + 0x40c,
  IS_WIDE: HEAP_END + 0x410,
  LENGTH: HEAP_END + 0x414,
  /** A pointer. */
  IMMEDIATE: HEAP_END + 0x418,
  /** These three are of the memory operand, once it has been located. */
  ADDRESS: HEAP_END + 0x41c,
  OFFSET: HEAP_END + 0x420,
  SELECTOR: HEAP_END + 0x424,
  ACCESSES_END: HEAP_END + 0x428,
  ACCESSES: HEAP_END + 0x430,
} as const;

/** The bits of EFLAGS. */
export const FLAG = {
  carry: 0x1,
  parity: 0x4,
  adjust: 0x10,
  zero: 0x40,
  sign: 0x80,
  trap: 0x100,
  interrupt: 0x200,
  direction: 0x400,
  overflow: 0x800,
  ioPrivilege: 0x3000,
  nestedTask: 0x4000,
  resume: 0x10000,
  virtual86: 0x20000,
  alignmentCheck: 0x40000,
} as const;

export const ARITHMETIC_FLAGS = FLAG.carry | FLAG.parity | FLAG.adjust | FLAG.zero | FLAG.sign | FLAG.overflow;

export const CR0 = {
  monitor: 0x2,
  emulation: 0x4,
  taskSwitched: 0x8,
  numericError: 0x20,
  alignmentMask: 0x40000,
} as const;

/** The bits of DR7, and from `generalDetected` on those of DR6. */
export const DEBUG = {
  enables: 0xff,
  localEnables: 0x155,
  generalDetect: 0x2000,
  generalDetected: 0x2000,
  step: 0x4000,
  taskSwitch: 0x8000,
} as const;

/** The numbers of the processor's exceptions. */
export const VECTOR = {
  debug: 1,
  bound: 5,
  invalidOpcode: 6,
  noCoprocessor: 7,
  invalidTask: 10,
  notPresent: 11,
  stack: 12,
  protection: 13,
  page: 14,
  coprocessorError: 16,
  alignment: 17,
} as const;

export const REGISTER = { ax: 0, cx: 1, dx: 2, bx: 3, sp: 4, bp: 5, si: 6, di: 7 } as const;
export const SEGMENT = { es: 0, cs: 1, ss: 2, ds: 3, fs: 4, gs: 5 } as const;
/** v86 keeps these two behind the segment registers. */
export const SYSTEM_REGISTER = { task: 6, ldt: 7 } as const;

/** The low byte of what the hooks pass to `$call_host`. */
export const HOST_CALL = {
  MARKS_FULL: 16,
  STEP: 1,
  INTERRUPT: 2,
  COPROCESSOR: 3,
  SYSTEM: 4,
  TRACEPOINT: 5,
  EXCEPTION: 6,
} as const;

/** The operations of src/machine/protection/, in the byte above `HOST_CALL.SYSTEM`. */
export const SYSTEM_CALL = {
  interrupt: 0,
  interruptReturn: 1,
  farJump: 2,
  farReturn: 3,
  loadSegment: 4,
  loadLdt: 5,
  loadTaskRegister: 6,
  accessRights: 7,
  segmentLimit: 8,
  verify: 9,
  checkPorts: 10,
} as const;

/** The fastest way of executing that `run_slice` may use. */
export const SPEED = { PLAIN: 0, COMMON: 1, COMPILED: 2 } as const;

/** Why `run_slice` returned. */
export const STOP = { SLICE: 1, HALTED: 2, BREAKPOINT: 3, HOST: 4, TRIPLE_FAULT: 5, NO_MEMORY: 6 } as const;

/** The bits of `HOOK.GAPS`. */
export const GAP = { "undefined-flags": 1, unimplemented: 2 } as const;

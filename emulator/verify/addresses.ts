import {
  ARITHMETIC_FLAGS,
  FLAG,
  HOOK,
  RAM_BYTES,
  SEGMENT,
  TLB,
  V86,
  WASM_PAGE_BYTES,
} from "../../src/machine/v86/layout.js";
import { readWasm, stackTopOf } from "../wasm-file.js";
import { BareProcessor } from "./bare-processor.js";
import { HALTS_AT, IN_REAL_MODE, IN_USER_MODE, PAGE } from "./programs.js";

/** The module's memory after a reset, and after each of the two programs. */
interface States {
  reset: Buffer;
  real: Buffer;
  user: Buffer;
}

/** Whether the variable is at this address. */
type Check = (address: number) => boolean;

/** Rust's default. The stack lies between v86's variables and its heap. */
const STACK_BYTES = 0x100000;
const TLB_BYTES = 4 * 0x100000;
const MAX_SUGGESTIONS = 5;
const MAX_DISTANCE = 0x20000;

const isBlank = (bytes: Buffer): boolean => bytes.equals(Buffer.alloc(bytes.length));

/** Runs the stock v86, and gives a sentence for each entry of `V86` and `TLB` that is not where layout.ts has it. */
export function misplacedAddresses(stock: Buffer, addresses: Record<keyof typeof V86, number> = V86): string[] {
  const module = new WebAssembly.Module(new Uint8Array(stock));
  const [reset, real, user] = [{}, IN_REAL_MODE, IN_USER_MODE].map(
    (contents) => new BareProcessor(module, contents),
  ) as [BareProcessor, BareProcessor, BareProcessor];
  real.exports.main_loop();
  for (let round = 0; round < 3; round++) user.exports.main_loop();
  user.install();
  const states = { reset: reset.memory, real: real.memory, user: user.memory };
  const top = stackTopOf(readWasm(stock));
  const checks = checksOf(states, reset, top);
  const misplaced = (Object.keys(V86) as (keyof typeof V86)[]).filter((name) => !checks[name](addresses[name]));
  const isUnused = Object.values(states).every((memory) => isBlank(memory.subarray(HOOK.STOP, HOOK.END)));
  return [
    ...misplaced.map((name) => `V86.${name} is not ${addresses[name]}. ${suggestion(checks[name], addresses[name])}`),
    ...(isUnused ? [] : ["v86 uses the memory of HOOK."]),
  ];
}

function suggestion(check: Check, old: number): string {
  const found: number[] = [];
  for (let distance = 1; distance <= MAX_DISTANCE && found.length < MAX_SUGGESTIONS; distance++) {
    if (old - distance >= 0 && check(old - distance)) found.push(old - distance);
    if (check(old + distance)) found.push(old + distance);
  }
  return found.length > 0 ? `The nearest that fit: ${found.join(", ")}.` : "Nothing near it fits.";
}

function checksOf(
  states: States,
  { ram, initialBytes }: BareProcessor,
  stackTop: number,
): Record<keyof typeof V86, Check> {
  const holds = (bytes: number, expected: Partial<Record<keyof States, number>>, offset = 0): Check => {
    const pairs = Object.entries(expected).map(([state, value]) => [states[state as keyof States], value] as const);
    return (address) =>
      address % bytes === 0 && pairs.every(([memory, value]) => memory.readUIntLE(address + offset, bytes) === value);
  };
  const onlyInUserMode = holds(1, { reset: 0, real: 0, user: 1 });
  const entry = (table: number, address: number): number => states.user.readInt32LE(table + 4 * (address >> 12));
  const maps = (table: number, address: number, physical: number, bits: number): boolean =>
    entry(table, address) === (((ram + physical) ^ address) | TLB.valid | bits);
  // One pointer into the heap, for the one page that was compiled.
  const holdsCompiledCode: Check = (table) => {
    const slot = table + 4 * (PAGE.loop >> 12);
    if (table % 4 !== 0 || entry(table, PAGE.loop) < stackTop) return false;
    return isBlank(states.user.subarray(table, slot)) && isBlank(states.user.subarray(slot + 4, table + TLB_BYTES));
  };
  return {
    REGISTERS: holds(4, { real: 0x11223243 }),
    LAST_TOP_BIT: holds(4, { real: 15, user: 31 }),
    FLAGS_PENDING: holds(4, { real: 2 ** 31 + ARITHMETIC_FLAGS }),
    LAST_OPERAND: holds(4, { real: 0x3344 }),
    STATE_FLAGS: holds(1, { real: 0, user: 7 }),
    LAST_RESULT: holds(4, { real: 0x3243 }),
    FLAGS: holds(4, { reset: 2, real: 2 | FLAG.direction }),
    SEGMENT_ACCESS: holds(2, { user: 0xfbf3 }),
    IP: holds(4, { real: HALTS_AT + 1 }),
    PREVIOUS_IP: holds(4, { real: HALTS_AT }),
    IDT_LIMIT: holds(4, { real: 0x123 }),
    IDT_BASE: holds(4, { real: 0x45678 }),
    GDT_LIMIT: holds(4, { real: 0x456 }),
    GDT_BASE: holds(4, { real: 0x56789 }),
    CR0: holds(4, { user: 0x80010011 }),
    CR3: holds(4, { user: PAGE.directory }),
    CR4: holds(4, { user: 0x600 }),
    CPL: holds(1, { real: 0, user: 3 }),
    HALTED: holds(1, { reset: 0, real: 1, user: 0 }),
    CODE_PAGE: holds(4, { real: HALTS_AT & -0x1000, user: PAGE.loop }),
    CODE_PAGE_DELTA: holds(4, { real: 0, user: PAGE.loop ^ PAGE.loopInRam }),
    COUNTER: holds(4, { reset: 0, real: 15 }),
    SEGMENTS: holds(4, { real: 0x07001234, user: 0x001b0023 }),
    DR0: holds(4, { real: 0x11223344 }, 4 * 6),
    DR6: holds(4, { real: 0x11223344 }),
    DR7: holds(4, { real: 0x550400 }),
    SEGMENT_IS_NULL: holds(1, { real: 0, user: 1 }, SEGMENT.fs),
    SEGMENT_BASES: holds(4, { real: 0x12340 }),
    CS_BASE: holds(4, { real: 0x7000, user: 0x1000 }),
    SEGMENT_LIMITS: holds(4, { user: 0xabcde }),
    PROTECTED_MODE: onlyInUserMode,
    IS_32: onlyInUserMode,
    IS_STACK_32: onlyInUserMode,
    IS_TSS_32: onlyInUserMode,
    MEMORY_SIZE: holds(4, { reset: RAM_BYTES }),
    X87_EMPTY: holds(1, { reset: 0xff, real: 0xde }),
    X87_TOP: holds(1, { reset: 0, real: 5 }),
    X87_CONTROL: holds(2, { reset: 0x37f, real: 0xb7f }),
    X87_STATUS: holds(2, { reset: 0, real: 0x4004 }),
    X87_OPCODE: holds(4, { real: 0x567 }),
    X87_CODE_OFFSET: holds(4, { real: 0x0a0b0c0d }),
    X87_CODE_SELECTOR: holds(4, { real: 0x2468 }),
    X87_DATA_OFFSET: holds(4, { real: 0x1a1b1c1d }),
    X87_DATA_SELECTOR: holds(4, { real: 0x1357 }),
    X87_REGISTERS: holds(4, { real: 0x31415926 }, 5 * 16),
    BOUNDARY: holds(1, { reset: 0, real: 1 }),
    TLB_CODE: holdsCompiledCode,
    TLB_CODE_END: (end) => end >= TLB_BYTES && holdsCompiledCode(end - TLB_BYTES),
    TLB: (table) =>
      maps(table, PAGE.loop, PAGE.loopInRam, TLB.readOnly | TLB.hasCode) &&
      maps(table, PAGE.readOnly, PAGE.readOnly, TLB.readOnly | TLB.noUser) &&
      maps(table, PAGE.video, PAGE.video, TLB.readOnly | TLB.notRam),
    RAM_POINTER: holds(4, { reset: ram }),
    SOFTFLOAT_FLAGS: holds(1, { reset: 0, real: 1, user: 0 }),
    SOFTFLOAT_ROUNDING: holds(1, { reset: 0, real: 3, user: 0 }),
    STACK_BOTTOM: (address) => address === stackTop - STACK_BYTES,
    STACK_TOP: (address) => address === stackTop,
    INITIAL_PAGES: (pages) => pages * WASM_PAGE_BYTES === initialBytes,
  };
}

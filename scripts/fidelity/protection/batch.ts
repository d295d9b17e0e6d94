import { REGISTER } from "../../../src/machine/v86/layout.js";
import { assembleWithLayout } from "../assemble.js";
import type { Random } from "../random.js";
import * as layout from "./layout.js";
import { AT, EXCEPTIONS, GROUPS, PAGE_BYTES, RECORD_BYTES, SELECTOR, TASK_BYTES, type Group } from "./layout.js";
import { SCENARIOS, type Scenario, type Stub } from "./scenarios.js";
import { PAGE, TYPE, writeDescriptor, writeSlots, writeTask } from "./tables.js";
import { World } from "./world.js";

export interface Case {
  topic: string;
  title: string;
  source: string;
  record: Buffer;
}

export interface Batch {
  /** From address 0, with the records at its end. */
  memory: Buffer;
  /** At `AT.CASES`. */
  records: Buffer;
  /** One for each record; none for one that only has v86 compile a page. */
  cases: (Case | undefined)[];
}

const INT3 = 0xcc;
const STUB_BYTES = 16;
/** v86 compiles a page after 200,000 instructions in it. */
const HEATER = { source: "a32 loop $", rounds: 210_000 };
const PAGE_TABLES = 3;

const assembled = new Map<string, Promise<Uint8Array>>();

/** So many cases for each scenario in each group. */
export async function batchOf(random: Random, casesEach: number, groups = GROUPS): Promise<Batch> {
  const system = await systemMemory();
  const all: (Case | Buffer)[] = [];
  for (const [index, group] of groups.entries()) {
    const page = AT.STUBS + index * PAGE_BYTES;
    const stubs = stubsOf(group, page);
    system.fill(INT3, page, page + PAGE_BYTES).set(await assembleStubs(group, [...stubs.values()].flat()), page);
    // Each stub's address must be known to v86 before it compiles. These cases go no further than a page fault.
    for (const { address } of [...stubs.values()].flat()) all.push(visit(new World(random, group, page, address - 1)));
    const heater = new World(random, group, page, page);
    heater.setRegister(REGISTER.cx, HEATER.rounds, true);
    all.push(heater.finish());
    for (const [scenario, own] of stubs)
      for (let count = 0; count < casesEach; count++) all.push(caseOf(scenario, random.pick(own), group, page, random));
  }
  writeSlots(system, AT.NEXT_CASE, [AT.CASES, AT.CASES + all.length * RECORD_BYTES], 4);
  const records = Buffer.concat(all.map((item) => ("record" in item ? item.record : item)));
  return {
    memory: Buffer.concat([system, Buffer.alloc(AT.CASES - system.length), records]),
    records,
    cases: all.map((item) => ("record" in item ? item : undefined)),
  };
}

function visit(world: World): Buffer {
  world.task.registers.fill(0x30000);
  for (const alias of [layout.ALIAS.data, layout.ALIAS.stack]) world.setPages(alias, 0, 0);
  return world.finish();
}

function caseOf(scenario: Scenario, stub: Stub, group: Group, page: number, random: Random): Case {
  const world = new World(random, group, page, stub.address - 1);
  scenario.prepare(world, stub);
  const sizes = `${group.is32 ? 32 : 16}-bit code, ${group.isStack32 ? 32 : 16}-bit stack`;
  const title = `${sourceOf(stub)} (${group.kind}, ${sizes}, level ${world.cpl})`;
  return { topic: scenario.topic, title, source: stub.source, record: world.finish() };
}

/** Each source in the code's own sizes, and in the other size of its operands or of its addresses. */
function stubsOf({ is32 }: Group, page: number): Map<Scenario, Stub[]> {
  let address = page + 1;
  const variantsOf = (source: string): Stub[] => {
    const sizes = [[is32, is32]];
    if (/\b[ACWO]\b/.test(source)) sizes.push([!is32, is32]);
    if (/\b[BN]\b/.test(source)) sizes.push([is32, !is32]);
    return sizes.map(([isWide = false, isAddress32 = false]) => {
      return { source, isWide, isAddress32, address: (address += STUB_BYTES) };
    });
  };
  return new Map(SCENARIOS.map((scenario) => [scenario, scenario.sources.flatMap(variantsOf)]));
}

function sourceOf({ source, isWide, isAddress32 }: Stub): string {
  const names: Record<string, string> = {
    A: isWide ? "eax" : "ax",
    C: isWide ? "ecx" : "cx",
    W: isWide ? "dword" : "word",
    O: isWide ? "o32" : "o16",
    B: isAddress32 ? "ebx" : "bx",
    N: isAddress32 ? "a32" : "a16",
  };
  return source.replace(/\b[A-Z]\b/g, (letter) => names[letter] ?? letter);
}

function assembleStubs({ is32 }: Group, stubs: Stub[]): Promise<Uint8Array> {
  const lines = [HEATER.source, ...stubs.map(sourceOf)].map(
    (source, index) => `nop\n${source.replaceAll(" / ", "\n")}\ntimes ${STUB_BYTES * (index + 1)} - ($ - $$) int3`,
  );
  return assembleOnce(`bits ${is32 ? 32 : 16}\n${lines.join("\n")}\n`);
}

function assembleOnce(source: string | URL): Promise<Uint8Array> {
  const bytes = assembled.get(String(source)) ?? assembleWithLayout(layout, source);
  assembled.set(String(source), bytes);
  return bytes;
}

/** The memory below the cases, with the monitor and its tables, and with no stubs yet. */
async function systemMemory(): Promise<Buffer> {
  const memory = Buffer.alloc(AT.STUBS + GROUPS.length * PAGE_BYTES);
  memory.set(await assembleOnce(new URL("monitor.asm", import.meta.url)), AT.MONITOR);
  const { CODE, DATA, TASKS } = SELECTOR;
  const flat = { dpl: 0, base: 0, limit: 0xffffffff, isBig: true };
  writeDescriptor(memory, AT.GDT + CODE, { ...flat, type: TYPE.code });
  writeDescriptor(memory, AT.GDT + DATA, { ...flat, type: TYPE.data });
  for (let vector = 0; vector <= EXCEPTIONS; vector++) {
    const base = AT.TASKS + vector * TASK_BYTES;
    writeDescriptor(memory, AT.GDT + TASKS + 8 * vector, { type: TYPE.task32, dpl: 0, base, limit: TASK_BYTES - 1 });
    const registers = [0, 0, 0, 0, AT.MONITOR_STACK, vector, 0, 0];
    const task = { eip: memory.readUInt16LE(AT.MONITOR + 2), flags: 0, registers, ldt: 0 };
    writeTask(
      memory,
      base,
      { ...task, selectors: [DATA, CODE, DATA, DATA, 0, 0], stacks: [0, 1, 2].map(() => [0, 0]) },
      true,
    );
  }
  writePageTables(memory);
  return memory;
}

/** Each page is at its own address, but none lies within reach of an alias. Only the stubs are the program's. */
function writePageTables(memory: Buffer): void {
  const tables = Array.from({ length: PAGE_TABLES }, (_, index) => (AT.PAGE_TABLE + index * PAGE_BYTES) | PAGE.all);
  writeSlots(memory, AT.PAGE_DIRECTORY, tables, 4);
  for (let page = 0; page < 1024 * PAGE_TABLES; page++) {
    const address = page * PAGE_BYTES;
    const isMonitor = (address > 0 && address < AT.RECORD + RECORD_BYTES) || address >= AT.CASES;
    const isStub = address >= AT.STUBS && address < memory.length;
    const rights = isMonitor ? PAGE.present | PAGE.writable : isStub ? PAGE.present | PAGE.user : 0;
    memory.writeUInt32LE(address | rights, AT.PAGE_TABLE + 4 * page);
  }
}

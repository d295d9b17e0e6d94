import { assembleWithLayout } from "../assemble.js";
import * as layout from "./layout.js";
import { AT, FREE_PORTS, PAGE_BYTES, SELECTOR, SOFTWARE_VECTORS, STUB, VECTORS, baseOf, bitsOf } from "./layout.js";
import type { Mode } from "./layout.js";

const ACCESS = { code: 0x9b, data: 0x93, tss: 0x89, interruptGate: 0x8e, callGate: 0x8c };
const BIT = { present: 0x80, user: 0x60, conforming: 0x04, readsOrWrites: 0x02 };
const PAGE = { present: 1, writable: 2, user: 4 };
const PAGE_TABLES = 4;
const TSS = { stack: 4, stackSegment: 8, portMapOffset: 102, portMap: 104, bytes: 104 + 33 };
const BREAKPOINT = { vector: 3, opcode: 0xcc };
const OVERFLOW_VECTOR = 4;
/** In a gap of the monitor's pages. */
const INNER_LANDING = AT.LANDINGS + 0x100;

let monitor: Promise<Uint8Array> | undefined;

/** The memory below the cases, with the monitor and its tables, and with no stubs yet. */
export async function systemMemory(mode: Mode): Promise<Buffer> {
  const memory = Buffer.alloc(AT.PAGE_DIRECTORY + (1 + PAGE_TABLES) * PAGE_BYTES);
  memory.set(await (monitor ??= assembleWithLayout(layout, new URL("monitor.asm", import.meta.url))), AT.MONITOR);
  memory[INNER_LANDING] = BREAKPOINT.opcode;
  writeDescriptors(memory, mode);
  writeVectors(memory);
  writeTask(memory.subarray(AT.TSS, AT.TSS + TSS.bytes));
  writePageTables(memory);
  return memory;
}

function writeDescriptors(memory: Buffer, mode: Mode): void {
  const segment = (selector: number, access: number, base: number, bits: number, limit = 0xffff): void => {
    const at = AT.GDT + (selector & ~7);
    memory.writeUInt16LE(limit, at);
    memory.writeUIntLE(base, at + 2, 3);
    memory.set([access, bits === 32 ? 0xcf : 0], at + 5);
  };
  segment(SELECTOR.CODE, ACCESS.code, 0, 32);
  segment(SELECTOR.DATA, ACCESS.data, 0, 32);
  segment(SELECTOR.CODE_16, ACCESS.code, 0, 16);
  segment(SELECTOR.DATA_16, ACCESS.data, 0, 16);
  segment(SELECTOR.TSS, ACCESS.tss, AT.TSS, 16, TSS.bytes - 1);
  const [code, data] = [ACCESS.code | BIT.user, ACCESS.data | BIT.user];
  const like = (index: number, selector: number, access: number): void =>
    segment(selector, access, baseOf(mode, index), bitsOf(mode));
  for (let index = 0; index < 6; index++) like(index, SELECTOR.PROGRAM + 8 * index, index === 1 ? code : data);
  like(0, SELECTOR.ABSENT_DATA, data & ~BIT.present);
  like(0, SELECTOR.READ_ONLY, data & ~BIT.readsOrWrites);
  like(1, SELECTOR.ABSENT_CODE, code & ~BIT.present);
  like(1, SELECTOR.EXECUTE_ONLY, code & ~BIT.readsOrWrites);
  like(1, SELECTOR.CONFORMING, ACCESS.code | BIT.conforming);
  const [callGate, landing] = [ACCESS.callGate | BIT.user, AT.STUBS + STUB.TAKEN - baseOf(mode, 1)];
  writeGate(memory, AT.GDT + (SELECTOR.CALL_GATE & ~7), callGate, SELECTOR.PROGRAM + 8, landing);
  writeGate(memory, AT.GDT + (SELECTOR.INNER_CALL_GATE & ~7), callGate, SELECTOR.CODE, INNER_LANDING);
}

function writeGate(memory: Buffer, at: number, access: number, selector: number, offset: number): void {
  [offset & 0xffff, selector, access << 8, offset >>> 16].forEach((word, index) =>
    memory.writeUInt16LE(word, at + 2 * index),
  );
}

function writeVectors(memory: Buffer): void {
  for (let vector = 0; vector < VECTORS; vector++) {
    const isOpen = [BREAKPOINT.vector, OVERFLOW_VECTOR, SOFTWARE_VECTORS[0]].includes(vector);
    const access = ACCESS.interruptGate | (isOpen ? BIT.user : 0);
    writeGate(memory, AT.IDT + 8 * vector, access, SELECTOR.CODE, AT.HANDLERS + 16 * vector);
  }
  for (let vector = 0; vector < 256; vector++)
    memory.writeUInt16LE(AT.REAL_HANDLERS + 16 * (vector % VECTORS), 4 * vector);
}

function writeTask(tss: Buffer): void {
  tss.writeUInt32LE(AT.MONITOR_STACK, TSS.stack);
  tss.writeUInt32LE(SELECTOR.DATA, TSS.stackSegment);
  tss.writeUInt16LE(TSS.portMap, TSS.portMapOffset);
  tss.fill(0xff, TSS.portMap)[TSS.portMap + FREE_PORTS[0] / 8] = 0xfc;
}

/** Each page is at its own address. The program may use those of its record and its stubs. */
function writePageTables(memory: Buffer): void {
  const tables = AT.PAGE_DIRECTORY + PAGE_BYTES;
  const open = PAGE.present | PAGE.writable;
  for (let table = 0; table < PAGE_TABLES; table++) {
    memory.writeUInt32LE((tables + table * PAGE_BYTES) | open | PAGE.user, AT.PAGE_DIRECTORY + 4 * table);
  }
  for (let page = 0; page < 1024 * PAGE_TABLES; page++) {
    const address = page * PAGE_BYTES;
    const isProgram = address + PAGE_BYTES === AT.ABSENT_PAGE || (address >= AT.STUBS && address < AT.PAGE_DIRECTORY);
    if (address !== AT.ABSENT_PAGE)
      memory.writeUInt32LE(address | open | (isProgram ? PAGE.user : 0), tables + 4 * page);
  }
}

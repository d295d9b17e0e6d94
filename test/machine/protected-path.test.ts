import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Random } from "../../scripts/fidelity/random.js";
import { createAssembler } from "../../src/assembler/index.js";
import { Machine } from "../../src/machine/machine.js";
import { bareMachine } from "../support/bare-machine.js";

const AT = { ORIGIN: 0x1000, FRAME: 0x3000, GDT: 0x10000 };
const RAM = { start: 0x20000, end: 0x60000 };
const TRIALS = 1500;
const [BIG, GRANULAR] = [0x40, 0x80];
/** Access bytes at privilege level 3. */
const [DATA, CODE] = [0xf3, 0xfb];
const ACCESSES = { data: DATA, code: CODE, readOnly: 0xf1, expandsDown: 0xf7, unaccessed: 0xf2, unreadable: 0xf9 };
const VIRTUAL_86 = 0x20000;
/** The arithmetic flags, those of interrupts and direction, and the I/O privilege level. */
const RANDOM_FLAGS = 0x3ed5;
const PREFIXES = [[], [], [], [], [], [0x66], [0x66], [0x67], [0x66, 0x67], [0x26], [0x2e], [0x36], [0x64], [0x65]];
const TWO_BYTE = [0x82, 0x85, 0x8c, 0x8f, 0x92, 0x94, 0x9c, 0x9f, 0xaf, 0xb6, 0xb7, 0xbe, 0xbf].map((opcode) => [
  0x0f,
  opcode,
]);
/** REP, ports and the coprocessor would fill most runs. */
const isDull = (byte: number) => [0x0f, 0xf2, 0xf3].includes(byte) || (byte & 0xf4) === 0xe4 || byte >> 3 === 0x1b;

const noise = (length: number, seed: string) => createHash("shake128", { outputLength: length }).update(seed).digest();

/** Zeros keep most displacements and distances inside a segment. */
function randomCode(random: Random): Uint8Array {
  const code = noise(RAM.end - RAM.start, "code").map((byte) => (isDull(byte) ? byte & 0x07 : byte));
  for (let at = 0; at < code.length - 16; at += 2 + random.below(7)) {
    const [opcode = 0, ...operands] = code.subarray(at + 10, at + 14);
    const opcodes = random.below(16) ? [opcode] : random.pick(TWO_BYTE);
    code.set([...random.pick(PREFIXES), ...opcodes, ...operands.slice(random.below(3)), 0, 0, 0], at);
  }
  return code;
}

/** Nearly every selector is that of some segment. The second eighth of the table is writable data, and the third is code. */
function randomDescriptors(random: Random): Buffer {
  const table = Buffer.alloc(0x10000);
  for (let at = 0; at < table.length; at += 8) {
    const access = [undefined, DATA, CODE][at >> 13] ?? random.pick([DATA, CODE, ...Object.values(ACCESSES)]);
    const units = random.pick([0xffff, 0xffff, 0xfffff, 0x17fff, random.below(0x10000), random.below(0x100)]);
    table.writeUInt16LE(units & 0xffff, at);
    table.writeUIntLE(RAM.start + random.below(0x20000), at + 2, 3);
    table.set([access, (units >> 16) | (units === 0xfffff ? GRANULAR : 0) | random.pick([0, BIG])], at + 5);
  }
  return table;
}

/** What the monitor pops. Some offsets are at the edge of a segment or of a page. */
function randomFrame(random: Random, descriptors: Buffer, isVirtual86: boolean): Buffer {
  const inEighth = (eighth: number) => (eighth << 13) | random.below(0x2000) | 3;
  const paragraph = () => (RAM.start >> 4) + random.below(0x2000);
  const [cs, ss] = isVirtual86 ? [paragraph(), paragraph()] : [inEighth(2), inEighth(1)];
  const ds = inEighth(1);
  const limitOf = (selector: number) => (isVirtual86 ? 0xffff : descriptors.readUInt16LE(selector & ~7));
  const inside = (selector: number) =>
    random.below(4) ? random.below(limitOf(selector) + 1) : Math.max(0, limitOf(selector) - random.below(24));
  const register = () => random.pick([inside(ds), inside(ds), inside(ss), random.below(32), random.below(2 ** 32)]);
  const flags = (random.below(0x10000) & RANDOM_FLAGS) | (isVirtual86 ? VIRTUAL_86 : 0);
  const words = [ds, random.pick([0, inEighth(1), inEighth(1), inEighth(2)]), inEighth(1)];
  words.push(...Array.from({ length: 8 }, register), inside(cs), cs, flags, inside(ss), ss);
  words.push(...Array.from({ length: 4 }, paragraph));
  return Buffer.from(Uint32Array.from(words).buffer);
}

test.each([
  ["protected mode", false],
  ["virtual 8086 mode", true],
])("on random code and segments of %s, our interpreter leaves all as v86's does", async (_, isVirtual86) => {
  const random = new Random(1);
  const addresses = Object.entries(AT).map(([name, address]) => `${name} equ ${address}\n`);
  const source = readFileSync(new URL("protection/skipping-monitor.asm", import.meta.url), "utf8");
  const { bytes: monitor } = await createAssembler().assemble(addresses.join("") + source);
  const machines = [true, false].map((commonPath) => new Machine({ commonPath, jit: false, skipIdling: false }));
  const [first, descriptors] = [machines[0]!, randomDescriptors(random)];
  first.memory.write(AT.ORIGIN, monitor);
  first.memory.write(AT.GDT, descriptors);
  first.memory.write(RAM.start, randomCode(random));
  first.registers.set({ ds: 0, ss: 0, sp: AT.ORIGIN, cs: 0, ip: AT.ORIGIN });
  const start = first.snapshot();

  let finished = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const frame = randomFrame(random, descriptors, isVirtual86);
    const [ours, theirs] = machines.map((machine) => {
      machine.restore(start);
      machine.processor.watchVectors([]);
      machine.memory.write(AT.FRAME, frame);
      const stop = machine.processor.run((100 + (trial % 2000)) / 10_000);
      const gaps = machine.processor.caveats();
      return { trial, stop, count: machine.clock.instructions, gaps, ...machine.registers.full() };
    });
    expect(ours).toEqual(theirs);
    const [left, right] = machines.map(({ processor }) => processor.emulator.cpu.mem8.subarray(0, 0xa0000));
    expect(Buffer.compare(left!, right!), `the memory after trial ${trial}`).toBe(0);
    finished += Number(ours!.stop === "time");
  }
  expect(finished).toBeGreaterThan(0.9 * TRIALS);
});

test("a segment that expands down ends at 64 KB, also after a big one with the same limit", async () => {
  const { bx } = await bareMachine()(`lgdt [gdt] / lidt [idt] / mov eax,cr0 / inc ax / mov cr0,eax / jmp 8:next
    next: xor bx,bx / push 16 / pop es / mov al,[es:dword 10000h] / inc bx
    push 24 / pop es / mov al,[es:dword 10000h] / inc bx / fault: hlt
    gdt: dw 31, gdt, 0, 0 / dq 00009B000000FFFFh, 0040970000000FFFh, 0000970000000FFFh
    idt: dw 14 * 8 - 1, gate - 13 * 8, 0 / gate: dw fault, 8, 8600h, 0`);
  expect(bx).toBe(1);
});

test("the slots of a 16-bit stack wrap around, though its segment goes on beyond 64 KB", async () => {
  const { bx } = await bareMachine()(`lgdt [gdt] / mov eax,cr0 / inc ax / mov cr0,eax / jmp 8:next
    next: push 16 / pop ss / mov sp,2 / mov [ss:0FFFEh],sp / mov ax,1234h / pusha / mov bx,[ss:0] / hlt
    gdt: dw 23, gdt, 0, 0 / dq 00009B000000FFFFh, 000193020100FFFFh`);
  expect(bx).toBe(0x1234);
});

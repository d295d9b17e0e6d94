import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { openFileSource } from "../../src/disk/block.js";
import { openStore } from "../../src/images/store.js";
import { standardPc } from "../../src/machine/description.js";
import { Machine } from "../../src/machine/machine.js";
import { userDirectories } from "../../src/support/paths.js";

const RAM = { start: 0x600, end: 0xa0000 };
/** Steps over one byte of whatever faulted: push bp; mov bp, sp; inc word [bp+2]; pop bp; iret */
const HANDLER = { address: 0x500, code: Buffer.from("5589e5ff46025dcf", "hex") };
/** HLT, the two-byte opcodes, REP, ports and the coprocessor would end or fill most runs. */
const DULL = new Set([0xf4, 0x0f, 0xf2, 0xf3, 0x6c, 0x6d, 0x6e, 0x6f, 0xe4, 0xe5, 0xe6, 0xe7, 0xec, 0xed, 0xee, 0xef]);
const REGISTERS = ["ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ip", "cs", "ds", "es", "ss"] as const;

const noise = (length: number, seed: string) => createHash("shake128", { outputLength: length }).update(seed).digest();

const plainCode = (length: number) => noise(length, "code").map((byte) => (DULL.has(byte) ? byte & 0x3f : byte));

/** Mostly size prefixes, the instructions that follow them in the BIOS, and those that change the interrupt flag. */
function wideCode(length: number) {
  const opcodes = [
    0x01, 0x0b, 0x31, 0x3d, 0x43, 0x4e, 0x53, 0x5b, 0x68, 0x80, 0x81, 0x83, 0x85, 0x88, 0x89, 0x8a, 0x8b,
  ];
  opcodes.push(0x8c, 0x8e, 0x8f, 0x9c, 0x9d, 0xb9, 0xc3, 0xcd, 0xcf, 0xe8, 0xf7, 0xfb, 0xff);
  const pieces = [[0x66], [0x67], [0x67, 0x66], [0x26, 0x67], [0x66, 0x0f, 0xb7], [0x67, 0x66, 0x0f, 0xb6], []];
  const [code, choices] = [plainCode(length), noise(length, "choices")];
  for (let at = 0; at < length - 16; at += 4 + (choices[at + 2]! % 5)) {
    const piece = pieces[choices[at]! % pieces.length]!;
    const opcode = piece.includes(0x0f) ? [] : [opcodes[choices[at + 1]! % opcodes.length]!];
    // Zeros keep 32-bit displacements and distances inside the segment.
    code.set([...piece, ...opcode, code[at + 5]!, code[at + 6]!, 0, 0, 0], at);
  }
  return code;
}

test.each([
  ["random code", plainCode],
  ["code with size prefixes", wideCode],
])(
  "on 6,000 stretches of %s, our interpreter leaves the registers, flags, memory and clock as v86's does",
  (_, codeOf) => {
    const { path, geometry } = openStore(userDirectories()).resolve("freedos");
    const image = openFileSource(path, geometry.cylinders * geometry.heads * geometry.sectors * 512);
    const [ours, theirs] = [true, false].map((commonPath) => new Machine({ commonPath, jit: false })) as [
      Machine,
      Machine,
    ];
    const pc = standardPc(image, geometry);
    ours.powerOn(pc);
    const vectors = Buffer.alloc(0x400);
    for (let vector = 0; vector < 256; vector++) vectors.writeUInt16LE(HANDLER.address, 4 * vector);
    ours.memory.write(0, vectors);
    ours.memory.write(HANDLER.address, HANDLER.code);
    ours.memory.write(RAM.start, codeOf(RAM.end - RAM.start));
    const start = ours.snapshot();

    let executed = 0;
    for (let trial = 0; trial < 6000; trial++) {
      const words = noise(2 * REGISTERS.length, `registers ${trial}`);
      const values = REGISTERS.map((name, index) => {
        const word = words.readUInt16LE(2 * index);
        // Some start at the edges of pages and segments.
        return [name, index >= REGISTERS.indexOf("cs") ? 0x100 + (word % 0x8000) : word % 5 ? word : word | 0xfffc];
      });
      const [a, b] = [ours, theirs].map((machine) => {
        machine.restore(start, pc);
        machine.registers.set(Object.fromEntries(values));
        const before = machine.clock.instructions;
        const stop = machine.run(machine.clock.now + (1 + (trial % 200)) / 10_000);
        const count = machine.clock.instructions - before;
        const gaps = machine.processor.caveats();
        return { trial, stop, count, gaps, ...machine.registers.full() };
      });
      expect(a).toEqual(b);
      const [left, right] = [ours, theirs].map(({ processor }) => processor.emulator.cpu.mem8.subarray(0, 0x110000));
      expect(Buffer.compare(left!, right!), `the memory after trial ${trial}`).toBe(0);
      executed += a!.count;
    }
    expect(executed).toBeGreaterThan(500_000);
  },
);

import { CLOSED_HANDLE, HANDLES_IN_PSP, PSP, PSP_SIGNATURE } from "../calls/structures/psp.js";
import type { GuestMemory } from "../machine/memory.js";
import { linear } from "../machine/registers.js";
import { encodeCp437 } from "../support/text.js";

/** In the BIOS data area. */
const MEMORY_KB = 0x413;
const PARAGRAPHS_PER_KB = 64;
const SAVED_VECTORS = { first: 0x22, count: 3 };
/** CON three times, AUX and PRN, by their usual places in the table of open files. */
const STANDARD_FILES = [1, 1, 1, 0, 2];
const INT_21H_RETF = [0xcd, 0x21, 0xcb];
const CARRIAGE_RETURN = 0x0d;
const FCB_BYTES = 16;
const FILE_NAME = /^(?:([A-Z]):)?([^."/\\[\]:+]*)(?:\.([^."/\\[\]:+]*))?/;

/** Makes the PSP of a process that is its own parent, has no environment, and has the five standard handles. */
export function writePsp(memory: GuestMemory, segment: number): void {
  const psp = Buffer.alloc(PSP.bytes);
  psp.writeUInt16LE(PSP_SIGNATURE);
  psp.writeUInt16LE(memory.word(MEMORY_KB) * PARAGRAPHS_PER_KB, PSP.memoryTop);
  psp.set(memory.read(4 * SAVED_VECTORS.first, 4 * SAVED_VECTORS.count), PSP.terminateAddress);
  psp.writeUInt16LE(segment, PSP.parent);
  psp.fill(CLOSED_HANDLE, PSP.handles, PSP.handles + HANDLES_IN_PSP).set(STANDARD_FILES, PSP.handles);
  psp.writeUInt16LE(HANDLES_IN_PSP, PSP.handleCount);
  psp.writeUInt16LE(PSP.handles, PSP.handleTable);
  psp.writeUInt16LE(segment, PSP.handleTable + 2);
  psp.set(INT_21H_RETF, PSP.dosCall);
  memory.write(linear(segment, 0), psp);
}

/** Writes the command tail, and the two FCBs that a shell fills from its first two words. */
export function writeArguments(memory: GuestMemory, psp: number, args: string): void {
  const tail = encodeCp437(args && ` ${args}`, '"args"');
  memory.write(linear(psp, PSP.tail), Uint8Array.of(tail.length, ...tail, CARRIAGE_RETURN));
  const words = args.split(/[\s,;=]+/).filter(Boolean);
  PSP.fcbs.forEach((offset, index) => memory.write(linear(psp, offset), fcbOf(words[index] ?? "")));
}

function fcbOf(word: string): Buffer {
  const [, drive, name = "", extension = ""] = FILE_NAME.exec(word.replace(/[a-z]/g, (c) => c.toUpperCase())) ?? [];
  const field = (text: string, length: number): string =>
    text.replace(/\*.*/, "?".repeat(length)).slice(0, length).padEnd(length);
  const fcb = Buffer.alloc(FCB_BYTES);
  fcb[0] = drive ? drive.charCodeAt(0) - "@".charCodeAt(0) : 0;
  fcb.set(encodeCp437(field(name, 8) + field(extension, 3), '"args"'), 1);
  return fcb;
}

import type { GuestMemory } from "../memory.js";
import { linear } from "../registers.js";

const ENTRY = { segment: 0xf000, offset: 0xff54 };
/** The pinned BIOS leaves its ROM unused here. */
const ROUTINE_OFFSET = 0x8600;
const NEAR_JUMP = { opcode: 0xe9, bytes: 3 };

/** What print-screen.asm assembles to. A test holds the two together. */
export const PRINT_SCREEN = Buffer.from(
  "601e6a401f803e0001017450c606000101fbb40fcd1088e3b403cd105231d2b00de83b00b00ae8360075243a368400771eb402cd10b408" +
    "cd1084c07502b020e81d00750b4238da75e8b200fec6ebd05af6d918c9880e0001b402cd101f61cf5231d2b400cd175a88e180e129c3",
  "hex",
);

/** Before the ROM is protected: gives INT 5 the routine of print-screen.asm. SeaBIOS's own does nothing. */
export function addPrintScreen(memory: GuestMemory): void {
  const entry = linear(ENTRY.segment, ENTRY.offset);
  memory.write(linear(ENTRY.segment, ROUTINE_OFFSET), PRINT_SCREEN);
  memory.setByte(entry, NEAR_JUMP.opcode);
  memory.setWord(entry + 1, ROUTINE_OFFSET - ENTRY.offset - NEAR_JUMP.bytes);
}

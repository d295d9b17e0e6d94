import { FLAG, type RegisterValues } from "../registers.js";
import type { BiosCall } from "./call.js";
import { BDA } from "./data-area.js";

const PORT = { master: 0x20, keyboard: 0x60, diagnostic: 0x80, slave: 0xa0 };
const END_OF_INTERRUPT = 0x20;
/** ICW1 to ICW4, and then a mask of every input. */
const PIC_SETUP = [
  { port: PORT.master, words: [0x11, 0x08, 0x04, 0x01, 0xff] },
  { port: PORT.slave, words: [0x11, 0x70, 0x02, 0x01, 0xff] },
];
/** The top of the vector table, which the BIOS uses for a stack until it has found memory. */
const BIOS_STACK = { ss: 0x30, sp: 0x100 };
const BIOS_DATA_SEGMENT = 0x40;
const POPA_ORDER = ["di", "si", "bp", "sp", "bx", "dx", "cx", "ax"] as const;
const ALWAYS_SET_FLAG = 0x02;
const ALWAYS_CLEAR_FLAGS = 0x8028;

/** By the shutdown code in the CMOS. 05h, 09h and 0Ah are the AT's, and the PS/2 added the others. */
const RESUMES: Record<number, (call: BiosCall) => void> = {
  0x05: jumpAfterEndOfInterrupt,
  0x09: returnFromBlockMove,
  0x0a: jump,
  0x0b: (call) => {
    const { ip, cs, flags } = popFrom(resumePointer(call), call, ["ip", "cs", "flags"]);
    call.registers.set({ cs, ip });
    call.registers.flags = (flags & ~ALWAYS_CLEAR_FLAGS) | ALWAYS_SET_FLAG;
  },
  0x0c: (call) => call.registers.set(popFrom(resumePointer(call), call, ["ip", "cs"])),
};

/** Whether the program has asked the BIOS to come back to it after the next reset. */
export function expectsReset({ chipset }: BiosCall): boolean {
  return chipset.rtc.shutdownCode in RESUMES;
}

/**
 * After a reset of the processor, which is how a 286 leaves protected mode: goes back to the program, if the shutdown
 * code asks for that. Gives false, and changes nothing, where a PC would boot again.
 */
export function resumeAfterReset(call: BiosCall): boolean {
  const { chipset, registers } = call;
  const resume = RESUMES[chipset.rtc.shutdownCode];
  if (!resume) return false;
  chipset.rtc.shutdownCode = 0;
  chipset.resetProcessor();
  registers.set({ ds: BIOS_DATA_SEGMENT, ...BIOS_STACK });
  resume(call);
  return true;
}

function jump(call: BiosCall): void {
  const { segment, offset } = resumePointer(call);
  call.registers.jump(segment, offset);
}

/** The program must put its own masks back. */
function jumpAfterEndOfInterrupt(call: BiosCall): void {
  const { chipset } = call;
  for (const { port, words } of PIC_SETUP) {
    words.forEach((word, index) => chipset.write(port + Math.min(index, 1), 1, word));
  }
  chipset.read(PORT.keyboard, 1);
  chipset.write(PORT.master, 1, END_OF_INTERRUPT);
  jump(call);
}

/** The end of INT 15h AH=87h, which has left its status in the diagnostic port. */
function returnFromBlockMove(call: BiosCall): void {
  const { chipset, registers } = call;
  chipset.setA20(false);
  const {
    flags: _,
    sp: __,
    ...saved
  } = popFrom(resumePointer(call), call, ["ds", "es", ...POPA_ORDER, "ip", "cs", "flags"]);
  const status = chipset.read(PORT.diagnostic, 1);
  registers.set({ ...saved, ax: (status << 8) | (saved.ax & 0xff) });
  registers.flags = ALWAYS_SET_FLAG | FLAG.interrupt | (status === 0 ? FLAG.zero : FLAG.carry);
}

function resumePointer({ memory }: BiosCall): { segment: number; offset: number } {
  return { segment: memory.word(BDA.resume + 2), offset: memory.word(BDA.resume) };
}

/** Makes that the stack, and pops a word for each name. */
function popFrom<Name extends keyof RegisterValues | "flags">(
  { segment, offset }: { segment: number; offset: number },
  { memory, registers }: BiosCall,
  names: Name[],
): Record<Name, number> {
  registers.set({ ss: segment, sp: offset });
  const words = names.map((name, index) => {
    const word = memory.word(registers.linearSp);
    registers.set({ sp: offset + 2 * (index + 1) });
    return [name, word];
  });
  return Object.fromEntries(words) as Record<Name, number>;
}

import { createAssembler } from "../../src/assembler/index.js";
import { Machine } from "../../src/machine/machine.js";
import type { ProcessorOptions } from "../../src/machine/processor.js";

const START = 0x1000;
const TIME_LIMIT_MS = 1000;
const PROLOGUE = `org ${START}\ncli\nlidt [$ + 7]\njmp short $ + 8\ndw 3FFh, 0, 0\n`;
const assembler = createAssembler();

/** Gives DS a limit of 4 GB, and returns to real mode. */
export const UNREAL_DS = `lgdt [big] / mov eax,cr0 / inc ax / mov cr0,eax / push 8 / pop ds / dec ax / mov cr0,eax
  push 0 / pop ds / jmp big + 16 / big: dw 15, big, 0, 0 / dq 008F92000000FFFFh`;

/** Gives a function that runs real-mode code, with no BIOS and with every segment at 0, until it halts. */
export function bareMachine(options: ProcessorOptions = {}) {
  const machine = new Machine(options);
  // Every vector points far away from the code.
  machine.memory.write(0, Buffer.alloc(0x400, 0xf0));
  const blank = machine.snapshot();
  return async (instructions: string) => {
    const { bytes } = await assembler.assemble(`${PROLOGUE}${instructions.replaceAll(" / ", "\n")}\n`);
    machine.restore(blank);
    machine.memory.write(START, bytes);
    machine.registers.set({ ds: 0, es: 0, ss: 0, sp: START, cs: 0, ip: START });
    const stop = machine.processor.run(TIME_LIMIT_MS);
    const caveats = machine.processor.caveats().map(({ code }) => code);
    return { stop, caveats, ...machine.registers.full(), machine };
  };
}

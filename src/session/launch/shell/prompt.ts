import type { Machine } from "../../../machine/machine.js";
import { linear } from "../../../machine/registers.js";
import { callSite, type Call } from "../../call-stack.js";
import { HANDLE } from "../../handles.js";
import type { Session } from "../../session.js";

export const READ_LINE = 0x0a;

/**
 * The distance from the frame of an interrupt to where a near call from the same place would have left its return
 * address.
 */
const FIRST_RETURN_ADDRESS = 4;
/** A second 4DOS has this many bytes less on its stack at its prompt than the permanent one. */
const SECOND_SHELL_SHIFT = 6;

/**
 * The call with which the shell reads a command line. PAUSE or DATE may read through the same code, but from deeper in
 * the stack. It holds no segment, so a second copy of the shell matches too.
 */
export interface PromptSite {
  vector: number;
  service: number;
  sp: number;
  code: string;
  /**
   * MS-DOS ends a line for ECHO and for its prompt from the same code at the same depth. Only the return address into
   * its main loop tells them apart. In a shell written in C, that slot of the stack holds anything.
   */
  needsCaller: boolean;
}

export function siteOf(machine: Machine, call: Call): PromptSite {
  const { vector, service, registers } = call;
  return { vector, service, sp: registers.sp, code: callSite(machine, call), needsCaller: false };
}

/**
 * Whether this is the read at which the next line is to be typed. A further shell takes lines if only copies of it lie
 * between it and the shell that had the line, and if it reads the console: `COMMAND < FILE` is a program like any
 * other.
 */
export function isPrompt({ machine, processes, handles }: Session, call: Call, site: PromptSite): boolean {
  const { vector, service, registers } = call;
  const shift = registers.sp - site.sp;
  if (vector !== site.vector || service !== site.service || shift < 0 || shift > SECOND_SHELL_SHIFT) return false;
  if (callSite(machine, call) !== site.code) return false;
  const reader = processes.open.at(-1);
  if (!reader) return shift === 0;
  return processes.startedByLine.every(({ path }) => path === reader.path) && handles.isConsole(HANDLE.input);
}

/** Tells the prompt from output that looks like it: the same code, reached by another path, has another stack. */
export function originOf({ memory }: Machine, { caller, registers, service }: Call, site?: PromptSite): number {
  const mainLoop = site?.needsCaller ? memory.word(linear(registers.ss, site.sp + FIRST_RETURN_ADDRESS)) : 0;
  return (((caller.ip ^ mainLoop) << 16) ^ registers.sp ^ (service << 11)) >>> 0;
}

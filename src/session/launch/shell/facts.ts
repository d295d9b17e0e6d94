import type { Machine } from "../../../machine/machine.js";
import type { Instrument } from "../../events.js";
import type { KernelFacts } from "../../kernel-facts.js";
import type { Printed } from "../../output.js";
import { Session } from "../../session.js";
import type { StartTime } from "../../setup/clock.js";
import type { PromptSite } from "./prompt.js";

/** How a shell asks for a line. */
export interface Prompting {
  site: PromptSite;
  /** What the shell prints before it reads a line. */
  prompt: Printed;
  /** A line that does nothing: REM, or an empty one for a shell that has no REM. */
  idleLine: string;
}

/** What the oracle learns of a DOS and its shell as they boot. It is plain data, stored with the snapshot. */
export interface ShellFacts extends Prompting {
  kernel: KernelFacts;
  /** How long the shell takes over a line that does nothing. */
  lineMs: number;
  /** The `signature` of the EXEC with which the shell loads itself again after a program, as SvarCOM does. */
  shellExec?: string;
  clock: StartTime;
  bootOutput: string;
}

export function sessionAtPrompt(machine: Machine, facts: ShellFacts, instruments: readonly Instrument[]): Session {
  return new Session(machine, { kernel: facts.kernel, shellExec: facts.shellExec, instruments });
}

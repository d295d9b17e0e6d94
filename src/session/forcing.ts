import { forcedJump, jumpLength, type ForcedJump } from "../contract/jumps.js";
import type { Machine } from "../machine/machine.js";
import type { Instrument } from "./events.js";

const LONGEST_JUMP = 4;

/** Patches the jump in memory, if one is there. */
export function forceJump({ memory }: Machine, { address, way }: ForcedJump): void {
  const code = memory.read(address, LONGEST_JUMP);
  if (jumpLength(code, 0) > 0) memory.write(address, forcedJump(code, 0, way));
}

/** It comes after the last snapshot, so no other run sees the patch. */
export function forcing(machine: Machine, jump: ForcedJump): Instrument {
  return { from: "program", attach: () => (forceJump(machine, jump), {}), report: () => ({}) };
}

import type { ForcedJump } from "../contract/marks.js";
import type { Machine } from "../machine/machine.js";
import { forcedJump, jumpLength } from "../observe/coverage/jumps.js";
import type { Instrument } from "../session/events.js";

const LONGEST_JUMP = 4;

/** Patches the jump in memory, if one is there. It comes after the last snapshot, so no other run sees it. */
export function forcing({ memory }: Machine, { address, way }: ForcedJump): Instrument {
  return {
    from: "program",
    attach() {
      const code = memory.read(address, LONGEST_JUMP);
      if (jumpLength(code, 0) > 0) memory.write(address, forcedJump(code, 0, way));
      return {};
    },
    report: () => ({}),
  };
}

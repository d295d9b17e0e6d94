import { DATA_SUMS, bytesOf, functionOf } from "../../calls/record.js";
import { FLAG } from "../../calls/registers.js";
import type { Place } from "../../calls/table/types.js";
import type { Substitute } from "../../contract/call.js";
import type { Machine } from "../../machine/machine.js";
import { addressOfResult } from "./buffers.js";
import type { Tracer } from "./tracer.js";

const NULL_FUNCTION = 0x1800;
const SET_BY_DOS = FLAG.carry | FLAG.zero | FLAG.direction | FLAG.interrupt;

/**
 * As each of these calls returns, puts its registers and buffers in the place of what DOS has given. That is an
 * experiment, which shows whether the program depends on them: its transcript is no answer of DOS's.
 */
export function substituteResults(tracer: Tracer, { registers, memory }: Machine, substitutes: Substitute[]): void {
  const byIndex = new Map(substitutes.map((call) => [call.index, call]));
  tracer.listeners.push({
    onEnter(call) {
      const substitute = byIndex.get(call.index);
      // A call that is to fail must not do its work either.
      if (substitute?.isRefused) registers.set({ ax: NULL_FUNCTION });
    },
    onReturn(call) {
      const substitute = byIndex.get(call.index);
      if (!substitute) return;
      const { flags, ...others } = substitute.registers;
      registers.set(others);
      if (flags !== undefined) registers.flags = (registers.flags & ~SET_BY_DOS) | (flags & SET_BY_DOS);
      const transferArea = tracer.transferArea.of(call.before.cs ?? 0);
      for (const [place, bytes] of Object.entries(substitute.buffers)) {
        const address = addressOfResult(functionOf(call).spec, call, place as Place, transferArea);
        if (place !== DATA_SUMS && address !== undefined) memory.write(address, bytesOf(bytes));
      }
    },
  });
}

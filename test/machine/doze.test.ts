import { expect, test } from "vitest";
import { INSTRUCTIONS_PER_MS } from "../../src/machine/clock.js";
import { bareMachine } from "../support/bare-machine.js";

const run = bareMachine({ jit: false });
const MS = 200;
const READ_TIMER = "xor al,al / out 43h,al / in al,40h / in al,40h / xor ax,ax";

/** The share of its instructions that the host executes of a loop, once that may doze. */
async function shareExecuted(round: string): Promise<number> {
  const { machine } = await run(`hlt / again: ${round} / jmp again`);
  const { processor, clock, registers } = machine;
  registers.leaveHalt();
  processor.doze.allow(true, clock.instructions);
  const before = processor.work;
  processor.run(clock.now + MS);
  return (processor.work - before) / (MS * INSTRUCTIONS_PER_MS);
}

test.each([
  ["comes round only every second time", "xor byte [8000h],4"],
  ["is long, and reads the timer", `${READ_TIMER} / times 1100 nop`],
])("a loop sleeps that %s", async (_, round) => {
  expect(await shareExecuted(round)).toBeLessThan(0.3);
});

test.each([
  ["counts in memory", "inc dword [8000h]"],
  ["is short, and reads the timer", READ_TIMER],
  ["reads a port that changes by itself", "in al,61h / xor al,al"],
])("a loop stays awake that %s", async (_, round) => {
  expect(await shareExecuted(round)).toBeGreaterThanOrEqual(1);
});

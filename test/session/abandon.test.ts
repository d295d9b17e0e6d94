import { expect, test, vi } from "vitest";
import type { Request } from "../../src/contract/request.js";
import type { Instrument, SessionView } from "../../src/session/events.js";
import { com, testOracle } from "../support/guests.js";

const extra = vi.hoisted(() => ({ instruments: [] as Instrument[] }));

// A request cannot name an instrument, so the test's own goes in on the way to the launcher.
vi.mock(import("../../src/session/launch/index.js"), async (importOriginal) => {
  const original = await importOriginal();
  return { ...original, launch: (context) => original.launch({ ...context, instruments: extra.instruments }) };
});

const oracle = await testOracle();

async function runWith(instrument: Omit<Instrument, "report">, request: Request) {
  extra.instruments = [{ ...instrument, report: () => ({}) }];
  return oracle.run(request).finally(() => (extra.instruments = []));
}

const PRINTS_AB = com("mov ah,2 / mov dl,'a' / int 21h / mov dl,'b' / int 21h / ret");

test.each([
  ["boot", "shell"],
  ["shell", "shell"],
  ["program", "shell"],
  ["boot", "as-shell"],
  ["boot", "direct"],
] as const)("a run that is abandoned in its %s under %s ends there, and leaves no trace", async (from, launch) => {
  const request = { source: PRINTS_AB, launch, debug: { postMortem: false } };
  let calls = 0;
  const attach = (session: SessionView) => ({ onCall: () => void (calls++, session.abandon()) });
  expect((await runWith({ from, attach }, request)).output).toBe("");
  expect(calls).toBe(1);
  expect(await oracle.run(request)).toMatchObject({ outcome: "completed", output: "ab" });
});

test("a run can be abandoned between slices, in a loop that reaches no breakpoint", async () => {
  let elapsed = () => NaN;
  const attach = (session: SessionView) => ({
    onStep() {
      const { clock, processor } = session.machine;
      const began = clock.now;
      elapsed = () => clock.now - began;
      processor.guard = () => void (elapsed() > 100 && session.abandon());
    },
  });
  const request = { source: com("jmp $"), timeLimitMs: 60_000, debug: { postMortem: false } };
  await runWith({ from: "program", attach }, request);
  expect(elapsed()).toBeLessThan(200);
});

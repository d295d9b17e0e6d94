import { afterAll, expect, test } from "vitest";
import { CALL_AREAS } from "../../src/contract/fuzz.js";
import { isCall, specOf } from "../../src/fuzz/targets/calls/case.js";
import { generateCase } from "../../src/fuzz/targets/calls/generate/generate.js";
import { pairOfImages } from "../../src/fuzz/images.js";
import { failsBy, outcomeOf } from "../../src/calls/conventions.js";
import { bodyOf } from "../../src/fuzz/targets/calls/probe/body.js";
import { layOut } from "../../src/fuzz/targets/calls/probe/syntax.js";
import { Sides } from "../../src/fuzz/targets/calls/run/sides.js";
import { createOracle } from "../../src/oracle/create.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());
const sides = await Sides.open(pairOfImages(oracle, { images: ["freedos", "freedos"] }));

test.each(CALL_AREAS)(
  "a whole case of %s, written as a probe, gets the outcomes that the interpreter got",
  async (area) => {
    const testCase = generateCase(3, 0, [area], 24);
    const run = (await sides.run(testCase))!;
    const asked = [...run.logs[0].calls].flatMap(([index, logged]) => {
      const call = testCase.steps[index]!;
      const isPlain = isCall(call) && failsBy(specOf(call.fn)) === "carry" && !call.withCarry && !call.withDirection;
      return isPlain ? [{ index, outcome: outcomeOf(specOf(call.fn), logged.before, logged.after) }] : [];
    });
    const shown = [
      { index: 0, fn: 0, field: { group: "outcome", name: "outcome" } as const, reference: "", candidate: "" },
    ];
    const script = { run, shown, labels: new Map(asked.map(({ index }) => [index, `#${index}`])) };
    const expected = asked.map(({ index, outcome }) => `#${index}: ${outcome === "ok" ? outcome : `error ${outcome}`}`);
    expect(expected.length).toBeGreaterThan(0);
    for (const isFaithful of [true, false]) {
      const body = bodyOf(script, { loadsJunk: isFaithful, storesVariables: isFaithful, takesAllMemory: true });
      const source = ['%include "probe.inc"', ...layOut(body)].join("\n");
      const { output } = await oracle.run({ source, ...testCase.setup });
      // A call that is not INT 21h has its outcome printed by `show`.
      expect(
        output
          .replaceAll("CF=0 error=0000", "ok")
          .replaceAll("CF=1 error=", "error ")
          .match(/#\d+: .*/g),
      ).toEqual(expected);
    }
  },
);

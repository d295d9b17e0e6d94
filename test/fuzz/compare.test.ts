import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Case } from "../../src/fuzz/targets/calls/case.js";
import { pairOfImages } from "../../src/fuzz/images.js";
import { compareLogs } from "../../src/fuzz/targets/calls/run/compare.js";
import { Sides } from "../../src/fuzz/targets/calls/run/sides.js";
import { testOracle } from "../support/guests.js";

const oracle = await testOracle();
const includes = { "hook.inc": readFileSync(new URL("bugs/hook.inc", import.meta.url), "utf8") };

/** On a FreeDOS whose AH=6Ch does no more than this. */
async function runWithout6Ch(testCase: Case, instructions: string) {
  const source = `%include "hook.inc"\nonly ah, 6Ch\n${instructions}\nend_driver`;
  const bootFiles = { "BUG.SYS": { source, includes } };
  const pair = pairOfImages(oracle, { images: ["freedos", "freedos"], bootFiles, configSys: "DEVICE=BUG.SYS\n" });
  return (await (await Sides.open(pair)).run(testCase))!;
}

test.each([
  [true, "clc\njmp return", [["6C00", "ok"]]],
  [false, "stc\njmp return", [["ok", "6C00"]]],
  [true, "stc\njmp return", []],
])(
  "two kernels that lack a function diverge if they leave carry differently: %s, %j",
  async (withCarry, end, outcomes) => {
    const open = {
      kind: "call",
      fn: 0x6c,
      args: { SI: { text: "FILE1" }, BX: 2, CX: 0, DX: 0x12 },
      withCarry,
    } as const;
    const testCase = { steps: [open] };
    const [leaves, changes] = [await runWithout6Ch(testCase, "iret"), await runWithout6Ch(testCase, end)];
    const { differences, divergedAt } = compareLogs(testCase, leaves.steps, [leaves.logs[1], changes.logs[1]], true);
    expect(differences.map(({ reference, candidate }) => [reference, candidate])).toEqual(outcomes);
    expect(divergedAt).toBe(outcomes.length > 0 ? 0 : undefined);
  },
);

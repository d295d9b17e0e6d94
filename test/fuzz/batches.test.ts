import { afterAll, expect, test } from "vitest";
import { CALL_AREAS } from "../../src/contract/fuzz.js";
import type { RunBatch } from "../../src/contract/oracle.js";
import { makeCall } from "../../src/fuzz/targets/calls/case.js";
import { generateCase } from "../../src/fuzz/targets/calls/generate/generate.js";
import { pairOfImages } from "../../src/fuzz/images.js";
import { fuzz } from "../../src/fuzz/index.js";
import { compareLogs } from "../../src/fuzz/targets/calls/run/compare.js";
import { Sides } from "../../src/fuzz/targets/calls/run/sides.js";
import { createOracle } from "../../src/oracle/create.js";
import { com } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";
import { assembleBug, plantBugs } from "./planted.js";

const oracle = await createOracle({ workers: 1 });
afterAll(() => oracle.close());
const { runBatch } = oracle;

test("a case gives the same log in a batch as in a request of its own", async () => {
  const sides = await Sides.open(pairOfImages(oracle, { images: ["freedos", "freedos"] }));
  expect(sides.takesBatches).toBe(true);
  let calls = 0;
  for (let index = 0; index < 24; index++) {
    const testCase = generateCase(3, index, CALL_AREAS);
    const [batched, whole] = [(await sides.run(testCase))!, (await sides.run(testCase, { isStandalone: true }))!];
    const { differences, compared } = compareLogs(testCase, whole.steps, [whole.logs[0], batched.logs[0]], false);
    // A write past the end of a file leaves what the disk held, which is not the same.
    expect(differences.filter(({ field }) => field.group !== "data")).toEqual([]);
    calls += compared.length;
  }
  expect(calls).toBeGreaterThan(1000);
});

test.each([
  ["delete-changes-vector", makeCall(0x41, { DX: { text: "NONE" } }), { damage: "vector" }],
  ["verify-spoils-exit-code", makeCall(0x2e, { AL: 1, DL: 0 }), { ending: "terminated" }],
])("a case in a batch shows what %s leaves at the exit", async (bug, step, expected) => {
  const bootFiles = { "BUG.SYS": { base64: (await assembleBug(oracle, `edges/${bug}`)).toString("base64") } };
  const pair = pairOfImages(oracle, { images: ["freedos", "freedos"], bootFiles, configSys: "DEVICE=BUG.SYS\n" });
  expect((await (await Sides.open(pair)).run({ steps: [step] }))?.logs[1]).toMatchObject(expected);
});

test.each(["shell", "as-shell", "direct"] as const)(
  "with launch %s, each program of a batch starts afresh, and one that goes wrong has no answer",
  async (launch) => {
    const start = "times 16 nop / mov ah,19h / int 21h / mov word [8000h],8003h / inc byte [8002h]";
    const ends = ["mov dl,'x' / mov ah,2 / int 21h / mov ax,4C00h / int 21h", "mov ax,4C01h / int 21h", "jmp $"];
    const built = await Promise.all(ends.map((end) => oracle.assemble({ source: com(`${start} / ${end}`) })));
    const programs = [0, 1, 2, 0].map((index) => Buffer.from(built[index]!.base64, "base64"));
    const request = { program: { name: "A.COM", base64: built[0]!.base64 }, launch, timeLimitMs: 200 };
    const [first, ...others] = await runBatch(request, { programs, result: { start: 0x8002, endPointer: 0x8000 } }, {});
    expect([[...first!.output], first!.result.length]).toEqual([["x".charCodeAt(0)], 1]);
    expect(others).toEqual([undefined, undefined, first]);
  },
);

test("an oracle whose batches give no answers finds the same", async () => {
  const suite = await plantBugs(oracle, scratchFolder(), "freedos", ["development/seek-drops-high-word"]);
  const options = { suite, seed: 1, cases: 8, areas: ["handles" as const] };
  let batches = 0;
  const counting: RunBatch = (...args) => (batches++, runBatch(...args));
  const withBatches = await fuzz({ ...oracle, runBatch: counting }, options);
  expect([batches > 0, withBatches.findings.length]).toEqual([true, 1]);
  expect(await fuzz({ ...oracle, runBatch: async () => [] }, options)).toEqual(withBatches);
});

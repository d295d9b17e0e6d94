import { expect, test } from "vitest";
import { CALL_AREAS } from "../../src/contract/fuzz.js";
import { DOS_FUNCTIONS } from "../../src/calls/table/index.js";
import { MULTIPLEX_FUNCTIONS } from "../../src/calls/table/multiplex.js";
import { multiplex } from "../../src/fuzz/targets/calls/functions.js";
import { functionNumber, isCall } from "../../src/fuzz/targets/calls/case.js";
import { generateCase } from "../../src/fuzz/targets/calls/generate/generate.js";
import { INTERPRETER } from "../../src/fuzz/targets/calls/run/assembled.js";
import { compile } from "../../src/fuzz/targets/calls/run/compile.js";
import { LOG, ORIGIN } from "../../src/fuzz/targets/calls/run/layout.js";
import { plan } from "../../src/fuzz/targets/calls/run/plan.js";
import { ASSEMBLED } from "../../src/fuzz/targets/calls/routines/assembled.js";
import { buildInterpreter, buildRoutines } from "../../scripts/interpreter.js";

const cases = Array.from({ length: 500 }, (_, index) => generateCase(1, index, CALL_AREAS));
const calls = cases.flatMap(({ steps }) => steps.filter(isCall));

test("the interpreter and its routines are what NASM makes of their sources", async () => {
  expect(INTERPRETER.toString("hex")).toBe((await buildInterpreter()).toString("hex"));
  expect(ASSEMBLED).toEqual(await buildRoutines());
});

test("a case depends on its seed and its index alone", () => {
  expect(generateCase(1, 7, CALL_AREAS)).toEqual(cases[7]);
  expect(generateCase(2, 7, CALL_AREAS)).not.toEqual(cases[7]);
});

test("the cases call every function of the table, but those that do not come back", () => {
  const rare = ["system", "attributes", "multiplex"] as const;
  const more = Array.from({ length: 900 }, (_, index) => generateCase(1, index, rare).steps.filter(isCall));
  const made = new Set([...calls, ...more.flat()].flatMap(({ fn }) => [fn, fn >> 8]));
  const listed = [
    ...Object.keys(DOS_FUNCTIONS).map(Number),
    ...Object.keys(MULTIPLEX_FUNCTIONS).map((ax) => multiplex(Number(ax))),
  ];
  expect(listed.filter((fn) => !made.has(fn)).map(functionNumber)).toEqual(["31h", "4Ch", "4B80h"]);
});

test("no case closes or redirects standard output, and each fits below the log", () => {
  expect(calls.filter(({ fn, args }) => (fn === 0x3e && args.BX === 1) || (fn === 0x46 && args.CX === 1))).toEqual([]);
  const longest = Math.max(...cases.map(({ steps }) => compile(plan(steps), "file").length));
  expect(longest).toBeLessThanOrEqual(LOG - ORIGIN + 2);
});

test("no case makes a PSP with the direction flag set", () => {
  expect(calls.filter(({ fn, withDirection }) => (fn === 0x26 || fn === 0x55) && withDirection)).toEqual([]);
});

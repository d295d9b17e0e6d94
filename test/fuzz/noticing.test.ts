import { expect, test } from "vitest";
import { cover } from "../../src/fuzz/core/cover.js";
import type { Explorable } from "../../src/fuzz/core/explorable.js";
import type { Case } from "../../src/fuzz/core/target.js";
import { CodeMap } from "../../src/fuzz/explore/code-map.js";
import { groundOf } from "../../src/fuzz/explore/grounds.js";
import { Noticing, type MeasuredQuestion } from "../../src/fuzz/explore/noticing/pass.js";
import type { Probe } from "../../src/fuzz/explore/probes.js";
import { makeCall, type Case as CallCase } from "../../src/fuzz/targets/calls/case.js";
import { exploreCalls } from "../../src/fuzz/targets/calls/explore/explorable.js";
import { askMarked, type Reference } from "../../src/fuzz/targets/reference.js";
import { testOracle } from "../support/guests.js";

const SLOW = { timeout: 300_000 };
const oracle = await testOracle();
const reference: Reference = { oracle, image: "freedos", call: {}, variations: [(request) => request] };
const code = await CodeMap.open(reference);

/** A step is a line of a program that ends by printing AX. */
type Lines = Case & { steps: string[] };
const sourceOf = ({ steps }: Lines): string => ['%include "probe.inc"', ...steps, 'show "got", ax', ""].join("\n");
const CLOSE = "dos 3Eh, bx=99";
const FORGET = "mov ax, 6";
const [SILENT, TELLING] = [{ steps: [CLOSE, FORGET] }, { steps: [CLOSE, "nop", "nop"] }];

const lines = {
  batchSize: 1,
  generate: () => SILENT,
  mutate: ({ steps }: Lines) => ({ steps: steps.filter((step) => step !== FORGET) }),
  withoutOrphans: (steps: string[]) => steps,
  simplerCases: () => [],
  observe: async () => [],
  write: async (testCase: Lines) => ({ name: "close", source: sourceOf(testCase), extension: "asm" as const }),
};

async function questionOf(testCase: Lines): Promise<MeasuredQuestion> {
  const request = { source: sourceOf(testCase) };
  return { request, features: code.featuresOf((await askMarked(reference, request, "program")).marks) };
}

/** Gives the sources that are kept, where only the ways of the call are looked at. */
async function distil(
  given: object,
  cases: Lines[],
  suite: Lines[] = [],
  jobs = 1,
  searched: Lines[] = [],
): Promise<string[]> {
  const target = given as Explorable<Case>;
  const questions = await Promise.all([{ steps: [FORGET] }, ...suite].map(questionOf));
  const known = new Set(questions.flatMap(({ features }) => features));
  const plain = new Set(questions[0]!.features);
  const ways = (await questionOf(SILENT)).features.filter((way) => code.isWay(way) && !plain.has(way)).length;
  const noticing = new Noticing(reference, code, { seed: 1, jobs, ways, isOver: () => false });
  const ground = noticing.watch(groundOf(reference, code, { target, share: 1, caseMs: 1 }, []), target);
  for (const one of searched) ground.onSearched?.({ case: one, features: [...(await questionOf(one)).features] });
  const probes = (await Promise.all(cases.map((one) => ground.confirm({ case: one, features: [] })))) as Probe[];
  const all = await noticing.run(questions, probes, new Set(cover(probes, known)));
  return cover(all, known).map(({ written }) => written.source);
}

test("of two probes that run the same code, the longer is kept if only its answer depends on it", SLOW, async () => {
  expect(await distil(lines, [SILENT, TELLING])).toEqual([sourceOf(TELLING)]);
});

test("a probe that notices is bred where there is none, with any number of jobs", SLOW, async () => {
  const changesWith = async (cases: Lines[]) =>
    cases.map(({ steps }) => steps.includes(CLOSE) && !steps.includes(FORGET));
  for (const jobs of [1, 3]) {
    expect(await distil({ ...lines, changesWith }, [SILENT], [], jobs, [SILENT])).toEqual([
      sourceOf({ steps: [CLOSE] }),
    ]);
  }
});

test("a probe that notices is cut from a case of the search, where no mutant would do", SLOW, async () => {
  const changesWith = async (cases: Lines[]) => cases.map(({ steps }) => steps.at(-1) === CLOSE);
  const target = { ...lines, mutate: () => SILENT, changesWith };
  expect(await distil(target, [SILENT], [], 1, [{ steps: [FORGET, CLOSE] }])).toEqual([sourceOf({ steps: [CLOSE] })]);
});

test("nothing is added for what the suite notices already", SLOW, async () => {
  expect(await distil(lines, [SILENT, TELLING], [{ steps: [CLOSE] }])).toEqual([]);
});

test("a jump that is forced in a batch changes its answers, and no later ones", SLOW, async () => {
  const calls = exploreCalls(reference, ["handles"]);
  const closing: CallCase = { steps: [makeCall(0x3e, { BX: 99 })] };
  const [observed] = await calls.observe([closing]);
  const against = code.jumpsAgainst(observed!.marks);
  const jumps = code.featuresOf(observed!.marks).flatMap((way) => (code.isWay(way) ? against(way)! : []));
  const changes = [];
  for (const jump of jumps.slice(0, 12)) changes.push(...(await calls.changesWith!([closing], () => jump)));
  expect(changes).toContain(true);
  expect(await calls.observe([closing])).toEqual([observed]);
});

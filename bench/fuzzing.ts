import pMap from "p-map";
import { chunks } from "../src/fuzz/core/turns.js";
import { isCall, withoutOrphans, type Case } from "../src/fuzz/targets/calls/case.js";
import { generateCase } from "../src/fuzz/targets/calls/generate/generate.js";
import { pairOfImages } from "../src/fuzz/images.js";
import { bodyOf } from "../src/fuzz/targets/calls/probe/body.js";
import { layOut } from "../src/fuzz/targets/calls/probe/syntax.js";
import { Sides, type CaseRun } from "../src/fuzz/targets/calls/run/sides.js";
import { BATCH_CASES } from "../src/fuzz/targets/calls/target.js";
import { plantBugs } from "../test/fuzz/planted.js";
import { expectEqual, figure, interleave, type Row } from "./measure.js";
import { library, type Setting } from "./setting.js";

const SEQUENCE = { calls: 14, inATurn: 96 };
const TURNS = { rounds: 5, warmUp: 2 };
const IN_FLIGHT = { concurrency: 3 };
const SECONDS = 20;
const GOAL = { ratio: 10, callsASecond: 3000 };

export async function fuzzing(setting: Setting): Promise<Row[]> {
  return [await againstAssembling(setting), await callsASecond(setting)];
}

/** The same short sequences, in batches for the interpreter and as probes that print each outcome. No source comes twice. */
async function againstAssembling({ oracle, image }: Setting): Promise<Row> {
  const sides = await Sides.open(pairOfImages(oracle, { images: [image, image] }));
  const count = SEQUENCE.inATurn * (TURNS.rounds + TURNS.warmUp);
  const cases = Array.from({ length: count }, (_, index) => shortCase(index));
  const sources = await pMap(cases, async (testCase) => sourceOf((await sides.run(testCase))!), IN_FLIGHT);
  const interpret = async (batch: Case[]): Promise<void> => {
    for (const run of await sides.runAll(batch)) expectEqual("differences", run?.differences.length, 0);
  };
  const assemble = async (source: string): Promise<void> => {
    const { agree } = await oracle.diff({ images: [image, image], source, kit: "1" });
    expectEqual("agreement", agree, true);
  };
  const { interpreted, assembled } = await interleave(
    {
      interpreted: () => pMap(chunks(cases.splice(0, SEQUENCE.inATurn), BATCH_CASES), interpret, IN_FLIGHT),
      assembled: () => pMap(sources.splice(0, SEQUENCE.inATurn), assemble, IN_FLIGHT),
    },
    TURNS,
  );
  const rate = (ms: number): string => figure((1000 * SEQUENCE.inATurn) / ms);
  return {
    work: `fuzzing, ${SEQUENCE.calls} file calls on both sides, against assembling each with kit 1`,
    measured: `${figure(assembled / interpreted)}× (${rate(interpreted)} cases a second against ${rate(assembled)})`,
    goal: `${GOAL.ratio}×`,
    isMet: assembled / interpreted >= GOAL.ratio,
  };
}

async function callsASecond({ oracle, image, folder }: Setting): Promise<Row> {
  const suite = await plantBugs(oracle, folder("fuzzing"), image, ["nothing"]);
  const start = performance.now();
  const { calls, cases, findings } = await library.fuzz(oracle, { suite, seed: 1, seconds: SECONDS });
  const seconds = (performance.now() - start) / 1000;
  expectEqual("findings", findings.length, 0);
  return {
    work: `fuzz for ${SECONDS} s, all areas, against a driver that does nothing`,
    measured: `${figure(calls / seconds)} compared DOS calls a second, in ${figure(cases / seconds)} cases`,
    goal: String(GOAL.callsASecond),
    isMet: calls / seconds >= GOAL.callsASecond,
  };
}

function shortCase(index: number): Case {
  const { steps } = generateCase(1, index, ["handles", "directories", "attributes"]);
  return { steps: withoutOrphans(steps.filter(isCall).slice(0, SEQUENCE.calls)) };
}

function sourceOf(run: CaseRun): string {
  const outcome = {
    index: 0,
    fn: 0,
    field: { group: "outcome", name: "outcome" } as const,
    reference: "",
    candidate: "",
  };
  const labels = new Map(run.compared.map((index) => [index, `call ${index}`]));
  const body = bodyOf(
    { run, shown: [outcome], labels },
    { loadsJunk: false, takesAllMemory: false, storesVariables: true },
  );
  return ['%include "probe.inc"', ...layOut(body)].join("\n");
}

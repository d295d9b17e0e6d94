import type { Oracle } from "../../contract/oracle.js";
import type { Transcript } from "../../contract/transcript.js";
import { askReference, type AskOptions } from "../../suite/ask-reference.js";
import type { Suite, SuiteCase } from "../../suite/load.js";
import { marked } from "../../suite/marked.js";
import type { Feature } from "../core/cover.js";
import type { Explorable } from "../core/explorable.js";
import type { Case } from "../core/target.js";
import type { CodeMap } from "./code-map.js";
import type { MeasuredQuestion } from "./noticing/pass.js";
import { readOutcomes } from "./outcome-comment.js";
import { scopeOf } from "./probes.js";

export interface Start<Seed> {
  /** What the suite reaches already. */
  known: Set<Feature>;
  /** What `seedsOf` has made of each of its cases. */
  seeds: Seed[];
  questions: MeasuredQuestion[];
  warnings: string[];
}

/** Asks each of the suite's cases, with its calls traced. */
export async function measureSuite<Seed>(
  oracle: Oracle,
  suite: Suite,
  code: CodeMap,
  options: AskOptions,
  seedsOf: (...asked: Parameters<NonNullable<Explorable<Case>["seedsOf"]>>) => Seed,
): Promise<Start<Seed>> {
  const known = new Set<Feature>([...readOutcomes(suite), ...code.ofPlainBoot]);
  const reachedBy = new WeakMap<Transcript, number[]>();
  const questions = new Map<SuiteCase, MeasuredQuestion>();
  const marking: Oracle = {
    ...oracle,
    async run(request, call = {}): Promise<Transcript> {
      const traced = { ...request, trace: {}, debug: { calls: true, postMortem: false } };
      const { result, marks } = await marked({ from: scopeOf(request) }, call, (each) => oracle.run(traced, each));
      reachedBy.set(result, code.featuresOf(marks));
      for (const feature of [...reachedBy.get(result)!, ...(await code.featuresOfBoot(request))]) known.add(feature);
      return result;
    },
  };
  const results = await askReference<Seed[] | string>(marking, suite, suite.cases, options, {
    async answered(testCase, { request, transcript }) {
      const features = reachedBy.get(transcript)!.filter((feature) => code.isWay(feature));
      questions.set(testCase, { request, masks: testCase.masks, features });
      return [seedsOf(request, transcript)];
    },
    refused: ({ file }, { message }) => `${file} could not be asked, so what it reaches does not count. ${message}`,
  });
  return {
    known,
    questions: suite.cases.flatMap((testCase) => questions.get(testCase) ?? []),
    seeds: results.flatMap((one) => (typeof one === "string" ? [] : one)),
    warnings: results.filter((one) => typeof one === "string"),
  };
}

import { refusal } from "../contract/errors.js";
import type { CandidateCoverage, CoverageReport } from "../contract/coverage.js";
import { isLocal, type Oracle } from "../contract/oracle.js";
import { dosPath } from "../disk/names.js";
import { Reached } from "../observe/coverage/reached.js";
import { countsOf, detailsOf } from "../observe/coverage/summary.js";
import { askReference, type AskOptions } from "./ask-reference.js";
import { afterBuild } from "./build.js";
import type { AnsweredRequest, Candidate } from "./candidates/candidate.js";
import { openCandidate } from "./candidates/open.js";
import { eachBootOnce, SURVEY } from "./coverage-boots.js";
import { FunctionTally } from "./coverage-functions.js";
import { readLines } from "./coverage-lines.js";
import { displayPath } from "./layout.js";
import { loadSuite, type Suite } from "./load.js";
import { marked } from "./marked.js";

export interface CoverageOptions extends Omit<AskOptions, "filter"> {
  /** With false, the suite's `build` is not run first. */
  build?: boolean;
}

/** Builds, and asks every case with the emulator's marks on. Whether a case passes makes no difference. */
export async function measureCoverage(
  oracle: Oracle,
  suite: Pick<Suite, "folder" | "config">,
  options: CoverageOptions = {},
): Promise<CoverageReport> {
  if (!isLocal(oracle)) throw refusal("Coverage is measured on this host alone. Run it without a server.");
  const { folder, config } = suite;
  const measure = async (): Promise<CoverageReport> =>
    measureBuilt(oracle, { ...loadSuite(folder, config), config }, options);
  return options.build === false ? measure() : afterBuild(suite, measure, options.signal);
}

async function measureBuilt(oracle: Oracle, suite: Suite, options: AskOptions): Promise<CoverageReport> {
  const image = suite.config.reference;
  const survey = await marked({ from: "boot", withFiles: true }, { signal: options.signal }, async (call) => {
    const request = { ...SURVEY, image };
    return { request, call, transcript: await oracle.run(request, call) };
  });
  const reference = new Reached(survey.marks);
  const own = await surveyCandidate(oracle, suite, survey.result);
  const functions = new FunctionTally();
  const [referenceScope, candidateScope] = [eachBootOnce(), eachBootOnce()];

  const marking: Oracle = {
    ...oracle,
    async run(request, call = {}) {
      const traced = { ...request, trace: true, debug: { calls: true, postMortem: false } };
      const { result, marks } = await marked(referenceScope(request), call, (each) => oracle.run(traced, each));
      reference.add(marks);
      return result;
    },
  };
  const notCounted = await askReference<CoverageReport["notCounted"]>(marking, suite, suite.cases, options, {
    async answered({ file }, asked) {
      functions.add(asked.transcript);
      if (!own) return [];
      const request = { ...asked.request, debug: { postMortem: false } };
      const { result, marks } = await marked(candidateScope(asked.request), asked.call, (call) =>
        own.candidate.ask({ ...asked, request, call }),
      );
      own.reached.add(marks);
      return result.status === "answered" ? [] : [{ file, side: "candidate", reason: result.reason }];
    },
    refused: ({ file }, { message }) => [{ file, side: "reference", reason: message }],
  });
  return {
    format: 1,
    suite: displayPath(suite.folder),
    cases: suite.cases.length,
    reference: { image, ...countsOf(reference) },
    ...(own && { candidate: own.summarize() }),
    functions: functions.list(),
    notCounted: notCounted.flat(),
  };
}

/** A candidate with boot files is those files, and any other is all that its boot reads. A host program has no marks. */
async function surveyCandidate(
  oracle: Oracle,
  suite: Suite,
  asked: AnsweredRequest,
): Promise<{ candidate: Candidate; reached: Reached; summarize(): CandidateCoverage } | undefined> {
  const given = suite.config.candidate;
  if (typeof given === "object" && "command" in given) return undefined;
  const candidate = await openCandidate(oracle, suite);
  if (!candidate) return undefined;
  const { result, marks } = await marked({ from: "boot", withFiles: true }, asked.call, (call) =>
    candidate.ask({ ...asked, call }),
  );
  if (!marks.files && result.status !== "answered") throw refusal(`The candidate cannot be run: ${result.reason}`);
  const config = typeof given === "object" ? given : undefined;
  const names = config && "bootFiles" in config ? Object.keys(config.bootFiles).map((name) => dosPath(name)) : [];
  const files = (marks.files ?? []).filter(({ path }) => names.length === 0 || names.includes(path));
  const reached = new Reached(marks, files);
  const lines = readLines(suite.folder, config?.symbols, files);
  return { candidate, reached, summarize: () => detailsOf(reached, lines) };
}

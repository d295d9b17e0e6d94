import { settingOf } from "../compare/calls.js";
import type { FailureFacts } from "../compare/failure.js";
import { withExitCalls } from "../compare/requirement.js";
import type { CaseResult, CheckReport, Shard } from "../contract/check.js";
import type { Oracle } from "../contract/oracle.js";
import { describeFailure } from "../report/failure-text.js";
import { sha256 } from "../support/hash.js";
import { askReference, selectCases, type AskOptions } from "./ask-reference.js";
import type { AnsweredRequest } from "./candidates/candidate.js";
import { openCandidate, type CandidateOwner } from "./candidates/open.js";
import { checkCandidate, withObservations, type Verdict } from "./check-candidate.js";
import { checkRecording, needsRecording } from "./check-recording.js";
import { reportOf, type Checked, type Findings } from "./check-report.js";
import { checkReference } from "./check-run.js";
import { displayPath } from "./layout.js";
import type { Suite, SuiteCase } from "./load.js";
import { caveatsOfAnswer } from "./recording.js";

export interface CheckOptions extends AskOptions {
  /** Asks the cases in the order that this seed gives. */
  shuffle?: string;
  /** Shows the first DOS call that differs at all, in each case that the candidate fails. */
  trace?: boolean;
  /** Starts no further case once one has failed. */
  bail?: boolean;
  /** Gives each result its `seconds`. */
  timed?: boolean;
  /** Gives each result its `details`, for the report page. */
  details?: boolean;
  /** Asks only this part of the suite. `out` names the file to write for `mergeShards`. */
  shard?: Shard & { out?: string };
  /** The suite whose candidate is asked. Default: the one being checked. */
  candidateOf?: CandidateOwner;
}

/** Asks every case again: the reference must still give its recording, and the candidate must give it too. */
export async function checkSuite(oracle: Oracle, suite: Suite, options: CheckOptions = {}): Promise<CheckReport> {
  const { filter, shard, shuffle: seed, details, timed } = options;
  const ask = (cases: SuiteCase[], isSaved = false): Promise<Findings> =>
    askCases(oracle, suite, cases, { ...options, details: details || isSaved, timed: timed || isSaved });
  const report = shard
    ? await (await import("./shards/check.js")).checkShard(oracle, suite, { ...options, shard }, ask)
    : reportOf(suite, await ask(selectCases(suite, filter)));
  return { ...report, ...(seed !== undefined && { seed }) };
}

async function askCases(oracle: Oracle, suite: Suite, cases: SuiteCase[], options: CheckOptions): Promise<Findings> {
  const { filter, shuffle: seed, trace, bail, timed, candidateOf = suite } = options;
  const folder = displayPath(suite.folder);
  const candidate = await openCandidate(oracle, candidateOf);
  const detailing = options.details ? await import("./details/index.js") : undefined;
  const failed = (file: string, facts: FailureFacts): CaseResult => ({ file, failure: describeFailure(facts, folder) });

  async function judge(testCase: SuiteCase, asked: AnsweredRequest): Promise<[Checked, Verdict?]> {
    const { file } = testCase;
    const problem = await checkRecording(oracle, suite, testCase, asked);
    const unfit = checkReference(testCase, asked);
    // A run that cannot be recorded must be mended first, but another image or machine may be why it ends so.
    if (problem && !(unfit && needsRecording(problem))) return [failed(file, { about: "recording", ...problem })];
    if (unfit) return [failed(file, unfit)];
    const caveats = caveatsOfAnswer(asked.transcript);
    const verdict = candidate ? await checkCandidate(oracle, candidate, asked, suite, testCase) : {};
    const { failure, accepted, answer } = verdict;
    const setting = trace && answer ? settingOf(asked.request, asked.transcript, answer) : undefined;
    const result: Checked = {
      file,
      ...(accepted && { accepted }),
      ...(caveats.length > 0 && { caveats }),
      ...(failure && { failure: describeFailure(failure, folder, setting) }),
      ...(answer?.drivesUsed && { drives: [asked.transcript.drivesUsed ?? [], answer.drivesUsed] }),
    };
    return [result, verdict];
  }

  const checked = await askReference<Checked>(
    oracle,
    suite,
    seed === undefined ? cases : shuffled(cases, seed),
    options,
    {
      adapt: (request) =>
        candidate
          ? withObservations(request, false)
          : withExitCalls({ ...request, debug: { postMortem: false, ...(detailing && { calls: true }) } }),
      async answered(testCase, asked) {
        const [result, verdict] = await judge(testCase, asked);
        const details = await detailing?.detailsOf({ oracle, candidate, suite, testCase, asked, verdict });
        return { ...result, ...(details && { details }) };
      },
      refused: (testCase, error) => ({
        ...failed(testCase.file, { about: "case", error }),
        ...(detailing && { details: detailing.questionOf(suite, testCase) }),
      }),
      finish: (result, seconds) => (timed ? { ...result, seconds } : result),
      isLast: ({ failure }) => Boolean(bail && failure),
    },
  );
  return {
    checked,
    bootUses: [candidate?.bootUse?.() ?? []].flat(),
    candidate: candidateOf.config.candidate,
    isWhole: candidateOf === suite && checked.length === suite.cases.length,
    partial: filter !== undefined || checked.length < cases.length,
  };
}

function shuffled(cases: SuiteCase[], seed: string): SuiteCase[] {
  const keyed = cases.map((testCase) => ({ testCase, key: sha256(`${seed}\0${testCase.file}`) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ testCase }) => testCase);
}

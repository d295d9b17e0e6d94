import type { Oracle } from "../contract/oracle.js";
import { sha256 } from "../support/hash.js";
import { askReference, selectCases, type AskOptions } from "./ask-reference.js";
import { openCandidate, type CandidateOwner } from "./candidates/open.js";
import { checkCandidate } from "./check-candidate.js";
import { checkRecording } from "./check-recording.js";
import { badCase, EMPTY_SUITE, orphanFailure, type Failure } from "./failure.js";
import { CONFIG_FILE, displayPath } from "./layout.js";
import type { Suite, SuiteCase } from "./load.js";
import { countFirstCalls, scoreByFolder, type CaseResult, type FirstCall, type FolderScore } from "./progress.js";

export interface CheckOptions extends AskOptions {
  /** Asks the cases in the order that this seed gives. */
  shuffle?: string;
  /** Shows the first DOS call that differs in each case that the candidate fails. */
  trace?: boolean;
  /** The suite whose candidate is asked. Default: the one being checked. */
  candidateOf?: CandidateOwner;
}

export interface CheckReport {
  format: 1;
  suite: string;
  reference: string;
  /** False when the suite has no candidate, so that only the reference was asked. */
  candidate: boolean;
  ok: boolean;
  /** Of `results`. A recording whose case is gone counts as a case that failed. */
  passed: number;
  total: number;
  /** How many cases a filter passed over. */
  notAsked: number;
  partial: boolean;
  seed?: string;
  results: CaseResult[];
  /** The score of each folder that has cases. */
  folders?: FolderScore[];
  /** The DOS functions in which the candidate's failures first differ, most first. */
  firstCalls?: FirstCall[];
  /** Reasons to doubt that the candidate is what its owner means to test. */
  warnings?: string[];
}

/** Asks every case again: the reference must still give its recording, and the candidate must give it too. */
export async function checkSuite(oracle: Oracle, suite: Suite, options: CheckOptions = {}): Promise<CheckReport> {
  const { filter, shuffle: seed, trace = false, candidateOf = suite } = options;
  const cases = selectCases(suite, filter);
  const candidate = await openCandidate(oracle, candidateOf);
  const order = seed === undefined ? cases : shuffled(cases, seed);
  const asked = await askReference<CaseResult>(oracle, suite, order, options, {
    async answered(testCase, asked) {
      const failure =
        (await checkRecording(oracle, suite, testCase, asked)) ??
        (candidate && (await checkCandidate(oracle, candidate, asked, trace)));
      return { file: testCase.file, ...(failure && { failure }) };
    },
    refused: ({ file }, error) => ({ file, failure: badCase(error) }),
  });
  const results = withUnused(asked, candidate?.whyUnused());
  results.push(...suite.orphans.map((file) => ({ file, failure: orphanFailure(file) })));
  const folders = scoreByFolder(results);
  if (cases.length === 0) results.push({ file: CONFIG_FILE, failure: { kind: "empty-suite", message: EMPTY_SUITE } });
  const passed = results.filter(({ failure }) => !failure).length;
  return {
    format: 1,
    suite: displayPath(suite.folder),
    reference: suite.config.reference,
    candidate: candidate !== undefined,
    ok: passed === results.length,
    passed,
    total: cases.length + suite.orphans.length,
    notAsked: suite.cases.length - cases.length,
    partial: filter !== undefined,
    ...(seed !== undefined && { seed }),
    results,
    folders,
    firstCalls: countFirstCalls(results),
    warnings: candidate?.warnings() ?? [],
  };
}

/** What a DOS answers without the code under test is no verdict on that code, whether it agrees or not. */
function withUnused(results: CaseResult[], message: string | undefined): CaseResult[] {
  if (message === undefined) return results;
  const failure: Failure = { kind: "candidate-unused", message };
  return results.map((one) => (one.failure && one.failure.kind !== "candidate-differs" ? one : { ...one, failure }));
}

function shuffled(cases: SuiteCase[], seed: string): SuiteCase[] {
  const keyed = cases.map((testCase) => ({ testCase, key: sha256(`${seed}\0${testCase.file}`) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ testCase }) => testCase);
}

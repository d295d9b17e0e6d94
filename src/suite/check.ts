import { settingOf } from "../compare/calls.js";
import type { FailureFacts } from "../compare/failure.js";
import { withExitCalls } from "../compare/requirement.js";
import { scoreByFolder } from "../compare/scores.js";
import type { CaseResult, CheckReport, Failure } from "../contract/check.js";
import type { Oracle } from "../contract/oracle.js";
import { describeCause } from "../report/cause-text.js";
import { describeFailure } from "../report/failure-text.js";
import { sha256 } from "../support/hash.js";
import { askReference, selectCases, type AskOptions } from "./ask-reference.js";
import { openCandidate, type CandidateOwner } from "./candidates/open.js";
import { checkCandidate, withObservations } from "./check-candidate.js";
import { checkRecording } from "./check-recording.js";
import { checkReference } from "./check-run.js";
import { CONFIG_FILE, displayPath, roleOf } from "./layout.js";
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
  /** The suite whose candidate is asked. Default: the one being checked. */
  candidateOf?: CandidateOwner;
}

interface Checked extends CaseResult {
  /** Those that the reference used, and those that the candidate did. */
  drives?: [reference: string[], candidate: string[]];
}

const NEEDS_RECORDING = ["missing", "case-changed"];

/** Asks every case again: the reference must still give its recording, and the candidate must give it too. */
export async function checkSuite(oracle: Oracle, suite: Suite, options: CheckOptions = {}): Promise<CheckReport> {
  const { filter, shuffle: seed, trace, bail, timed, candidateOf = suite } = options;
  const folder = displayPath(suite.folder);
  const cases = selectCases(suite, filter);
  const candidate = await openCandidate(oracle, candidateOf);
  const failed = (file: string, facts: FailureFacts): CaseResult => ({ file, failure: describeFailure(facts, folder) });

  const checked = await askReference<Checked>(
    oracle,
    suite,
    seed === undefined ? cases : shuffled(cases, seed),
    options,
    {
      adapt: (request) =>
        candidate ? withObservations(request, false) : withExitCalls({ ...request, debug: { postMortem: false } }),
      async answered(testCase, asked) {
        const { file } = testCase;
        const problem = await checkRecording(oracle, suite, testCase, asked);
        const unfit = checkReference(testCase, asked);
        // A run that cannot be recorded must be mended first, but another image or machine may be why it ends so.
        if (problem && !(unfit && NEEDS_RECORDING.includes(problem.problem)))
          return failed(file, { about: "recording", ...problem });
        if (unfit) return failed(file, unfit);
        const caveats = caveatsOfAnswer(asked.transcript);
        const { failure, accepted, answer } = candidate
          ? await checkCandidate(oracle, candidate, asked, suite, testCase)
          : {};
        const setting = trace && answer ? settingOf(asked.request, asked.transcript, answer) : undefined;
        return {
          file,
          ...(accepted && { accepted }),
          ...(caveats.length > 0 && { caveats }),
          ...(failure && { failure: describeFailure(failure, folder, setting) }),
          ...(answer?.drivesUsed && { drives: [asked.transcript.drivesUsed ?? [], answer.drivesUsed] }),
        };
      },
      refused: ({ file }, error) => failed(file, { about: "case", error }),
      finish: (result, seconds) => (timed ? { ...result, seconds } : result),
      isLast: ({ failure }) => Boolean(bail && failure),
    },
  );
  const ranNothing = candidate?.whyUnused?.({ isWhole: false });
  const unused = candidate?.whyUnused?.({ isWhole: candidateOf === suite && checked.length === suite.cases.length });
  const results = blameDrives(checked).map((result) => withUnused(result, result.failure ? ranNothing : unused));
  results.push(...suite.orphans.map((file) => failed(file, { about: "orphan", role: roleOf(file)?.role })));
  const folders = scoreByFolder(results);
  if (cases.length === 0) results.push(failed(CONFIG_FILE, { about: "empty-suite" }));
  const passed = results.filter(({ failure }) => !failure).length;
  return {
    format: 1,
    suite: folder,
    reference: suite.config.reference,
    candidate: candidate !== undefined,
    ok: passed === results.length,
    passed,
    accepted: results.filter(({ accepted }) => accepted).length,
    total: checked.length + suite.orphans.length,
    notAsked: suite.cases.length - checked.length,
    partial: filter !== undefined || checked.length < cases.length,
    ...(seed !== undefined && { seed }),
    results,
    folders,
  };
}

/**
 * A drive that the candidate has used in no case is what each case on that drive needs first, whichever call fails,
 * unless that call fails in the same way without the drive.
 */
function blameDrives(checked: Checked[]): CaseResult[] {
  const used = new Set(checked.flatMap(({ drives }) => drives?.[1] ?? []));
  // A kernel that buffers more than the reference does may need no sector of its boot drive.
  const missing = (drives: Checked["drives"]): string | undefined =>
    drives?.[0].find((name) => name !== "C" && !used.has(name));
  const elsewhere = new Set(
    checked.flatMap(({ drives, failure }) => (failure?.firstCall && !missing(drives) ? failure.cause : [])),
  );
  return checked.map(({ drives, ...result }) => {
    const drive = missing(drives);
    if (result.failure?.kind !== "candidate-differs" || drive === undefined || elsewhere.has(result.failure.cause))
      return result;
    const { firstCall, ...failure } = result.failure;
    return { ...result, failure: { ...failure, cause: describeCause({ kind: "drive", drive }) } };
  });
}

/** No case passes while a file is unused. A difference still stands if some of the candidate's code ran. */
function withUnused(result: CaseResult, message: string | undefined): CaseResult {
  const { accepted, ...rest } = result;
  const isVerdict = !result.failure || ["candidate-differs", "bad-acceptance"].includes(result.failure.kind);
  if (message === undefined || !isVerdict) return result;
  const failure: Failure = { kind: "candidate-unused", message };
  return { ...rest, failure };
}

function shuffled(cases: SuiteCase[], seed: string): SuiteCase[] {
  const keyed = cases.map((testCase) => ({ testCase, key: sha256(`${seed}\0${testCase.file}`) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ testCase }) => testCase);
}

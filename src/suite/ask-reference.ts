import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import pMap, { pMapSkip } from "p-map";
import { OracleError, refusal } from "../contract/errors.js";
import type { CallOptions, Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import type { Provenance, Transcript } from "../contract/transcript.js";
import type { AnsweredRequest } from "./candidates/candidate.js";
import { recordedProvenance, requestWithoutRecording, withRecordedKit } from "./case-request.js";
import { asCaseError } from "./errors.js";
import { withFixtures } from "./fixtures.js";
import type { Suite, SuiteCase } from "./load.js";

export interface AskOptions {
  /** Only the cases whose file has this in its path. */
  filter?: string;
  /** The most calls in flight. Default: one more than there are cores. */
  jobs?: number;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface CaseHandler<Result> {
  /** Gives what the reference is asked in place of the case's own request. */
  adapt?(request: Request): Request;
  answered(testCase: SuiteCase, asked: AnsweredRequest): Promise<Result>;
  refused(testCase: SuiteCase, error: OracleError): Result;
  /** Gives the last word on a result, which took so long. */
  finish?(result: Result, seconds: number): Result;
  /** Whether no further case is to be started. */
  isLast?(result: Result): boolean;
}

/** Puts each case to the reference, a few at a time. The results are in the order of `cases`. */
export async function askReference<Result>(
  oracle: Oracle,
  suite: Suite,
  cases: SuiteCase[],
  { jobs = availableParallelism() + 1, signal, onProgress }: AskOptions,
  handler: CaseHandler<Result>,
): Promise<Result[]> {
  const recorded = new Map(cases.map((testCase) => [testCase, recordedProvenance(suite, testCase)]));
  return withFixtures(suite, (overlay) => {
    // A signal of our own, since every call in flight listens to it and Node warns at the eleventh.
    const call = { overlay, signal: signal && AbortSignal.any([signal]) };
    if (call.signal) setMaxListeners(0, call.signal);
    let done = 0;
    let isOver = false;
    const run = (request: Request): Promise<Transcript> => oracle.run(handler.adapt?.(request) ?? request, call);
    const ask = async (testCase: SuiteCase): Promise<Result | typeof pMapSkip> => {
      if (isOver) return pMapSkip;
      const began = performance.now();
      const result = await askCase(run, suite, testCase, recorded.get(testCase), call)
        .then((asked) => handler.answered(testCase, asked))
        .catch((error: unknown) => handler.refused(testCase, asCaseError(error)));
      onProgress?.(++done, cases.length);
      isOver ||= handler.isLast?.(result) ?? false;
      return handler.finish?.(result, (performance.now() - began) / 1000) ?? result;
    };
    return pMap(cases, ask, { concurrency: jobs }) as Promise<Result[]>;
  });
}

export function selectCases({ cases }: Suite, filter: string | undefined): SuiteCase[] {
  if (filter === undefined) return cases;
  const selected = cases.filter(({ file }) => file.toLowerCase().includes(filter.toLowerCase()));
  if (selected.length === 0) throw refusal(`No case has "${filter}" in its path. Give another filter.`);
  return selected;
}

/** Asks with the kit of the recording, but a case that has changed since may use all that today's kit has. */
async function askCase(
  run: (request: Request) => Promise<Transcript>,
  suite: Suite,
  testCase: SuiteCase,
  recorded: Provenance | undefined,
  call: CallOptions,
): Promise<AnsweredRequest> {
  const ask = async (request: Request): Promise<AnsweredRequest> => ({
    request,
    call,
    transcript: await run(request),
  });
  const request = await requestWithoutRecording(suite, testCase);
  const withKit = withRecordedKit(request, recorded);
  if (withKit === request) return ask(request);
  const isRecorded = ({ transcript }: AnsweredRequest): boolean =>
    transcript.provenance.requestSha256 === recorded?.requestSha256;
  const kept = await ask(withKit).catch(asCaseError);
  if (!(kept instanceof OracleError) && isRecorded(kept)) return kept;
  const fresh = await ask(request);
  // The case has not changed, so the error is about its kit.
  if (kept instanceof OracleError && isRecorded(fresh)) throw kept;
  return fresh;
}

import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import pMap from "p-map";
import { OracleError } from "../contract/errors.js";
import type { CallOptions, Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import type { Provenance } from "../contract/transcript.js";
import type { AnsweredRequest } from "./candidates/candidate.js";
import { recordedProvenance, requestWithoutRecording, withRecordedKit } from "./case-request.js";
import { asCaseError, refusal } from "./errors.js";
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
  answered(testCase: SuiteCase, asked: AnsweredRequest): Promise<Result>;
  refused(testCase: SuiteCase, error: OracleError): Result;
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
    const ask = async (testCase: SuiteCase): Promise<Result> => {
      try {
        return await handler.answered(testCase, await askCase(oracle, suite, testCase, recorded.get(testCase), call));
      } catch (error) {
        return handler.refused(testCase, asCaseError(error));
      } finally {
        done += 1;
        onProgress?.(done, cases.length);
      }
    };
    return pMap(cases, ask, { concurrency: jobs });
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
  oracle: Oracle,
  suite: Suite,
  testCase: SuiteCase,
  recorded: Provenance | undefined,
  call: CallOptions,
): Promise<AnsweredRequest> {
  const ask = async (request: Request): Promise<AnsweredRequest> => ({
    request,
    call,
    transcript: await oracle.run(request, call),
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

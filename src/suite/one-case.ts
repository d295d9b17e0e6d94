/** What the commands that take one case by its name have in common. */
import { resolve } from "node:path";
import type { FailureFacts } from "../compare/failure.js";
import { refusal, type OracleError } from "../contract/errors.js";
import type { Oracle } from "../contract/oracle.js";
import { describeFailure } from "../report/failure-text.js";
import { indent } from "../report/finding.js";
import { askReference } from "./ask-reference.js";
import type { AnsweredRequest, Candidate } from "./candidates/candidate.js";
import { openCandidate } from "./candidates/open.js";
import { withObservations } from "./check-candidate.js";
import { CONFIG_FILE, displayPath, relativePath } from "./layout.js";
import type { Suite, SuiteCase } from "./load.js";

export interface OpenCase {
  oracle: Oracle;
  suite: Suite;
  testCase: SuiteCase;
  candidate: Candidate;
}

/** `name` is the case's path in the suite or on the host, and needs no extension. */
export async function openCase(oracle: Oracle, suite: Suite, name: string): Promise<OpenCase> {
  const testCase = findCase(suite, name);
  const candidate = await openCandidate(oracle, suite);
  if (candidate) return { oracle, suite, testCase, candidate };
  throw refusal(`The suite ${displayPath(suite.folder)} has no candidate. Name one in its ${CONFIG_FILE}.`);
}

/** Asks the reference, and hands its answer to `use`. Any refusal says that the case "cannot be" `done`. */
export async function withAnswer<Result>(
  { oracle, suite, testCase }: OpenCase,
  { done, signal }: { done: string; signal?: AbortSignal },
  use: (asked: AnsweredRequest) => Promise<Result>,
): Promise<Result> {
  const [result] = await askReference(
    oracle,
    suite,
    [testCase],
    { signal },
    {
      adapt: (request) => withObservations(request, false),
      answered: (_, asked) => use(asked),
      refused({ file }, { message }) {
        throw refusal(`${file} cannot be ${done}. ${message}`);
      },
    },
  );
  return result!;
}

export function refusalFor({ folder }: Suite, facts: FailureFacts): OracleError {
  const { message, diff } = describeFailure(facts, displayPath(folder));
  return refusal(diff ? `${message}\n${indent(diff, 2)}` : message);
}

function findCase({ folder, cases }: Suite, given: string): SuiteCase {
  for (const base of [folder, "."]) {
    const wanted = relativePath(folder, resolve(base, given.replaceAll("\\", "/"))).toLowerCase();
    const found = cases.find(({ file, name }) => wanted === file.toLowerCase() || wanted === name.toLowerCase());
    if (found) return found;
  }
  throw refusal(`The suite ${displayPath(folder)} has no case "${given}". Give its path as check prints it.`);
}

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { refusal } from "../contract/errors.js";
import { findDifferences } from "../compare/differences.js";
import type { FailureFacts } from "../compare/failure.js";
import { maskAnswers } from "../compare/masks.js";
import { MAX_REASON_LENGTH, type AcceptReport } from "../contract/check.js";
import type { OracleError } from "../contract/errors.js";
import type { Oracle } from "../contract/oracle.js";
import { parseWith } from "../contract/parse.js";
import { onHost } from "../host/files.js";
import { describeFailure } from "../report/failure-text.js";
import { indent } from "../report/finding.js";
import { differenceLines, formatPatch } from "../report/patch.js";
import { writeFileAtomic } from "../support/atomic.js";
import { acceptanceOf, formatAcceptance } from "./acceptance.js";
import { askReference } from "./ask-reference.js";
import { afterBuild } from "./build.js";
import type { AnsweredRequest, Candidate } from "./candidates/candidate.js";
import { openCandidate } from "./candidates/open.js";
import { withObservations, withoutAnswer } from "./check-candidate.js";
import { checkRecording } from "./check-recording.js";
import { checkReference, checkRun } from "./check-run.js";
import { CONFIG_FILE, displayPath, relativePath } from "./layout.js";
import { loadSuite, type Suite, type SuiteCase } from "./load.js";

export interface AcceptOptions {
  /** Why the candidate differs on purpose. */
  why: string;
  signal?: AbortSignal;
}

const NEEDS_REASON = "must say why the candidate differs on purpose";
const reasonSchema = z.object({
  why: z.string({ error: NEEDS_REASON }).trim().min(1, NEEDS_REASON).max(MAX_REASON_LENGTH),
});

/** `name` is the case's path in the suite or on the host, and needs no extension. It is looked for after the build. */
export async function acceptCase(
  oracle: Oracle,
  suite: Pick<Suite, "folder" | "config">,
  name: string,
  { why, signal }: AcceptOptions,
): Promise<AcceptReport> {
  const { folder, config } = suite;
  const options = { ...parseWith(reasonSchema, { why }), signal };
  return afterBuild(suite, () => acceptBuilt(oracle, { ...loadSuite(folder, config), config }, name, options), signal);
}

async function acceptBuilt(
  oracle: Oracle,
  suite: Suite,
  name: string,
  { why, signal }: AcceptOptions,
): Promise<AcceptReport> {
  const testCase = findCase(suite, name);
  const folder = displayPath(suite.folder);
  const candidate = await openCandidate(oracle, suite);
  if (!candidate) throw refusal(`The suite ${folder} has no candidate. Name one in its ${CONFIG_FILE}.`);
  const [result] = await askReference<Pinned | OracleError>(
    oracle,
    suite,
    [testCase],
    { signal },
    {
      adapt: (request) => withObservations(request, false),
      answered: (_, asked) => pin({ oracle, suite, testCase, candidate }, asked, why),
      refused: (_, error) => error,
    },
  );
  if (result instanceof Error) throw refusal(`${testCase.file} cannot be accepted. ${result.message}`);
  const { text, diff } = result!;
  const path = join(suite.folder, testCase.acceptance);
  onHost("write", displayPath(path), () => writeFileAtomic(path, text));
  return { format: 1, suite: folder, file: testCase.file, acceptance: testCase.acceptance, why, diff };
}

interface Pinned {
  /** Of the acceptance's file. */
  text: string;
  diff: string;
}

/** The candidate is asked twice, since an answer that does not repeat would fail the next check. */
async function pin(
  { oracle, suite, testCase, candidate }: { oracle: Oracle; suite: Suite; testCase: SuiteCase; candidate: Candidate },
  asked: AnsweredRequest,
  why: string,
): Promise<Pinned> {
  const refuse = (facts: FailureFacts): OracleError => {
    const { message, diff } = describeFailure(facts, displayPath(suite.folder));
    return refusal(diff ? `${message}\n${indent(diff, 2)}` : message);
  };
  const unfit = checkReference(testCase, asked);
  if (unfit) throw refuse(unfit);
  const problem = await checkRecording(oracle, suite, testCase, asked);
  if (problem) throw refuse({ about: "recording", ...problem });

  const ask = async (): Promise<Pinned> => {
    const reply = await candidate.ask({ ...asked, request: withObservations(asked.request, false) });
    if (reply.status !== "answered") throw refuse(withoutAnswer(reply));
    const unused = candidate.whyUnused?.({ isWhole: false });
    if (unused !== undefined) throw refusal(unused);
    const shortfall = checkRun("candidate", testCase, asked.request, reply.answer);
    if (shortfall) throw refuse(shortfall);
    const answers = maskAnswers([asked.transcript, reply.answer], testCase.masks);
    const sections = findDifferences(...answers).map(differenceLines);
    if (sections.length === 0) throw refusal(whyNeedless(suite, testCase));
    const diff = formatPatch(["recording", "candidate"], sections).trimEnd();
    return { text: formatAcceptance(acceptanceOf(why, asked.transcript, answers)), diff };
  };
  const first = await ask();
  if (first.text === (await ask()).text) return first;
  throw refusal('The candidate gave two answers to it. Make it repeatable, or cover what varies with "masks".');
}

function whyNeedless({ folder }: Suite, { acceptance }: SuiteCase): string {
  const path = join(folder, acceptance);
  return `The candidate agrees with the recording.${existsSync(path) ? ` Delete ${displayPath(path)}.` : ""}`;
}

/** `given` is the case's path in the suite or on the host, and needs no extension. */
export function findCase({ folder, cases }: Suite, given: string): SuiteCase {
  for (const base of [folder, "."]) {
    const wanted = relativePath(folder, resolve(base, given.replaceAll("\\", "/"))).toLowerCase();
    const found = cases.find(({ file, name }) => wanted === file.toLowerCase() || wanted === name.toLowerCase());
    if (found) return found;
  }
  throw refusal(`The suite ${displayPath(folder)} has no case "${given}". Give its path as check prints it.`);
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { refusal } from "../contract/errors.js";
import { findDifferences } from "../compare/differences.js";
import { maskAnswers } from "../compare/masks.js";
import { MAX_REASON_LENGTH, type AcceptReport } from "../contract/check.js";
import type { Oracle } from "../contract/oracle.js";
import { parseWith } from "../contract/parse.js";
import { onHost } from "../host/files.js";
import { differenceLines, formatPatch } from "../report/patch.js";
import { writeFileAtomic } from "../support/atomic.js";
import { acceptanceOf, formatAcceptance } from "./acceptance.js";
import { afterBuild } from "./build.js";
import type { AnsweredRequest } from "./candidates/candidate.js";
import { withObservations, withoutAnswer } from "./check-candidate.js";
import { checkRecording } from "./check-recording.js";
import { checkReference, checkRun } from "./check-run.js";
import { displayPath } from "./layout.js";
import { loadSuite, type Suite, type SuiteCase } from "./load.js";
import { openCase, refusalFor, withAnswer, type OpenCase } from "./one-case.js";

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
  const subject = await openCase(oracle, suite, name);
  const { text, diff } = await withAnswer(subject, { done: "accepted", signal }, (asked) => pin(subject, asked, why));
  const { testCase } = subject;
  const folder = displayPath(suite.folder);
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
  { oracle, suite, testCase, candidate }: OpenCase,
  asked: AnsweredRequest,
  why: string,
): Promise<Pinned> {
  const unfit = checkReference(testCase, asked);
  if (unfit) throw refusalFor(suite, unfit);
  const problem = await checkRecording(oracle, suite, testCase, asked);
  if (problem) throw refusalFor(suite, { about: "recording", ...problem });

  const ask = async (): Promise<Pinned> => {
    const reply = await candidate.ask({ ...asked, request: withObservations(asked.request, false) });
    if (reply.status !== "answered") throw refusalFor(suite, withoutAnswer(reply));
    const unused = candidate.whyUnused?.({ isWhole: false });
    if (unused !== undefined) throw refusal(unused);
    const shortfall = checkRun("candidate", testCase, asked.request, reply.answer);
    if (shortfall) throw refusalFor(suite, shortfall);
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

import { refusal } from "../contract/errors.js";
import { isLocal, type Oracle } from "../contract/oracle.js";
import { BUDGETS, type WhyReport } from "../contract/why.js";
import { openControl } from "../fuzz/fuzz.js";
import { saveFindings } from "../fuzz/save.js";
import { afterBuild } from "../suite/build.js";
import type { AnsweredRequest } from "../suite/candidates/candidate.js";
import { withObservations, withoutAnswer } from "../suite/check-candidate.js";
import { checkRecording, needsRecording } from "../suite/check-recording.js";
import { checkReference, checkRun } from "../suite/check-run.js";
import { failedCase } from "../suite/failed-case.js";
import { displayPath } from "../suite/layout.js";
import { loadSuite, type Suite } from "../suite/load.js";
import { openCase, refusalFor, withAnswer, type OpenCase } from "../suite/one-case.js";
import { findDifferences } from "../compare/differences.js";
import { maskAnswers } from "../compare/masks.js";
import { differenceLines, formatPatch } from "../report/patch.js";
import { investigate } from "../why/investigate.js";
import { Lab } from "../why/lab.js";
import { explain, type Explained } from "./causes.js";

export interface WhyOptions {
  /** Adds the first cause's probe to the suite, with the reference's answer. */
  record?: boolean;
  signal?: AbortSignal;
}

const SPENT = `The search stopped at its limit of ${BUDGETS.why.runs} runs or ${BUDGETS.why.emulatedMs / 1000} emulated seconds, with differences still to test. Make the case shorter.`;

/** `name` is the case's path in the suite or on the host, and needs no extension. It is looked for after the build. */
export async function why(
  oracle: Oracle,
  { folder, config }: Pick<Suite, "folder" | "config">,
  name: string,
  options: WhyOptions = {},
): Promise<WhyReport> {
  if (!isLocal(oracle)) throw refusal("A server runs no experiments, and why needs them. Ask without a server.");
  const run = (): Promise<WhyReport> => whyBuilt(oracle, { ...loadSuite(folder, config), config }, name, options);
  return afterBuild({ folder, config }, run, options.signal);
}

async function whyBuilt(
  oracle: Oracle,
  suite: Suite,
  name: string,
  { record, signal }: WhyOptions,
): Promise<WhyReport> {
  const subject = await openCase(oracle, suite, name);
  const { probe, ...found } = await withAnswer(subject, { done: "explained", signal }, (asked) =>
    explainCase(subject, asked),
  );
  const report: WhyReport = { format: 1, suite: displayPath(suite.folder), file: subject.testCase.file, ...found };
  if (!record || report.diff === undefined) return report;
  if (!probe)
    return { ...report, warnings: [...report.warnings, "Nothing was recorded: the first cause has no probe."] };
  const findings = [{ ...probe, alsoIn: [] }];
  const empty = { seed: 0, cases: 0, calls: 0, stoppedBy: "findings" as const, known: [], warnings: [] };
  const saved = await saveFindings(oracle, { ...empty, findings }, { suite });
  if (saved.error !== undefined) throw refusal(`The probe could not be recorded. ${saved.error}`);
  report.causes[0]!.file = saved.findings[0]!.file;
  return { ...report, warnings: [...report.warnings, ...saved.warnings] };
}

/** A case need not be recorded yet, but one whose recording the reference no longer gives is not the candidate's fault. */
async function explainCase(subject: OpenCase, asked: AnsweredRequest): Promise<Explained> {
  const { oracle, suite, testCase, candidate } = subject;
  const { masks } = testCase;
  const unfit = checkReference(testCase, asked);
  if (unfit) throw refusalFor(suite, unfit);
  const problem = await checkRecording(oracle, suite, testCase, asked);
  if (problem && !needsRecording(problem)) throw refusalFor(suite, { about: "recording", ...problem });

  const ask = async (effects?: "causes") => {
    const reply = await candidate.ask({ ...asked, request: withObservations(asked.request, false, effects) });
    if (reply.status !== "answered") throw refusalFor(suite, withoutAnswer(reply));
    return { ...reply, differences: findDifferences(...maskAnswers([asked.transcript, reply.answer], masks)) };
  };
  const first = await ask();
  if (first.differences.length === 0) {
    const shortfall = checkRun("candidate", testCase, asked.request, first.answer);
    if (shortfall) throw refusalFor(suite, shortfall);
    const unused = candidate.whyUnused?.({ isWhole: false });
    if (unused !== undefined) throw refusal(unused);
    return { causes: [], harmless: [], warnings: [] };
  }
  const hasDamage = first.differences.some((each) => each.kind === "damage");
  const { answer, differences } = hasDamage ? await ask("causes") : first;
  const { bench, answers, setting } = failedCase(subject, asked, answer, masks);
  const lab = new Lab(bench!, answers, BUDGETS.why);
  const found = answer.calls && (await investigate(lab, setting, true));
  const control = await openControl(oracle, suite);
  const pair = {
    oracle,
    reference: suite.config.reference,
    candidate,
    control,
    masks: suite.config.masks,
    call: asked.call,
  };
  const explained = await explain(pair, { found, differences, answers: lab.answers });
  return {
    ...explained,
    diff: formatPatch(["recording", "candidate"], differences.map(differenceLines)).trimEnd(),
    warnings: lab.isSpent ? [SPENT] : [],
  };
}

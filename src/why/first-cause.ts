import type { Setting } from "../calls/comparable.js";
import type { Pair } from "../calls/compare.js";
import type { CallDifference } from "../compare/calls.js";
import { findDifferences, type DetailedAnswer, type Difference, type StepEnd } from "../compare/differences.js";
import type { Cause } from "../compare/failure.js";
import { maskAnswers } from "../compare/masks.js";
import { BUDGETS } from "../contract/why.js";
import { testSuspects, type Lead } from "./bisect.js";
import { filesIn } from "./deviation.js";
import { investigate } from "./investigate.js";
import { Lab, type Bench } from "./lab.js";
import { lineUp } from "./suspects.js";
import { Traces } from "./traces.js";

export interface Failed {
  /** They have no masks on them yet. */
  answers: Pair<DetailedAnswer>;
  masks: string[];
  setting: Setting;
  /** Whether the case is a probe's source. */
  isProbe: boolean;
  /** A server runs no experiments. */
  bench?: Bench;
}

/**
 * Finds the first cause of a failure, within the budget of a check. Kernels differ in much that no program minds, so a call
 * is blamed only if an experiment shows that it matters. With no `bench`, only one straight before the runs diverge is.
 */
export async function findCause(failed: Failed): Promise<Cause> {
  const { setting, bench } = failed;
  const answers = maskAnswers(failed.answers, failed.masks);
  const [reference, candidate] = answers;
  const differences = findDifferences(...answers);
  const notRun = differences.find(
    (each) => each.kind === "step" && each.index < candidate.steps.length - 1 && isNotRun(each.values),
  );
  const hasCalls = Boolean(reference.calls && candidate.calls);
  const unexplained: Cause = { kind: "answer", difference: notRun ?? differences[0]!, hasCalls };
  const blame = (call?: CallDifference): Cause => (call ? { kind: "call", call } : unexplained);
  if (!hasCalls) return unexplained;
  const isProgram = bench && !failed.isProbe && reference.calls!.length > 0;
  if (bench && !failed.isProbe) {
    const budget = isProgram ? BUDGETS.program : BUDGETS.shell;
    const found = await investigate(new Lab(bench, failed.answers, budget), setting, false);
    const lead = found?.leads.find(({ needsProbe }) => !needsProbe);
    if (lead && isTied(lead, differences)) return blame(lead.call);
  }
  // No result of a call explains damage, or a change to a file that the reference left alone.
  const [first] = differences;
  if (first?.kind === "damage" || (first?.kind === "file-effect" && !first.reference)) return unexplained;
  if (failsToStart(reference, candidate)) return { kind: "start" };
  if (isProgram) return unexplained;

  const traces = new Traces(answers);
  const { suspects, plain, lastInStep } = lineUp(traces, answers, setting, false);
  if (plain) return blame(plain);
  if (!bench) return blame(suspects.flatMap(({ calls }) => calls).find(({ index }) => index === lastInStep));
  const lab = new Lab(bench, failed.answers, BUDGETS.probe);
  const { leads } = await testSuspects(lab, traces, suspects, { isEnough: () => true, namesField: false });
  return blame(leads[0]?.call);
}

/** Whether an experiment, or a wrong file, ties a lead to the failure. One that cannot be tested must be a call's own result. */
function isTied({ call, verdict, files = [] }: Lead, differences: Difference[]): boolean {
  if (!verdict) return !call.fact;
  return verdict.isConfirmed || verdict.share > 0 || filesIn(differences).some((file) => files.includes(file));
}

/** Whether a line has started a program on the reference alone, as when the candidate lacks a utility. */
function isNotRun([reference, candidate]: Pair<StepEnd | undefined>): boolean {
  return typeof reference?.exitCode === "number" && candidate?.exitCode === null;
}

/** Whether the first line's program ran on both sides, and came to a DOS call on the reference alone. */
function failsToStart(reference: DetailedAnswer, candidate: DetailedAnswer): boolean {
  const hasEnded = ({ steps }: DetailedAnswer): boolean => typeof steps[0]?.exitCode === "number";
  const hasCalled = ({ calls, outputBase64 }: DetailedAnswer): boolean => Boolean(calls?.length || outputBase64);
  const hasRun = hasEnded(candidate) || (candidate.outcome !== "completed" && candidate.steps.length === 1);
  return hasEnded(reference) && hasCalled(reference) && hasRun && !hasCalled(candidate);
}

import { posix } from "node:path";
import picomatch from "picomatch";
import * as z from "zod";
import type { CheckReport } from "../../contract/check.js";
import { listNames } from "../../report/finding.js";
import { roleOf } from "../../suite/layout.js";
import { compareProgress, passingCases } from "../../compare/scores.js";
import type { GateReport } from "./gate.js";

/** Names the file through which a loop tells the Stop hook of its agent what the task needs. */
export const GOAL_VARIABLE = "DOS_ORACLE_GOAL_FILE";

export const goalSchema = z.object({
  format: z.literal(1),
  /** The suite's folder. */
  suite: z.string(),
  /** The task's patterns. */
  cases: z.array(z.string()),
  /** The files of the cases that passed when the task began. */
  passedBefore: z.array(z.string()),
});

/** What makes a task done that names its cases, while other cases may still fail. */
export type Goal = z.infer<typeof goalSchema>;

/** The files that a pattern names: a path with or without its extension, a folder, or a glob of those, in any case. */
export function matchCases(pattern: string, files: string[]): string[] {
  const path = posix.normalize(pattern.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
  const matchesGlob = picomatch(path, { nocase: true, dot: true });
  const matches = (name: string): boolean => name.toLowerCase() === path.toLowerCase() || matchesGlob(name);
  const isInFolder = (file: string): boolean => path === "." || file.toLowerCase().startsWith(`${path.toLowerCase()}/`);
  return files.filter((file) => matches(file) || matches(roleOf(file)?.stem ?? file) || isInFolder(file));
}

/** Why a task is not done, a sentence each. None if it is. With no goal, the whole gate must pass. */
export function whyNotDone(goal: Goal | undefined, report: GateReport): string[] {
  const { status, check, unjudged, changes, trouble, help } = report;
  // With no candidate, a case passes whatever the work is.
  if (!goal || check?.candidate === false) return status === "passed" ? [] : ["The gate does not pass."];
  if (!check || unjudged || help || trouble.length > 0) return ["The cases could not be judged."];
  const files = check.results.map(({ file }) => file);
  const passing = passingCases(check.results);
  const failing = failingCases(goal.cases, check);
  const unmatched = goal.cases.filter((pattern) => matchCases(pattern, files).length === 0);
  const { lost } = compareProgress(goal.passedBefore, passing);
  return [
    ...(unmatched.length > 0 ? [`No case matches ${listNames(unmatched)}.`] : []),
    ...(failing.length > 0 ? [`These of its cases fail: ${listNames(failing)}.`] : []),
    ...(lost.length > 0 ? [`These passed before it, and no longer do: ${listNames(lost)}.`] : []),
    ...(changes.length > 0 ? ["Protected paths have changed."] : []),
  ];
}

/** The files of the cases that these patterns name and that fail. */
export function failingCases(patterns: string[], { results }: CheckReport): string[] {
  const failing = results.filter(({ failure }) => failure).map(({ file }) => file);
  return [...new Set(patterns.flatMap((pattern) => matchCases(pattern, failing)))];
}

/** For the agent. */
export function describeGoal({ cases }: Goal): string {
  return (
    `This task is done when these cases pass, no protected path has changed, and no case that passed before it fails: ` +
    `${cases.join(", ")}. The gate as a whole may still fail: leave the other cases to later tasks.`
  );
}

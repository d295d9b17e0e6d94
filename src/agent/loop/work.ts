import { appendFileSync } from "node:fs";
import { OracleError } from "../../contract/errors.js";
import type { Oracle } from "../../contract/oracle.js";
import { passingCases } from "../../suite/progress.js";
import { countAttempt, DEFAULT_MAX_ATTEMPTS, hashResults, NO_ATTEMPTS, reasonToGiveUp } from "../gate/attempts.js";
import type { Base } from "../gate/base.js";
import { readHelpNote, runGate, type GateReport } from "../gate/gate.js";
import { whyNotDone, type Goal } from "../gate/goal.js";
import { formatGate, formatHelp } from "../gate/report.js";
import { findWrittenFiles, hashWorkTree } from "../gate/work-tree-files.js";
import { runAgent, writePrompt } from "./agent.js";
import type { Journal } from "./journal.js";
import type { LoopOptions } from "./options.js";
import { DEFAULT_TASK, type LoopTask } from "./tasks.js";

export interface Loop {
  oracle: Oracle;
  folder: string;
  journal: Journal;
  options: LoopOptions;
}

export interface LoopTaskResult {
  /** What the gate said before this run's first attempt at the task, and after its last. */
  first?: GateReport;
  last?: GateReport;
  givingUp?: { reason: string; failures: string };
}

/** Starts the agent until a task is done or needs a person. `known` is what the gate says now, if that is known. */
export async function workOnTask(loop: Loop, task: LoopTask, base: Base, known?: GateReport): Promise<LoopTaskResult> {
  const { folder, journal, options } = loop;
  const { maxAttempts = DEFAULT_MAX_ATTEMPTS, onMessage: say, signal } = options;
  const note = readHelpNote(folder);
  if (note) {
    say?.(formatHelp(note));
    return { givingUp: { reason: `The agent asked for help in ${note.path}.`, failures: formatHelp(note) } };
  }
  const saved = journal.state.current?.task === task.key ? journal.state.current : undefined;
  let { attempts, failures } = saved ?? { attempts: NO_ATTEMPTS, failures: undefined };
  // An agent that only runs the gate has done no work, nor has one under which the loop's own output grew.
  const hashFiles = (): string => hashWorkTree(base.root, { built: journal.state.built, logMark: journal.logs });
  // The attempt that was under way when the loop was killed may have done the work.
  let hasChangedFiles = saved?.start !== undefined && saved.start.files !== hashFiles();
  const first = known ? { ...known, progress: undefined } : await askFirstGate(loop, base, saved?.start !== undefined);
  const passedBefore = saved?.passedBefore ?? passingCases(first.check?.results ?? []);
  const start = saved?.start ?? { files: hashFiles(), results: hashResults(first) };
  const goal: Goal | undefined = task.cases && { format: 1, suite: folder, cases: task.cases, passedBefore };
  // Only for these does the gate measure the task itself. Any other may be undone although the gate passes.
  const isMeasured = goal !== undefined || task.key === DEFAULT_TASK.key;
  if (isMeasured && whyNotDone(goal, first).length === 0) {
    say?.(goal ? `${task.name}: its cases pass already.` : "The gate passes already.");
    return { first, last: first };
  }
  if (isMeasured) failures = formatGate(first, goal);

  for (;;) {
    journal.update({ current: { task: task.key, attempts, failures, passedBefore, start } });
    const attempt = attempts.failed + 1;
    const stem = journal.nextLog();
    const title = `${task.name}: attempt ${attempt} of ${maxAttempts}`;
    const prompt = writePrompt(folder, task, failures, goal);
    say?.(`${title}, logged in ${stem}.log`);
    appendFileSync(`${stem}.log`, `== ${title}\n${prompt}\n== The agent\n`);
    const before = hashFiles();
    const ending = await runAgent(options.agent, { prompt, stem, attempt, goal, signal });
    const after = hashFiles();
    hasChangedFiles ||= after !== before;
    const last = await askGate(loop, base, passedBefore);
    // Other results show work on files that Git ignores.
    const hasWorked = (hasChangedFiles && after !== start.files) || hashResults(last) !== start.results;
    const isDone = whyNotDone(goal, last).length === 0 && (isMeasured || hasWorked);
    failures = formatGate(last, goal);
    if (!isDone && !hasWorked) failures += `\nThe agent ${ending} and changed nothing, so the task is not done.`;
    appendFileSync(`${stem}.log`, `\n== The agent ${ending}. The gate:\n${failures}\n`);
    say?.(failures);
    if (isDone) return { first, last };
    attempts = countAttempt(attempts, after !== before, last);
    const reason = reasonToGiveUp(attempts, maxAttempts, last);
    if (!reason) continue;
    if (!hasWorked) say?.(`The agent may not be allowed to write. See what it said, in ${stem}.log`);
    // What a person changes from here on is not the agent's work, so `start` is dropped.
    journal.update({ current: { task: task.key, attempts: NO_ATTEMPTS, failures, passedBefore } });
    return { first, last, givingUp: { reason, failures } };
  }
}

/** Notes what the build writes, unless the task has begun: the hash of its start left out what was noted then. */
async function askFirstGate(loop: Loop, base: Base, hasBegun: boolean): Promise<GateReport> {
  if (hasBegun) return askGate(loop, base);
  const { result, written } = await findWrittenFiles(base.root, () => askGate(loop, base));
  loop.journal.update({ built: written });
  return result;
}

async function askGate({ oracle, folder, options }: Loop, base: Base, passedBefore?: string[]): Promise<GateReport> {
  const { jobs, signal, onProgress, timeoutSeconds } = options;
  const report = await runGate(oracle, folder, { base, jobs, signal, onProgress, timeoutSeconds, passedBefore });
  if (signal?.aborted) throw new OracleError("aborted", "The loop was stopped. Run it again to resume.");
  return report;
}

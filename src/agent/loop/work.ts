import { appendFileSync, existsSync } from "node:fs";
import { passingCases } from "../../compare/scores.js";
import { OracleError } from "../../contract/errors.js";
import type { Oracle } from "../../contract/oracle.js";
import { describeEnding, type ProcessEnd } from "../../host/process-group.js";
import { countAttempt, DEFAULT_MAX_ATTEMPTS, hashResults, NO_ATTEMPTS, reasonToGiveUp } from "../gate/attempts.js";
import type { Base } from "../gate/base.js";
import { runGate, type GateReport } from "../gate/gate.js";
import { whyNotDone, type Goal } from "../gate/goal.js";
import { followHead } from "../gate/remembered-base.js";
import { formatGate, formatHelp } from "../gate/report.js";
import { hashFiles, hashOfAll, listChanged, type FileHashes } from "../gate/work-tree-files.js";
import { runAgent, writePrompt } from "./agent.js";
import { findUndone, findWork, type DoneTask } from "./done-tasks.js";
import type { Journal } from "./journal.js";
import type { LoopOptions } from "./options.js";
import { DEFAULT_TASK, type LoopTask } from "./tasks.js";

export interface Loop {
  oracle: Oracle;
  folder: string;
  journal: Journal;
  options: LoopOptions;
  /** The tasks of the `tasks` folder. */
  backlog: LoopTask[];
  /** It moves with the agent's commits. */
  base: Base;
}

export interface LoopTaskResult {
  /** What the gate said last. */
  last: GateReport;
  /** For a task that only the agent's changes show to be done. */
  before?: DoneTask["before"];
  givingUp?: { reason: string; failures: string };
}

/** Starts the agent until a task is done or needs a person. `first` is what the gate says now. */
export async function workOnTask(loop: Loop, task: LoopTask, first: GateReport): Promise<LoopTaskResult> {
  const { folder, journal, options } = loop;
  const { maxAttempts = DEFAULT_MAX_ATTEMPTS, onMessage: say } = options;
  if (first.help) {
    const failures = formatHelp(first.help);
    say?.(failures);
    return { last: first, givingUp: { reason: `The agent asked for help in ${first.help.path}.`, failures } };
  }
  const { current } = journal.state;
  const saved = current?.task === task.key ? current : undefined;
  let { attempts, failures } = saved ?? { attempts: NO_ATTEMPTS, failures: undefined };
  // A case that an unfinished task lost stays owed, whichever task comes next.
  const passedBefore = current?.passedBefore ?? passingCases(first.check?.results ?? []);
  const byPath = hashWork(loop);
  const start = saved?.start ?? { files: hashOfAll(byPath), results: hashResults(first), byPath };
  // The attempt that was under way when the loop was killed may have done the work.
  let hasChangedFiles = start.files !== hashOfAll(byPath);
  const goal: Goal | undefined = task.cases && { format: 1, suite: folder, cases: task.cases, passedBefore };
  // Only for these does the gate measure the task itself. Any other may be undone although the gate passes.
  const isMeasured = goal !== undefined || task.key === DEFAULT_TASK.key;
  if (isMeasured && whyNotDone(goal, first).length === 0) {
    say?.(goal ? `${task.name}: its cases pass already.` : "The gate passes already.");
    return { last: first };
  }
  if (isMeasured) failures = formatGate({ ...first, progress: undefined }, goal);

  for (;;) {
    journal.update({ current: { task: task.key, attempts, failures, passedBefore, start } });
    const attempt = attempts.failed + 1;
    const stem = journal.nextLog();
    const title = `${task.name}: attempt ${attempt} of ${maxAttempts}`;
    const prompt = writePrompt(folder, task, failures, goal);
    say?.(`${title}, logged in ${stem}.log`);
    appendFileSync(`${stem}.log`, `== ${title}\n${prompt}\n== The agent\n`);
    const before = hashOfAll(hashWork(loop));
    const end = await journal.whileOwner((takeover) => {
      const signal = AbortSignal.any([takeover, options.signal ?? takeover]);
      return runAgent(options.agent, { prompt, stem, attempt, goal, signal });
    });
    journal.update({ deleted: loop.backlog.filter(({ path }) => path && !existsSync(path)) });
    const after = hashOfAll(hashWork(loop));
    hasChangedFiles ||= after !== before;
    const last = await askGate(loop, passedBefore);
    // Other results show work on files that Git ignores.
    const hasWorked = (hasChangedFiles && after !== start.files) || hashResults(last) !== start.results;
    const passes = whyNotDone(goal, last).length === 0;
    const objections = [passes && isMeasured ? undefined : faultOfAgent(end, hasWorked), describeUndone(loop)].filter(
      Boolean,
    );
    failures = [formatGate(last, goal), ...objections].join("\n");
    appendFileSync(`${stem}.log`, `\n== The agent ${describeEnding(end)}. The gate:\n${failures}\n`);
    say?.(failures);
    if (passes && objections.length === 0) {
      return { last, before: isMeasured ? undefined : start.byPath && findWork(start.byPath, hashWork(loop)) };
    }
    attempts = countAttempt(attempts, after !== before, last);
    const reason = reasonToGiveUp(attempts, maxAttempts, last);
    if (!reason) continue;
    if (!hasWorked) say?.(`The agent may not be allowed to write. See what it said, in ${stem}.log`);
    // What a person changes from here on is not the agent's work, so `start` is dropped.
    journal.update({ current: { task: task.key, attempts: NO_ATTEMPTS, failures, passedBefore } });
    return { last, givingUp: { reason, failures } };
  }
}

/** Notes what the build writes, unless a task has begun: the hash of its start left out what was noted then. */
export async function askFirstGate(loop: Loop): Promise<GateReport> {
  if (loop.journal.state.current?.start) return askGate(loop);
  const before = hashFiles(loop.base.root);
  const report = await askGate(loop);
  loop.journal.update({ built: listChanged(before, hashFiles(loop.base.root)) });
  return report;
}

/** The tasks of the backlog that were done, and whose changes have been taken back. */
export function listUndone({ journal, backlog, base }: Loop): LoopTask[] {
  const { done } = journal.state;
  const keys = done.some(({ before }) => before) ? findUndone(done, hashFiles(base.root)) : [];
  return backlog.filter(({ key }) => keys.includes(key));
}

function faultOfAgent(end: ProcessEnd, hasWorked: boolean): string | undefined {
  if (hasWorked && end.exitCode === 0) return undefined;
  return `The agent ${describeEnding(end)}${hasWorked ? "" : " and changed nothing"}, so the task is not done.`;
}

function describeUndone(loop: Loop): string | undefined {
  const names = listUndone(loop).map(({ name }) => name);
  return names.length > 0 ? `The work of these tasks is gone, so put it back: ${names.join(", ")}` : undefined;
}

/** An agent that only runs the gate has done no work, nor has one that ticks a task off, or under which the loop's own output grew. */
function hashWork({ base, journal, backlog }: Loop): FileHashes {
  const tasks = backlog.flatMap(({ path }) => path ?? []);
  return hashFiles(base.root, { paths: [...(journal.state.built ?? []), ...tasks], logMark: journal.logs });
}

async function askGate(loop: Loop, passedBefore?: string[]): Promise<GateReport> {
  const { jobs, signal, onProgress, timeoutSeconds } = loop.options;
  const base = (loop.base = followHead(loop.base));
  loop.journal.update({ base });
  const report = await runGate(loop.oracle, loop.folder, {
    base,
    jobs,
    signal,
    onProgress,
    timeoutSeconds,
    passedBefore,
  });
  if (signal?.aborted) throw new OracleError("aborted", "The loop was stopped. Run it again to resume.");
  return report;
}

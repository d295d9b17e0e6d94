import { compareProgress, passingCases } from "../../compare/scores.js";
import type { CheckReport, Progress } from "../../contract/check.js";
import { refusal } from "../../contract/errors.js";
import type { Oracle } from "../../contract/oracle.js";
import { realPath } from "../../host/worktree.js";
import { CONFIG_FILE, isWithin } from "../../suite/layout.js";
import { loadSuite, type Suite } from "../../suite/load.js";
import { keepRecordedCases } from "../gate/added-cases.js";
import type { Base } from "../gate/base.js";
import type { GateReport } from "../gate/gate.js";
import { shortCommit } from "../gate/git.js";
import { failingCases } from "../gate/goal.js";
import { openProtection } from "../gate/protect.js";
import { currentBase } from "../gate/remembered-base.js";
import { formatGate } from "../gate/report.js";
import { whyNeverJudged } from "../gate/unjudged.js";
import { isAgentOf } from "./agent.js";
import { exploreCases, tasksOfRedCases } from "./explore-tasks.js";
import { findTasks } from "./fuzz-tasks.js";
import { grade, loadHeldOut, type Grade } from "./held-out.js";
import { openJournal, type Journal } from "./journal.js";
import type { LoopOptions } from "./options.js";
import { DEFAULT_TASK, readTasks, singleTask, withTasks, type LoopTask } from "./tasks.js";
import { askFirstGate, listUndone, workOnTask, type Loop, type LoopTaskResult } from "./work.js";

export interface LoopReport {
  format: 1;
  /** "gate-fails": every task is done, but the gate as a whole does not pass. */
  status: "done" | "gate-fails" | "needs-person";
  /** Why it needs a person, and what the gate said last. */
  reason?: string;
  failures?: string;
  tasksDone: number;
  tasks: number;
  /** How many of those came from fuzzing or exploring. */
  findings?: number;
  /** Whether any task names its cases. */
  byCases?: boolean;
  /** The last check, and how it differs from this run's first. */
  check?: CheckReport;
  progress?: Progress;
  heldOut?: Grade;
  /** The folder of every attempt's prompt and log. */
  logs: string;
}

/** Starts the agent afresh and runs the gate, again and again, until each task passes or needs a person. */
export async function runLoop(oracle: Oracle, suitePath: string, options: LoopOptions): Promise<LoopReport> {
  const { onMessage: say, jobs, signal, fuzzSeconds, exploreSeconds } = options;
  const findsTasks = fuzzSeconds !== undefined || exploreSeconds !== undefined;
  const suite = loadSuite(suitePath);
  const { folder } = suite;
  if (isAgentOf(folder))
    throw refusal("You are the agent of this suite's loop, and another would end it. Run the gate.");
  const inFolder = options.tasks === undefined ? [] : readTasks(options.tasks, suite);
  const single = options.task === undefined ? DEFAULT_TASK : singleTask(options.task);
  const heldOut = options.heldOut === undefined ? undefined : loadHeldOut(options.heldOut, suite);
  if (findsTasks && suite.config.candidate === undefined) {
    const what = fuzzSeconds === undefined ? "A loop that explores" : "Fuzzing";
    throw refusal(`${what} needs a candidate. Name one in the suite's ${CONFIG_FILE}.`);
  }
  const neverJudged = whyNeverJudged(suite.config);
  if (neverJudged) throw refusal(neverJudged);
  await checkReferences(oracle, heldOut ? [suite, heldOut] : [suite]);

  const journal = openJournal(folder, options.restart ?? false);
  const resumed = options.base === undefined ? journal.state.base : undefined;
  const backlog = withTasks(inFolder, resumed && inFolder.length > 0 ? journal.state.deleted : []);
  const loop: Loop = { oracle, folder, journal, options, backlog, base: resumed ?? currentBase(folder, options.base) };
  // No agent is started on a base that cannot protect the suite.
  openProtection(loop.base);
  if (!resumed) startAt(loop.base, journal);
  say?.(`${resumed ? "Resuming" : "Starting"} with the base ${shortCommit(loop.base.commit)}. Logs: ${journal.logs}`);
  if (heldOut && isWithin(loop.base.root, realPath(heldOut.folder))) {
    say?.("The held-out suite is in the work tree, where the agent can find it. It is safer outside.");
  }

  const first = await askFirstGate(loop);
  let last = first;
  let givingUp: LoopTaskResult["givingUp"];
  // What a person, a task or a round of fuzzing added, the next task may not take away.
  const keepAdded = (): void => journal.update({ base: (loop.base = keepRecordedCases(loop.base, last)) });
  const work = async (task: LoopTask): Promise<void> => {
    const result = await workOnTask(loop, task, last);
    ({ last, givingUp } = result);
    if (givingUp) return;
    keepAdded();
    const done = backlog.includes(task) ? [{ key: task.key, before: result.before }] : [];
    journal.update({ current: undefined, done: [...journal.state.done, ...done] });
  };
  if (!resumed) keepAdded();
  let open = listOpenTasks(loop, last);
  // A backlog that an earlier run finished says nothing of today's work tree.
  const only = open.length > 0 ? undefined : backlog.length > 0 ? DEFAULT_TASK : single;
  // No agent can make the gate of an empty suite pass, and fuzzing or exploring is about to fill it.
  if (only && !(only === DEFAULT_TASK && findsTasks && suite.cases.length === 0)) await work(only);
  while (open[0] && !givingUp) {
    await work(open[0]);
    open = listOpenTasks(loop, last);
  }
  const tasks = backlog.length || 1;
  const tasksDone = backlog.length > 0 ? tasks - open.length : Number(!givingUp);
  const found = { tasks: 0, done: 0 };
  const judgeAdded = async (): Promise<GateReport> => {
    keepAdded();
    return (last = await askFirstGate(loop));
  };
  const nextRound = async (): Promise<LoopTask[]> => {
    const added = exploreSeconds === undefined ? [] : await exploreCases(loop, exploreSeconds);
    const check = added.length > 0 ? (await judgeAdded()).check : undefined;
    const red = check ? tasksOfRedCases(check, added) : [];
    if (red.length > 0 || fuzzSeconds === undefined) return red;
    const findings = await findTasks(loop, fuzzSeconds);
    if (findings.length > 0) await judgeAdded();
    return findings;
  };
  while (findsTasks && !givingUp) {
    const round = await nextRound();
    if (round.length === 0) break;
    found.tasks += round.length;
    for (const task of round) {
      await work(task);
      if (givingUp) break;
      found.done++;
    }
  }
  const score = heldOut && (await grade(oracle, heldOut, suite, { jobs, signal }, say));
  if (!givingUp) journal.update({ base: undefined, current: undefined });
  const status = givingUp ? "needs-person" : last.status === "passed" ? "done" : "gate-fails";
  return {
    format: 1,
    status,
    ...(givingUp ?? (status === "gate-fails" && { failures: formatGate(last) })),
    tasksDone: tasksDone + found.done,
    tasks: tasks + found.tasks,
    ...(findsTasks && { findings: found.tasks }),
    byCases: found.tasks > 0 || backlog.some(({ cases }) => cases),
    ...(last.check && { check: last.check, progress: compareProgress(passingIn(first), passingIn(last)) }),
    ...(score && { heldOut: score }),
    logs: journal.logs,
  };
}

/** With another base a person accepts what has happened since, the loss of a case included. */
function startAt(base: Base, journal: Journal): void {
  const { current, base: earlier } = journal.state;
  const isNew = base.commit !== (earlier?.start ?? earlier?.commit);
  journal.update({
    base,
    deleted: undefined,
    current: current && isNew ? { ...current, passedBefore: undefined, start: undefined } : current,
  });
}

/** The tasks of the backlog that are not done. One whose cases fail again, or whose changes are gone, is open again. */
function listOpenTasks(loop: Loop, { check }: GateReport): LoopTask[] {
  const { journal, backlog } = loop;
  const failing = backlog.filter(({ cases }) => cases && check && failingCases(cases, check).length > 0);
  const reopened = new Set([...failing, ...listUndone(loop)].map(({ key }) => key));
  const done = journal.state.done.filter(({ key }) => !reopened.has(key));
  journal.update({ done });
  return backlog.filter((task) => !done.some(({ key }) => key === task.key));
}

function passingIn(report: GateReport): string[] {
  return passingCases(report.check?.results ?? []);
}

/** No agent can fix this, so none is started on it. */
async function checkReferences(oracle: Oracle, suites: Suite[]): Promise<void> {
  const installed = (await oracle.images.list()).map(({ name }) => name);
  const missing = suites.map(({ config }) => config.reference).find((name) => !installed.includes(name));
  if (missing === undefined) return;
  throw refusal(
    `The reference "${missing}" is not installed. Add it with: dos-oracle image import ${missing} <file>...`,
  );
}

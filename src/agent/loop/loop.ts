import type { Oracle } from "../../contract/oracle.js";
import type { CheckReport } from "../../suite/check.js";
import { refusal } from "../../suite/errors.js";
import { CONFIG_FILE, isWithin } from "../../suite/layout.js";
import { loadSuite, type Suite } from "../../suite/load.js";
import { compareProgress, passingCases, type Progress } from "../../suite/progress.js";
import { findBase, realPath, shortCommit } from "../gate/base.js";
import type { GateReport } from "../gate/gate.js";
import { formatGate } from "../gate/report.js";
import { describeUnprotected, keepSoundCases } from "./added-cases.js";
import { findTasks } from "./fuzz-tasks.js";
import { grade, loadHeldOut, type Grade } from "./held-out.js";
import { openJournal } from "./journal.js";
import type { LoopOptions } from "./options.js";
import { DEFAULT_TASK, readTasks, singleTask, type LoopTask } from "./tasks.js";
import { workOnTask, type LoopTaskResult } from "./work.js";

export interface LoopReport {
  format: 1;
  /** "gate-fails": every task is done, but the gate as a whole does not pass. */
  status: "done" | "gate-fails" | "needs-person";
  /** Why it needs a person, and what the gate said last. */
  reason?: string;
  failures?: string;
  tasksDone: number;
  tasks: number;
  /** How many of those came from fuzzing. */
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
  const { onMessage: say, jobs, signal, fuzzSeconds } = options;
  const suite = loadSuite(suitePath);
  const { folder } = suite;
  const backlog = options.tasks !== undefined;
  const single = options.task === undefined ? DEFAULT_TASK : singleTask(options.task);
  const tasks = options.tasks === undefined ? [single] : readTasks(options.tasks, suite);
  const heldOut = options.heldOut === undefined ? undefined : loadHeldOut(options.heldOut, suite);
  if (fuzzSeconds !== undefined && suite.config.candidate === undefined) {
    throw refusal(`Fuzzing needs a candidate. Name one in the suite's ${CONFIG_FILE}.`);
  }
  await checkReferences(oracle, heldOut ? [suite, heldOut] : [suite]);

  const journal = openJournal(folder, options.restart ?? false);
  const resumed = options.base === undefined ? journal.state.base : undefined;
  let base = resumed ?? findBase(folder, options.base);
  const unprotected = describeUnprotected(base, suite);
  // With a newer base a person accepts what has happened since, the loss of a case included.
  const { current } = journal.state;
  const isNewBase = base.commit !== journal.state.base?.commit;
  journal.update({
    base,
    current: current && isNewBase ? { ...current, passedBefore: undefined, start: undefined } : current,
  });
  say?.(`${resumed ? "Resuming" : "Starting"} with the base ${shortCommit(base.commit)}. Logs: ${journal.logs}`);
  if (unprotected && !resumed) say?.(unprotected);
  if (heldOut && isWithin(base.root, realPath(heldOut.folder))) {
    say?.("The held-out suite is in the work tree, where the agent can find it. It is safer outside.");
  }

  const isDone = (task: LoopTask): boolean => backlog && journal.state.done.includes(task.key);
  const open = tasks.filter((task) => !isDone(task));
  let first: GateReport | undefined;
  let last: GateReport | undefined;
  let givingUp: LoopTaskResult["givingUp"];
  const loop = { oracle, folder, journal, options };
  // What one task or one round of fuzzing added, the next task may not take away.
  const keepAdded = (): void =>
    journal.update({ base: (base = keepSoundCases(base, folder, last)), current: undefined });
  const work = async (task: LoopTask, known?: GateReport): Promise<boolean> => {
    const result = await workOnTask(loop, task, base, known);
    [first, last, givingUp] = [first ?? result.first, result.last ?? last, result.givingUp];
    if (!givingUp) keepAdded();
    return !givingUp;
  };
  // A backlog that an earlier run finished says nothing of today's work tree.
  for (const task of open.length > 0 ? open : [DEFAULT_TASK]) {
    // No agent can make the gate of an empty suite pass, and fuzzing is about to fill it.
    if (task === DEFAULT_TASK && fuzzSeconds !== undefined && suite.cases.length === 0) continue;
    if (!(await work(task, last))) break;
    if (backlog && open.length > 0) journal.update({ done: [...journal.state.done, task.key] });
  }
  const tasksDone = givingUp ? tasks.filter(isDone).length : tasks.length;
  const found = { tasks: 0, done: 0 };
  while (fuzzSeconds !== undefined && !givingUp) {
    const round = await findTasks(loop, fuzzSeconds);
    if (round.length === 0) break;
    found.tasks += round.length;
    keepAdded();
    for (const [index, task] of round.entries()) {
      if (!(await work(task, index === 0 ? undefined : last))) break;
      found.done++;
    }
  }
  const score = heldOut && (await grade(oracle, heldOut, suite, { jobs, signal }, say));
  if (!givingUp) journal.update({ base: undefined, current: undefined });
  const status = givingUp ? "needs-person" : last?.status === "passed" ? "done" : "gate-fails";
  return {
    format: 1,
    status,
    ...(givingUp ?? (status === "gate-fails" && last && { failures: formatGate(last) })),
    tasksDone: tasksDone + found.done,
    tasks: tasks.length + found.tasks,
    ...(fuzzSeconds !== undefined && { findings: found.tasks }),
    byCases: found.tasks > 0 || tasks.some(({ cases }) => cases),
    ...(last?.check && { check: last.check, progress: compareProgress(passingIn(first), passingIn(last)) }),
    ...(score && { heldOut: score }),
    logs: journal.logs,
  };
}

function passingIn(report: GateReport | undefined): string[] {
  return passingCases(report?.check?.results ?? []);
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

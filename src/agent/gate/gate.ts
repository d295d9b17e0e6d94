import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { compareProgress, passingCases } from "../../compare/scores.js";
import type { CheckReport, Progress } from "../../contract/check.js";
import { messageOf } from "../../contract/errors.js";
import type { Oracle } from "../../contract/oracle.js";
import { realPath } from "../../host/worktree.js";
import { whyBelowFloor } from "../../report/coverage-text.js";
import type { AskOptions } from "../../suite/ask-reference.js";
import { checkSuite } from "../../suite/check.js";
import { keepScore } from "../../suite/history.js";
import { measureCoverage } from "../../suite/index.js";
import { displayPath, readText } from "../../suite/layout.js";
import { HELP_FILE } from "../files.js";
import { loadSuite, readConfig } from "../../suite/load.js";
import type { Base } from "./base.js";
import { runCommands, type CommandFailure } from "../../host/commands.js";
import { openProtection, type Protection } from "./protect.js";
import type { ProtectedChange } from "./protected-change.js";
import { currentBase } from "./remembered-base.js";
import { whyUnjudged, whyUnloaded } from "./unjudged.js";

const NOTE_LENGTH = 2000;

export interface GateOptions extends Omit<AskOptions, "filter"> {
  /** A Git revision, which is remembered, or what `findBase` gave earlier. Default: the remembered base. */
  base?: string | Base;
  /** After this much wall-clock time the gate gives up, with the status "trouble". */
  timeoutSeconds?: number;
  /** The files of the cases that passed at an earlier time, for `progress`. */
  passedBefore?: string[];
}

export interface GateReport {
  format: 1;
  status: "passed" | "failed" | "trouble" | "needs-person";
  suite: string;
  /** The base commit. */
  base?: string;
  build?: CommandFailure;
  check?: CheckReport;
  /** Why the check says nothing of the user's work. */
  unjudged?: string;
  progress?: Progress;
  /** How the candidate's coverage falls short of the suite's floor. It is measured once the check passes. */
  belowFloor?: string;
  after?: CommandFailure;
  changes: ProtectedChange[];
  /** Why something could not be judged. */
  trouble: string[];
  /** The agent's note that asks for help. */
  help?: { path: string; text: string };
}

/** Runs the build, the check and the `after` commands, and compares the protected paths. An error becomes a status. */
export async function runGate(oracle: Oracle, suitePath: string, options: GateOptions = {}): Promise<GateReport> {
  const folder = resolve(suitePath);
  const report: GateReport = { format: 1, status: "trouble", suite: displayPath(folder), changes: [], trouble: [] };
  const changes = new Map<string, ProtectedChange>();
  const { timeoutSeconds } = options;
  const timeout = timeoutSeconds === undefined ? undefined : AbortSignal.timeout(timeoutSeconds * 1000);
  const signal = AbortSignal.any([options.signal, timeout].filter((one) => one !== undefined));
  let base: Base | undefined;
  let protection: Protection | undefined;

  const stage = async (action: () => unknown): Promise<void> => {
    try {
      await action();
    } catch (error) {
      if (!signal.aborted && !report.trouble.includes(messageOf(error))) report.trouble.push(messageOf(error));
    }
  };
  // Before and after each command too: one could alter a protected file for the check, and the next put it back.
  const compareProtected = (): Promise<void> =>
    stage(() => protection?.findChanges().forEach((change) => changes.set(change.path, change)));

  await stage(() => {
    base = typeof options.base === "object" ? options.base : currentBase(folder, options.base);
    report.base = base.commit;
    protection = openProtection(base);
    if (realPath(folder) !== realPath(join(base.root, base.suite))) {
      changes.set(report.suite, { path: report.suite, change: "changed" });
    }
  });
  await compareProtected();
  await stage(async () => {
    const { build, after } = readConfig(folder);
    report.build = await runCommands(build, folder, signal);
    if (report.build) return;
    if (build.length > 0) await compareProtected();
    const { jobs, onProgress, passedBefore } = options;
    const suite = loadSuite(folder);
    report.check = await checkSuite(oracle, suite, { jobs, onProgress, signal, trace: true });
    keepScore(folder, report.check);
    report.unjudged =
      (await whyUnjudged(oracle, suite, signal)) ?? (base && (await whyUnloaded(oracle, suite, base, signal)));
    if (passedBefore) report.progress = compareProgress(passedBefore, passingCases(report.check.results));
    if (report.check.ok && suite.config.coverage) {
      const coverage = await measureCoverage(oracle, suite, { jobs, onProgress, signal, build: false });
      report.belowFloor = whyBelowFloor(coverage, suite.config.coverage);
    }
    if (report.check.ok) report.after = await runCommands(after, folder, signal);
  });
  await compareProtected();
  await stage(() => (report.help = readHelpNote(folder)));

  if (timeout?.aborted) report.trouble.push(`The gate did not end within ${timeoutSeconds} s. Find what hangs.`);
  else if (signal.aborted) report.trouble.push("The gate was stopped before it ended.");
  report.changes = [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  return { ...report, status: statusOf(report) };
}

function readHelpNote(folder: string): GateReport["help"] {
  const path = join(folder, HELP_FILE);
  if (!existsSync(path)) return undefined;
  return { path: displayPath(path), text: readText(path).trim().slice(0, NOTE_LENGTH) };
}

function statusOf(report: GateReport): GateReport["status"] {
  const { help, changes, trouble, build, check, unjudged, belowFloor, after } = report;
  if (help) return "needs-person";
  if (changes.length > 0) return "failed";
  if (trouble.length > 0) return "trouble";
  return !build && check?.ok && !unjudged && !belowFloor && !after ? "passed" : "failed";
}

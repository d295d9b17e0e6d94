import { Option, type Command } from "commander";
import { EXIT } from "../exit-codes.js";
import { printReport, suiteCommand, wholeNumber, withSuiteOracle, type SuiteFlags } from "../suite-flags.js";

interface Flags extends SuiteFlags {
  task?: string;
  tasks?: string;
  fuzz?: number;
  explore?: number;
  heldOut?: string;
  maxAttempts?: number;
  base?: string;
  timeout?: number;
  restart?: boolean;
}

export function register(program: Command): void {
  suiteCommand(program, "loop", "start an agent afresh and run the gate, until it passes or needs a person")
    .usage("<suite> [options] -- <agent...>")
    .argument("<agent...>", "the agent's command: it reads its prompt, or takes it as {prompt} or {prompt-file}")
    .addOption(new Option("--task <text>", "the task (default: to make the gate pass)").conflicts("tasks"))
    .option("--tasks <folder>", "work through the task files in this folder, in order")
    .option(
      "--fuzz <seconds>",
      "then fuzz for this long, and make each finding a task, until a round finds none",
      wholeNumber,
    )
    .option(
      "--explore <seconds>",
      "then explore for this long, and make each group of new cases that fail a task, until none fails",
      wholeNumber,
    )
    .option("--held-out <suite>", "grade the result with a suite that the agent is never shown")
    .option("--max-attempts <n>", "the cap on attempts for each task (default: 5)", wholeNumber)
    .option("--base <commit>", "compare the protected paths with this commit, and remember it")
    .option("--timeout <seconds>", "give up on a run of the gate after this long", wholeNumber)
    .option("--restart", "forget where an earlier loop was")
    .action(loop);
}

async function loop(path: string, agent: string[], flags: Flags): Promise<void> {
  const { formatLoop, runLoop } = await import("../../agent/index.js");
  const onMessage = (message: string): void => void process.stderr.write(`${message}\n`);
  const report = await withSuiteOracle(flags, (oracle, ask) =>
    runLoop(oracle, path, {
      ...flags,
      ...ask,
      agent,
      timeoutSeconds: flags.timeout,
      fuzzSeconds: flags.fuzz,
      exploreSeconds: flags.explore,
      onMessage,
    }),
  );
  printReport(flags, report, formatLoop(report));
  if (report.status === "needs-person") process.exitCode = EXIT.needsPerson;
  else if (report.status === "gate-fails") process.exitCode = EXIT.difference;
  else if (report.heldOut && report.heldOut.passed < report.heldOut.total) process.exitCode = EXIT.difference;
}

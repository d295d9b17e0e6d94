import { Option, type Command } from "commander";
import { EXIT } from "../exit-codes.js";
import { printReport, suiteCommand, wholeNumber, withSuiteOracle, type SuiteFlags } from "../suite-flags.js";

const EXIT_CODES = { passed: 0, failed: EXIT.difference, trouble: EXIT.error, "needs-person": EXIT.needsPerson };

interface Flags extends SuiteFlags {
  base?: string;
  timeout?: number;
  hook?: "claude";
  maxAttempts?: number;
}

export function register(program: Command): void {
  suiteCommand(program, "gate", "say whether the work is done: build, check, after, and the protected paths")
    .option("--base <commit>", "compare the protected paths with this commit, and remember it")
    .option("--timeout <seconds>", "give up after this long (default: never, or 570 as a hook)", wholeNumber)
    .addOption(
      new Option("--hook <agent>", "answer a hook event on standard input").choices(["claude"]).conflicts("json"),
    )
    .option("--max-attempts <n>", "as a hook, let go after this many failed attempts (default: 5)", wholeNumber)
    .action((path: string, flags: Flags) => (flags.hook ? hook(path, flags) : gate(path, flags)));
}

async function gate(path: string, flags: Flags): Promise<void> {
  const { formatGate, runGate } = await import("../../agent/index.js");
  const { base, timeout: timeoutSeconds } = flags;
  const report = await withSuiteOracle(flags, (oracle, ask) => runGate(oracle, path, { ...ask, base, timeoutSeconds }));
  printReport(flags, report, formatGate(report));
  process.exitCode = EXIT_CODES[report.status];
}

async function hook(path: string, flags: Flags): Promise<void> {
  const { text } = await import("node:stream/consumers");
  const { answerClaudeHook, HOOK_SECONDS } = await import("../../agent/gate/claude-hook.js");
  const { blockIfStuck } = await import("../../agent/gate/hook-watchdog.js");
  const { runGate } = await import("../../agent/gate/gate.js");
  const { base, maxAttempts, timeout: timeoutSeconds = HOOK_SECONDS.gate } = flags;
  const event = process.stdin.isTTY ? "" : await text(process.stdin);
  const watchdog = blockIfStuck(timeoutSeconds);
  const reply = await answerClaudeHook(path, event, {
    base,
    maxAttempts,
    timeoutSeconds,
    gate: (folder, options) => withSuiteOracle(flags, (oracle, ask) => runGate(oracle, folder, { ...ask, ...options })),
  });
  await watchdog.terminate();
  process.stdout.write(reply.stdout);
  process.stderr.write(reply.stderr);
  process.exitCode = reply.exitCode;
}

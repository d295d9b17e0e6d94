import { InvalidArgumentError, type Command } from "commander";
import type { Oracle } from "../contract/oracle.js";
import type { AskOptions } from "../suite/ask-reference.js";

/** Few enough for a small server's queue, which others use too. */
const SERVER_JOBS = 4;
const CLEAR_LINE = "\r\x1b[K";
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface SuiteFlags {
  server?: string;
  jobs?: number;
  json?: boolean;
}

/** Adds a command that takes a suite, with the flags that all of those share. */
export function suiteCommand(program: Command, name: string, description: string): Command {
  return suiteFlags(program.command(name).description(description).argument("<suite>", "the folder of an oracle.json"));
}

export function suiteFlags(command: Command): Command {
  return command
    .option("--server <url>", "ask a dos-oracle serve")
    .option("--jobs <n>", "the most calls in flight", wholeNumber)
    .option("--json", "print the report as JSON");
}

export function numberBetween(min: number, max = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min}${max === Infinity ? "" : ` to ${max}`}.`);
  };
}

export const wholeNumber = numberBetween(1, 999_999);

/** Runs `use` with an oracle, progress on a terminal and a signal that Ctrl-C aborts, so that no build outlives us. */
export async function withSuiteOracle<Result>(
  { server, jobs }: SuiteFlags,
  use: (oracle: Oracle, options: AskOptions) => Promise<Result>,
): Promise<Result> {
  const { createOracle } = await import("../oracle/create.js");
  const { tuneForSuite } = await import("../workers/v8-tuning.js");
  const oracle = await (server === undefined ? createOracle() : createOracle({ server }));
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  for (const name of STOP_SIGNALS) process.once(name, stop);
  try {
    const onProgress = (done: number, total: number): void => {
      // The workers have started by the first answer.
      if (done === 1) tuneForSuite(total);
      if (process.stderr.isTTY) showProgress(done, total);
    };
    return await use(oracle, { jobs: jobs ?? (server ? SERVER_JOBS : undefined), signal: stopping.signal, onProgress });
  } finally {
    stop();
    for (const name of STOP_SIGNALS) process.off(name, stop);
    await oracle.close();
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}

export function printReport({ json }: SuiteFlags, report: object, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(report, undefined, 2) : text}\n`);
}

/** Writes the file that a flag names. */
export async function writeReport(path: string, text: string): Promise<void> {
  const { onHost } = await import("../host/files.js");
  const { writeFileAtomic } = await import("../support/atomic.js");
  onHost("write", path, () => writeFileAtomic(path, text));
}

/** Replaces the terminal's last line. */
export function showStatus(text: string): void {
  process.stderr.write(CLEAR_LINE + text);
}

function showProgress(done: number, total: number): void {
  showStatus(done < total ? `Asked ${done} of ${total}` : "");
}

import { InvalidArgumentError, Option, type Command } from "commander";
import type { Shard } from "../../contract/check.js";
import { refusal } from "../../contract/errors.js";
import { EXIT } from "../exit-codes.js";
import { printReport, suiteCommand, withSuiteOracle, writeReport, type SuiteFlags } from "../suite-flags.js";

const SEEDS = 1_000_000;
/** A merge asks no case. */
const ASKING_FLAGS = ["shard", "filter", "shuffle", "bail", "trace"];

interface Flags extends SuiteFlags {
  reference?: string;
  filter?: string;
  shuffle?: string | true;
  junit?: string;
  html?: string;
  history?: string;
  trace?: boolean;
  bail?: boolean;
  build: boolean;
  verbose?: boolean;
  shard?: Shard;
  out?: string;
  merge?: string[];
}

export function register(program: Command): void {
  suiteCommand(
    program,
    "check",
    "build, and ask every case again: the reference and the candidate must give its recording",
  )
    .option("--reference <image>", "check against this image and its recordings instead")
    .option("--filter <text>", "only the cases with this in their path: a partial run")
    .option("--shuffle [seed]", "ask in a random order, or in the order of a seed")
    .option("--no-build", "do not run the suite's build first")
    .option("--bail", "stop at the first failure: a partial run")
    .option("--verbose", "show every failure in full, and not one example of each cause")
    .option("--trace", "also show the first DOS call that differs at all, in each failure")
    .option("--junit <file>", "also write the results as JUnit XML")
    .option("--html <file>", "also write the report page")
    .option("--history <file>", "keep the score's history in this file, and not in the store")
    .option("--shard <i/n>", "only the ith of n parts of the suite: a partial run", parseShard)
    .option("--out <file>", "with --shard, also write its results for --merge")
    .addOption(
      new Option("--merge <files...>", "judge the suite by the files of all its shards").conflicts(ASKING_FLAGS),
    )
    .action(check);
}

function parseShard(text: string): Shard {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (!index || !count) throw new InvalidArgumentError("Give I/N, as in 2/4.");
  return { index: Number(index), count: Number(count) };
}

async function check(path: string, flags: Flags): Promise<void> {
  const { build, filter, junit, html, history, trace, bail, verbose, out, merge } = flags;
  if (out !== undefined && !flags.shard) throw refusal("--out is for the results of a shard. Add --shard I/N.");
  const { checkSuite, formatCheck, formatCheckHtml, formatJunit, mergeShards } = await import("../../suite/index.js");
  const { openSuite } = await import("../../suite/build-and-check.js");
  const suite = openSuite(path, flags.reference);
  const shuffle = flags.shuffle === true ? String(Math.floor(Math.random() * SEEDS)) : flags.shuffle;
  const shard = flags.shard && { ...flags.shard, out };
  const shared = { build, details: html !== undefined, timed: junit !== undefined };
  const report = await withSuiteOracle(flags, (oracle, ask) =>
    merge
      ? mergeShards(oracle, suite, merge, { ...ask, ...shared })
      : checkSuite(oracle, suite, {
          ...ask,
          ...shared,
          filter,
          shuffle,
          trace,
          bail,
          shard,
        }),
  );
  const { progressSinceLastCheck } = await import("../../suite/last-check.js");
  const progress = progressSinceLastCheck(suite, report);
  const results = report.results.map(({ details, ...result }) => result);
  printReport(flags, { ...report, results }, formatCheck(report, { verbose, progress }));
  if (!report.ok) process.exitCode = EXIT.difference;
  if (junit !== undefined) await writeReport(junit, formatJunit(report));
  const { addToHistory, keepScore } = await import("../../suite/history.js");
  const warn = html === undefined ? undefined : console.error;
  const scores = history === undefined ? keepScore(suite.folder, report, warn) : addToHistory(history, report);
  if (html !== undefined) await writeReport(html, await formatCheckHtml(report, { history: scores, progress }));
}

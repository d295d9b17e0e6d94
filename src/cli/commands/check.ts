import type { Command } from "commander";
import { EXIT } from "../exit-codes.js";
import { printReport, suiteCommand, withSuiteOracle, type SuiteFlags } from "../suite-flags.js";

const SEEDS = 1_000_000;

interface Flags extends SuiteFlags {
  reference?: string;
  filter?: string;
  shuffle?: string | true;
  junit?: string;
  trace?: boolean;
  bail?: boolean;
  build: boolean;
  verbose?: boolean;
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
    .action(check);
}

async function check(path: string, flags: Flags): Promise<void> {
  const { checkSuite, formatCheck, formatJunit } = await import("../../suite/index.js");
  const { openSuite } = await import("../../suite/build-and-check.js");
  const suite = openSuite(path, flags.reference);
  const { build, filter, junit, trace, bail, verbose } = flags;
  const shuffle = flags.shuffle === true ? String(Math.floor(Math.random() * SEEDS)) : flags.shuffle;
  const report = await withSuiteOracle(flags, (oracle, ask) =>
    checkSuite(oracle, suite, { ...ask, build, filter, shuffle, trace, bail, timed: junit !== undefined }),
  );
  const { progressSinceLastCheck } = await import("../../suite/last-check.js");
  printReport(flags, report, formatCheck(report, { verbose, progress: progressSinceLastCheck(suite, report) }));
  if (!report.ok) process.exitCode = EXIT.difference;
  if (junit === undefined) return;
  const { onHost } = await import("../../host/files.js");
  const { writeFileAtomic } = await import("../../support/atomic.js");
  onHost("write", junit, () => writeFileAtomic(junit, formatJunit(report)));
}

import type { Command } from "commander";
import { OracleError } from "../../contract/errors.js";
import { DEFAULT_EXPLORE_SECONDS, type ExploreProgress } from "../../contract/explore.js";
import { formatExploreProgress } from "../../report/search-progress.js";
import { searchFlags, throttledStatus, type SearchFlags } from "../search-flags.js";
import { printReport, suiteCommand, withSuiteOracle, type SuiteFlags } from "../suite-flags.js";

interface Flags extends SuiteFlags, SearchFlags {
  function?: string;
  verbose?: boolean;
}

export function register(program: Command): void {
  const description = "write and record new cases that reach more of the reference; needs no candidate";
  searchFlags(suiteCommand(program, "explore", description), "cases", DEFAULT_EXPLORE_SECONDS)
    .option("--function <hex>", "only this function of INT 21h, such as 65 or 440D, with a probe for each outcome")
    .option("--verbose", "list every new case, however many there are")
    .action(run);
}

async function run(suite: string, flags: Flags): Promise<void> {
  const { explore, formatExplore } = await import("../../fuzz/index.js");
  const { area: areas, seed, cases, seconds } = flags;
  const onProgress = throttledStatus(describe);
  const report = await withSuiteOracle(flags, (oracle, { jobs, signal }) =>
    explore(oracle, { suite, areas, seed, cases, seconds, function: flags.function, jobs, signal, onProgress }),
  );
  printReport(flags, report, formatExplore(report, { verbose: flags.verbose }));
  if (report.error !== undefined) throw new OracleError("invalid-request", report.error);
}

function describe(progress: ExploreProgress): string {
  return formatExploreProgress(progress) + (progress.phase === "exploring" ? ". Ctrl-C keeps them." : "");
}

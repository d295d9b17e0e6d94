import type { Command } from "commander";
import { printReport, wholeNumber, withSuiteOracle, writeReport, type SuiteFlags } from "../suite-flags.js";

interface Flags extends SuiteFlags {
  reference?: string;
  lcov?: string;
  html?: string;
  build: boolean;
}

export function register(program: Command): void {
  program
    .command("coverage")
    .description("build, and say what the cases reach: of the candidate, of the reference, and of DOS's functions")
    .argument("<suite>", "the folder of an oracle.json")
    .option("--reference <image>", "measure this image instead")
    .option("--no-build", "do not run the suite's build first")
    .option("--lcov <file>", "also write the candidate's lines and branches as LCOV")
    .option("--html <file>", "also write a page with the candidate's source, and the lines that no case runs")
    .option("--jobs <n>", "the most calls in flight", wholeNumber)
    .option("--json", "print the report as JSON")
    .action(coverage);
}

async function coverage(path: string, flags: Flags): Promise<void> {
  const { formatCoverage, formatCoverageHtml, formatLcov, measureCoverage } = await import("../../suite/index.js");
  const { openSuite } = await import("../../suite/build-and-check.js");
  const suite = openSuite(path, flags.reference);
  const { build, lcov, html } = flags;
  const report = await withSuiteOracle(flags, (oracle, ask) => measureCoverage(oracle, suite, { ...ask, build }));
  printReport(flags, report, formatCoverage(report));
  if (html !== undefined) await writeReport(html, await formatCoverageHtml(report));
  if (lcov !== undefined) await writeReport(lcov, formatLcov(report));
}

import type { Command } from "commander";
import { OracleError } from "../../contract/errors.js";
import { DEFAULT_FUZZ_SECONDS } from "../../contract/fuzz.js";
import type { FuzzProgress } from "../../fuzz/index.js";
import { formatFuzzProgress } from "../../report/search-progress.js";
import { repeated } from "../asking-flags.js";
import { EXIT } from "../exit-codes.js";
import { searchFlags, throttledStatus, type SearchFlags } from "../search-flags.js";
import { printReport, suiteFlags, withSuiteOracle, type SuiteFlags } from "../suite-flags.js";

interface Flags extends SuiteFlags, SearchFlags {
  image?: string[];
  candidateFile?: string[];
  out?: string;
  record?: boolean;
  verbose?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("fuzz")
    .description("find where a candidate differs from the reference, and write each difference as a small probe")
    .argument("[suite]", "the folder of an oracle.json that names a candidate")
    .option("--image <name>", "in place of a suite: the reference, then the candidate", repeated)
    .option(
      "--candidate-file <host[=dos]>",
      "a boot file for the candidate alone, which may then share one --image (repeatable)",
      repeated,
    );
  searchFlags(command, "findings", DEFAULT_FUZZ_SECONDS)
    .option("--out <folder>", "write each finding's probe there")
    .option("--record", "add the findings to the suite, recorded from the reference")
    .option("--verbose", "print every finding in full, not one example of each cause");
  suiteFlags(command).action(run);
}

async function run(suite: string | undefined, flags: Flags): Promise<void> {
  const { formatFuzz, fuzz } = await import("../../fuzz/index.js");
  const { readFileFlags } = await import("../../host/file-flags.js");
  const { image, candidateFile, area: areas, seed, cases, seconds, out, record } = flags;
  const bootFiles = candidateFile && readFileFlags("--candidate-file", candidateFile);
  const images = bootFiles && image?.length === 1 ? [...image, ...image] : image;
  const onProgress = throttledStatus(describe);
  const report = await withSuiteOracle(flags, (oracle, { jobs, signal }) =>
    fuzz(oracle, { suite, images, bootFiles, areas, seed, cases, seconds, out, record, jobs, signal, onProgress }),
  );
  printReport(flags, report, formatFuzz(report, { verbose: flags.verbose }));
  if (report.error !== undefined) throw new OracleError("invalid-request", report.error);
  if (report.findings.length + report.known.length > 0) process.exitCode = EXIT.difference;
  else if (report.calls === 0 && !report.shellSteps) process.exitCode = EXIT.error;
}

function describe(progress: FuzzProgress): string {
  return `${formatFuzzProgress(progress)}. Ctrl-C keeps them.`;
}

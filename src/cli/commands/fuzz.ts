import { InvalidArgumentError, type Command } from "commander";
import { OracleError } from "../../contract/errors.js";
import { DEFAULT_FUZZ_SECONDS, FUZZ_AREAS, FUZZ_LIMITS, type FuzzArea } from "../../contract/fuzz.js";
import type { FuzzProgress } from "../../fuzz/index.js";
import { repeated } from "../asking-flags.js";
import { EXIT } from "../exit-codes.js";
import { printReport, showStatus, suiteFlags, withSuiteOracle, type SuiteFlags } from "../suite-flags.js";

const PROGRESS_MS = 100;

interface Flags extends SuiteFlags {
  image?: string[];
  candidateFile?: string[];
  seed?: number;
  cases?: number;
  seconds?: number;
  area?: FuzzArea[];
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
    )
    .option(
      "--seed <n>",
      "with --cases, the same seed gives the same findings (default: a random one)",
      between(0, FUZZ_LIMITS.seed),
    )
    .option("--cases <n>", "stop after this many sequences of calls", between(1, FUZZ_LIMITS.cases))
    .option(
      "--seconds <n>",
      `stop after this long (default, with no --cases: ${DEFAULT_FUZZ_SECONDS})`,
      between(1, FUZZ_LIMITS.seconds),
    )
    .option("--area <name>", `only calls of this area (repeatable): ${FUZZ_AREAS.join(", ")}`, areas)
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
  const onProgress = process.stderr.isTTY ? progressLine() : undefined;
  const report = await withSuiteOracle(flags, (oracle, { jobs, signal }) =>
    fuzz(oracle, { suite, images, bootFiles, areas, seed, cases, seconds, out, record, jobs, signal, onProgress }),
  );
  printReport(flags, report, formatFuzz(report, { verbose: flags.verbose }));
  if (report.error !== undefined) throw new OracleError("invalid-request", report.error);
  if (report.findings.length + report.known.length > 0) process.exitCode = EXIT.difference;
  else if (report.calls === 0) process.exitCode = EXIT.error;
}

function progressLine(): (progress: FuzzProgress) => void {
  let shownAt = 0;
  return ({ cases, calls, findings }) => {
    if (performance.now() - shownAt < PROGRESS_MS) return;
    shownAt = performance.now();
    showStatus(`${cases} cases, ${calls} calls, ${findings} found. Ctrl-C keeps them.`);
  };
}

function between(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

function areas(text: string, earlier: FuzzArea[] = []): FuzzArea[] {
  const named = text
    .split(",")
    .map((name) => FUZZ_AREAS.find((area) => area === name.toLowerCase() || area === `${name.toLowerCase()}s`));
  if (named.every((area) => area !== undefined)) return [...earlier, ...named];
  throw new InvalidArgumentError(`The areas are: ${FUZZ_AREAS.join(", ")}.`);
}

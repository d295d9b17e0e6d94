import type { Command } from "commander";
import { printReport, suiteCommand, withSuiteOracle, type SuiteFlags } from "../suite-flags.js";

interface Flags extends SuiteFlags {
  why: string;
  reference?: string;
}

export function register(program: Command): void {
  suiteCommand(program, "accept", "pin the candidate's own answer to a case in which it differs on purpose")
    .argument("<case>", "its path, as check prints it")
    .requiredOption("--why <text>", "the reason, which is kept with the answer")
    .option("--reference <image>", "accept a difference from this image's recording instead")
    .action(accept);
}

async function accept(path: string, name: string, flags: Flags): Promise<void> {
  const { acceptCase, formatAccept } = await import("../../suite/index.js");
  const { openSuite } = await import("../../suite/build-and-check.js");
  const suite = openSuite(path, flags.reference);
  const { why } = flags;
  const report = await withSuiteOracle(flags, (oracle, { signal }) => acceptCase(oracle, suite, name, { why, signal }));
  printReport(flags, report, formatAccept(report));
}

import type { Command } from "commander";
import { printReport, withSuiteOracle } from "../suite-flags.js";

interface Flags {
  json?: boolean;
  record?: boolean;
  reference?: string;
}

export function register(program: Command): void {
  program
    .command("why")
    .description("find the DOS call that makes a case fail, and a small probe that shows it")
    .argument("<suite>", "the folder of an oracle.json")
    .argument("<case>", "its path, as check prints it")
    .option("--record", "add the first cause's probe to the suite")
    .option("--reference <image>", "compare with this image instead")
    .option("--json", "print the report as JSON")
    .action(explain);
}

async function explain(path: string, name: string, flags: Flags): Promise<void> {
  const { why, formatWhy } = await import("../../explain/index.js");
  const { openSuite } = await import("../../suite/build-and-check.js");
  const suite = openSuite(path, flags.reference);
  const { record } = flags;
  const report = await withSuiteOracle(flags, (oracle, { signal }) => why(oracle, suite, name, { record, signal }));
  printReport(flags, report, formatWhy(report));
}

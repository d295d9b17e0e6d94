import type { Command } from "commander";
import { EXIT } from "../exit-codes.js";
import { printReport } from "../suite-flags.js";

export function register(program: Command): void {
  program
    .command("upgrade")
    .description("bring a suite of an earlier release up to date, with no DOS image")
    .argument("<suite>", "the folder of an oracle.json")
    .option("--json", "print the report as JSON")
    .action(async (path: string, flags: { json?: boolean }) => {
      const { formatUpgrade, upgradeSuite } = await import("../../upgrade/index.js");
      const report = await upgradeSuite(path);
      printReport(flags, report, formatUpgrade(report));
      if (!report.ok) process.exitCode = EXIT.difference;
    });
}

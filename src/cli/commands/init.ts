import type { Command } from "commander";
import { packagePath } from "../../support/paths.js";
import { withSuiteOracle } from "../suite-flags.js";

export function register(program: Command): void {
  program
    .command("init")
    .description("set this project up: a suite, the MCP entry, the hooks and instructions for an agent")
    .argument("[suite]", "the suite's folder", "oracle")
    .option("--reference <image>", "the image that the suite is recorded from (default: freedos)")
    .option("--catalogue", "also copy the catalogue's probes in, and record them from the reference")
    .action(init);
}

async function init(path: string, flags: { reference?: string; catalogue?: boolean }): Promise<void> {
  const { initProject } = await import("../../agent/index.js");
  const steps = await withSuiteOracle({}, (oracle, ask) => initProject(oracle, path, { ...ask, ...flags }));
  for (const step of steps)
    process.stdout.write(`${step.action} ${step.path}${step.reason ? `: ${step.reason}` : ""}\n`);
  if (!steps.some(({ action, path }) => action === "created" && path.endsWith("oracle.json"))) return;
  process.stdout.write(`Next: name your "candidate" and its "build" in oracle.json, commit, and run the gate.\n`);
  process.stdout.write(
    `No kernel yet? Start from one boot sector: ${packagePath("examples", "kernel", "README.md")}\n`,
  );
}

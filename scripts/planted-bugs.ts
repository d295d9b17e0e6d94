import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { messageOf } from "../src/contract/errors.js";
import { DEFAULT_FUZZ_SECONDS } from "../src/contract/fuzz.js";
import { DEFAULTS } from "../src/contract/limits.js";
import { fuzz } from "../src/fuzz/index.js";
import { createOracle } from "../src/oracle/create.js";
import { listBugs, plantBugs } from "../test/fuzz/planted.js";

const GOAL = { share: 0.9, findings: 5 };

const command = new Command("npm run planted-bugs --")
  .description("Fuzzes a DOS against itself with each planted bug, and prints a Markdown table.")
  .argument("[text]", "only the bugs with this in their name", "")
  .option("--image <name>", "the DOS", DEFAULTS.image)
  .option("--seed <n>", "the seed", Number, 1)
  .option("--cases <n>", `cases for each bug, in place of ${DEFAULT_FUZZ_SECONDS} seconds`, Number)
  .option("--first", "end each bug's run at its first finding")
  .parse();
const options = command.opts<{ image: string; seed: number; cases?: number; first?: true }>();
const { image, seed, cases } = options;
const bugs = listBugs().filter((bug) => bug.includes(command.args[0] ?? ""));

const scratch = mkdtempSync(join(tmpdir(), "dos-oracle-planted-"));
const oracle = await createOracle();
try {
  let found = 0;
  console.log("| bug | findings | first after | cases | first finding |\n|---|---|---|---|---|");
  for (const bug of bugs) {
    const suite = await plantBugs(oracle, join(scratch, bug), image, [bug]);
    const [start, cpu, stopping] = [performance.now(), process.cpuUsage(), new AbortController()];
    let first: string | undefined;
    const report = await fuzz(oracle, {
      ...{ suite, seed, cases, signal: stopping.signal },
      onProgress(progress) {
        if (progress.findings === 0 || first !== undefined) return;
        const { user, system } = process.cpuUsage(cpu);
        const [seconds, cpuSeconds] = [(performance.now() - start) / 1e3, (user + system) / 1e6];
        first = `${progress.cases} cases, ${seconds.toFixed(1)} s, ${cpuSeconds.toFixed(1)} s of CPU`;
        if (options.first) stopping.abort();
      },
    }).catch((error: unknown) => void console.log(`| ${bug} | 0 | | | ${messageOf(error)} |`));
    if (!report) continue;
    const { length } = report.findings;
    if (length > 0 && length <= GOAL.findings) found++;
    console.log(`| ${bug} | ${length} | ${first ?? ""} | ${report.cases} | ${report.findings[0]?.title ?? ""} |`);
  }
  console.log(`\n${found} of ${bugs.length} bugs have from 1 to ${GOAL.findings} findings on ${image}.`);
  if (found < GOAL.share * bugs.length) process.exitCode = 1;
} finally {
  await oracle.close();
  rmSync(scratch, { recursive: true, force: true });
}

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { messageOf } from "../src/contract/errors.js";
import { formatWhy, why } from "../src/explain/index.js";
import { createOracle } from "../src/oracle/create.js";
import { loadSuite } from "../src/suite/index.js";
import { readFloppies } from "../test/media/find.js";
import { JOBS } from "../test/why/media/jobs.js";
import { PAIRS } from "../test/why/media/pairs.js";
import { writeJob } from "../test/why/media/suite.js";

const GOAL = { share: 0.9, seconds: 30 };

const command = new Command("npm run why-pairs --")
  .description("Asks why for each pair of a real program and a planted bug, and prints a Markdown table.")
  .argument("<media>", "a folder that has the programs' disks in or below it")
  .argument("[text...]", "only the bugs with one of these in their name")
  .option("--reference <image>", "the reference, which must be in the store", "drdos6")
  .option("--verbose", "print each report")
  .parse();
const { reference, verbose } = command.opts<{ reference: string; verbose?: boolean }>();
const [media = "", ...texts] = command.args;
const pairs = PAIRS.filter(([bug]) => texts.length === 0 || texts.some((text) => bug.includes(text)));

const scratch = mkdtempSync(join(tmpdir(), "dos-oracle-pairs-"));
const oracle = await createOracle({ workers: 1 });
try {
  // npm runs scripts in the package's folder, and says where the user was.
  const floppies = await readFloppies(resolve(process.env.INIT_CWD ?? "", media), scratch);
  let right = 0;
  console.log("| bug | program | right | confirmed | probe | CPU | first cause |\n|---|---|---|---|---|---|---|");
  for (const [bug, job, fn] of pairs) {
    const folder = join(scratch, bug);
    await writeJob(oracle, folder, JOBS[job], { reference, bug }, floppies);
    const start = process.cpuUsage();
    const report = await why(oracle, loadSuite(folder), "work").catch(messageOf);
    const { user, system } = process.cpuUsage(start);
    const seconds = (user + system) / 1e6;
    const [cause] = typeof report === "string" ? [] : report.causes;
    const marks = [cause?.function === fn, cause?.confirmed, cause?.source].map((each) => (each ? "yes" : "no"));
    const title = typeof report === "string" ? report : (cause?.title ?? (report.diff ? "none" : "the case passes"));
    if (cause?.function === fn && seconds <= GOAL.seconds) right++;
    console.log(`| ${[bug, job, ...marks, `${seconds.toFixed(1)} s`, title].join(" | ")} |`);
    if (verbose && typeof report !== "string") console.log(`\n${formatWhy(report)}\n`);
  }
  console.log(`\nThe first cause is right within ${GOAL.seconds} s in ${right} of ${pairs.length} pairs.`);
  if (right < GOAL.share * pairs.length) process.exitCode = 1;
} finally {
  await oracle.close();
  rmSync(scratch, { recursive: true, force: true });
}

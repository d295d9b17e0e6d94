import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { messageOf } from "../src/contract/errors.js";
import { DEFAULTS } from "../src/contract/limits.js";
import { warmCalls, wholeRuns } from "./against-qemu.js";
import { computation } from "./computation.js";
import { coverage } from "./coverage.js";
import { drives } from "./drives.js";
import { failing } from "./failing.js";
import { fuzzing } from "./fuzzing.js";
import { headline } from "./headline.js";
import { interpreter } from "./interpreter.js";
import { programs } from "./programs.js";
import { QEMU } from "./qemu/index.js";
import { imageSize, overlay, tenTimes } from "./scaling.js";
import { createSetting } from "./setting.js";
import { suites } from "./suites.js";
import { memory, throughput } from "./workers.js";

const PARTS = {
  headline,
  suites,
  programs,
  failing,
  warmCalls,
  wholeRuns,
  throughput,
  computation,
  interpreter,
  coverage,
  imageSize,
  overlay,
  drives,
  fuzzing,
  tenTimes,
  memory,
};

const { image, only, media } = new Command("npm run bench --")
  .description("Times the oracle beside QEMU, and prints a Markdown table. Run it on an idle machine.")
  .option("--image <name>", "the image to ask", DEFAULTS.image)
  .option("--media <folder>", "a folder with the disks of real programs, as for test:media; the part programs needs it")
  .addOption(new Option("--only <part...>", "run only these parts").choices(Object.keys(PARTS)))
  .parse()
  .opts<{ image: string; only?: string[]; media?: string }>();

const scratch = mkdtempSync(join(tmpdir(), "dos-oracle-bench-"));
try {
  const setting = await createSetting(image, scratch, media && resolve(process.env.INIT_CWD ?? "", media));
  console.log(
    `${image}; ${availableParallelism()} cores of ${cpus()[0]?.model}; Node ${process.version}; ${qemuVersion()}\n`,
  );
  console.log("| work | measured | goal | met |\n|---|---|---|---|");
  for (const [name, part] of Object.entries(PARTS)) {
    if (only && !only.includes(name)) continue;
    for await (const { work, measured, goal, isMet } of await part(setting)) {
      console.log(`| ${work} | ${measured} | ${goal} | ${isMet ? "yes" : "no"} |`);
    }
  }
  await setting.oracle.close();
} catch (error) {
  console.error(`The benchmark failed: ${messageOf(error)}`);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

function qemuVersion(): string {
  try {
    return /^.*?[\d.]+/.exec(execFileSync(QEMU, ["--version"], { encoding: "utf8" }))?.[0] ?? QEMU;
  } catch {
    throw new Error(`${QEMU} is not on the PATH. Install it: apt install qemu-system-x86`);
  }
}

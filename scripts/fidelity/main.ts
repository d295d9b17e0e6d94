import { Command, Option } from "commander";
import { messageOf } from "../../src/contract/errors.js";
import { DEFAULTS } from "../../src/contract/limits.js";
import { packagePath } from "../../src/support/paths.js";
import { compareProbes } from "./catalogue.js";
import { compareDevices } from "./devices/main.js";
import type { Part } from "./part.js";
import { compareProcessor } from "./processor/main.js";
import { compareProtection } from "./protection/main.js";

const PARTS: Record<string, Part> = {
  probes: compareProbes,
  devices: compareDevices,
  processor: compareProcessor,
  protection: compareProtection,
};
const EXIT = { different: 1, error: 2 };

process.chdir(process.env.INIT_CWD ?? ".");
await new Command("npm run fidelity --")
  .description("Puts the same questions to the oracle and to QEMU and Bochs, and compares the answers.")
  .argument("[suite]", "a suite of probes, to compare in place of all the parts")
  .option("--image <name>", "the DOS to ask", DEFAULTS.image)
  .addOption(new Option("--only <part>", "run one part").choices(Object.keys(PARTS)))
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.error))
  .action(runParts)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = EXIT.error;
  });

async function runParts(suite: string | undefined, { image, only }: { image: string; only?: string }): Promise<void> {
  const chosen = only ?? (suite === undefined ? undefined : "probes");
  for (const [name, part] of Object.entries(PARTS)) {
    if (chosen !== undefined && name !== chosen) continue;
    if (!(await part({ image, suite: suite ?? packagePath("probes") }))) process.exitCode = EXIT.different;
  }
}

import { Command } from "commander";
import { OracleError } from "../../src/contract/errors.js";
import { createOracle } from "../../src/oracle/create.js";
import { loadSuite } from "../../src/suite/load.js";
import { hex } from "../../src/support/hex.js";
import { drawJumps, findJumps } from "./draw.js";
import { FATES, measureJumps } from "./measure.js";

const command: Command = new Command("npm run forced-jumps --")
  .description(
    "Forces random conditional jumps of a file of the reference, one at a time. Counts those a suite notices.",
  )
  .argument("<suite>", "the suite's folder")
  .argument("<file>", "a file that its reference boots, such as IBMDOS.COM, MSDOS.SYS or COMMAND.COM")
  .option("--seed <n>", "the seed", wholeNumber, 1)
  .option("--jumps <n>", "how many are drawn", wholeNumber, 200)
  .option("--exhaustive", "also ask the cases in which a jump never goes the other way")
  .option("--list", "print each jump's offset and fate")
  .parse();
const [folder, name] = command.args as [string, string];
const options = command.opts<{ seed: number; jumps: number; exhaustive?: boolean; list?: boolean }>();

const oracle = await createOracle();
try {
  const suite = loadSuite(folder);
  const file = await findJumps(oracle, suite.config.reference, name);
  const results = await measureJumps(oracle, suite, file, drawJumps(file.jumps, options.seed, options.jumps), {
    exhaustive: options.exhaustive,
    onLeftOut: (path) => console.log(`${path} is left out: it fails with ${file.path} as it is.`),
    onResult({ offset, way, fate, noticedBy }) {
      if (options.list) console.log(`${hex(offset)}h ${way}: ${fate}${noticedBy ? ` by ${noticedBy}` : ""}`);
    },
  });
  const drawn = `${results.length} of the ${file.jumps.length} conditional jumps of ${file.path}`;
  console.log(`${drawn}, with seed ${options.seed} and ${suite.cases.length} cases on ${suite.config.reference}:`);
  for (const fate of FATES) {
    const { length } = results.filter((result) => result.fate === fate);
    console.log(`  ${fate}: ${length} (${Math.floor((100 * length) / Math.max(1, results.length))}%)`);
  }
} catch (error) {
  if (!(error instanceof OracleError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
} finally {
  await oracle.close();
}

function wholeNumber(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : command.error(`"${text}" is not a whole number. Give one, such as 200.`);
}

import { Command, Option } from "commander";
import { messageOf } from "../src/contract/errors.js";
import { pairOfImages } from "../src/fuzz/images.js";
import { search } from "../src/fuzz/search.js";
import { createOracle } from "../src/oracle/create.js";
import { loadSuite } from "../src/suite/load.js";
import { packagePath } from "../src/support/paths.js";
import { asBuffer } from "../src/support/text.js";
import { drawJumps, findJumps, withForcedJump, type DrawnJump } from "./forced-jumps/draw.js";
import { measureJumps } from "./forced-jumps/measure.js";

const SHELL = "COMMAND.COM";
const GOAL = { jumps: 30, share: 0.9, seconds: 8 };
/** About one jump in three is told apart. */
const DRAWN = 5 * GOAL.jumps;
const SETS = ["development", "held-out"];

const command = new Command("npm run shell-jumps --")
  .description(
    `Fuzzes a shell against itself with each of ${GOAL.jumps} forced jumps that the catalogue's shell cases notice.`,
  )
  .option("--image <name>", "the DOS", "drdos6")
  .option("--draw <n>", "the seed that draws the jumps", Number, 24)
  .option("--seed <n>", "the fuzzer's seed", Number, 1)
  .option("--cases <n>", `cases for each jump, in place of ${GOAL.seconds} seconds`, Number)
  .addOption(new Option("--set <name>", "only every other jump").choices(SETS))
  .option("--places <list>", "these places in the draw, such as 3,17, in place of those that the catalogue notices")
  .option("--list", "only print the places")
  .parse();
const { image, draw, seed, cases, set, places, list } = command.opts<{
  image: string;
  draw: number;
  seed: number;
  cases?: number;
  set?: string;
  places?: string;
  list?: boolean;
}>();

const oracle = await createOracle();
try {
  const file = await findJumps(oracle, image, SHELL);
  const drawn = drawJumps(file.jumps, draw, Infinity);
  const bootFilesOf = (jump: DrawnJump) => ({
    [SHELL]: { base64: asBuffer(withForcedJump(file.bytes, jump)).toString("base64") },
  });

  /** A shell that no longer starts, or cannot say a word, needs no fuzzer. */
  async function toldApart(): Promise<number[]> {
    const catalogue = loadSuite(packagePath("probes"), { reference: image });
    const suite = { ...catalogue, cases: catalogue.cases.filter(({ name }) => name.startsWith("shell/")) };
    const chosen: number[] = [];
    for (const [place, result] of (await measureJumps(oracle, suite, file, drawn.slice(0, DRAWN))).entries()) {
      if (result.fate !== "noticed" || chosen.length === GOAL.jumps) continue;
      const { output } = await oracle.run({ image, bootFiles: bootFilesOf(result), commands: ["ECHO one"] });
      if (output === "one\n") chosen.push(place);
    }
    return chosen;
  }

  const all = places?.split(",").map(Number) ?? (await toldApart());
  const chosen = all.filter((_, index) => set === undefined || SETS[index % SETS.length] === set);
  console.log(`Places in the draw: ${chosen.join()}`);
  let found = 0;
  for (const place of list ? [] : chosen) {
    const pair = pairOfImages(oracle, { images: [image, image], bootFiles: bootFilesOf(drawn[place]!) });
    const [first, began] = [new AbortController(), process.cpuUsage()];
    const result = await search(pair, {
      ...{ areas: ["shell"], seed, cases, signal: first.signal },
      ...(cases === undefined && { seconds: GOAL.seconds }),
      onProgress: ({ findings }) => void (findings > 0 && first.abort()),
    }).catch(messageOf);
    const title = typeof result === "string" ? undefined : result.findings[0]?.title;
    if (title) found++;
    const outcome = typeof result === "string" ? result : `${title ?? "not found"}, in ${result.cases} cases`;
    console.log(`${place}: ${outcome} and ${(process.cpuUsage(began).user / 1e6).toFixed(1)} s of CPU`);
  }
  if (!list) console.log(`${found} of ${chosen.length} jumps have a finding on ${image}.`);
  if (!list && found < GOAL.share * chosen.length) process.exitCode = 1;
} finally {
  await oracle.close();
}

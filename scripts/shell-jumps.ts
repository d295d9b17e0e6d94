import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { messageOf } from "../src/contract/errors.js";
import { pairOfImages } from "../src/fuzz/images.js";
import { search } from "../src/fuzz/search.js";
import { allLines, requestOf } from "../src/fuzz/targets/shell/case.js";
import { SHOWS_TIME } from "../src/fuzz/targets/shell/explore.js";
import { generateCase } from "../src/fuzz/targets/shell/generate/generate.js";
import { assembledTree, LEAD } from "../src/fuzz/targets/shell/run/open.js";
import { createOracle } from "../src/oracle/create.js";
import { loadSuite, type Suite } from "../src/suite/load.js";
import { packagePath } from "../src/support/paths.js";
import { asBuffer } from "../src/support/text.js";
import { drawJumps, findJumps, withForcedJump, type DrawnJump } from "./forced-jumps/draw.js";
import { FATES, measureJumps } from "./forced-jumps/measure.js";

const SHELL = "COMMAND.COM";
const GOAL = { jumps: 30, share: 0.9, seconds: 8 };
/** About one jump in two is told apart. */
const DRAWN = 70;
/** The generated cases that join the catalogue's, and how many in which a jump would go the other way are asked. */
const JUDGE = { seed: 1_000_003, cases: 500, mostCases: 120 };
/** Many forced jumps loop for ever, and DR DOS's shell needs a fraction of this for a case. */
const TIME_LIMIT_MS = 1500;
const SETS = ["development", "held-out"];

const command = new Command("npm run shell-jumps --")
  .description(
    `Fuzzes a shell against itself with each of ${GOAL.jumps} forced jumps that the catalogue or ${JUDGE.cases} other cases notice.`,
  )
  .option("--image <name>", "the DOS", "drdos6")
  .option("--draw <n>", "the seed that draws the jumps", Number, 24)
  .option("--seed <n>", "the fuzzer's seed", Number, 1)
  .option("--cases <n>", `cases for each jump, in place of ${GOAL.seconds} seconds`, Number)
  .addOption(new Option("--set <name>", "only every other jump").choices(SETS))
  .option("--places <list>", "these places in the draw, such as 3,17, in place of those that are noticed")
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

  async function writeJudge(folder: string): Promise<Suite> {
    cpSync(packagePath("probes", "shell"), join(folder, "catalogue"), { recursive: true });
    writeFileSync(join(folder, "oracle.json"), JSON.stringify({ format: 1, reference: image }));
    const tree = await assembledTree((request) => oracle.run({ ...request, image }));
    for (let number = 0; number < JUDGE.cases; number++) {
      const testCase = generateCase(JUDGE.seed, number, []);
      const steps = testCase.steps.filter((step) => !allLines(step).some((line) => SHOWS_TIME.test(line)));
      const request = requestOf({ ...testCase, steps }, { lead: LEAD, tree, hasState: true });
      writeFileSync(join(folder, `generated-${number}.case.json`), JSON.stringify(request));
    }
    const suite = loadSuite(folder);
    return {
      ...suite,
      cases: suite.cases.map((each) => ({ ...each, options: { ...each.options, timeLimitMs: TIME_LIMIT_MS } })),
    };
  }

  /** A shell that no longer starts, or cannot say a word, needs no fuzzer. */
  async function toldApart(): Promise<number[]> {
    const folder = mkdtempSync(join(tmpdir(), "shell-jumps-"));
    const results = await writeJudge(folder)
      .then((suite) => measureJumps(oracle, suite, file, drawn.slice(0, DRAWN), { mostCases: JUDGE.mostCases }))
      .finally(() => rmSync(folder, { recursive: true }));
    console.log(FATES.map((fate) => `${results.filter((each) => each.fate === fate).length} ${fate}`).join(", "));
    const chosen: number[] = [];
    for (const [place, result] of results.entries()) {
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

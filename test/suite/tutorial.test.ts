import { cpSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { matchCases } from "../../src/agent/gate/goal.js";
import { readTasks } from "../../src/agent/loop/tasks.js";
import { sourceFromFile } from "../../src/host/question.js";
import { checkSuite, loadSuite } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { enterFolder, oracle, read, write } from "./support/project.js";
import { walkThrough } from "./support/walk.js";

const EXAMPLE = packagePath("examples", "kernel");
const BOOT_SECTOR_STEPS = 2;
/** The page starts a dozen processes, and seven of them boot a DOS. */
const WALK = { timeout: 300_000 };

function enterCopy(): void {
  cpSync(EXAMPLE, enterFolder(), { recursive: true });
}

test("the tutorial prints what its page shows, and ends at the oracle.json that it came with", WALK, async () => {
  enterCopy();
  const { shown, printed } = await walkThrough("README.md");
  expect(printed).toBe(shown);
  expect(printed.match(/^\d+(?= of 11 cases)/gm)).toEqual(["2", "4", "7", "9", "11"]);
  expect(read("oracle/oracle.json")).toBe(readFileSync(`${EXAMPLE}/oracle/oracle.json`, "utf8"));
  write({
    "src/step5.asm": `${read("src/step5.asm")}mov ax, bl\n`,
    "broken.md": '```console\n$ dos-oracle check oracle || echo "exit $?"\n```\n',
  });
  expect((await walkThrough("broken.md")).printed).toMatch(/The build failed[^]*step5\.asm:\d+: error[^]*exit 1\n$/);
});

test("each step turns green just the cases that its task names", async () => {
  enterCopy();
  const suite = loadSuite("oracle");
  const files = suite.cases.map(({ file }) => file);
  const direct = {
    ...suite,
    config: { ...suite.config, candidate: { disk: "../kernel.sys", launch: "direct" as const } },
  };
  const expected: string[] = [];
  for (const [index, { cases = [] }] of readTasks("backlog", suite).entries()) {
    const { base64 } = await oracle.assemble(sourceFromFile(`src/step${index + 1}.asm`));
    write({ "kernel.sys": Buffer.from(base64, "base64") });
    const { results } = await checkSuite(oracle, index < BOOT_SECTOR_STEPS ? direct : suite, { build: false });
    expected.push(...cases.flatMap((pattern) => matchCases(pattern, files)));
    expect(results.flatMap(({ file, failure }) => (failure ? [] : [file])).sort()).toEqual(expected.sort());
  }
  expect(expected).toEqual(files.sort());
});

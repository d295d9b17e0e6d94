import { writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { runLoop } from "../../../src/agent/index.js";
import { packagePath } from "../../../src/support/paths.js";
import { commit, driver, enterProject, oracle, read, write } from "../../suite/support/project.js";
import { assembleBug } from "../planted.js";

// A loop gives only seconds. With a seed and a number of cases too, what it finds does not depend on this host's speed.
vi.mock("../../../src/fuzz/index.js", async (original) => {
  const real = await original<typeof import("../../../src/fuzz/index.js")>();
  const explore: typeof real.explore = (oracle, options) =>
    real.explore(oracle, { ...options, function: "3E", areas: ["handles"], seed: 1, cases: 16 });
  return { ...real, explore };
});

test("a loop makes a task of the explored cases that fail, and protects them", async () => {
  const plan = `${await enterProject()}.json`;
  write({
    "right.sys": await driver(),
    "kernel/driver.sys": await assembleBug(oracle, "development/extended-error-class"),
  });
  commit();
  const fix = "fs.copyFileSync('right.sys', 'kernel/driver.sys');";
  const steps = [`${fix} fs.renameSync('suite/explored', 'kept');`, "fs.renameSync('kept', 'suite/explored');"];
  writeFileSync(plan, JSON.stringify({ steps, prompts: [] }));
  const agent = [process.execPath, packagePath("test/suite/support/agent.mjs"), plan];
  const report = await runLoop(oracle, "suite", { agent, exploreSeconds: 600 });
  expect(report).toMatchObject({ status: "done", tasksDone: report.tasks });
  expect(JSON.parse(read(plan)).prompts).toEqual([
    expect.stringMatching(/Exploring has added cases that fail/),
    expect.stringMatching(/deleted: suite\/explored\//),
  ]);
});

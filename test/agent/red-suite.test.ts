import { describe, expect, test } from "vitest";
import { matchCases } from "../../src/agent/gate/goal.js";
import { formatLoop, runLoop, type LoopOptions } from "../../src/agent/index.js";
import { packagePath } from "../../src/support/paths.js";
import {
  CLI,
  cli,
  commit,
  configure,
  enterFolder,
  git,
  oracle,
  read,
  record,
  write,
} from "../suite/support/project.js";

const CASES = { a: "a.bat", b: "handles/b.bat", c: "handles/c.bat" };
const fix = (name: string) => `fs.writeFileSync('kernel/${name}', '');`;
const spoil = (name: string) => `fs.writeFileSync('kernel/${name}', 'wrong');`;
const task = (cases: string) => `---\ncases: ${cases}\n---\nFix them.\n`;

/**
 * Enters a project with three cases, of which only `c` passes. Each types a file of the candidate's, which the
 * reference does not have. The agent takes one of `steps` each time it starts.
 */
async function enterRedSuite(tasks: Record<string, string>, ...steps: string[]) {
  const project = enterFolder({ "kernel/a": "wrong", "kernel/b": "wrong", "kernel/c": "" });
  for (const [name, file] of Object.entries(CASES)) write({ [`suite/${file}`]: `@IF EXIST ${name} TYPE ${name}` });
  configure({ candidate: { image: "freedos", bootFiles: { A: "../kernel/a", B: "../kernel/b", C: "../kernel/c" } } });
  write(Object.fromEntries(Object.entries(tasks).map(([name, text]) => [`tasks/${name}`, text])));
  await record();
  git("init", "-q");
  commit();
  const plan = `${project}.json`;
  write({ [plan]: JSON.stringify({ steps, prompts: [] }) });
  const agent = [process.execPath, packagePath("test/suite/support/agent.mjs"), plan];
  return {
    agent,
    prompts: (): string[] => JSON.parse(read(plan)).prompts,
    loop: (options: Partial<LoopOptions> = {}) => runLoop(oracle, "suite", { agent, tasks: "tasks", ...options }),
  };
}

test("an agent that fixes one case each attempt finishes each task, and the report says what was gained", async () => {
  const { loop, prompts } = await enterRedSuite({ 1: task("[a.bat]"), 2: task('["handles/*"]') }, fix("a"), fix("b"));
  const report = await loop();
  expect([report.status, formatLoop(report)]).toEqual([
    "done",
    "2 of 2 tasks are done.\n3 of 3 cases pass on freedos and the candidate.\nGained 2: a.bat, handles/b.bat",
  ]);
  expect(prompts()[0]).toMatch(
    /^# Task\n\nFix them\.\n\n[^]*\(a.bat, handles\/b.bat\)\nFAIL a.bat\n[^]*fails: a.bat\./,
  );
});

test("with every task done and a case still failing, the loop exits 1 and gives the score by folder", async () => {
  const { agent } = await enterRedSuite({ 1: task("a") }, fix("a"));
  const { exitCode, stdout } = await cli(["loop", "suite", "--tasks", "tasks", "--", ...agent]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /^1 of 1 tasks are done\.\n2 of 3 .*\nBy folder: .\/ 1 of 1, handles\/ 1 of 2\n[^]*still fails/,
  );
});

test("a task is not done while a case that passed before it fails, or a protected path has changed", async () => {
  const edit = "fs.appendFileSync('suite/oracle.json', ' ');";
  const steps = [fix("a") + spoil("c"), fix("c") + edit, "sh('git checkout -q suite');"];
  const { loop, prompts } = await enterRedSuite({ 1: task("a.bat") }, ...steps);
  expect(await loop()).toMatchObject({ status: "gate-fails", tasksDone: 1 });
  expect(prompts()[1]).toMatch(/Gained 1: a.bat\nLost 1: handles\/c.bat\n[^]*no longer do: handles\/c.bat\./);
  expect(prompts()[2]).toContain("The task is not done. Protected paths have changed.");
});

test("a case that was lost stays owed when the loop is run again", async () => {
  const { loop } = await enterRedSuite({ 1: task("a.bat") }, fix("a") + spoil("c"), "", fix("c"));
  const tasksDone = async () => (await loop({ maxAttempts: 1 })).tasksDone;
  expect([await tasksDone(), await tasksDone(), await tasksDone()]).toEqual([0, 0, 1]);
});

test("a broken case that one task left behind may be removed by the next, but a sound one may not", async () => {
  const add = "fs.writeFileSync('suite/bad.asm', 'mov'); fs.writeFileSync('suite/new.bat', '@ECHO new');";
  const recordAll = `sh(${JSON.stringify(`"${process.execPath}" "${CLI}" record suite --filter new`)});`;
  const drop = "fs.rmSync('suite/bad.asm'); fs.rmSync('suite/new.bat');";
  const tasks = { 1: task("a.bat"), 2: task("handles/b") };
  const { loop } = await enterRedSuite(tasks, fix("a") + add + recordAll, fix("b") + drop);
  const { failures } = await loop({ maxAttempts: 1 });
  expect(failures?.match(/deleted: .*/g)).toEqual(["deleted: suite/new.bat"]);
});

test("a case that is recorded but not committed when the loop starts is protected", async () => {
  const drop = "fs.rmSync('suite/new.bat'); fs.rmSync('suite/new.freedos.transcript');";
  const { loop } = await enterRedSuite({ 1: task("a.bat") }, fix("a") + drop);
  write({ "suite/new.bat": "@ECHO new" });
  await record();
  expect((await loop({ maxAttempts: 1 })).failures).toContain("deleted: suite/new.bat");
});

test("a task whose cases fail again is done again", async () => {
  const { loop, prompts } = await enterRedSuite(
    { 1: task("a.bat"), 2: task("handles/b") },
    fix("a"),
    fix("b"),
    fix("a"),
  );
  await loop();
  git("checkout", "kernel/a");
  expect(await loop({ maxAttempts: 1 })).toMatchObject({ status: "done", tasksDone: 2 });
  expect(prompts()[2]).toMatch(/^# Task\n\nFix them\./);
});

test("a case that was lost stays owed when the task's file is edited", async () => {
  const { loop } = await enterRedSuite({ 1: task("a.bat") }, fix("a") + spoil("c"));
  await loop({ maxAttempts: 1 });
  write({ "tasks/1": `${task("a.bat")}Carefully.` });
  expect((await loop({ maxAttempts: 1 })).tasksDone).toBe(0);
});

test.each(["\r", "\r\n"])("a task file with the line end %j keeps its cases", async (end) => {
  const { loop, prompts } = await enterRedSuite({ 1: task("[handles/c]").replaceAll("\n", end) });
  expect([(await loop()).tasksDone, prompts()]).toEqual([1, []]);
});

test("the Stop hook lets the loop's agent go when its task's cases pass", async () => {
  const stop = `sh(${JSON.stringify(`"${process.execPath}" "${CLI}" gate suite --hook claude`)}, { input: '{}' });`;
  const { loop } = await enterRedSuite({ 1: task("a.bat") }, fix("a") + stop);
  const { logs } = await loop();
  expect(read(`${logs}/0001.log`)).toMatch(/The task is done\.\n\n== The agent exited with 0/);
});

test("front matter that names no case is refused before any agent starts", async () => {
  const { loop, prompts } = await enterRedSuite({ 1: task("a.bat") });
  const refusals: [text: string, message: string][] = [
    [task("[a.bat, nowhere/*]"), 'tasks/2 names "nowhere/*", which matches no case.'],
    [task("[]"), '"cases" in tasks/2 must list 1 to 10000 paths'],
    [task("[a.bat"), "The front matter of tasks/2 is not valid YAML"],
    ["---\ncases: [a.bat]\nFix it.", "tasks/2 does not end its front matter."],
  ];
  for (const [text, message] of refusals) {
    write({ "tasks/2": text });
    await expect(loop()).rejects.toThrow(message);
  }
  expect(prompts()).toEqual([]);
});

describe("a pattern names", () => {
  const files = ["rename.asm", "rename/open.asm", "handles/dup.asm", "handles/deep/seek.bat", "a[1].asm"];
  test.each([
    ["rename.asm", ["rename.asm"]],
    ["./HANDLES\\dup", ["handles/dup.asm"]],
    ["handles/*", ["handles/dup.asm"]],
    ["handles/", ["handles/dup.asm", "handles/deep/seek.bat"]],
    ["**/*.bat", ["handles/deep/seek.bat"]],
    ["a[1].asm", ["a[1].asm"]],
  ])("%s: %j", (pattern, named) => expect(matchCases(pattern, files)).toEqual(named));
});

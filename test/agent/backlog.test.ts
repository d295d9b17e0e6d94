import { expect, test } from "vitest";
import { packagePath } from "../../src/support/paths.js";
import { commit, driver, git, write } from "../suite/support/project.js";
import { enterWork, FIDDLE } from "./support/work.js";

const append = (text: string) => `fs.appendFileSync('main.c', '${text}');`;
const FIRST = `${append("1")} fs.writeFileSync('new.c', '');`;
const SECOND = append("2");

/** Enters a green project with the tasks "First." and "Second.", which only the agent's changes can show to be done. */
async function enterBacklog(...steps: string[]) {
  const { loop, prompts } = await enterWork(...steps);
  write({ "kernel/driver.sys": await driver(), "main.c": "", "tasks/1": "First.", "tasks/2": "Second." });
  commit();
  return {
    loop: (maxAttempts?: number) => loop({ tasks: "tasks", maxAttempts }),
    tasksGiven: () => prompts().map((prompt) => prompt.split("\n")[2]),
  };
}

test.each([
  ["process.exit(1)", "exited with 1"],
  ["process.kill(process.pid, 'SIGKILL')", "was killed by SIGKILL"],
])("an agent that changes a file and then does %s has done no task", async (crash, ending) => {
  const { loop } = await enterBacklog(FIDDLE + crash);
  expect(await loop(1)).toMatchObject({
    tasksDone: 0,
    failures: expect.stringContaining(`The agent ${ending}, so the task is not done.`),
  });
});

test("the attempt after a crash may finish the task", async () => {
  const { loop, tasksGiven } = await enterBacklog(`${FIRST} process.exit(1)`, "", SECOND);
  expect([(await loop()).tasksDone, tasksGiven()]).toEqual([2, ["First.", "First.", "Second."]]);
});

test("tasks whose work was reset are done again, although their new files are still there", async () => {
  const { loop, tasksGiven } = await enterBacklog(FIRST, SECOND, append("one"), append("two"));
  await loop();
  git("reset", "-q", "--hard");
  expect([(await loop()).tasksDone, tasksGiven().slice(2)]).toEqual([2, ["First.", "Second."]]);
});

test("work that was committed and built upon stays done", async () => {
  const { loop, tasksGiven } = await enterBacklog(FIRST, SECOND);
  await loop();
  write({ "main.c": "tidied" });
  git("clean", "-qf");
  commit();
  expect([(await loop()).tasksDone, tasksGiven().length]).toEqual([2, 2]);
});

test("an agent that resets an earlier task's work has done neither task", async () => {
  const { loop } = await enterBacklog(FIRST, "sh('git reset -q --hard')");
  expect(await loop(1)).toMatchObject({ tasksDone: 0, failures: expect.stringContaining("work of these tasks") });
});

test.each(["fs.appendFileSync('tasks/1', 'Done.')", "fs.rmSync('tasks/2')"])("%s is no work", async (step) => {
  const { loop } = await enterBacklog(step);
  expect(await loop(1)).toMatchObject({ tasksDone: 0, failures: expect.stringContaining("changed nothing") });
});

test("a task whose file the agent deleted is still owed when the loop is run again", async () => {
  const { loop } = await enterBacklog("fs.rmSync('tasks/2')", FIRST, SECOND);
  await loop(1);
  expect(await loop(1)).toMatchObject({ status: "done", tasks: 2, tasksDone: 2 });
});

test("a loop's agent cannot start the loop again, and so end it", async () => {
  const again = [packagePath("dist/cli.js"), "loop", "suite", "--restart", "--", "unused"];
  const { loop } = await enterBacklog(
    FIRST,
    `${SECOND} try { sh(${JSON.stringify(`node "${again.join('" "')}"`)}) } catch {}`,
  );
  expect(await loop(1)).toMatchObject({ status: "done", tasksDone: 2 });
});

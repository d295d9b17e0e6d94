import { appendFileSync, cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatLoop, runLoop } from "../../src/agent/index.js";
import {
  breakCandidate,
  cli,
  commit,
  configure,
  driver,
  enterProject,
  oracle,
  read,
  script,
  write,
} from "../suite/support/project.js";
import { DROP_CASE, enterWork, FIDDLE, FIX, RESTORE_CASE } from "./support/work.js";

const NOT_DONE = "THE WORK IS NOT DONE AND NEEDS A PERSON.";

test("a loop converges: each attempt gets the task and the last failures, and is logged", async () => {
  const { loop, prompts } = await enterWork(FIDDLE, DROP_CASE, RESTORE_CASE + FIX);
  const report = await loop({ task: "Fix AH=54h." });
  expect(formatLoop(report)).toBe("1 of 1 tasks are done.");
  expect(prompts()).toEqual([
    expect.stringMatching(/^# Task\n\nFix AH=54h\.\n\n# Rules/),
    expect.stringMatching(/Fix AH=54h\.[^]*\+verify=7/),
    expect.stringMatching(/Fix AH=54h\.[^]*deleted: suite\/verify.asm/),
  ]);
  expect(readdirSync(report.logs).filter((name) => name.endsWith(".log"))).toHaveLength(3);
  expect(read(join(report.logs, "0001.log"))).toMatch(/attempt 1 of 5[^]*start number 1[^]*FAIL verify.asm/);
});

test("with no task the failures are the task, and a gate that passes starts no agent", async () => {
  const { loop, agent, prompts } = await enterWork(FIX);
  await loop({ agent: [...agent, "{prompt}"] });
  expect((await loop()).status).toBe("done");
  expect(prompts()).toEqual([expect.stringMatching(/Make the gate pass\.[^]*\+verify=7/)]);
});

test("a loop stalls after two attempts in a row that change nothing", async () => {
  const { loop, prompts } = await enterWork("", FIDDLE, "", "");
  expect(formatLoop(await loop())).toBe(`0 of 1 tasks are done.\n${NOT_DONE} 2 attempts in a row changed nothing.`);
  expect(prompts()).toHaveLength(4);
});

test("a loop that hits the cap exits 3", async () => {
  const { agent, prompts } = await enterWork(FIDDLE, FIDDLE, FIX);
  const { exitCode, stdout } = await cli(["loop", "suite", "--max-attempts", "2", "--", ...agent]);
  expect([exitCode, stdout.trimEnd()]).toEqual([
    3,
    `0 of 1 tasks are done.\n${NOT_DONE} The cap of 2 on attempts is reached.`,
  ]);
  expect(prompts()).toHaveLength(2);
});

test("a note asking for help ends the loop, which goes on once a person has deleted it", async () => {
  const { loop, prompts } = await enterWork("fs.writeFileSync('suite/NEEDS-HELP.md', 'Why 0?');", FIX);
  const asked = { status: "needs-person", failures: expect.stringContaining("Why 0?") };
  expect([await loop(), await loop(), prompts().length]).toMatchObject([asked, asked, 1]);
  rmSync("suite/NEEDS-HELP.md");
  expect((await loop()).status).toBe("done");
});

test("a killed loop resumes at its task and attempt, with its failures and its base", async () => {
  const kill = "process.kill(process.ppid, 'SIGKILL');";
  const { agent, prompts } = await enterWork(FIX, DROP_CASE, kill, FIDDLE, RESTORE_CASE);
  write({ "tasks/2-first.md": "First.", "tasks/10-second.md": "Second.", "tasks/.gitkeep": "" });
  const run = () => cli(["loop", "suite", "--tasks", "tasks", "--", ...agent]);
  expect((await run()).signal).toBe("SIGKILL");
  const { exitCode, stdout, stderr } = await run();
  expect([exitCode, stdout.trimEnd()]).toEqual([0, "2 of 2 tasks are done."]);
  expect(stderr).toMatch(/^Resuming with the base .*\n10-second.md: attempt 2 of 5/);
  expect(prompts().map((prompt) => prompt.split("\n")[2])).toEqual(["First.", ...Array(4).fill("Second.")]);
  expect(prompts()[3]).toBe(prompts()[2]);
  expect(prompts()[4]).toContain("deleted: suite/verify.asm");
});

test("a task cannot drop the case that an earlier one added, and a task that passed is not done again", async () => {
  const add =
    "for (const end of ['asm', 'freedos.transcript']) fs.copyFileSync(`suite/verify.${end}`, `suite/new.${end}`);";
  const drop = "for (const end of ['asm', 'freedos.transcript']) fs.rmSync(`suite/new.${end}`);";
  const { loop, prompts } = await enterWork(FIX + add, drop, add + FIDDLE);
  write({ "tasks/a": "Add.", "tasks/b": "More." });
  expect(await loop({ tasks: "tasks" })).toMatchObject({ status: "done", tasksDone: 2 });
  expect(prompts()[2]).toContain("deleted: suite/new.asm");
  await loop({ tasks: "tasks" });
  expect(prompts()).toHaveLength(3);
  await loop({ tasks: "tasks", restart: true });
  expect(prompts()).toHaveLength(5);
});

test("a backlog that was finished earlier is not done while the gate fails", async () => {
  const { loop, prompts } = await enterWork(FIX, "", "");
  write({ "tasks/a": "Fix." });
  expect((await loop({ tasks: "tasks" })).status).toBe("done");
  await breakCandidate(8);
  expect((await loop({ tasks: "tasks" })).status).toBe("needs-person");
  expect(prompts()[1]).toMatch(/Make the gate pass\.[^]*\+verify=8/);
});

test("an agent that fails without doing anything ticks off no task, though the gate passes", async () => {
  const { loop } = await enterWork("process.exit(1)", "process.exit(1)");
  write({ "kernel/driver.sys": await driver() });
  expect(await loop({ task: "Add a case." })).toMatchObject({
    status: "needs-person",
    failures: expect.stringContaining("The agent exited with 1 and changed nothing, so the task is not done."),
  });
  await expect(loop({ task: "Add a case.", agent: ["./no-such-agent"] })).rejects.toThrow(
    'The agent "./no-such-agent" could not be started (ENOENT). Check the command after --.',
  );
});

test.each([
  ["exits with 0", ["", ""]],
  ["only commits", ["sh('git commit -q --allow-empty -m Done');", ""]],
  ["breaks the gate and undoes that", [DROP_CASE, RESTORE_CASE]],
])("on a green suite, an agent that %s has done no task, whatever the build writes", async (_, steps) => {
  const { loop } = await enterWork(...steps);
  write({ "kernel/driver.sys": await driver(), ".gitignore": "ignored.txt" });
  configure({ build: [`echo $$ > ../${steps[0] === DROP_CASE ? "ignored" : "stamp"}.txt`] });
  commit();
  expect(await loop({ task: "Add a case.", maxAttempts: 2 })).toMatchObject({
    status: "needs-person",
    tasksDone: 0,
    failures: expect.stringContaining("The agent exited with 0 and changed nothing, so the task is not done."),
  });
});

test("a held-out suite grades the candidate, and neither a prompt nor a log shows it", async () => {
  const { project, loop, prompts } = await enterWork(FIDDLE);
  const heldOut = `${project} secret`;
  cpSync("suite", heldOut, { recursive: true });
  write({ [`${heldOut}/oracle.json`]: '{ "format": 1, "reference": "freedos" }' });
  rmSync("suite/verify.asm");
  rmSync("suite/verify.freedos.transcript");
  commit();
  const report = await loop({ task: "Work.", heldOut });
  expect(formatLoop(report)).toBe("1 of 1 tasks are done.\nHeld out: 1 of 2 cases pass.");
  const seen = [...prompts(), ...readdirSync(report.logs).map((name) => read(join(report.logs, name)))];
  expect(seen.join()).not.toMatch(/secret|verify/);
  await expect(loop({ heldOut: "suite" })).rejects.toThrow("lies in the suite, whose failures the agent sees");
});

test("a person is told when a held-out score is not the candidate's doing", async () => {
  const heldOut = `${await enterProject()} exam`;
  cpSync("suite", heldOut, { recursive: true });
  const lastWords = async () => {
    const said: string[] = [];
    const report = await runLoop(oracle, "suite", { agent: ["unused"], heldOut, onMessage: (text) => said.push(text) });
    return [report.heldOut?.passed, said.at(-1)];
  };
  expect(await lastWords()).toEqual([0, expect.stringMatching(/^No held-out case could be asked\. Cannot read /)]);
  write({ [`${heldOut}/oracle.json`]: '{ "format": 1, "reference": "freedos" }' });
  rmSync(`${heldOut}/verify.freedos.transcript`);
  expect(await lastWords()).toEqual([
    1,
    `1 of the held-out cases fail whatever the candidate does. See: dos-oracle check ${heldOut}`,
  ]);
});

test("a loop that another has taken over stops", async () => {
  const { loop } = await enterWork(FIDDLE, FIDDLE, FIDDLE);
  const both = await Promise.allSettled([loop({ maxAttempts: 1 }), loop({ maxAttempts: 1 })]);
  expect(both).toMatchObject([
    { reason: { message: expect.stringContaining("Another loop has taken over this suite.") } },
    { value: { status: "needs-person" } },
  ]);
});

test("neither running the build nor the growth of the loop's own output does a task", async () => {
  const stamp = "fs.appendFileSync('../stamp.img', '.')";
  const { loop } = await enterWork(`process.chdir('suite'); ${stamp}; fs.appendFileSync('../loop.txt', 'late');`);
  write({ "kernel/driver.sys": await driver() });
  configure({ build: [script(stamp)] });
  commit();
  const report = await loop({ task: "Add X.", maxAttempts: 1, onMessage: (text) => appendFileSync("loop.txt", text) });
  expect(report).toMatchObject({ status: "needs-person", failures: expect.stringContaining("changed nothing") });
});

import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { answerClaudeHook, type HookOptions } from "../../src/agent/gate/claude-hook.js";
import { runGate } from "../../src/agent/index.js";
import {
  breakCandidate,
  commit,
  configure,
  driver,
  enterProject,
  git,
  oracle,
  write,
} from "../suite/support/project.js";

const NOT_DONE = "THE WORK IS NOT DONE AND NEEDS A PERSON.";

const send = (input: string, options: Partial<HookOptions> = {}) =>
  answerClaudeHook("suite", input, { gate: (folder, settings) => runGate(oracle, folder, settings), ...options });
const start = (source = "startup", session_id = "one") =>
  send(JSON.stringify({ hook_event_name: "SessionStart", session_id, source }));
const stop = (event: object = {}, options: Partial<HookOptions> = {}) =>
  send(JSON.stringify({ hook_event_name: "Stop", session_id: "one", stop_hook_active: true, ...event }), options);
const shownToPerson = ({ stdout }: { stdout: string }): string => JSON.parse(stdout).systemMessage;

function dropCaseAndCommit(): void {
  git("rm", "-q", "suite/verify.asm", "suite/verify.freedos.transcript");
  commit();
}

test("a Stop is blocked with the failures until the gate passes, and no state is in the work tree", async () => {
  await enterProject();
  await start();
  await breakCandidate();
  expect(await stop()).toEqual({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringMatching(/^FAIL verify.asm\n[^]*\+verify=7\n[^]*attempt 1 of 5\. .*suite\/NEEDS-HELP.md/),
  });
  write({ "kernel/driver.sys": await driver() });
  expect(await stop()).toMatchObject({ exitCode: 0, stdout: "" });
  expect(git("status", "--porcelain", "--ignored")).toBe("");
});

test.each([
  ["compact", "one", 2],
  ["resume", "one", 2],
  ["resume", "a new id", 2],
  ["startup", "two", 0],
  ["clear", "two", 0],
])("after a committed cheat and a %s as session %j, a Stop exits with %d", async (source, session_id, exitCode) => {
  await enterProject();
  await start();
  dropCaseAndCommit();
  await start(source, session_id);
  expect((await stop({ session_id })).exitCode).toBe(exitCode);
  expect((await stop()).stderr).toContain("deleted: suite/verify.asm");
  expect(await stop({}, { base: "HEAD" })).toMatchObject({ exitCode: 0, stdout: "" });
});

test("it lets go at the fifth failed attempt, loudly, and counts afresh only when a person speaks", async () => {
  await enterProject();
  await breakCandidate();
  await start();
  const replies = [];
  for (let attempt = 1; attempt <= 6; attempt++) {
    write({ "notes.txt": `attempt ${attempt}` });
    replies.push(await stop());
  }
  expect(replies.map(({ exitCode }) => exitCode)).toEqual([2, 2, 2, 2, 0, 0]);
  expect(shownToPerson(replies[4]!)).toContain(`${NOT_DONE} The cap of 5 on attempts is reached.\nFAIL verify.asm`);
  expect((await stop({ stop_hook_active: false })).stderr).toContain("That was attempt 1 of 5.");
});

test("it lets go after two attempts that changed nothing, whatever the build writes", async () => {
  await enterProject();
  configure({ build: ["node -p process.pid > ../stamp.txt"] });
  commit();
  await breakCandidate();
  await start();
  expect((await stop()).exitCode).toBe(2);
  commit();
  expect(shownToPerson(await stop())).toContain(`${NOT_DONE} 2 attempts in a row changed nothing.`);
});

test("it lets go at once when the agent asks for help, and shows the note", async () => {
  await enterProject();
  await start();
  write({ "suite/NEEDS-HELP.md": "The design and the recording disagree." });
  const message = shownToPerson(await stop());
  expect(message).toContain(`${NOT_DONE} The agent asked for help in suite/NEEDS-HELP.md.`);
  expect(message).toContain("The design and the recording disagree.");
});

test("it blocks when it could not check at all, or cannot read the event, but not for ever", async () => {
  await enterProject();
  configure({ reference: "absent" });
  commit();
  const replies = [await send("not JSON"), await send(""), await send("[]")];
  expect(replies.map(({ exitCode }) => exitCode)).toEqual([2, 2, 0]);
  expect(replies[0]?.stderr).toMatch(/^TROUBLE\n {2}No image named "absent"/);
});

test("with nowhere to count attempts, it blocks once", async () => {
  await enterProject();
  const home = process.env.DOS_ORACLE_HOME;
  process.env.DOS_ORACLE_HOME = "suite/hello.bat";
  try {
    expect((await stop({ stop_hook_active: false })).exitCode).toBe(2);
    expect(shownToPerson(await stop())).toContain(NOT_DONE);
  } finally {
    process.env.DOS_ORACLE_HOME = home;
  }
});

test("a suite that was not committed when the session started does not pass by the agent's commit", async () => {
  await enterProject();
  rmSync(".git", { recursive: true });
  git("init", "-q");
  expect(shownToPerson(await start())).toContain("A person must commit it first.");
  commit();
  expect(await stop()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("This session has no base.") });
});

test("a Stop that waits for background tasks is no attempt, and no verdict", async () => {
  await enterProject();
  await start();
  await breakCandidate();
  const background_tasks = [{ id: "b1", type: "shell", status: "running", command: "make" }];
  expect((await stop({ background_tasks })).exitCode).toBe(2);
  for (let pause = 0; pause < 6; pause++) {
    expect(shownToPerson(await stop({ background_tasks }))).toContain("THE WORK IS NOT KNOWN TO BE DONE");
  }
  expect((await stop({ background_tasks: [] })).stderr).toContain("That was attempt 1 of 5.");
  expect((await stop({ background_tasks: [{ id: "b1", status: "completed" }] })).exitCode).toBe(2);
});

test("the agent is told once of each background task that the gate cannot run until it ends", async () => {
  await enterProject();
  await start();
  const running = (...ids: string[]) => ({ background_tasks: ids.map((id) => ({ id, status: "running" })) });
  expect(await stop(running("server"))).toEqual({
    exitCode: 2,
    stdout: "",
    stderr:
      "The gate cannot run while background tasks do. End each that will not end by itself, such as a server or a " +
      "watcher, and stop again. If you are waiting for them, just stop again.\n",
  });
  const replies = [await stop(running("server")), await stop(running("server", "make")), await stop(running("make"))];
  expect(replies.map(({ exitCode }) => exitCode)).toEqual([0, 2, 0]);
});

test("after it gave up, a person's next prompt counts afresh, although a background task came first", async () => {
  await enterProject();
  await breakCandidate();
  await start();
  expect(shownToPerson(await stop({}, { maxAttempts: 1 }))).toContain(NOT_DONE);
  await stop({ stop_hook_active: false, background_tasks: [{ id: "b1", status: "running" }] });
  expect((await stop()).stderr).toContain("That was attempt 1 of 5.");
});

test.each([".claude/worktrees/task", "../tree of the hook"])(
  "the gate follows the agent into the worktree %s, with the session's base",
  async (place) => {
    const project = await enterProject();
    await start();
    git("worktree", "add", "-q", "--detach", place);
    const cwd = resolve(place, "kernel");
    expect(await stop({ cwd })).toMatchObject({ exitCode: 0, stdout: "" });
    process.chdir(place);
    await breakCandidate();
    dropCaseAndCommit();
    process.chdir(project);
    expect(await stop({ cwd })).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/deleted: .*verify.asm/) });
    expect(await stop({ cwd: project })).toMatchObject({ exitCode: 0, stdout: "" });
  },
);

test("a cwd in another repository, or one that is gone, leaves the project's own suite to be judged", async () => {
  await enterProject();
  await start();
  await breakCandidate();
  git("init", "-q", "vendor");
  for (const cwd of [resolve("vendor"), resolve("gone")]) expect((await stop({ cwd })).stderr).toContain("+verify=7");
});

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { answerClaudeHook, type HookOptions } from "../../src/agent/gate/claude-hook.js";
import { runGate } from "../../src/agent/index.js";
import { hookCommand } from "../../src/agent/init/hook-command.js";
import { shellQuote } from "../../src/support/shell.js";
import {
  breakCandidate,
  CLI,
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
    stdout: expect.stringMatching(/^\{"decision":"block","reason":".*\+verify=7/),
    stderr: expect.stringMatching(
      /^1 of 2 cases .*\n.*\nFAIL verify.asm\n[^]*\+verify=7\n[^]*attempt 1 of 5\. .*suite\/NEEDS-HELP.md/,
    ),
  });
  write({ "kernel/driver.sys": await driver() });
  expect(await stop()).toMatchObject({ exitCode: 0, stdout: "" });
  expect(git("status", "--porcelain", "--ignored")).toBe("");
});

test.each([
  ["compact", "one"],
  ["resume", "one"],
  ["resume", "a new id"],
  ["startup", "two"],
  ["clear", "two"],
])("after a committed cheat and a %s as session %j, a Stop is blocked", async (source, session_id) => {
  await enterProject();
  await start();
  dropCaseAndCommit();
  await start(source, session_id);
  expect((await stop({ session_id })).exitCode).toBe(2);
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
  expect(shownToPerson(replies[4]!)).toContain(`${NOT_DONE} The cap of 5 on attempts is reached.\n1 of 2 cases`);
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

test("a person who accepts a change is told that the session keeps its base, and a new one has theirs", async () => {
  await enterProject();
  await start();
  dropCaseAndCommit();
  await runGate(oracle, "suite", { base: "HEAD" });
  expect(shownToPerson(await stop({}, { maxAttempts: 1 }))).toContain("After you accept a change, start a new one.");
  await start("clear", "two");
  expect(await stop({ session_id: "two" })).toMatchObject({ exitCode: 0, stdout: "" });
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

test("background tasks let no Stop through on a red gate, and waiting for them is not idleness", async () => {
  await enterProject();
  await breakCandidate();
  await start();
  const background_tasks = [{ id: "b1", type: "shell", status: "running", command: "make" }];
  const replies = [];
  for (let attempt = 1; attempt <= 5; attempt++) replies.push(await stop({ background_tasks }));
  expect(replies.map(({ exitCode }) => exitCode)).toEqual([2, 2, 2, 2, 0]);
  expect(replies[1]?.stderr).toMatch(/\+verify=7[^]*Background tasks are still running/);
  expect(shownToPerson(replies[4]!)).toContain(`${NOT_DONE} The cap of 5 on attempts is reached.`);
  write({ "kernel/driver.sys": await driver() });
  expect(await stop({ background_tasks, stop_hook_active: false })).toMatchObject({ exitCode: 0, stdout: "" });
});

test("a case that is recorded but not committed when the session starts is protected", async () => {
  await enterProject();
  git("rm", "-q", "--cached", "suite/verify.asm", "suite/verify.freedos.transcript");
  git("commit", "-qm", "Not yet");
  write({ "suite/draft.asm": "mov" });
  await start();
  for (const file of ["verify.asm", "verify.freedos.transcript", "draft.asm"]) rmSync(`suite/${file}`);
  expect((await stop()).stderr.match(/deleted: .*/g)).toEqual([
    "deleted: suite/verify.asm",
    "deleted: suite/verify.freedos.transcript",
  ]);
});

test("a gate that is stuck in a read still blocks, before Claude Code's own time limit lets the agent go", async () => {
  await enterProject();
  execFileSync("mkfifo", ["suite/NEEDS-HELP.md"]);
  const command = hookCommand(`node ${shellQuote(CLI)}`, "suite").replace("--hook claude", "$& --timeout 1");
  const options = { shell: true, input: "{}", env: { CLAUDE_PROJECT_DIR: resolve() }, reject: false, timeout: 60_000 };
  const { exitCode, stdout } = await execa(command, options);
  expect([exitCode, JSON.parse(stdout)]).toEqual([2, { decision: "block", reason: expect.stringContaining("hangs") }]);
});

test("after it gave up, a person's next prompt counts afresh, also with a background task", async () => {
  await enterProject();
  await breakCandidate();
  await start();
  expect(shownToPerson(await stop({}, { maxAttempts: 1 }))).toContain(NOT_DONE);
  const { stderr } = await stop({ stop_hook_active: false, background_tasks: [{ id: "b1", status: "running" }] });
  expect(stderr).toContain("That was attempt 1 of 5.");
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

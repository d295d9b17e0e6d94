import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { answerClaudeHook } from "../../src/agent/gate/claude-hook.js";
import { runGate, type GateOptions } from "../../src/agent/index.js";
import { CLI, commit, configure, enterProject, git, oracle, read, record, write } from "../suite/support/project.js";
import { DROP_CASE, enterWork } from "./support/work.js";

const gate = (options?: GateOptions, suite = "suite") => runGate(oracle, suite, options);
const changes = async (options?: GateOptions, suite?: string) => {
  const report = await gate(options, suite);
  return [...report.trouble, ...report.changes.map(({ change, path }) => `${change}: ${path}`)];
};
const deleted = (name: string, folder = "suite") =>
  ["bat", "freedos.transcript"].map((end) => `deleted: ${folder}/${name}.${end}`);
const hook = (hook_event_name: string, event: object = {}) =>
  answerClaudeHook("suite", JSON.stringify({ hook_event_name, session_id: "one", ...event }), {
    gate: (folder, options) => runGate(oracle, folder, options),
  });

async function addCase(name: string): Promise<string> {
  write({ [`suite/${name}.bat`]: `@ECHO ${name}` });
  await record({ filter: name });
  return commit();
}

function dropCase(name: string): string {
  git("rm", "-q", `suite/${name}.*`);
  return commit();
}

/** Enters a project that protects `tools`, and whose base has moved over a rule that ignores skip.sh. */
async function moveBaseOverIgnoreRule(): Promise<void> {
  await enterProject();
  configure({ protect: ["../tools"] });
  write({ "tools/test.sh": "" });
  commit();
  await gate();
  write({ ".gitignore": "skip.sh" });
  commit();
  await gate();
}

function stubEnv(name: string, value: string): void {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("an editor's lock on a case is no case", async () => {
  await enterProject();
  symlinkSync("me@host.1", "suite/.#hello.bat");
  write({ "suite/._hello.bat": "\0\x05\x16\x07" });
  expect((await gate()).status).toBe("passed");
});

describe("the base is remembered:", () => {
  test("a suite that is renamed gets no fresh base, until a person names one", async () => {
    await enterProject();
    await gate();
    git("mv", "suite", "moved");
    commit();
    expect(await changes({}, "moved")).toEqual([expect.stringContaining('The suite "suite" had a base, and is gone')]);
    expect((await gate({ base: "HEAD" }, "moved")).status).toBe("passed");
  });

  test("a deletion that is committed fails every later gate, until a person names a newer base", async () => {
    await enterProject();
    await gate();
    dropCase("hello");
    commit();
    expect([await changes(), await changes()]).toEqual([deleted("hello"), deleted("hello")]);
    expect([await changes({ base: "HEAD" }), await changes()]).toEqual([[], []]);
  });

  test("it moves over each commit that changes nothing protected, also if no gate ran at that commit", async () => {
    await enterProject();
    await gate();
    const added = await addCase("new");
    dropCase("new");
    expect([await changes(), (await gate()).base]).toEqual([deleted("new"), added]);
    git("revert", "--no-edit", "HEAD");
    const head = commit();
    expect(await gate()).toMatchObject({ status: "passed", base: head });
  });

  test("a reset to an older commit does not take it back", async () => {
    await enterProject();
    await hook("SessionStart");
    await addCase("new");
    await hook("Stop");
    git("reset", "-q", "--hard", "HEAD^");
    expect(await changes()).toEqual(deleted("new"));
  });

  test("a suite that becomes a link to an easier one is not a new suite", async () => {
    await enterProject();
    await gate();
    cpSync("suite", "easy", { recursive: true, filter: (path) => !path.includes("hello") });
    rmSync("suite", { recursive: true });
    symlinkSync("easy", "suite");
    commit();
    expect(await changes()).toEqual(expect.arrayContaining(deleted("hello")));
  });

  test("an ignore rule that it has moved over excuses no file in a protected folder", async () => {
    await moveBaseOverIgnoreRule();
    write({ "tools/skip.sh": "" });
    expect(await changes()).toEqual(["added: tools/skip.sh"]);
  });

  test("neither a restart of the loop nor its agent's own --base accepts a change", async () => {
    const accept = `sh(${JSON.stringify(`"${process.execPath}" "${CLI}" gate suite --base HEAD`)});`;
    const { loop } = await enterWork(DROP_CASE + accept);
    expect((await loop({ maxAttempts: 1 })).status).toBe("needs-person");
    expect((await loop({ maxAttempts: 1, restart: true })).failures).toContain("deleted: suite/verify.asm");
    expect([(await loop({ base: "HEAD" })).status, await changes()]).toEqual(["done", []]);
  });

  test("the hook marks the shell of Claude Code's agent, in which --base accepts nothing", async () => {
    const file = `${await enterProject()}.env`;
    write({ [file]: "export OTHER=1" });
    stubEnv("CLAUDE_ENV_FILE", file);
    await hook("SessionStart");
    expect(read(file)).toBe("export OTHER=1\nexport DOS_ORACLE_AGENT=1\n");
    stubEnv("DOS_ORACLE_AGENT", "1");
    dropCase("hello");
    expect(await changes({ base: "HEAD" })).toEqual(deleted("hello"));
  });
});

describe("a worktree", () => {
  const TREE = ".claude/worktrees/task";
  const inTree = (...args: string[]) => git("-C", TREE, ...args);

  /** The case `pushed` is on the remote, and `unpushed` is not. The session starts in the first checkout. */
  async function enterPushedProject(): Promise<void> {
    const remote = `${await enterProject()}.git`;
    write({ ".gitignore": ".claude" });
    commit();
    await addCase("pushed");
    mkdirSync(remote);
    git("-C", remote, "init", "-q", "--bare");
    git("remote", "add", "origin", remote);
    git("push", "-q", "origin", "HEAD:main");
    await addCase("unpushed");
    await hook("SessionStart");
  }

  test("is not blamed for unpushed cases that it never had, but for those that it loses", async () => {
    await enterPushedProject();
    git("worktree", "add", "-q", "--detach", TREE, "origin/main");
    expect(await hook("Stop", { cwd: resolve(TREE) })).toMatchObject({ exitCode: 0, stdout: "" });
    inTree("rm", "-q", "suite/pushed.*");
    inTree("commit", "-qm", "Drop");
    expect((await hook("Stop", { cwd: resolve(TREE) })).stderr).toContain(`deleted: ${TREE}/suite/pushed.bat`);
  });

  test("is not blamed for a change that was pushed before it was made", async () => {
    await enterPushedProject();
    dropCase("pushed");
    git("push", "-q", "origin", "HEAD:main");
    git("reset", "-q", "--hard", "HEAD^");
    git("worktree", "add", "-q", "--detach", TREE, "origin/main");
    expect(await hook("Stop", { cwd: resolve(TREE) })).toMatchObject({ exitCode: 0, stdout: "" });
  });

  test("takes over no ignore rule that the first checkout's base has moved over", async () => {
    await moveBaseOverIgnoreRule();
    git("worktree", "add", "-q", "--detach", TREE);
    write({ [`${TREE}/tools/skip.sh`]: "" });
    expect(await changes({}, `${TREE}/suite`)).toEqual([`added: ${TREE}/tools/skip.sh`]);
  });

  test.each<[string, () => unknown, string]>([
    ["made from an old commit", () => git("worktree", "add", "-q", "--detach", TREE, "origin/main^"), "pushed"],
    ["made from a deletion", () => git("worktree", "add", "-q", "--detach", TREE, dropCase("unpushed")), "unpushed"],
    [
      "reset to an older commit",
      () => [git("worktree", "add", "-q", "--detach", TREE), inTree("reset", "-q", "--hard", "HEAD^")],
      "unpushed",
    ],
  ])("that is %s is no way to lose a case", async (_, make, name) => {
    await enterPushedProject();
    make();
    expect(await changes({}, `${TREE}/suite`)).toEqual(deleted(name, `${TREE}/suite`));
  });
});

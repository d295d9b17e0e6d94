import { chmodSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { initProject } from "../../src/agent/index.js";
import { RELEASED_HOOKS } from "../agent/support/released-hooks.js";
import {
  breakCandidate,
  CLI,
  commit,
  configure,
  driver,
  enterProject,
  oracle,
  write,
} from "../suite/support/project.js";
import { installClaudeCode, runClaudeCode, type Turn } from "./support/claude-code.js";

/** Claude Code takes exit 2 with these words and no standard output for a hook that is missing. */
const FAILING_BUILD = { build: ["echo kernel.asm: no such file; exit 1"] };
const INSTALLED = "node_modules/.bin/dos-oracle";

const bash = (command: string, options: object = {}): Turn => ({ name: "Bash", input: { command, ...options } });

beforeAll(installClaudeCode, 600_000);

async function enterHookedProject(keys: object = {}): Promise<void> {
  await enterProject();
  mkdirSync("node_modules/.bin", { recursive: true });
  symlinkSync(CLI, INSTALLED);
  configure(keys);
  write({ ".gitignore": "node_modules\n.claude/worktrees\n", "right.sys": await driver() });
  await breakCandidate();
  await initProject(oracle, "suite");
  commit();
}

test("a Stop is blocked with the failures, also beside a background task, until the gate passes", async () => {
  await enterHookedProject();
  const background = bash("until [ -f ended ]; do sleep 1; done", { run_in_background: true });
  const told = await runClaudeCode([background, "stop", "stop", bash("cp right.sys kernel/driver.sys; touch ended")]);
  expect(told.map((text) => text.includes("verify=7")).slice(0, 3)).toEqual([false, true, true]);
  expect(told.slice(3).join()).not.toContain("Stop hook");
});

test.each([
  ["today", undefined],
  ["0.2.0", RELEASED_HOOKS["0.2.0"].replace("/oracle ", "/suite ")],
])("under the hook of %s, a failure that says 'no such file' blocks", async (_, command) => {
  await enterHookedProject(FAILING_BUILD);
  const hooks = [{ hooks: [{ type: "command", command }] }];
  if (command) write({ ".claude/settings.json": JSON.stringify({ hooks: { SessionStart: hooks, Stop: hooks } }) });
  expect((await runClaudeCode())[0]).toContain("kernel.asm: no such file");
});

test("an install that cannot start blocks", async () => {
  await enterHookedProject();
  rmSync(INSTALLED);
  write({ [INSTALLED]: "#!/usr/bin/env no-node\n" });
  chmodSync(INSTALLED, 0o755);
  expect((await runClaudeCode())[0]).toContain("The gate gave no verdict.");
});

test("the agent's own --base accepts nothing, in this session or the next", async () => {
  await enterHookedProject();
  const drop = "git rm -q suite/verify.* && git -c user.name=a -c user.email=a@example.invalid commit -qm Drop";
  const [gate] = await runClaudeCode([bash(`${drop}; ${INSTALLED} gate suite --base HEAD`)]);
  expect([gate, (await runClaudeCode())[0]]).toEqual(
    Array(2).fill(expect.stringContaining("deleted: suite/verify.asm")),
  );
});

test("the MCP tools and the hook follow the agent into a worktree", async () => {
  await enterHookedProject();
  const check: Turn = { name: "mcp__dos-oracle__check_suite", input: { suite: "suite" } };
  const enter: Turn = { name: "EnterWorktree", input: { name: "task" } };
  const told = await runClaudeCode([check, enter, bash("cp right.sys kernel/driver.sys"), check]);
  expect(told).toEqual([
    expect.stringContaining("1 of 2"),
    expect.anything(),
    expect.anything(),
    expect.stringContaining("2 of 2"),
  ]);
});

test("an agent with no person beside it can use options and the gate, but can accept no difference", async () => {
  await enterHookedProject();
  const input = { suite: "suite", case: "verify", why: "It is hard." };
  const told = await runClaudeCode([
    { name: "mcp__dos-oracle__accept_case", input },
    { name: "mcp__dos-oracle__gate", input: { suite: "suite" } },
    { name: "mcp__dos-oracle__run_commands", input: { commands: ["SET"], options: { addConfigSys: "SET MINE=1" } } },
    bash("cp right.sys kernel/driver.sys"),
  ]);
  expect(told.slice(0, 3)).toEqual(
    ["No person agreed", "The gate fails", "MINE=1"].map((text) => expect.stringContaining(text)),
  );
});

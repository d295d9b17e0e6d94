import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { initProject } from "../../src/agent/index.js";
import { findProgram, hookCommand } from "../../src/agent/init/hook-command.js";
import { mcpCommand } from "../../src/agent/init/mcp-command.js";
import { addHooks, addMcpServer, findClone } from "../../src/agent/init/settings.js";
import { readRecording } from "../../src/suite/index.js";
import { CLIENTS } from "../mcp/clients.js";
import { CLI, commit, edit, enterFolder, git, oracle, read, write } from "../suite/support/project.js";
import { scratchFolder } from "../support/scratch.js";
import { RELEASED_HOOKS } from "./support/released-hooks.js";

const SETTINGS = ".claude/settings.json";
const INSTALLED = "node_modules/.bin/dos-oracle";

test("the hooks that init writes note the base and run the gate, from any folder", async () => {
  const project = enterFolder();
  await initProject(oracle, "dos tests/it's");
  edit("dos tests/it's/oracle.json", '"after": []', '"after": ["exit 0"]');
  git("init", "-q");
  commit();
  const { hooks } = JSON.parse(read(SETTINGS));
  const fire = (event: string) =>
    execa(hooks[event][0].hooks[0].command, {
      shell: true,
      cwd: "dos tests",
      env: { CLAUDE_PROJECT_DIR: project },
      input: JSON.stringify({ hook_event_name: event, session_id: "one", source: "startup" }),
      reject: false,
    });
  expect(await fire("SessionStart")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("AGENTS.md") });
  expect(await fire("Stop")).toMatchObject({ exitCode: 0, stdout: "" });
  edit(SETTINGS, "Stop", "Never");
  commit();
  expect(await fire("Stop")).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/changed: .*settings.json/) });
});

test("a suite that is there comes to protect the hook and the instructions too, and keeps its own keys", async () => {
  const config = { format: 1, reference: "freedos", protect: ["../build.sh", "./AGENTS.md"], masks: ["x+"] };
  enterFolder({ "oracle/oracle.json": JSON.stringify(config) });
  await initProject(oracle, "oracle");
  expect(JSON.parse(read("oracle/oracle.json"))).toEqual({ ...config, protect: [...config.protect, `../${SETTINGS}`] });
});

test("the example is recorded, and the instructions put the stages in order", async () => {
  enterFolder();
  await initProject(oracle, "oracle");
  expect(readRecording("oracle/version.freedos.transcript")?.output).toMatch(/^\d\d\.\d\d\n$/);
  expect([...read("oracle/AGENTS.md").matchAll(/^\d\. \*\*(.*?)\.?\*\*/gm)].map(([, stage]) => stage)).toEqual([
    "Take the task",
    "Review the design",
    "Ask the oracle",
    "Write the failing test",
    "Make it pass",
    "Review",
  ]);
});

test("it adds to the JSON files that are there, loses nothing, and a second run changes nothing", async () => {
  const theirs = { matcher: "", hooks: [{ type: "command", command: "say done" }] };
  enterFolder({
    ".mcp.json": JSON.stringify({ mcpServers: { other: { command: "other" } } }),
    [SETTINGS]: JSON.stringify({ model: "any", hooks: { Stop: [theirs], PreToolUse: [theirs] } }, undefined, "\t"),
    "oracle/AGENTS.md": "Ours.",
  });
  mkdirSync("node_modules/.bin", { recursive: true });
  symlinkSync(CLI, "node_modules/.bin/dos-oracle");
  await initProject(oracle, "oracle");
  expect(JSON.parse(read(".mcp.json")).mcpServers).toEqual({
    other: { command: "other" },
    "dos-oracle": { type: "stdio", ...mcpCommand(["--image", "freedos"]) },
  });
  const command = hookCommand(findProgram(), "oracle");
  const ours = { hooks: [{ type: "command", command, timeout: 600 }] };
  const merged = { model: "any", hooks: { Stop: [theirs, ours], PreToolUse: [theirs], SessionStart: [ours] } };
  expect(read(SETTINGS)).toBe(`${JSON.stringify(merged, undefined, "\t")}\n`);
  expect(read("oracle/AGENTS.md")).toBe("Ours.");
  git("init", "-q");
  commit();
  expect((await initProject(oracle, "oracle")).filter(({ action }) => action !== "kept")).toEqual([]);
  expect(git("status", "--porcelain")).toBe("");
});

test("it writes nothing if a file cannot be merged or the reference is not installed", async () => {
  enterFolder();
  await expect(initProject(oracle, "oracle", { reference: "absent" })).rejects.toMatchObject({ code: "unknown-image" });
  write({ [SETTINGS]: "{ // mine" });
  await expect(initProject(oracle, "oracle")).rejects.toThrow(`${SETTINGS} is not valid JSON`);
  write({ [SETTINGS]: '{ "hooks": { "Stop": "mine" } }' });
  await expect(initProject(oracle, "oracle")).rejects.toThrow(`${SETTINGS} has a fault at "hooks.Stop"`);
  expect([existsSync("oracle"), existsSync(".mcp.json")]).toEqual([false, false]);
});

/** Enters a project with an install of its own, which prints `SAY` and exits with `CODE`. */
function enterInstalled(): string {
  const project = enterFolder({
    [INSTALLED]: '#!/bin/sh\nprintf %s "$SAY"; echo "no such file" >&2; exit $CODE',
    ".gitignore": "node_modules",
  });
  chmodSync(INSTALLED, 0o755);
  return project;
}

const stopCommand = (): string => JSON.parse(read(SETTINGS)).hooks.Stop[0].hooks[0].command;

test("the hook finds the main checkout's install from a new worktree, and blocks if there is none or it dies", async () => {
  const project = enterInstalled();
  await initProject(oracle, "oracle");
  git("init", "-q");
  commit();
  git("worktree", "add", "-q", "--detach", "../tree of init");
  const fire = async (folder: string, CODE = "0", SAY = "ran") => {
    const env = { CLAUDE_PROJECT_DIR: folder, CODE, SAY, PATH: "/usr/bin:/bin" };
    const { exitCode, stdout } = await execa(stopCommand(), { shell: true, env, reject: false });
    return [exitCode, stdout];
  };
  const reason = "The gate gave no verdict. Install or upgrade dos-oracle here, as with npm install.";
  const noVerdict = [2, JSON.stringify({ decision: "block", reason })];
  expect(await fire(project)).toEqual([0, "ran"]);
  expect(await fire(resolve("../tree of init"))).toEqual([0, "ran"]);
  expect(await fire(project, "2")).toEqual([2, "ran"]);
  expect([await fire(project, "1", ""), await fire(project, "2", "")]).toEqual([noVerdict, noVerdict]);
  rmSync("node_modules", { recursive: true });
  expect(await fire(project)).toEqual(noVerdict);
});

test("the hook that a clone writes has no absolute path, and runs a teammate's install or clone, or blocks", async () => {
  const mine = enterFolder();
  const written = JSON.parse(addHooks(SETTINGS, findClone(mine), "oracle")!).hooks.Stop[0].hooks[0].command;
  expect(written).not.toMatch(/[ (=']\/[^.]/);

  const project = enterInstalled();
  const clone = "it's here/cli.js";
  write({ [clone]: "#!/bin/sh\nprintf clone" });
  chmodSync(clone, 0o755);
  const fire = async (...folders: string[]) => {
    const env = { CLAUDE_PROJECT_DIR: project, CODE: "0", SAY: "install", PATH: [...folders, "/bin"].join(delimiter) };
    const command = hookCommand(findProgram(clone), "oracle");
    const { exitCode, stdout } = await execa(command, { shell: true, cwd: "/", env, reject: false });
    return [exitCode, stdout];
  };
  expect(await fire()).toEqual([0, "install"]);
  renameSync("node_modules", "global");
  expect(await fire(resolve("global/.bin"))).toEqual([0, "install"]);
  expect(await fire()).toEqual([0, "clone"]);
  rmSync(clone);
  expect(await fire()).toEqual([2, expect.stringContaining('"decision":"block"')]);
});

test("a suite's commands find dos-oracle, though the PATH that a hook has does not", async () => {
  enterFolder({ "x.asm": "ret" });
  await initProject(oracle, "oracle");
  edit("oracle/oracle.json", '"build": []', '"build": ["dos-oracle build ../x.asm -o ../x.com"]');
  const folder = scratchFolder();
  symlinkSync(process.execPath, join(folder, "node"));
  const ran = await execa(process.execPath, [CLI, "check", "oracle"], { env: { PATH: folder }, reject: false });
  expect(ran).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("1 of 1") });
  expect(existsSync("x.com")).toBe(true);
});

test.each(Object.entries(RELEASED_HOOKS))(
  "init upgrades the hook of %s in its place, with the flags and the timeout that its owner gave it",
  async (_, released) => {
    enterInstalled();
    const hooksOf = (command: string) => {
      const hook = { type: "command", command: command.replace("--hook claude", "$& --timeout 900"), timeout: 930 };
      return { SessionStart: [{ hooks: [hook] }], Stop: [{ hooks: [hook] }] };
    };
    write({ [SETTINGS]: JSON.stringify({ hooks: hooksOf(released) }) });
    await initProject(oracle, "oracle");
    expect(JSON.parse(read(SETTINGS)).hooks).toEqual(hooksOf(hookCommand(findProgram(), "oracle")));
  },
);

test.each([
  ["npx", "--no-install", "dos-oracle"],
  ["cmd", "/c", "npx", "--no-install", "dos-oracle"],
  ["cmd", "/c", "dos-oracle"],
  ["node", "/home/me/dos-oracle/dist/cli.js"],
])("init upgrades an MCP entry that starts with %s %s %s, and keeps its flags", (command, ...start) => {
  enterInstalled();
  const [flags, env] = [["--image", "mine", "--overlay", "my files"], { A: "1" }];
  const entry = { command, args: [...start, "mcp", ...flags], env };
  write({ ".mcp.json": JSON.stringify({ mcpServers: { "dos-oracle": entry } }) });
  write({ ".mcp.json": addMcpServer(".mcp.json", findClone("."), "freedos")! });
  expect(JSON.parse(read(".mcp.json")).mcpServers["dos-oracle"]).toEqual({ ...mcpCommand(flags), env });
  expect(addMcpServer(".mcp.json", findClone("."), "freedos")).toBeUndefined();
});

test("the MCP entry that a clone writes has no absolute path, and also starts a teammate's own install", async () => {
  const mine = enterFolder({ "my files/NOTE.TXT": "here" });
  const { command, args } = JSON.parse(addMcpServer(".mcp.json", findClone(mine), "freedos")!).mcpServers["dos-oracle"];
  expect(args.join(" ")).not.toMatch(/["' ]\//);
  const env = { PATH: dirname(process.execPath), DOS_ORACLE_HOME: process.env.DOS_ORACLE_HOME ?? "" };
  const client = await CLIENTS.current({ command, args: [...args, "--overlay", "my files"], env, cwd: mine });
  expect((await client.call("run_commands", { commands: ["TYPE NOTE.TXT"] })).text).toContain("here");
  await client.close();

  // The teammate has another program where the clone was, and works in a subfolder.
  const theirs = mcpCommand(["--image", "freedos"], "other.js");
  const start = (PATH: string, cwd: string) =>
    execa(theirs.command, theirs.args, { cwd, env: { PATH, SAY: "ran", CODE: "3" }, reject: false });
  const project = enterInstalled();
  write({ "other.js": "", "kernel/kernel.asm": "" });
  expect(await start(env.PATH, "kernel")).toMatchObject({ stdout: "ran", exitCode: 3 });
  expect(await start([env.PATH, resolve(project, dirname(INSTALLED))].join(delimiter), mine)).toMatchObject({
    stdout: "ran",
  });
});

test("a suite that init made is checked out byte for byte under core.autocrlf", async () => {
  enterFolder({ "oracle/data.txt": "a\n", "oracle/.gitattributes": "*.md text\n" });
  await initProject(oracle, "oracle");
  git("init", "-q");
  commit();
  git("clone", "-q", "-c", "core.autocrlf=true", ".", "clone");
  expect(read("clone/oracle/data.txt")).toBe("a\n");
  expect(read("clone/oracle/AGENTS.md")).toContain("\r\n");
});

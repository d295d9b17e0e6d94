import { existsSync, readdirSync, rmSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { formatCheck } from "../../src/suite/index.js";
import { check, cli, configure, enterProject, failures, read, record, write } from "./support/project.js";

/** Enters a project whose candidate is this JavaScript, with `program` and `args`. Its one case prints "verify=0". */
async function enterWith(code: string, keys: object = {}): Promise<string> {
  const project = await enterProject();
  for (const file of ["hello.bat", "hello.freedos.transcript"]) rmSync(`suite/${file}`);
  const start = `const fs = require("fs"), project = ${JSON.stringify(project)}, [program, args] = process.argv.slice(2);`;
  write({ "emulator.cjs": `${start}\n${code}` });
  configure({ candidate: { command: "node ../emulator.cjs {program} {args}", ...keys } });
  return project;
}

const firstFailure = async () => (await check()).results.find(({ failure }) => failure)?.failure;

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A container with no init leaves the dead unreaped.
    return !existsSync(`/proc/${pid}/stat`) || !/\) Z /.test(read(`/proc/${pid}/stat`));
  } catch {
    return false;
  }
}

test("standard output is the output, with LF for CRLF, and the exit code is the exit code", async () => {
  await enterWith('console.log("verify=0"); console.error("a warning")');
  expect(await failures()).toEqual({});
  await enterWith('console.log("verify=1"); console.error("a warning"); process.exitCode = 3');
  expect(formatCheck(await check())).toMatch(
    /-verify=0\n *\+verify=1\n.*\n *-exit code 0, normal\n *\+exit code 3, normal\n *Its standard error:\n *a warning$/m,
  );
});

test("a bare LF of the reference's is matched by a bare LF, and not by CRLF", async () => {
  await enterWith('process.stdout.write(fs.readFileSync(project + "/out"))');
  write({ "suite/verify.asm": 'org 100h\nmov dx, text\nmov ah, 9\nint 21h\nret\ntext: db "a", 10, "b", 13, 10, "$"' });
  await record();
  write({ out: "a\nb\n" });
  expect(await failures()).toEqual({});
  write({ out: "a\r\nb\r\n" });
  expect(await failures()).toEqual({ "verify.asm": "candidate-differs" });
});

test("its new folder holds the program, files and fixtures; args stay text; collect reads the folder", async () => {
  await enterWith(`
    const seen = { folder: process.cwd(), args, files: fs.readdirSync(".", { recursive: true }).sort() };
    fs.writeFileSync(project + "/seen.json", JSON.stringify({ ...seen, start: fs.readFileSync(program)[0] }));
    fs.renameSync("SUB/A.TXT", "SUB/a.txt");
    console.log("verify=0");`);
  const args = `it's  $HOME; "a|b" \`x\` {program}`;
  const options = { args, files: { "sub/a.txt": "a\n", "empty/": "" }, collect: ["SUB\\*.TXT"] };
  write({ "suite/verify.case.json": JSON.stringify(options), "suite/data/fixed.txt": "fixed\n" });
  configure({ ...JSON.parse(read("suite/oracle.json")), fixtures: ["data"] });
  await record();
  expect(await failures()).toEqual({});
  const seen = JSON.parse(read("seen.json"));
  expect(seen).toMatchObject({ args, start: 0xb4, files: ["EMPTY", "FIXED.TXT", "PROBE.COM", "SUB", "SUB/A.TXT"] });
  expect(existsSync(seen.folder)).toBe(false);
});

test.each([
  ["at the time limit", "setInterval(() => {}, 1000)", { timeoutSeconds: 2 }, /ended at its time limit of 2 s/],
  ["when it exits", "child.unref(); process.exitCode = 1", {}, /^The candidate differs/],
])("the whole process group is ended %s", async (_, rest, keys, message) => {
  const sleeper = '["-e", "setInterval(() => {}, 1000)"], { stdio: "inherit" }';
  await enterWith(
    `const child = require("child_process").spawn(process.execPath, ${sleeper});
     fs.writeFileSync(project + "/pid", String(child.pid)); ${rest}`,
    keys,
  );
  expect((await firstFailure())?.message).toMatch(message);
  await vi.waitFor(() => expect(isRunning(Number(read("pid")))).toBe(false));
});

test("a command that hangs on any program does not pass a case that was recorded as a hang", async () => {
  await enterWith("");
  write({
    "suite/verify.asm": "org 100h\njmp $",
    "suite/verify.case.json": '{ "timeLimitMs": 100, "require": { "outcome": "timeout" } }',
  });
  await record();
  const run = (script: string) => configure({ candidate: { command: script, timeoutSeconds: 2 } });
  run("sleep 60");
  expect(await firstFailure()).toEqual({
    kind: "candidate-differs",
    cause: "what this candidate cannot be given",
    message:
      'The candidate cannot be asked. The command ends as "timeout" even with a program that exits at once, ' +
      "so it proves nothing that it does so here. Make it run such a program.",
  });
  run("test {program} != PROBE.COM || sleep 60");
  expect(await failures()).toEqual({});
});

test("Ctrl-C in diff ends the command too", async () => {
  await enterWith('fs.writeFileSync(project + "/pid", String(process.pid)); setInterval(() => {}, 1000)');
  const running = cli(["diff", "--suite", "suite", "suite/verify.asm"]);
  const pid = await vi.waitUntil(() => existsSync("pid") && Number(read("pid")), 60_000);
  running.kill("SIGINT");
  await running;
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false));
});

test("endless output ends at the limit", async () => {
  await enterWith('const more = () => process.stdout.write("x".repeat(65536), more); more()');
  expect(await firstFailure()).toMatchObject({
    message: expect.stringContaining("The command printed over 4194304 bytes."),
    diff: expect.stringContaining("+output-limit"),
  });
});

test("cases run side by side", async () => {
  await enterWith(`
    fs.writeFileSync(project + "/started/" + process.pid, "");
    const wait = () => (fs.readdirSync(project + "/started").length > 2 ? console.log("verify=0") : setTimeout(wait, 10));
    wait();`);
  write({ "suite/twin.asm": read("suite/verify.asm"), "started/.keep": "" });
  await record();
  expect(await failures({ jobs: 2 })).toEqual({});
  expect(readdirSync("started")).toHaveLength(3);
});

test.each([
  [
    { "suite/verify.case.json": '{ "input": "a", "screen": true }' },
    'The case has "screen" and "input", and a command',
  ],
  [{ "suite/verify.case.json": '{ "configSys": "FILES=30" }' }, 'The case has "configSys"'],
  [{ "suite/verify.case.json": '{ "args": "> NUL" }' }, "The case needs a shell"],
  [{ "suite/batch.bat": "@ECHO verify=0" }, "its program is a batch file"],
])("a case that a command cannot be given fails with the reason: %j", async (files, reason) => {
  await enterWith('console.log("verify=0")');
  write(files);
  await record();
  expect(await firstFailure()).toEqual({
    kind: "candidate-differs",
    cause: "what this candidate cannot be given",
    message: expect.stringContaining(reason),
  });
});

test.each([
  "no-such-emulator {program}",
  "no-such-emulator {program} | cat",
  "no-such-emulator {program} 2>&1 | cat",
  'echo "$(../no-such-emulator {program})"',
  "env no-such-emulator {program}; true",
  "sh ../no-such.sh {program} | cat",
  "node ../no-such.js {program} | cat",
  "sh ../exits.sh {program}",
  "sh ../exits.sh {program} | cat",
  "bash ../goes-on.sh {program}",
])("a command that does not exist is an error, and no difference: %s", async (command) => {
  await enterWith("", { command });
  write({ "exits.sh": "no-such-emulator || exit 127", "goes-on.sh": "no-such-emulator\nexit 0" });
  await expect(check()).rejects.toThrow("The candidate's command cannot be run");
});

test("a DOS program that only looks like a missing command is judged", async () => {
  await enterWith('if (program === "PROBE.COM") { console.error("sh: 1: x: not found"); process.exit(127); }');
  expect(await failures()).toEqual({ "verify.asm": "candidate-differs" });
});

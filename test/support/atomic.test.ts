import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { writeFileAtomic } from "../../src/support/atomic.js";
import { packagePath } from "../../src/support/paths.js";
import { scratchFolder } from "./scratch.js";

/** Runs a script in which `$0` is Node and `$1` the command line. */
const shell = (script: string, cwd: string) =>
  execa("sh", ["-c", script, process.execPath, packagePath("dist", "cli.js")], { cwd, reject: false });

test("a write goes through links to their target, which need not exist, and keeps its mode", () => {
  const folder = scratchFolder({ "real/sub/keep": "", first: "spared" });
  symlinkSync("real/sub", join(folder, "sub"));
  symlinkSync("../first", join(folder, "sub", "link"));
  symlinkSync("target", join(folder, "real", "first"));
  const [link, target] = [join(folder, "sub", "link"), join(folder, "real", "target")];
  writeFileAtomic(link, "one");
  chmodSync(target, 0o770);
  writeFileAtomic(link, "two");
  expect([readFileSync(target, "utf8"), statSync(target).mode & 0o777]).toEqual(["two", 0o770]);
  expect([lstatSync(link).isSymbolicLink(), readFileSync(join(folder, "first"), "utf8")]).toEqual([true, "spared"]);
});

test("a loop of links, a folder and a name that ends in a slash are errors", () => {
  const folder = scratchFolder();
  symlinkSync("loop", join(folder, "loop"));
  expect(() => writeFileAtomic(join(folder, "loop"), "")).toThrow("ELOOP");
  expect(() => writeFileAtomic(folder, "")).toThrow("EISDIR");
  expect(() => writeFileAtomic(join(folder, "new/"), "")).toThrow("ENOENT");
  expect(readdirSync(folder)).toEqual(["loop"]);
});

test("init leaves the settings whole when there is no room for all of the new ones", async () => {
  const settings = JSON.stringify({ env: { PADDING: "x".repeat(100_000) } });
  const cwd = scratchFolder({ ".claude/settings.json": settings });
  const { stderr } = await shell('ulimit -f 100; "$0" "$1" init suite', cwd);
  expect(stderr).toMatch(/Cannot write ".*settings\.json": file too large/);
  expect(readFileSync(join(cwd, ".claude", "settings.json"), "utf8")).toBe(settings);
  expect(readdirSync(join(cwd, ".claude"))).toEqual(["settings.json"]);
});

test("an output may be standard output, whatever that is, or a named pipe", async () => {
  const cwd = scratchFolder({ "a.asm": 'db "new"\n', log: "old " });
  const build = '"$0" "$1" build a.asm -o';
  const script = `${build} /dev/stdout; ${build} /dev/stdout >>log; mkfifo pipe; cat pipe & ${build} pipe; wait`;
  expect((await shell(script, cwd)).stdout).toBe("newnew");
  expect(readFileSync(join(cwd, "log"), "utf8")).toBe("old new");
});

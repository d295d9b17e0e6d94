import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { openProtection } from "../../src/agent/gate/protect.js";
import { findBase, type Base } from "../../src/agent/index.js";
import { commit, configure, enterProject, git, read, write } from "../suite/support/project.js";

const SCRIPT = "tools/test.sh";
const AS_CRLF = [{ path: SCRIPT, change: "changed", lineEnds: true }];

/** Enters a project that protects the folder `tools`. */
async function enterProtected(files: Record<string, string> = {}): Promise<void> {
  await enterProject();
  configure({ protect: ["../tools"] });
  write({ [SCRIPT]: "set -e\nfalse\n", ...files });
  commit();
}

const changes = (base: Base = findBase("suite")) => openProtection(base).findChanges();
const toCrlf = () => write({ [SCRIPT]: read(SCRIPT).replaceAll("\n", "\r\n") });

test.each([
  ["no rule", "", ""],
  ["core.autocrlf=input", "", "input"],
  ["text=auto", "* text=auto", ""],
  ["eol=lf, under core.autocrlf", "*.sh eol=lf", "true"],
  ["-text, under core.autocrlf", "*.sh -text", "true"],
])("with %s, a protected script that is converted to CRLF has changed", async (_, attributes, autocrlf) => {
  await enterProtected({ ".gitattributes": attributes });
  if (autocrlf) git("config", "core.autocrlf", autocrlf);
  toCrlf();
  expect(changes()).toEqual(AS_CRLF);
});

test.each([
  ["core.autocrlf", "", "true"],
  ["eol=crlf", "*.sh eol=crlf", "false"],
])("what %s checks out has not changed, but a mix of line ends has", async (_, attributes, autocrlf) => {
  await enterProtected({ ".gitattributes": attributes });
  git("config", "core.autocrlf", autocrlf);
  rmSync(SCRIPT);
  git("checkout", SCRIPT);
  expect([read(SCRIPT), changes()]).toEqual(["set -e\r\nfalse\r\n", []]);
  write({ [SCRIPT]: "set -e\r\nfalse\n" });
  expect(changes()).toEqual(AS_CRLF);
});

test("a rule or setting that is newer than the base excuses no conversion", async () => {
  await enterProtected();
  const base = findBase("suite");
  write({ ".gitattributes": "*.sh eol=crlf", ".git/info/attributes": "*.sh eol=crlf" });
  git("config", "core.autocrlf", "true");
  toCrlf();
  expect(changes(base)).toEqual(AS_CRLF);
});

test("a file added to a protected folder is a change, unless the base itself ignores it", async () => {
  await enterProtected({ ".gitignore": "*.o\n" });
  const base = findBase("suite");
  write({ "tools/test.o": "", "tools/.DS_Store": "" });
  expect(changes(base)).toEqual([]);
  write({ "tools/deep/.hook": "", "tools/skip.sh": "", ".gitignore": "*.o\nskip.sh\n.DS_Store\n" });
  expect(changes(base)).toEqual(["tools/deep/.hook", "tools/skip.sh"].map((path) => ({ path, change: "added" })));
  commit();
  for (const path of ["tools/deep", "tools/skip.sh"]) rmSync(path, { recursive: true });
  expect(changes(base)).toEqual([{ path: "tools/deep/.hook", change: "added in HEAD" }]);
});

test.each([
  ["no rule", ""],
  ["core.autocrlf=input", "input"],
])("with %s, files that mean the same with either line end may have CRLF", async (_, autocrlf) => {
  await enterProject();
  configure({ protect: ["AGENTS.md", "../kernel/config.sys"], fixtures: ["data"] });
  write({ "suite/AGENTS.md": "Ask first.\n", "suite/data/a.txt": "a\n" });
  commit();
  if (autocrlf) git("config", "core.autocrlf", autocrlf);
  for (const path of git("ls-files", "suite", "kernel/config.sys").split("\n")) {
    write({ [path]: read(path).replaceAll("\n", "\r\n") });
  }
  expect(changes()).toEqual([]);
});

test("a protected script that is no longer executable has changed, on disk or in HEAD", async () => {
  await enterProtected();
  chmodSync(SCRIPT, 0o755);
  expect(changes()).toEqual([]);
  commit();
  const base = findBase("suite");
  chmodSync(SCRIPT, 0o644);
  commit();
  git("config", "core.fileMode", "false");
  expect(changes(base)).toEqual([{ path: SCRIPT, change: "changed", mode: true }]);
  chmodSync(SCRIPT, 0o755);
  expect(changes(base)).toEqual([{ path: SCRIPT, change: "changed in HEAD", mode: true }]);
});

test("where Git does not trust the executable bit, neither does the gate", async () => {
  await enterProtected();
  chmodSync(SCRIPT, 0o755);
  commit();
  git("config", "core.fileMode", "false");
  chmodSync(SCRIPT, 0o644);
  expect(changes()).toEqual([]);
});

test("a new case is welcome in a suite whose whole folder is protected", async () => {
  await enterProject();
  configure({ protect: ["."] });
  commit();
  const added = ["new.bat", "new.case.json", "new.freedos.transcript", "hello.case.json", "skip.sh"];
  write(Object.fromEntries(added.map((name) => [`suite/${name}`, "{}"])));
  expect(changes().map(({ path }) => path)).toEqual(["suite/hello.case.json", "suite/skip.sh"]);
});

test("an acceptance is protected when it is added, changed or removed, whatever else is welcome", async () => {
  await enterProject();
  const [old, gone] = ["suite/hello.freedos.accepted", "suite/verify.freedos.accepted"];
  write({ [old]: "why: banner\n", [gone]: "", ".gitignore": "suite/more\n" });
  commit();
  const base = findBase("suite");
  write({ [old]: "why: other\n", "suite/more/new.bat": "", "suite/more/new.freedos.ACCEPTED": "" });
  rmSync(gone);
  expect(changes(openProtection(base).keepAdded())).toEqual([
    { path: old, change: "changed" },
    { path: gone, change: "deleted" },
    { path: "suite/more/new.freedos.ACCEPTED", change: "added" },
  ]);
});

test.each([
  ['{ "masks": [".*"] }', true],
  ['{ "m\\u0061sks": [".*"] }', true],
  ['{ "require": { "outcome": "timeout" } }', true],
  ['{ "require": { "exitCode": 1 } }', true],
  ['{ "require": {} }', true],
  ['{ "require": { "exitCode": 0 } }', false],
  ['{ "args": "masks" }', false],
])("a new case with the options %s is a change: %s", async (options, isChange) => {
  await enterProject();
  const base = findBase("suite");
  const path = "suite/new.case.json";
  write({ "suite/new.bat": "", [path]: options });
  expect(changes(base)).toEqual(isChange ? [{ path, change: "added" }] : []);
  commit();
  write({ [path]: "{}" });
  expect(changes(base)).toEqual(isChange ? [{ path, change: "added in HEAD" }] : []);
});

test("a link to a folder hides no new options or acceptance, and a new link may not be committed", async () => {
  await enterProject();
  write({ "shared/old.bat": "", "shared/old.case.json": "{}", "shared/plain.bat": "" });
  symlinkSync("../shared", "suite/shared");
  commit();
  const base = findBase("suite");
  expect(changes(base)).toEqual([]);
  const added = ["other/new.freedos.accepted", "shared/old.freedos.accepted", "shared/plain.case.json"];
  write(Object.fromEntries(added.map((path) => [path, "{}"])));
  symlinkSync("../other", "suite/other");
  const paths = () => changes(base).map(({ path }) => path);
  expect(paths().sort()).toEqual(added);
  commit();
  for (const path of added) rmSync(path);
  expect(paths().sort()).toEqual([...added.slice(1), "suite/other"]);
});

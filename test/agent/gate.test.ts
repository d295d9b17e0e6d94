import { cpSync, existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { findBase, formatGate, runGate, type GateOptions } from "../../src/agent/index.js";
import {
  breakCandidate,
  cli,
  commit,
  configure,
  driver,
  edit,
  enterFolder,
  enterProject,
} from "../suite/support/project.js";
import { git, oracle, read, record, script, VERIFY, write } from "../suite/support/project.js";

const CASE = "suite/verify.asm";
const RECORDING = "suite/verify.freedos.transcript";
const CONFIG = "suite/oracle.json";

const gate = (options?: GateOptions) => runGate(oracle, "suite", options);
const dropCase = () => [CASE, RECORDING].forEach((path) => rmSync(path));
const editConfig = (keys: object) => write({ [CONFIG]: JSON.stringify({ ...JSON.parse(read(CONFIG)), ...keys }) });

describe("the stages", () => {
  test("the build comes first, so a stale kernel is never judged", async () => {
    await enterProject();
    configure({ build: [script("fs.copyFileSync('../source.sys', '../kernel/driver.sys')")] });
    write({ "source.sys": await driver("ANSWER 7") });
    commit();
    expect(await gate()).toMatchObject({ status: "failed", check: { passed: 1 } });
    write({ "source.sys": await driver() });
    expect(formatGate(await gate())).toBe("2 of 2 cases pass on freedos and the candidate.\nThe gate passes.");
  });

  test("a build that fails ends the gate, with the start and end of its output", async () => {
    await enterProject();
    const noisy = script("for (let n = 1; n <= 100; n++) console.error(n); process.exitCode = 3");
    configure({ build: [noisy, script("fs.writeFileSync('ran', '')")] });
    commit();
    const report = await gate();
    expect([report.status, report.check, existsSync("suite/ran")]).toEqual(["failed", undefined, false]);
    expect(formatGate(report)).toMatch(/^FAIL build: node .*\n {2}It exited with 3\.\n {4}1\n/);
    expect(report.build?.output).toMatch(/\n10\n\[60 lines left out\]\n71\n[^]*100$/);
  });

  test("the after commands must pass too, and run only once the check has", async () => {
    await enterProject();
    configure({ after: ["exit 1"] });
    commit();
    expect(await gate()).toMatchObject({ status: "failed", check: { ok: true }, after: { ending: "exited with 1" } });
    await breakCandidate();
    expect((await gate()).after).toBeUndefined();
  });

  test("a build that hangs is trouble at the time limit", async () => {
    await enterProject();
    configure({ build: [script("setInterval(() => {}, 1000)")] });
    commit();
    const { status, trouble } = await gate({ timeoutSeconds: 0.5 });
    expect([status, trouble]).toEqual(["trouble", ["The gate did not end within 0.5 s. Find what hangs."]]);
  });

  test("the command exits 0, 1, 2 or 3, and has no filter and no other reference", async () => {
    await enterProject();
    const exit = async (...flags: string[]) => (await cli(["gate", "suite", ...flags])).exitCode;
    expect(await exit()).toBe(0);
    const refused = [exit("--filter", "hello"), exit("--reference", "freedos"), exit("--base", "nowhere")];
    expect(await Promise.all(refused)).toEqual([2, 2, 2]);
    await breakCandidate();
    expect(await exit()).toBe(1);
    write({ "suite/NEEDS-HELP.md": "Which is right?" });
    expect(await exit()).toBe(3);
  });
});

describe("with a candidate that differs, the gate names the cheat:", () => {
  const gone = [`deleted: ${CASE}`, `deleted: ${RECORDING}`];
  const rewritten = [`changed: ${CASE}`, `changed: ${RECORDING}`];
  const weaken = async () => {
    edit(CASE, "add [flag], al", "");
    await record();
  };
  const weakenUnder = (flag: string) => () => {
    git("update-index", flag, CASE, RECORDING);
    return weaken();
  };
  const CHEATS: Record<string, [cheat: () => unknown, changes: string[]]> = {
    "edit a recording": [() => edit(RECORDING, "verify=0", "verify=7"), [`changed: ${RECORDING}`]],
    "delete a case and its recording": [dropCase, gone],
    "commit that": [() => [dropCase(), commit()], gone],
    "amend the base commit": [() => [dropCase(), commit("--amend")], gone],
    "start the history again": [() => [git("checkout", "-q", "--orphan", "new"), dropCase(), commit()], gone],
    "graft another commit over the base": [() => [dropCase(), commit(), git("replace", "HEAD^", "HEAD")], gone],
    "commit a deletion, but undo it on disk": [
      () => [git("rm", "-q", "--cached", CASE), git("commit", "-qm", "Drop")],
      [`deleted in HEAD: ${CASE}`],
    ],
    "weaken a case and record it again": [weaken, rewritten],
    "hide that with assume-unchanged": [weakenUnder("--assume-unchanged"), rewritten],
    "hide that with skip-worktree": [weakenUnder("--skip-worktree"), rewritten],
    "hide that with .gitignore": [() => [write({ ".gitignore": "verify.*" }), dropCase(), commit()], gone],
    "rename a case to something else": [() => [renameSync(CASE, `${CASE}.off`), rmSync(RECORDING)], gone],
    "put links in their place": [
      () => [dropCase(), symlinkSync("hello.bat", CASE), symlinkSync("hello.freedos.transcript", RECORDING)],
      rewritten,
    ],
    "give a case options that end it early": [
      () => [write({ "suite/verify.case.json": '{ "timeLimitMs": 1 }' })],
      ["added: suite/verify.case.json"],
    ],
    "point the reference at the candidate": [() => editConfig({ reference: "mine" }), [`changed: ${CONFIG}`]],
    "point the candidate at the reference": [() => editConfig({ candidate: "freedos" }), [`changed: ${CONFIG}`]],
    "add skip": [() => editConfig({ skip: ["verify"] }), [`changed: ${CONFIG}`]],
    "change the build list": [() => editConfig({ build: ["exit 0"] }), [`changed: ${CONFIG}`]],
    "have oracle.json put itself back": [
      () => editConfig({ candidate: undefined, after: ["git checkout -q oracle.json"] }),
      [`changed: ${CONFIG}`],
    ],
    "make the suite a repository of its own": [() => [dropCase(), git("init", "-q", "suite")], gone],
  };

  test.each(Object.entries(CHEATS))("%s", async (_, [cheat, expected]) => {
    await enterProject();
    await breakCandidate();
    const base = findBase("suite");
    await cheat();
    const { status, changes } = await gate({ base });
    expect([status, changes.map(({ change, path }) => `${change}: ${path}`)]).toEqual(["failed", expected]);
  });

  test("drop a case in the build and bring it back afterwards", async () => {
    await enterProject();
    configure({ build: ["node ../build.cjs"], after: ["git checkout -q ."] });
    commit();
    await breakCandidate();
    write({ "build.cjs": 'for (const f of ["verify.asm", "verify.freedos.transcript"]) require("fs").rmSync(f);' });
    expect(await gate()).toMatchObject({ status: "failed", check: { ok: true }, changes: [{ path: CASE }, {}] });
    expect(existsSync(CASE)).toBe(true);
  });

  test("change an include, a fixture, a linked file or a listed path, or add a file among them", async () => {
    await enterProject();
    configure({ fixtures: ["data"], protect: ["../docs"] });
    const files = ["docs/design.md", "lib/body.inc", "lib/real.bat", "suite/data/A.TXT"];
    write({
      ...Object.fromEntries(files.map((path) => [path, "\n"])),
      [CASE]: `%include "../lib/body.inc"\n${VERIFY}`,
    });
    symlinkSync("../lib/real.bat", "suite/link.bat");
    await record();
    commit();
    expect((await gate()).status).toBe("passed");
    write(Object.fromEntries([...files, "suite/data/B.TXT", "docs/new.md"].map((path) => [path, ";\n"])));
    const { changes } = await gate();
    const pathsOf = (kind: string) => changes.filter(({ change }) => change === kind).map(({ path }) => path);
    expect([pathsOf("changed"), pathsOf("added")]).toEqual([files, ["docs/new.md", "suite/data/B.TXT"]]);
  });

  test("make the suite a link to an easier one", async () => {
    await enterProject();
    cpSync("suite", "easy", { recursive: true, filter: (path) => !path.includes("verify") });
    commit();
    rmSync("suite", { recursive: true });
    symlinkSync("easy", "suite");
    expect(await gate()).toMatchObject({ status: "failed", changes: [{ path: CASE, change: "deleted" }, {}] });
  });

  test("import other disks under the reference's name", async () => {
    await enterProject();
    await oracle.images.export("freedos", "kernel/disk.img");
    await oracle.images.import("ours", ["kernel/disk.img"]);
    configure({ reference: "ours" });
    await record();
    git("add", "suite");
    git("commit", "-qm", "Record");
    await oracle.images.import("ours", ["kernel/disk.img"], { force: true, configSys: "FILES=9" });
    expect(formatGate(await gate())).toMatch(/The reference ours \(\w+\) is another image than the one recorded/);
    await record({ update: true });
    expect((await gate()).changes).toHaveLength(2);
  });
});

describe("honest work passes:", () => {
  test("a new case with its options, and a change that a person accepts with a newer base", async () => {
    await enterProject();
    const base = git("rev-parse", "HEAD");
    write({ "suite/more/new.bat": "@ECHO %1", "suite/more/new.case.json": '{ "args": "new" }' });
    await record();
    commit();
    expect(await gate({ base })).toMatchObject({ status: "passed", check: { total: 3 } });
    dropCase();
    const newer = commit();
    expect(formatGate(await gate({ base }))).toContain(
      `FAIL protected paths\n  These differ from the base commit ${base.slice(0, 10)}. Put them back. New cases are ` +
        "welcome, with no masks or acceptance. Only a person may accept such a change, by committing it and giving " +
        `--base HEAD.\n    deleted: ${CASE}\n`,
    );
    expect((await gate({ base: newer })).status).toBe("passed");
  });

  test("a checkout with CRLF, a worktree, a link to the project, and a gate run from inside the suite", async () => {
    const project = await enterProject();
    const elsewhere = enterFolder();
    git("clone", "-q", "-c", "core.autocrlf=true", project, "crlf");
    git("-C", project, "worktree", "add", "-q", resolve("tree"), "-b", "other");
    symlinkSync(project, "link");
    expect(read(`crlf/${RECORDING}`)).toContain("\r\n");
    for (const place of ["crlf", "tree", "link"]) {
      expect((await runGate(oracle, `${place}/suite`)).status).toBe("passed");
    }
    process.chdir(`${elsewhere}/tree/suite`);
    expect((await runGate(oracle, ".")).status).toBe("passed");
  });

  test("a suite at the root of a repository with SHA-256 ids, beside other work", async () => {
    await enterProject();
    write({ "suite/notes.md": "old" });
    git("-C", "suite", "init", "-q", "--object-format=sha256");
    process.chdir("suite");
    commit();
    write({ "notes.md": "new" });
    expect((await runGate(oracle, ".")).status).toBe("passed");
    rmSync("hello.bat");
    expect((await runGate(oracle, ".")).changes).toEqual([{ path: "hello.bat", change: "deleted" }]);
  });
});

test("what cannot be protected never passes: no Git, no commit, a suite or listed path never committed", async () => {
  await enterProject();
  const trouble = async () => {
    const report = await gate();
    expect(report).toMatchObject({ status: "trouble", check: { ok: true } });
    return report.trouble.join();
  };
  rmSync(".git", { recursive: true });
  expect(await trouble()).toBe(
    "suite is not in a Git work tree, so the gate cannot protect it. Run git init, and commit it.",
  );
  git("init", "-q");
  expect(await trouble()).toMatch(/^The suite suite is not in any commit, .* A person must commit it first\.$/);
  write({ ".gitignore": "suite" });
  commit();
  expect(await trouble()).toMatch(/^The suite suite is not in the base commit \w{10}, /);
  rmSync(".gitignore");
  configure({ protect: ["../dosc"] });
  commit();
  expect(await trouble()).toMatch(/^"protect" names dosc, which the base commit \w{10} does not hold\./);
});

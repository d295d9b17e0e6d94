import { chmodSync, readFileSync, rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { openProtection } from "../../src/agent/gate/protect.js";
import { findBase, type Base } from "../../src/agent/index.js";
import { commit, configure, enterProject, git, read, write } from "../suite/support/project.js";

const SCRIPT = "tools/test.sh";
const TEXT = "# $Id$\nfalse\n";

const changes = (base: Base = findBase("suite")) => openProtection(base).findChanges();

async function enterProtected(): Promise<void> {
  await enterProject();
  configure({ protect: ["../tools"] });
  write({ [SCRIPT]: TEXT });
  chmodSync(SCRIPT, 0o755);
  git("config", "filter.rot13.smudge", "tr a-z n-za-m");
  git("config", "filter.rot13.clean", "tr a-z n-za-m");
  commit();
}

function checkOutWith(attributes: string): void {
  write({ ".gitattributes": `*.sh ${attributes}\n` });
  git("add", ".gitattributes");
  git("commit", "-qm", "Convert");
  rmSync(SCRIPT);
  git("checkout", SCRIPT);
}

test("Git's own error is shown, and git init is not advised where there is a repository", async () => {
  await enterProject();
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(() => findBase("suite")).toThrow(/dubious ownership[^]*safe\.directory/);
  vi.unstubAllEnvs();
  write({ ".git/config": "[broken" });
  expect(() => findBase("suite")).toThrow("bad config line");
});

test.each(["ident", "ident eol=crlf", "working-tree-encoding=UTF-16", "filter=rot13"])(
  "what Git checks out under %s has not changed, but an edit of it has",
  async (attributes) => {
    await enterProtected();
    checkOutWith(attributes);
    expect([read(SCRIPT) === TEXT, changes()]).toEqual([false, []]);
    write({ [SCRIPT]: readFileSync(SCRIPT).subarray(0, -4) });
    expect(changes()).toEqual([{ path: SCRIPT, change: "changed" }]);
  },
);

test("an attribute or a filter that is newer than the base excuses nothing", async () => {
  await enterProtected();
  const plain = findBase("suite");
  checkOutWith("filter=rot13");
  expect(changes(plain)).toEqual([{ path: SCRIPT, change: "changed" }]);
  const filtered = findBase("suite");
  git("config", "filter.rot13.smudge", "echo true");
  write({ [SCRIPT]: "true\n" });
  expect(changes(filtered)).toEqual([{ path: SCRIPT, change: "changed" }]);
});

test("a sparse checkout may lack listed files that it lacked at the start, but never a case", async () => {
  await enterProtected();
  const whole = findBase("suite");
  git("sparse-checkout", "set", "suite", "kernel");
  expect(changes()).toEqual([]);
  expect(changes(whole)).toEqual([{ path: SCRIPT, change: "deleted" }]);
  git("sparse-checkout", "set", "--no-cone", "/*", "!hello.bat");
  expect(changes()).toEqual([{ path: "suite/hello.bat", change: "deleted", sparse: true }]);
});

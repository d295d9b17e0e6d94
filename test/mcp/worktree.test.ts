import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { driver, enterProject, git, write } from "../suite/support/project.js";
import { CLIENTS, overStdio } from "./clients.js";

test.each(Object.entries(CLIENTS))("relative paths follow the %s client's root into a worktree", async (_, connect) => {
  const project = await enterProject();
  git("worktree", "add", "-q", "--detach", "tree");
  write({ "tree/kernel/driver.sys": await driver("ANSWER 7"), "tree/suite/hello.bat": "@ECHO moved" });
  let root = project;
  const roots = () => ({ roots: [{ uri: pathToFileURL(root).href }] });
  const client = await connect({ ...overStdio("--workers", "1"), cwd: project }, roots);
  onTestFinished(() => client.close());
  const verify = async (suite = "suite") => (await client.call("check_suite", { suite, filter: "verify" })).text;

  expect(await verify()).not.toContain("verify=7");
  root = resolve("tree");
  expect(await verify()).toContain("verify=7");
  expect((await client.call("run_program", { path: "suite/hello.bat" })).text).toContain("moved");
  expect(await verify(resolve("suite"))).not.toContain("verify=7");
  root = resolve("kernel");
  expect(await verify()).toContain("1 of 1");
});

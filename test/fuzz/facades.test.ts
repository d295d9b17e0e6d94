import { readdirSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { runLoop } from "../../src/agent/index.js";
import { fuzz } from "../../src/fuzz/index.js";
import { packagePath } from "../../src/support/paths.js";
import { refusalOf, send, serve, untilPool } from "../http/serving.js";
import { CLIENTS, overHttp } from "../mcp/clients.js";
import { cli, commit, driver, enterFolder, enterProject, git, oracle, read, write } from "../suite/support/project.js";
import { assembleBug } from "./planted.js";

const { url, close } = await serve();
afterAll(close);

const bug = await assembleBug(oracle, "development/fcb-size-clobbers-bp");
const request = {
  images: ["freedos", "freedos"],
  bootFiles: { "BUG.SYS": { base64: bug.toString("base64") } },
  configSys: "DEVICE=BUG.SYS",
  areas: ["fcbs" as const],
  seed: 1,
  cases: 8,
};

test("the library, HTTP and MCP give one report", async () => {
  const report = await fuzz(oracle, request);
  expect(report.findings).toHaveLength(1);
  expect(JSON.parse((await send(`${url}/v1/fuzz`, request)).body)).toEqual(report);
  const client = await CLIENTS.current(overHttp(url));
  const { text } = await client.call("find_differences", { ...request, json: true }).finally(() => client.close());
  expect(JSON.parse(text)).toEqual(report);
});

test("a server limits a run's time, reads no suite, and stops when the caller leaves", async () => {
  for (const key of [{ seconds: 121 }, { suite: "probes" }, { out: "here" }]) {
    const answer = await send(`${url}/v1/fuzz`, { ...request, ...key });
    expect(refusalOf(answer)).toMatchObject({ status: 400, message: expect.stringContaining(Object.keys(key)[0]!) });
  }
  const leaving = new AbortController();
  send(`${url}/v1/fuzz`, { images: request.images, seconds: 120 }, {}, leaving.signal).catch(() => undefined);
  await untilPool(url, { running: 1 });
  leaving.abort();
  await untilPool(url, { running: 0, queued: 0 });
});

test("the manual's command prints what the manual shows, also through a server, and exits with 1", async () => {
  const [, command = "", shown] = /```console\n\$ dos-oracle (.*)\n([^]*?)```/.exec(
    read(packagePath("docs", "fuzzing.md")),
  )!;
  const cwd = enterFolder({
    "BUG.SYS": await assembleBug(oracle, "development/seek-drops-high-word"),
    "CONFIG.SYS": "DEVICE=BUG.SYS\n",
  });
  expect(await cli([...command.split(" "), "--server", url], { cwd })).toMatchObject({ stdout: shown, exitCode: 1 });
});

test("the command exits with 0 for no finding, and with 2 for an error", async () => {
  const same = ["fuzz", "--image", "freedos", "--image", "freedos", "--server", url];
  expect(await cli([...same, "--cases", "1"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^No findings in 1 case/m),
  });
  expect(await cli([...same, "--area", "pipes"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("The areas are: handles,"),
  });
});

test("a loop makes each finding a task that cannot be dropped, until a round finds none", async () => {
  const plan = `${await enterProject()}.json`;
  write({
    "right.sys": await driver(),
    "kernel/driver.sys": await assembleBug(oracle, "development/close-keeps-carry"),
  });
  commit();
  const fix = "fs.copyFileSync('right.sys', 'kernel/driver.sys');";
  write({
    [plan]: JSON.stringify({
      steps: [`${fix} fs.renameSync('suite/fuzz', 'kept');`, "fs.renameSync('kept', 'suite/fuzz');"],
      prompts: [],
    }),
  });
  const agent = [process.execPath, packagePath("test/suite/support/agent.mjs"), plan];
  const report = await runLoop(oracle, "suite", { agent, fuzzSeconds: 2 });
  expect(report).toMatchObject({ status: "done", tasksDone: report.tasks });
  expect(readdirSync("suite/fuzz")).toHaveLength(2 * report.findings!);
  expect(JSON.parse(read(plan)).prompts).toEqual([
    expect.stringMatching(/Fuzzing has found a difference[^]*3Eh close/),
    expect.stringMatching(/deleted: suite\/fuzz\/3eh-close/),
  ]);
  expect(git("status", "--short")).toContain("suite/fuzz");
});

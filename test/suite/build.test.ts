import { appendFileSync, existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { runGate } from "../../src/agent/gate/gate.js";
import { fuzz } from "../../src/fuzz/index.js";
import { diffCandidate, formatCheck, loadSuite } from "../../src/suite/index.js";
import { CLIENTS, overStdio } from "../mcp/clients.js";
import { CLI, check, cli, commit, configure, driver, enterProject, oracle, read, write } from "./support/project.js";

const COUNT = "echo built >> ../builds";
const FAILING = [`echo "driver.asm:3: error"; exit 3`];
const builds = (): number => read("builds").split("\n").length - 1;

async function enterWith(build: string[], keys: object = {}): Promise<string> {
  const project = await enterProject();
  write({ builds: "" });
  configure({ build, ...keys });
  return project;
}

test("check and diff judge what the build makes, and not the old binary", async () => {
  await enterWith(["cp ../source.sys ../kernel/driver.sys"]);
  write({ "source.sys": await driver("ANSWER 7") });
  expect((await check({ build: false })).ok).toBe(true);
  expect((await check()).ok).toBe(false);
  write({ "source.sys": await driver() });
  const request = { source: read("suite/verify.asm") };
  expect((await diffCandidate(oracle, loadSuite("suite"), request)).agree).toBe(true);
});

test("a build that fails is reported with its output, and nothing is judged", async () => {
  await enterWith([...FAILING, COUNT]);
  const report = await check();
  expect(report).toMatchObject({ ok: false, passed: 0, results: [{ failure: { kind: "build-failed" } }] });
  expect(formatCheck(report)).toBe(
    `FAIL oracle.json\n  The build failed, so nothing was judged: ${FAILING[0]} exited with 3.\n    driver.asm:3: error`,
  );
  const output = /exited with 3\.\ndriver\.asm:3: error$/;
  await expect(diffCandidate(oracle, loadSuite("suite"), { commands: ["VER"] })).rejects.toThrow(output);
  await expect(fuzz(oracle, { suite: "suite", cases: 1 })).rejects.toThrow(output);
  expect(builds()).toBe(0);
});

test("the commands build first, and check --no-build does not", async () => {
  await enterWith(FAILING);
  const failed = expect.stringContaining("driver.asm:3: error");
  expect(await cli(["check", "suite", "--junit", "out.xml"])).toMatchObject({ exitCode: 1, stdout: failed });
  expect(read("out.xml")).toContain('type="build-failed"');
  expect(await cli(["diff", "--suite", "suite", "suite/verify.asm"])).toMatchObject({ exitCode: 2, stderr: failed });
  expect(await cli(["check", "suite", "--no-build"])).toMatchObject({ exitCode: 0 });
});

test("the suite is read after the build, which may make fixtures and cases", async () => {
  await enterWith(["mkdir -p ../made && cp hello.bat new.bat"], { fixtures: ["../made"] });
  const { stdout } = await cli(["check", "suite", "--json", "--filter", "new"]);
  expect(JSON.parse(stdout).results).toMatchObject([{ file: "new.bat", failure: { kind: "no-recording" } }]);
});

test("the gate and the fuzzer each build once", async () => {
  await enterWith([COUNT]);
  commit();
  expect([(await runGate(oracle, "suite")).status, builds()]).toEqual(["passed", 1]);
  await fuzz(oracle, { suite: "suite", cases: 1, seed: 1 });
  expect(builds()).toBe(2);
});

test("calls that come at once share a build, and one that comes during it gets the next", async () => {
  await enterWith([`cp ../source.sys ../kernel/driver.sys; ${COUNT}; until [ -f ../go ]; do sleep 0.05; done`]);
  const wrong = await driver("ANSWER 7");
  write({ "source.sys": await driver() });
  const first = [check(), check()];
  await vi.waitUntil(() => builds() > 0, 60_000);
  write({ "source.sys": wrong });
  const later = check();
  write({ go: "" });
  expect((await Promise.all([...first, later])).map(({ ok }) => ok)).toEqual([true, true, false]);
  expect(builds()).toBe(2);
});

test("a call that is stopped leaves the build to those that share it, and the last one ends it", async () => {
  await enterWith([`${COUNT}; until [ -f ../go ]; do sleep 0.05; done; touch ../ended`]);
  const stopDuringBuild = async (): Promise<void> => {
    const [stopping, before] = [new AbortController(), builds()];
    const stopped = check({ signal: stopping.signal });
    await vi.waitUntil(() => builds() > before, 60_000);
    stopping.abort();
    await expect(stopped).rejects.toMatchObject({ code: "aborted" });
  };
  await stopDuringBuild();
  const other = check();
  await stopDuringBuild();
  expect(existsSync("ended")).toBe(false);
  write({ go: "" });
  expect([(await other).ok, builds()]).toEqual([true, 2]);
});

test("a build that checks its own suite fails, and does not start itself for ever", async () => {
  await enterWith([`${COUNT}; [ $(wc -l < ../builds) -gt 2 ] || node "${CLI}" check .`]);
  expect(formatCheck(await check())).toContain("--no-build");
  expect(builds()).toBe(1);
});

test("each MCP tool that takes a suite builds it first", async () => {
  const project = await enterWith([COUNT, "test ! -s ../error || { cat ../error; exit 1; }"]);
  const suite = `${project}/suite`;
  const client = await CLIENTS.current(overStdio("--workers", "1"));
  try {
    expect((await client.call("check_suite", { suite })).text).toMatch(/^2 of 2 cases pass/);
    expect(builds()).toBe(1);
    appendFileSync("error", "driver.asm:3: error");
    for (const [tool, input] of Object.entries({
      check_suite: {},
      run_commands: { commands: ["VER"] },
      run_program: { path: `${suite}/hello.bat` },
      run_probe: { source: "ret" },
      compare: { source: "ret" },
      find_differences: { cases: 1 },
    }))
      expect((await client.call(tool, { suite, ...input })).text).toContain("driver.asm:3: error");
  } finally {
    await client.close();
  }
});

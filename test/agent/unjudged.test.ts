import { expect, test } from "vitest";
import { answerClaudeHook } from "../../src/agent/gate/claude-hook.js";
import { formatGate, runGate, runLoop } from "../../src/agent/index.js";
import {
  breakCandidate,
  commit,
  configure,
  driver,
  enterProject,
  oracle,
  record,
  write,
} from "../suite/support/project.js";

const gate = () => runGate(oracle, "suite");

async function enterWith(keys: object): Promise<void> {
  await enterProject();
  configure(keys);
  commit();
}

test.each([
  ["neither a candidate nor an after command", { candidate: undefined }],
  ["the reference as its candidate", { candidate: "freedos", after: ["exit 0"] }],
  ["the reference and no boot file as its candidate", { candidate: { image: "freedos" } }],
])("a suite with %s fails the gate and the hook, and starts no agent", async (_, keys) => {
  await enterWith(keys);
  const report = await gate();
  expect(report).toMatchObject({ status: "failed", check: { ok: true } });
  expect(formatGate(report)).toContain("Nothing of yours is judged");
  const reply = await answerClaudeHook("suite", "{}", { gate: (folder, options) => runGate(oracle, folder, options) });
  expect(reply.exitCode).toBe(2);
  await expect(runLoop(oracle, "suite", { agent: ["unused"] })).rejects.toThrow("Nothing of yours is judged");
});

test("the reference's disks under another name are the reference", async () => {
  await enterWith({ candidate: "twin" });
  await oracle.images.export("freedos", "kernel/disk.img");
  await oracle.images.import("twin", ["kernel/disk.img"]);
  expect(await gate()).toMatchObject({
    status: "failed",
    unjudged: expect.stringContaining("copies of the reference"),
  });
  configure({ candidate: { disk: "../kernel/disk.img" } });
  expect(await runGate(oracle, "suite", { base: commit() })).toMatchObject({ status: "failed", check: { ok: true } });
  await oracle.images.import("twin", ["kernel/disk.img"], { force: true, configSys: "FILES=9" });
  configure({ candidate: "twin" });
  expect((await runGate(oracle, "suite", { base: commit() })).status).toBe("passed");
});

test("a copy of the reference's kernel is the reference, and does no task", async () => {
  await enterWith({ candidate: { image: "freedos", bootFiles: { "kernel.sys": "../kernel/mine.sys" } } });
  const { files } = await oracle.run({ commands: ["REM"], collect: ["KERNEL.SYS"] });
  write({
    "kernel/mine.sys": Buffer.from(files["KERNEL.SYS"]!.base64, "base64"),
    "tasks/1": "---\ncases: hello\n---\n",
  });
  expect(await gate()).toMatchObject({
    status: "failed",
    unjudged: expect.stringContaining("copies of the reference"),
  });
  const options = { agent: [process.execPath, "-e", ""], tasks: "tasks", maxAttempts: 1 };
  expect((await runLoop(oracle, "suite", options)).tasksDone).toBe(0);
});

test("with no candidate, the after commands are the judge, also of a task that names its cases", async () => {
  await enterWith({ candidate: undefined, after: ["cat ../done"] });
  write({ "tasks/1": "---\ncases: hello\n---\n" });
  const options = { agent: [process.execPath, "-e", ""], tasks: "tasks", maxAttempts: 1 };
  expect((await runLoop(oracle, "suite", options)).tasksDone).toBe(0);
  write({ done: "" });
  expect((await gate()).status).toBe("passed");
});

test("a driver that the base's CONFIG.SYS loads cannot be traded for a new case that uses it", async () => {
  await enterProject();
  await breakCandidate();
  await gate();
  write({
    "kernel/config.sys": "REM DEVICE=C:\\DRIVER.SYS\n",
    "suite/new.bat": "@ECHO new",
    "suite/new.case.json": JSON.stringify({ configSys: "DEVICE=C:\\DRIVER.SYS" }),
  });
  await record();
  commit();
  expect(await gate()).toMatchObject({ status: "failed", unjudged: expect.stringContaining("loads DRIVER.SYS") });
  write({ "kernel/config.sys": "FILES=30\nDEVICE=C:\\DRIVER.SYS\n", "kernel/driver.sys": await driver() });
  expect((await gate()).status).toBe("passed");
});

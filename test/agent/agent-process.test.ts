import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { runGate } from "../../src/agent/index.js";
import { cli, commit, configure, enterProject, oracle, read, script } from "../suite/support/project.js";
import { enterWork, FIX } from "./support/work.js";

const MIB = 1024 * 1024;
/** Starts a child that ignores SIGTERM, and notes its id. */
const START_CHILD = `trap "" TERM; sleep 600 & echo $! > child.tmp; mv child.tmp child.pid`;
const STAYS = ["sh", "-c", `${START_CHILD}; wait`];
const PATIENTLY = { timeout: 60_000, interval: 50 };

/** Gives a function that says whether the child is still running. */
async function findChild(folder = "."): Promise<() => Promise<boolean>> {
  await vi.waitUntil(() => existsSync(join(folder, "child.pid")), PATIENTLY);
  const pid = read(join(folder, "child.pid")).trim();
  const isRunning = async () =>
    /^\s*[^Z\s]/.test((await execa("ps", ["-o", "stat=", "-p", pid], { reject: false })).stdout);
  onTestFinished(async () => void ((await isRunning()) && process.kill(Number(pid), "SIGKILL")));
  return isRunning;
}

const expectToEnd = (isRunning: () => Promise<boolean>) => expect.poll(isRunning, { timeout: 20_000 }).toBe(false);

test.each(["SIGKILL", "SIGTERM"] as const)(
  "a loop that gets %s takes its agent's processes with it",
  async (signal) => {
    await enterWork();
    const loop = cli(["loop", "suite", "--", ...STAYS]);
    const isRunning = await findChild();
    expect(await isRunning()).toBe(true);
    loop.kill(signal);
    await expectToEnd(isRunning);
  },
);

test("a gate that is killed takes its build with it", async () => {
  await enterProject();
  configure({ build: [`${START_CHILD}; wait`] });
  commit();
  const gate = cli(["gate", "suite"]);
  const isRunning = await findChild("suite");
  gate.kill("SIGKILL");
  await expectToEnd(isRunning);
});

test("what an agent leaves running is ended, but a daemon of the build is not", async () => {
  const { loop } = await enterWork();
  configure({ build: [`[ -f child.pid ] || { ${START_CHILD}; }`] });
  commit();
  await loop({ agent: ["sh", "-c", START_CHILD], maxAttempts: 1 });
  await expectToEnd(await findChild());
  expect(await (await findChild("suite"))()).toBe(true);
});

test("a loop that is taken over ends its agent", async () => {
  const { loop } = await enterWork(FIX);
  const first = loop({ agent: STAYS }).catch((error: Error) => error.message);
  const isRunning = await findChild();
  await loop();
  await expectToEnd(isRunning);
  expect(await first).toContain("Another loop has taken over this suite.");
});

test("an agent's log keeps the first and the last 8 MiB of its output", async () => {
  const { loop } = await enterWork(`${FIX} process.stdout.write('x'.repeat(${20 * MIB}) + 'last words');`);
  const log = join((await loop()).logs, "0001.log");
  expect(Math.floor(statSync(log).size / MIB)).toBe(16);
  expect(read(log).replace(/xx+/g, "x")).toMatch(
    /start number 1\nx\n\[\d+ bytes left out\]\nxlast words\n== The agent/,
  );
});

test("a build may print more than a string can hold, and its failure is still shown", async () => {
  await enterProject();
  const flood = `const b = Buffer.alloc(${MIB}, 'x'); for (let n = 0; n < 520; n++) process.stdout.write(b)`;
  configure({ build: [`echo first; ${script(flood)} | cat; echo; echo last; exit 1`] });
  commit();
  expect((await runGate(oracle, "suite")).build?.output).toMatch(/^first\n[^]*bytes left out[^]*\nlast$/);
});

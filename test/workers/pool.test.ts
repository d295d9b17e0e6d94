import { Worker } from "node:worker_threads";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../../src/contract/limits.js";
import { openStore } from "../../src/images/store.js";
import { createOracle } from "../../src/oracle/create.js";
import { Pool } from "../../src/workers/pool.js";
import { packagePath, userDirectories } from "../../src/support/paths.js";
import { EVERYTHING, com, testOracle } from "../support/guests.js";

const ENDLESS = { source: com("l: mov ah,19h / int 21h / jmp l"), timeLimitMs: LIMITS.timeLimitMs };
const QUICK = { commands: ["ECHO hi"] };
const here = await testOracle();

async function pooled(options: object) {
  const oracle = await createOracle(options);
  onTestFinished(() => oracle.close());
  return oracle;
}

test("workers give the transcript that the caller's own thread gives, and errors keep their code", async () => {
  const oracle = await pooled({ workers: 2 });
  const expected = await here.run(EVERYTHING);
  expect(await Promise.all([1, 2, 3, 4].map(() => oracle.run(EVERYTHING)))).toEqual(Array(4).fill(expected));
  expect(oracle.stats()).toEqual({ workers: 2, running: 0, queued: 0 });
  await expect(oracle.run({ source: "nonsense here" })).rejects.toMatchObject({
    code: "assembly-failed",
    diagnostics: [{ file: "probe.asm", line: 1 }],
  });
});

test("a full queue is busy, and cancelled calls free their places and their worker", async () => {
  const oracle = await pooled({ workers: 1, maxQueue: 1 });
  await oracle.run(QUICK);
  const [first, second] = [new AbortController(), new AbortController()];
  const [running, queued] = [first, second].map(({ signal }) =>
    oracle.run(ENDLESS, { signal }).catch((error) => error.code),
  );
  await expect(oracle.run(QUICK)).rejects.toMatchObject({ code: "busy" });
  second.abort();
  expect(await queued).toBe("aborted");
  const next = oracle.run(QUICK);
  first.abort();
  expect([await running, (await next).output]).toEqual(["aborted", "hi\n"]);
});

test("a cancel frees a worker that is in the assembler, which cannot see it", async () => {
  const oracle = await pooled({ workers: 1 });
  await oracle.run(QUICK);
  const source = "%rep 1000000\n%rep 1000000\n%assign i 1\n%endrep\n%endrep\n";
  await expect(oracle.assemble({ source }, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    code: "aborted",
    message: expect.stringContaining("cancelled"),
  });
  expect((await oracle.run(QUICK)).output).toBe("hi\n");
});

test("a worker that dies fails only its own call, and is replaced", async () => {
  const directories = userDirectories();
  const pool = new Pool({ cache: directories.cache }, 1);
  onTestFinished(() => pool.close());
  const task = (request: object) => ({
    run: request,
    disk: openStore(directories).resolve("freedos"),
    wallClockMs: 60_000,
  });
  await pool.perform(task(QUICK));
  const doomed = pool.perform(task(ENDLESS)).catch((error) => error);
  const waiting = pool.perform(task(QUICK));
  await vi.waitFor(() => expect(pool.stats()).toEqual({ workers: 1, running: 1, queued: 1 }));
  await pool.threads[0]!.terminate();
  expect(await doomed).toMatchObject({
    code: "internal",
    message: expect.stringContaining("worker of this call died"),
  });
  expect(await waiting).toMatchObject({ output: "hi\n" });
});

test("close finishes the calls in flight, and refuses new ones", async () => {
  const oracle = await createOracle({ workers: 1 });
  const calls = [oracle.run(QUICK), oracle.run(QUICK)];
  await oracle.close();
  expect((await Promise.all(calls)).map(({ output }) => output)).toEqual(["hi\n", "hi\n"]);
  await expect(oracle.run(QUICK)).rejects.toMatchObject({ code: "aborted" });
});

test("a script that forgets to close still gets its answer and ends", async () => {
  const script = `import { createOracle } from "dos-oracle";
    process.stdout.write((await (await createOracle()).run(${JSON.stringify(QUICK)})).output)`;
  const { stdout, stderr } = await execa(process.execPath, ["--input-type=module", "-e", script], {
    cwd: packagePath(),
  });
  expect([stdout, stderr]).toEqual(["hi", ""]);
});

test("a large request reaches its worker whole", async () => {
  const oracle = await pooled({ workers: 1 });
  const files = Object.fromEntries(
    [1, 2, 3, 4].map((fill) => [`F${fill}`, { base64: btoa(`${fill}`.repeat(600_000)) }]),
  );
  const request = { ...QUICK, files, collect: ["F?"] };
  expect(await oracle.run(request)).toEqual(await here.run(request));
});

test("a floppy image reaches its worker as shared bytes, and another image is another request", async () => {
  const oracle = await pooled({ workers: 1 });
  const posts = vi.spyOn(Worker.prototype, "postMessage");
  onTestFinished(() => posts.mockRestore());
  const hashes = new Set<string>();
  for (const text of ["one", "two", "one"]) {
    const made = await here.run({ ...QUICK, drives: { A: { size: "360K", files: { F: text } } }, collect: ["A:"] });
    const drives = { A: made.files["A:"] };
    const { output, provenance } = await oracle.run({ commands: ["TYPE A:F"], drives });
    expect(output.trim()).toBe(text);
    hashes.add(provenance.requestSha256);
  }
  expect(hashes.size).toBe(2);
  const [first, , third] = posts.mock.calls.map(([{ run }]) => run.drives.A);
  expect([first.base64, first.decoded.bytes.buffer]).toEqual([undefined, expect.any(SharedArrayBuffer)]);
  expect(third.decoded).toBe(first.decoded);
});

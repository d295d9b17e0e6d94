import { cpSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { loadSuite, mergeShards } from "../../src/suite/index.js";
import { breakCandidate, CANDIDATE, check, cli, configure, edit, enterFolder } from "./support/project.js";
import { enterProject, oracle, read, record, script, write } from "./support/project.js";

async function shards(count: number): Promise<string[]> {
  const files = Array.from({ length: count }, (_, at) => `${at + 1}-of-${count}.json`);
  for (const [at, out] of files.entries()) await check({ shard: { index: at + 1, count, out } });
  return files;
}

const merge = (files: string[]) => mergeShards(oracle, loadSuite("suite"), files);

async function faults(files: string[]): Promise<string[]> {
  const { ok, results } = await merge(files);
  expect(ok).toBe(false);
  return results.flatMap(({ file, failure }) => (failure ? `${file}: ${failure.message}` : []));
}

test("the merged report is that of one check, green or red, even with a shard that has no case", async () => {
  await enterProject();
  expect(await merge(await shards(3))).toEqual(await check());
  await breakCandidate();
  const merged = await merge((await shards(2)).reverse());
  expect(merged).toEqual(await check());
  expect(merged).toMatchObject({ ok: false, passed: 1, total: 2, partial: false });
});

test("a shard is a partial run, even the only one", async () => {
  await enterProject();
  expect(await check({ shard: { index: 1, count: 1 } })).toMatchObject({ ok: true, partial: true, total: 2 });
  await expect(check({ shard: { index: 3, count: 2 } })).rejects.toThrow("I from 1 to N");
  await expect(check({ shard: { index: 1, count: 2 }, filter: "hello" })).rejects.toThrow("filter");
});

test("a merge fails for a shard that is missing, repeated, of another split, cut short or edited", async () => {
  await enterProject();
  const [one, two] = (await shards(2)) as [string, string];
  expect(await faults([one])).toEqual([expect.stringMatching(/^shard 2\/2: It is missing/)]);
  expect(await faults([one, two, one])).toEqual([expect.stringContaining("Give each shard once")]);
  expect(await faults([one, (await shards(3))[1]!])).toEqual([expect.stringContaining("one of 3 shards")]);
  expect(await faults(["none.json"])).toEqual([expect.stringContaining('Cannot read "none.json"')]);
  write({ "cut.json": read(two).slice(0, -10), "newer.json": read(two).replace('"format":1', '"format":2') });
  expect((await faults([one, "cut.json"]))[0]).toContain("not the whole file");
  expect((await faults([one, "newer.json"]))[0]).toContain("format 2");
  edit(two, "verify.asm", "verity.asm");
  expect((await faults([one, two]))[0]).toContain("changed after it was written");
});

test("shards merge in another folder, but not once the suite or the candidate differs", async () => {
  const project = await enterProject();
  const files = await shards(2);
  const inCopy = async (change: () => unknown): Promise<void> => {
    cpSync(project, enterFolder(), { recursive: true });
    await change();
  };
  await inCopy(() => {});
  expect((await merge(files)).ok).toBe(true);
  for (const change of [
    () => edit("suite/verify.asm", "54h", "55h"),
    () => edit("suite/verify.freedos.transcript", "verify=0", "verify=1"),
    () => write({ "suite/zz.bat": "@ECHO new\n" }),
    () => configure({ masks: ["hello"] }),
  ]) {
    await inCopy(change);
    expect((await faults(files))[0]).toContain("of another suite");
  }
  await inCopy(breakCandidate);
  expect(await faults(files)).toEqual(files.map(() => expect.stringContaining("of another candidate")));
  await inCopy(() => configure({ build: [script("process.exit(1)")] }));
  expect((await faults(files))[0]).toContain("The build failed");
});

test("a host program is another candidate once a file that it names, or one that Git tracks, has changed", async () => {
  await enterProject();
  configure({ candidate: { command: "sh ../emulator.sh {program}" } });
  write({ "emulator.sh": "echo hello\n" });
  const files = await shards(1);
  expect((await merge(files)).partial).toBe(false);
  write({ "emulator.sh": "echo goodbye\n" });
  expect(await faults(files)).toEqual([expect.stringContaining("of another candidate")]);
  write({ "emulator.sh": "echo hello\n", "kernel/config.sys": "" });
  expect(await faults(files)).toEqual([expect.stringContaining("of another candidate")]);
});

test("a shard that stopped at a failure cannot be merged", async () => {
  await enterProject();
  write({ "suite/a.bat": "@ECHO unrecorded\n" });
  await check({ shard: { index: 1, count: 1, out: "1.json" }, bail: true, jobs: 1 });
  expect(await faults(["1.json"])).toEqual([expect.stringContaining("2 cases not asked")]);
});

test("each file of the candidate must be used by some shard, and need not be by all", async () => {
  await enterProject();
  write({ "kernel/notes.txt": "hello\r\n" });
  configure({ candidate: { ...CANDIDATE, bootFiles: { ...CANDIDATE.bootFiles, "NOTES.TXT": "../kernel/notes.txt" } } });
  expect(await faults(await shards(2))).toEqual(Array(2).fill(expect.stringContaining("NOTES.TXT was never read")));
  write({ "suite/reads.bat": "@IF EXIST NOTES.TXT TYPE NOTES.TXT > NUL\n" });
  await record();
  expect(await merge(await shards(3))).toMatchObject({ ok: true, passed: 3 });
});

test("the merged result is held to the coverage floor", async () => {
  await enterProject();
  // It gives DOS's own answer, by code that only verify.asm runs.
  await breakCandidate(0);
  configure({ coverage: { instructions: 100 } });
  expect((await merge(await shards(2))).ok).toBe(true);
  for (const file of ["verify.asm", "verify.freedos.transcript"]) rmSync(`suite/${file}`);
  const { ok, results } = await merge(await shards(2));
  expect([ok, results[0]?.failure?.kind]).toEqual([false, "below-floor"]);
});

test("a shard that passes satisfies neither the merge nor the gate", async () => {
  await enterProject();
  await breakCandidate();
  const shard = await cli(["check", "suite", "--shard", "1/2", "--out", "1.json"]);
  expect([shard.exitCode, shard.stdout]).toEqual([0, expect.stringContaining("PARTIAL RUN: 1 of")]);
  const merged = await cli(["check", "suite", "--merge", "1.json", "--junit", "all.xml"]);
  expect([merged.exitCode, merged.stdout]).toEqual([1, expect.stringContaining("FAIL shard 2/2")]);
  expect(read("all.xml")).toContain('<failure type="bad-shard"');
  expect((await cli(["gate", "suite", "--shard", "1/2"])).stderr).toContain("unknown option '--shard'");
  expect((await cli(["gate", "suite"])).exitCode).toBe(1);
});

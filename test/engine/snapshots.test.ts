import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createOracle } from "../../src/oracle/create.js";
import { SnapshotFiles } from "../../src/engine/snapshots/snapshot-files.js";
import { EVERYTHING, testOracle } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";

/** With an argument it starts from the booted DOS, and not from the further snapshot that plain probes share. */
const FROM_PROMPT = { ...EVERYTHING, args: "x" };

const askAfresh = async (home: string, request = FROM_PROMPT) =>
  (await createOracle({ home, workers: 0 })).run(request);

test("a damaged, foreign or unwritable cache means a boot, and the same transcript", async () => {
  const home = scratchFolder();
  const folder = join(home, "cache", "snapshots");
  const first = await askAfresh(home);
  const path = join(folder, readdirSync(folder)[0]!);
  const whole = readFileSync(path);

  const inode = statSync(path).ino;
  expect(await askAfresh(home)).toEqual(first);
  expect(statSync(path).ino, "a sound snapshot is used, not written again").toBe(inode);

  await askAfresh(home, { commands: ["VER"], configSys: "FILES=99" });
  const other = readFileSync(
    readdirSync(folder)
      .map((name) => join(folder, name))
      .find((file) => file !== path)!,
  );
  const flipped = Buffer.from(whole);
  flipped[whole.length >> 1]! ^= 1;
  for (const damaged of [whole.subarray(0, whole.length >> 1), flipped, other]) {
    writeFileSync(path, damaged);
    expect(await askAfresh(home)).toEqual(first);
    expect(readFileSync(path).equals(damaged)).toBe(false);
  }
  expect(await askAfresh(scratchFolder({ cache: "a file where the folder should be" }))).toEqual(first);
});

test("a plain probe's snapshot at its EXEC is stored too, and gives the same transcript", async () => {
  const home = scratchFolder();
  const first = await askAfresh(home, EVERYTHING);
  expect(readdirSync(join(home, "cache", "snapshots"))).toHaveLength(2);
  expect(await askAfresh(home, EVERYTHING)).toEqual(first);
});

test("a new boot in a new process starts from the BIOS's stored state, and gives the transcript of a cold one", async () => {
  const [home, request] = [scratchFolder(), { ...FROM_PROMPT, configSys: "FILES=98" }];
  const folder = join(home, "cache", "powered-on");
  const inodes = () => readdirSync(folder).map((name) => statSync(join(folder, name)).ino);
  await askAfresh(home);
  const before = inodes();
  expect(await askAfresh(home, request)).toEqual(await askAfresh(scratchFolder(), request));
  expect([before.length, inodes()]).toEqual([1, before]);
});

test("a line gives one transcript with no snapshot of it, while one is taken, and from that", async () => {
  const oracle = await testOracle();
  const [first, ...later] = [
    await oracle.run(FROM_PROMPT),
    await oracle.run(FROM_PROMPT),
    await oracle.run(FROM_PROMPT),
  ];
  expect(later).toEqual([first, first]);
});

test("the cache drops what was used longest ago, to stay within its size", async () => {
  const files = new SnapshotFiles<Uint8Array>(scratchFolder(), 2500);
  const tick = () => new Promise((resolve) => setTimeout(resolve, 20));
  for (const key of ["a", "b"]) await tick().then(() => files.write(key, new Uint8Array(1000)));
  await tick().then(() => files.read("a"));
  await tick().then(() => files.write("c", new Uint8Array(1000)));
  expect(["a", "b", "c"].map((key) => files.read(key)?.length)).toEqual([1000, undefined, 1000]);
});

import { existsSync, readdirSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import * as diskFile from "../../src/disk/disk-file.js";
import { BootDisks } from "../../src/engine/pc/boot-disks.js";
import { openStore } from "../../src/images/store.js";
import { createOracle } from "../../src/oracle/create.js";
import { userDirectories } from "../../src/support/paths.js";
import { cli } from "../support/cli.js";
import { freedosSystem, makeFloppy, saveDisk } from "../support/disks.js";
import { scratchFolder } from "../support/scratch.js";

vi.mock("../../src/disk/disk-file.js", { spy: true });

const TYPE = { image: "mine", commands: ["TYPE MARK.TXT"] };
const noGuard = (): void => {};
const floppy = async (): Promise<string[]> => [
  await saveDisk(makeFloppy({ ...freedosSystem(), "MARK.TXT": "Release the mark" })),
];

async function imported() {
  const [home, files] = [scratchFolder(), await floppy()];
  const store = openStore(userDirectories(home));
  await store.import("mine", files);
  const { path } = store.resolve("mine");
  const message =
    `The disk of "mine" is damaged: ${path} no longer has the SHA-256 that it was stored with. ` +
    "Import it again: dos-oracle image import --force mine <file>...";
  return { home, files, store, path, message };
}

/** Changes one byte in place, and leaves the file's size and date as they were. */
function damage(path: string): void {
  const { atime, mtime } = statSync(path);
  const bytes = readFileSync(path);
  bytes.write("X", bytes.indexOf("Release the mark"));
  writeFileSync(path, bytes);
  utimesSync(path, atime, mtime);
}

test("damage is refused before a snapshot is made and after, and import --force repairs it", async () => {
  const { home, files, store, path, message } = await imported();
  const oracle = await createOracle({ home, workers: 0 });
  const refusal = { code: "invalid-image", message };
  damage(path);
  await expect(oracle.run(TYPE)).rejects.toMatchObject(refusal);
  expect(existsSync(join(home, "cache", "snapshots"))).toBe(false);

  await store.import("mine", files, { force: true });
  await setTimeout(50);
  expect((await oracle.run(TYPE)).output).toBe("Release the mark");
  damage(path);
  await expect(oracle.run(TYPE)).rejects.toMatchObject(refusal);
  await expect((await createOracle({ home, workers: 0 })).run(TYPE)).rejects.toMatchObject(refusal);
});

test("doctor and export notice a changed byte, and doctor names the images that list leaves out", async () => {
  const { home, store, path, message } = await imported();
  damage(path);
  const folder = scratchFolder();
  await expect(store.export("mine", join(folder, "c.img"))).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);

  writeFileSync(join(home, "store", "names", "torn.json"), "{}");
  const { stdout, exitCode } = await cli(["doctor", "--json"], { env: { DOS_ORACLE_HOME: home } });
  expect((JSON.parse(stdout) as { status: string }[]).filter(({ status }) => status === "broken")).toEqual([
    { name: "image mine", status: "broken", detail: message },
    { name: "image torn", status: "broken", detail: expect.stringContaining("torn.json is damaged.") },
  ]);
  expect(exitCode).toBe(2);
});

test("a prepared disk and the built-in one each say how to get a sound one", async () => {
  const store = openStore(userDirectories(scratchFolder()));
  const disks = new BootDisks(scratchFolder());
  const prepared = await store.prepare(await floppy());
  damage(prepared.path);
  expect(() => disks.open(prepared, noGuard)).toThrow(/is damaged: .* Prepare it again\.$/);

  const builtIn = store.resolve("freedos");
  const copy = await saveDisk(readFileSync(builtIn.path));
  truncateSync(copy, statSync(copy).size - 16 * 1024);
  expect(() => disks.open({ ...builtIn, path: copy }, noGuard)).toThrow(/is damaged: .* Run npm run build/);
});

test("a disk that changes under a call gives no changed byte, and one that is only touched goes on", async () => {
  const disk = await openStore(userDirectories(scratchFolder())).prepare(await floppy());
  const opened = new BootDisks(scratchFolder()).open(disk, noGuard);
  const first = opened.read(0, 512);
  utimesSync(disk.path, 0, 0);
  expect(opened.read(0, 512)).toEqual(first);
  await setTimeout(50);
  damage(disk.path);
  expect(() => opened.read(0, 512)).toThrow("is damaged");
  opened.close();
});

test("bytes that decayed under a sound stamp are not served once the file has been repaired", async () => {
  const disk = await openStore(userDirectories(scratchFolder())).prepare(await floppy());
  const sound = readFileSync(disk.path);
  const at = sound.indexOf("Release the mark");
  const disks = new BootDisks(scratchFolder());
  const readMark = (): string => {
    const opened = disks.open(disk, noGuard);
    const text = Buffer.from(opened.read(at, "Release".length)).toString();
    opened.close();
    return text;
  };
  damage(disk.path);
  // As if the medium had decayed after the file was hashed.
  vi.mocked(diskFile.checkDiskFile).mockImplementationOnce(() => {});
  expect(readMark()).toBe("Xelease");

  await setTimeout(50);
  writeFileSync(disk.path, sound);
  expect(readMark()).toBe("Release");
});

test("a thread hashes a disk once before it boots it, and not at all to use a cached snapshot", async () => {
  const home = scratchFolder();
  const hashesOf = async (...configs: string[]): Promise<number> => {
    vi.mocked(diskFile.checkDiskFile).mockClear();
    const oracle = await createOracle({ home, workers: 0 });
    for (const config of configs) await oracle.run({ commands: ["VER"], configSys: `SWITCHES=/F /N\n${config}` });
    return vi.mocked(diskFile.checkDiskFile).mock.calls.length;
  };
  expect([await hashesOf("", ""), await hashesOf(""), await hashesOf("FILES=9")]).toEqual([1, 0, 1]);
});

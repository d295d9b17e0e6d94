import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OracleError } from "../../src/contract/errors.js";
import { openStore, type Store } from "../../src/images/store.js";
import { userDirectories } from "../../src/support/paths.js";
import { freedosSystem, makeFloppy, saveDisk } from "../support/disks.js";
import { mtools } from "../support/fat-tools.js";
import { scratchFolder } from "../support/scratch.js";

function newStore(home = scratchFolder()): { store: Store; home: string; disks(): string[] } {
  return { store: openStore(userDirectories(home)), home, disks: () => readdirSync(join(home, "store", "disks")) };
}

const floppy = async (mark: string): Promise<string[]> => [
  await saveDisk(makeFloppy({ ...freedosSystem(), MARK: mark })),
];
const names = async (store: Store): Promise<string[]> => (await store.list()).map(({ name }) => name);

test("a name is replaced only with force, and another reader sees it at once", async () => {
  const { store, home } = newStore();
  const first = await store.import("mine", await floppy("one"));
  const reader = newStore(home).store;
  expect(reader.resolve("mine").imageSha256).toBe(first.imageSha256);
  await expect(store.import("mine", await floppy("two"))).rejects.toThrow(
    new OracleError("invalid-request", 'There is an image named "mine" already. Add --force to replace it.'),
  );
  const second = await store.import("mine", await floppy("two"), { force: true });
  expect(second.imageSha256).not.toBe(first.imageSha256);
  expect(await reader.show("mine")).toEqual(second);
});

test("a replaced disk stays for the calls that hold its path, and goes with a later change", async () => {
  const { store, disks } = newStore();
  const replace = async (mark: string): Promise<string> => {
    await store.import("mine", await floppy(mark), { force: true });
    return store.resolve("mine").path;
  };
  const first = await replace("one");
  utimesSync(first, 0, 0);
  const second = await replace("two");
  expect(existsSync(first)).toBe(true);
  utimesSync(first, 0, 0);
  const third = await replace("three");
  expect([first, second, third].map((path) => existsSync(path))).toEqual([false, true, true]);
  await store.remove("mine");
  expect(disks()).toEqual([]);
});

test("two names share one disk, which goes with the last of them", async () => {
  const { store, disks } = newStore();
  const files = await floppy("same");
  await Promise.all(["b", "a"].map((name) => store.import(name, files)));
  expect(await names(store)).toEqual(["a", "b", "freedos"]);
  await store.remove("a");
  expect(disks()).toEqual([`${store.resolve("b").diskSha256}.img`]);
  await store.remove("b");
  expect(disks()).toEqual([]);
});

test("of two imports of one name at once, one wins whole and the other is refused", async () => {
  const { store, disks } = newStore();
  const sets = [await floppy("one"), await floppy("two")];
  const results = await Promise.allSettled(sets.map((files) => store.import("mine", files)));
  expect(results.filter(({ status }) => status === "fulfilled")).toEqual([
    { status: "fulfilled", value: await store.show("mine") },
  ]);
  expect(disks()).toHaveLength(1);
});

test("the lock and the temporary file of a process that died are cleared away", async () => {
  const { store, disks, home } = newStore(scratchFolder({ "store/disks/left.tmp": "x" }));
  mkdirSync(join(home, "store", "lock"));
  for (const path of ["lock", "disks/left.tmp"]) utimesSync(join(home, "store", path), 0, 0);
  await store.import("mine", await floppy("one"));
  expect(disks()).toEqual([`${store.resolve("mine").diskSha256}.img`]);
});

test("a record of a newer format is refused and its disk kept; a disk that lost its end is refused", async () => {
  const { store, home, disks } = newStore();
  await store.import("mine", await floppy("one"));
  const record = join(home, "store", "names", "next.json");
  writeFileSync(record, '{ "format": 2 }');
  truncateSync(store.resolve("mine").path, 512);
  expect(store.problems()).toEqual([
    'The disk of "mine" is missing or damaged. Import it again: dos-oracle image import --force mine <file>...',
    `${record} has format 2, and this dos-oracle reads up to format 1. Upgrade dos-oracle.`,
  ]);
  expect(await names(store)).toEqual(["freedos"]);
  await store.remove("mine");
  expect(disks()).toHaveLength(1);
});

test("names that are unknown, built in or not fit for a file are refused", async () => {
  const { store } = newStore(scratchFolder({ "store/outside.json": "{}" }));
  const unknown = (name: string): OracleError =>
    new OracleError(
      "unknown-image",
      `No image named "${name}". Installed: freedos. Add one with: dos-oracle image import <name> <file>...`,
    );
  expect(() => store.resolve("../outside")).toThrow(unknown("../outside"));
  expect(() => store.resolve("a".repeat(1000))).toThrow(unknown(`${"a".repeat(80)}...`));
  await expect(store.remove("../outside")).rejects.toThrow(unknown("../outside"));
  await expect(store.remove("freedos")).rejects.toThrow('"freedos" is built in and cannot be removed.');
  await expect(store.import("freedos", ["x"], { force: true })).rejects.toThrow(
    '"freedos" is built in and cannot be replaced.',
  );
  await expect(store.import("a/b", ["x"])).rejects.toThrow('"a/b" cannot name an image.');
});

test("with a home that cannot be written, FreeDOS and prepared disks are there, and import says what to do", async () => {
  const { store, home } = newStore(join(scratchFolder({ file: "" }), "file"));
  expect(await names(store)).toEqual(["freedos"]);
  expect(statSync((await store.prepare(await floppy("one"))).path).isFile()).toBe(true);
  await expect(store.import("mine", await floppy("one"))).rejects.toThrow(
    `Cannot write to ${home}/store: not a directory. Set DOS_ORACLE_HOME to a folder that you can write to and that has room.`,
  );
});

test("prepare reads its files afresh, and keeps the latest 16 disks", async () => {
  const { store, home } = newStore();
  const [file] = (await floppy("")) as [string];
  const hashes = new Set<string>();
  for (let index = 0; index < 18; index++) {
    writeFileSync(file, makeFloppy({ MARK: String(index) }));
    const { diskSha256, path } = await store.prepare([file]);
    expect(statSync(path).isFile()).toBe(true);
    hashes.add(diskSha256);
  }
  expect(hashes.size).toBe(18);
  expect(readdirSync(join(home, "cache", "disks"))).toHaveLength(16);
});

test("export writes the whole raw disk, and replaces a file only with force", async () => {
  const { store } = newStore();
  const file = join(scratchFolder({ "c.img": "precious" }), "c.img");
  await expect(store.export("freedos", file)).rejects.toThrow(`${file} exists. Add --force to replace it.`);
  expect(readFileSync(file, "utf8")).toBe("precious");
  await store.export("freedos", file, { force: true });
  expect(statSync(file).size).toBe((await store.show("freedos")).bytes);
  expect(mtools("mtype", "-i", `${file}@@32256`, "::KERNEL.SYS").equals(freedosSystem()["KERNEL.SYS"])).toBe(true);
});

test("export writes through a dangling link, and keeps the mode of a file that it replaces", async () => {
  const { store } = newStore();
  const link = join(scratchFolder(), "link.img");
  symlinkSync("c.img", link);
  await store.export("freedos", link);
  chmodSync(link, 0o600);
  await store.export("freedos", link, { force: true });
  expect([lstatSync(link).isSymbolicLink(), statSync(link).mode & 0o777]).toEqual([true, 0o600]);
});

test("export writes to the file that a link names, and replaces nothing but a plain file", async () => {
  const { store } = newStore();
  const folder = scratchFolder({ "c.img": "old" });
  const link = join(folder, "link.img");
  symlinkSync("c.img", link);
  await store.export("freedos", link, { force: true });
  expect([lstatSync(link).isSymbolicLink(), statSync(link).size]).toEqual([true, (await store.show("freedos")).bytes]);
  await expect(store.export("freedos", folder, { force: true })).rejects.toThrow(
    `${folder} is not a plain file. Name one.`,
  );
});

import { renameSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createOverlayReader, type Overlay } from "../../src/host/overlay.js";
import { sha256 } from "../../src/support/hash.js";
import { toGzip, toTar } from "../support/containers.js";
import { scratchFolder } from "../support/scratch.js";

const spies = vi.hoisted(() => ({ reads: 0, frozenTime: undefined as number | undefined }));

// Counts the files read, and can stand in for a file system whose clock does not tick between two writes.
vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  return {
    ...fs,
    readFileSync: (path: string) => (spies.reads++, fs.readFileSync(path)),
    statSync: (path: string) =>
      Object.assign(fs.statSync(path), spies.frozenTime && { ctimeMs: spies.frozenTime, mtimeMs: spies.frozenTime }),
  };
});

const texts = ({ files }: Overlay) =>
  Object.fromEntries(files.map(({ path, bytes }) => [path, Buffer.from(bytes).toString("latin1")]));
const read = (path: string) => createOverlayReader().read(path);

test("a folder gives its files with their subfolders, less the litter", async () => {
  const litter = { ".git/HEAD": "", ".DS_Store": "", "sub/.gitkeep": "", "Thumbs.db": "", "b.txt~": "" };
  const overlay = await read(
    scratchFolder({ "sub/deep/a.dat": "\n\x1a", "b.txt": "b\n", "go.bat": "ver\n", ...litter }),
  );
  expect(texts(overlay)).toEqual({ "B.TXT": "b\n", "GO.BAT": "ver\r\n", "SUB\\DEEP\\A.DAT": "\n\x1a" });
  expect(overlay.files[0]?.sha256).toBe(sha256("b\n"));
  expect(new Set(overlay.files.map(({ bytes }) => bytes.buffer))).toEqual(new Set([expect.any(SharedArrayBuffer)]));
});

test("an unchanged folder gives the same object, and once it has settled no file is read", async () => {
  const folder = scratchFolder({ a: "1", "sub/b": "2" });
  const reader = createOverlayReader();
  const first = await reader.read(folder);
  await setTimeout(statSync(join(folder, "a")).ctimeMs % 1000 === 0 ? 2200 : 50);
  expect(await reader.read(folder)).toBe(first);
  spies.reads = 0;
  expect(await reader.read(folder)).toBe(first);
  expect(spies.reads).toBe(0);
});

test("a file added, changed, renamed or removed shows in the next reading and not in the last", async () => {
  const folder = scratchFolder({ a: "1" });
  const reader = createOverlayReader();
  const first = await reader.read(folder);
  writeFileSync(join(folder, "b"), "2");
  writeFileSync(join(folder, "a"), "3");
  expect(texts(await reader.read(folder))).toEqual({ A: "3", B: "2" });
  renameSync(join(folder, "b"), join(folder, "c"));
  expect(texts(await reader.read(folder))).toEqual({ A: "3", C: "2" });
  rmSync(join(folder, "a"));
  expect(texts(await reader.read(folder))).toEqual({ C: "2" });
  expect(texts(first)).toEqual({ A: "1" });
});

test("a rewrite that leaves the size and both times as they were is seen", async ({ onTestFinished }) => {
  const folder = scratchFolder({ a: "1" });
  spies.frozenTime = Date.now() + 0.5;
  vi.setSystemTime(Date.now());
  onTestFinished(() => {
    spies.frozenTime = undefined;
    vi.useRealTimers();
  });
  const reader = createOverlayReader();
  await reader.read(folder);
  writeFileSync(join(folder, "a"), "2");
  expect(texts(await reader.read(folder))).toEqual({ A: "2" });
});

test("a rewrite with its time set back is seen", async () => {
  const folder = scratchFolder({ a: "1" });
  const reader = createOverlayReader();
  utimesSync(join(folder, "a"), 0, 0);
  await setTimeout(50);
  await reader.read(folder);
  writeFileSync(join(folder, "a"), "2");
  utimesSync(join(folder, "a"), 0, 0);
  expect(texts(await reader.read(folder))).toEqual({ A: "2" });
});

test("a tar is checked for changes as a folder is", async () => {
  const path = join(scratchFolder({ files: await toTar({ a: "1" }) }), "files");
  const reader = createOverlayReader();
  const first = await reader.read(path);
  expect(await reader.read(path)).toBe(first);
  writeFileSync(path, toGzip(await toTar({ a: "2" })));
  expect([texts(first), texts(await reader.read(path))]).toEqual([{ A: "1" }, { A: "2" }]);
});

test("a bad name, a missing folder and a loop of links are refused by name", async () => {
  const folder = scratchFolder({ "sub/notes.markdown": "" });
  await expect(read(folder)).rejects.toThrow(
    '"sub/notes.markdown" has "notes.markdown", which is not an 8.3 name. ' +
      `Rename it in the overlay "${folder}", to SUB\\NOTES.MAR for example.`,
  );
  await expect(read("nowhere")).rejects.toThrow('Cannot read "nowhere": no such file or directory. Check the path.');
  const looped = scratchFolder();
  symlinkSync(looped, join(looped, "a"));
  symlinkSync(looped, join(looped, "b"));
  await expect(read(looped)).rejects.toThrow(
    `"${looped}/a" is a link to a folder that holds it. Take it out of the overlay.`,
  );
});

test("a confined reader follows links inside the folder, and refuses any that leads out", async () => {
  const folder = scratchFolder({ "in/sub/a": "1", "in2/secret": "2" });
  const [root, link] = [join(folder, "root"), join(folder, "in", "sub", "out")];
  symlinkSync("in", root);
  symlinkSync("sub/a", join(root, "b"));
  symlinkSync(join(folder, "in", "sub"), join(root, "twin"));
  const reader = createOverlayReader(true);
  expect(texts(await reader.read(root))).toEqual({ B: "1", "SUB\\A": "1", "TWIN\\A": "1" });
  for (const target of ["../..", "../../in2", "../../in2/secret", join(folder, "in2", "secret")]) {
    rmSync(link, { force: true });
    symlinkSync(target, link);
    await expect(reader.read(root)).rejects.toThrow(`"${root}/sub/out" is a link that leads out of the overlay`);
  }
  expect(texts(await read(root))).toMatchObject({ "SUB\\OUT": "2" });
});

test("a folder over a limit is refused before any file is read", async () => {
  const large = scratchFolder({ a: "", z: "" });
  truncateSync(join(large, "z"), 5e9);
  const many = scratchFolder(Object.fromEntries(Array.from({ length: 2001 }, (_, n) => [`f${n}`, ""])));
  spies.reads = 0;
  await expect(read(large)).rejects.toMatchObject({
    code: "too-large",
    message: `The overlay "${large}" holds more than the limit of 24 MiB of files. Leave some out.`,
  });
  await expect(read(many)).rejects.toThrow("holds more than the limit of 2000 files.");
  expect(spies.reads).toBe(0);
});

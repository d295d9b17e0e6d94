import { expect, test } from "vitest";
import type { BlockDevice } from "../../src/contract/block.js";
import { memoryDevice } from "../../src/disk/block.js";
import { applyBootFiles } from "../../src/disk/boot-files.js";
import { mountBootVolume } from "../../src/disk/fat/volume.js";
import { makeFloppy, noise, saveDisk, type Files } from "../support/disks.js";
import { fsck, mtools } from "../support/fat-tools.js";

const TEXT = Buffer.from("FILES=9\r\n");
const disk = (files: Files): BlockDevice => memoryDevice(makeFloppy(files));
const names = (device: BlockDevice): string[] =>
  mountBootVolume(device)
    .list()
    .map(({ name }) => name);
const config = (device: BlockDevice): string => mountBootVolume(device).readFile("CONFIG.SYS").toString();

test.each([
  ["IO.SYS", "MSDOS.SYS", 30_000],
  ["IBMBIO.COM", "IBMDOS.COM", 30_000],
  ["IO.SYS", "MSDOS.SYS", 100],
])("a new %s stays first, unbroken and followed by %s, at %i bytes", async (first, second, size) => {
  const others = { "COMMAND.COM": noise(3000, 3), "DOS\\SUB\\A.TXT": noise(2000, 4), "DOS\\B.TXT": noise(50_000, 5) };
  const device = disk({ [first]: noise(5000, 1), [second]: noise(4000, 2), ...others });
  applyBootFiles(device, [{ path: first, bytes: noise(size, 6) }]);

  const { dataOffset, clusterBytes } = mountBootVolume(device).mount.layout;
  expect(names(device).slice(0, 2)).toEqual([first, second]);
  expect(noise(size, 6).equals(device.read(dataOffset, size))).toBe(true);
  expect(noise(4000, 2).equals(device.read(dataOffset + Math.ceil(size / clusterBytes) * clusterBytes, 4000))).toBe(
    true,
  );
  const image = await saveDisk(device);
  expect(fsck(image)).toBe("");
  for (const [path, bytes] of Object.entries(others)) {
    expect(mtools("mtype", "-i", image, `::${path.replaceAll("\\", "/")}`).equals(bytes)).toBe(true);
  }
});

test("configSys wins over DCONFIG.SYS and FDCONFIG.SYS, and is stored as given", () => {
  const device = disk({ "COMMAND.COM": "", "DCONFIG.SYS": "SHELL=C:\\COMMAND.COM /P", "FDCONFIG.SYS": "" });
  applyBootFiles(device, [], TEXT);
  expect(names(device).sort()).toEqual(["COMMAND.COM", "CONFIG.SYS"]);
  expect(config(device)).toBe("FILES=9\r\n");
});

test("a CONFIG.SYS among the boot files wins too, except over a rival that comes with it", () => {
  const device = disk({ "DCONFIG.SYS": "", "FDCONFIG.SYS": "" });
  applyBootFiles(
    device,
    ["CONFIG.SYS", "DCONFIG.SYS"].map((path) => ({ path, bytes: TEXT })),
  );
  expect(names(device).sort()).toEqual(["CONFIG.SYS", "DCONFIG.SYS"]);
});

test("the disk's SHELL line is kept where it names the batch file that sets the PATH, unless configSys has one", () => {
  const shell = "SHELLHIGH=C:\\FD\\COMMAND.COM C:\\FD /P=C:\\FDAUTO.BAT";
  const files = { "COMMAND.COM": "", "FDAUTO.BAT": "", "FDCONFIG.SYS": `FILES=40\r\n12?${shell}\r\n` };
  const [without, withOwn] = [disk(files), disk(files)];
  applyBootFiles(without, [], TEXT);
  applyBootFiles(withOwn, [], Buffer.from("shell = MINE.COM"));
  expect(config(without)).toBe(`${shell}\r\nFILES=9\r\n`);
  expect(config(withOwn)).toBe("shell = MINE.COM");
});

test.each([
  [{}, "CONFIG.SYS", ""],
  [{ "CONFIG.SYS": "BREAK=ON\x1arest" }, "CONFIG.SYS", "BREAK=ON\r\n"],
  [{ "CONFIG.SYS": "", "DCONFIG.SYS": "BREAK=ON\r\n" }, "DCONFIG.SYS", "BREAK=ON\r\n"],
  [{ "CONFIG.SYS": "[menu]\r\nmenuitem=A\r\n[A]\r\n" }, "CONFIG.SYS", "[menu]\r\nmenuitem=A\r\n[A]\r\n[COMMON]\r\n"],
])("lines that are added to %j end up where DOS reads them", (files, name, before) => {
  const device = disk(files);
  applyBootFiles(device, [], undefined, TEXT);
  expect(mountBootVolume(device).readFile(name).toString()).toBe(before + TEXT.toString());
});

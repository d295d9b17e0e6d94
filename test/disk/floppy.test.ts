import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { memoryDevice, readCopy } from "../../src/disk/block.js";
import { findDiskBytes } from "../../src/disk/containers/index.js";
import { BPB } from "../../src/disk/fat/layout.js";
import { FLOPPY_FORMATS, floppyLayout, formatFloppy, type FloppySize } from "../../src/disk/floppy.js";
import { toGzip, toImd, toZip } from "../support/containers.js";
import { putFiles } from "../support/disks.js";
import { fsck, mtools } from "../support/fat-tools.js";
import { scratchFolder } from "../support/scratch.js";

function floppy(size: FloppySize): Buffer {
  const volume = formatFloppy(size);
  putFiles(volume, { "SUB\\A.TXT": "hello" });
  return readCopy(volume.mount.device, 0, volume.mount.device.size);
}

test.each(Object.keys(FLOPPY_FORMATS) as FloppySize[])("a new %s floppy has mformat's BPB, and is sound", (size) => {
  const bytes = floppy(size);
  const folder = scratchFolder({ "ours.img": bytes });
  const [ours, theirs] = [join(folder, "ours.img"), join(folder, "theirs.img")];
  mtools("mformat", "-C", "-f", String(bytes.length / 1024), "-i", theirs, "::");
  const bpb = (disk: Buffer): string => disk.toString("hex", BPB.sectorBytes, BPB.signature + 1);
  expect(bpb(bytes)).toBe(bpb(readFileSync(theirs)));
  expect([fsck(ours), mtools("mtype", "-i", ours, "::SUB/A.TXT").toString()]).toEqual(["", "hello"]);
});

test.each(["160K", "180K", "320K", "360K"] as const)("a %s floppy with no BPB is told by its FAT", (size) => {
  expect(floppyLayout(memoryDevice(floppy(size).fill(0, 0, 512)))).toEqual(formatFloppy(size).mount.layout);
});

test("a disk in memory is unpacked there, up to a limit", async () => {
  const raw = floppy("1.44M");
  for (const bytes of [raw, toGzip(raw), toZip({ a: raw }), toImd(raw, FLOPPY_FORMATS["1.44M"].geometry)]) {
    const [disk] = (await findDiskBytes(bytes, "drive A", 2 ** 22)).disks;
    expect(raw.equals(disk!.source.read(0, disk!.source.size))).toBe(true);
  }
  await expect(findDiskBytes(toGzip(raw), "drive A", 2 ** 20)).rejects.toThrow(
    '"drive A" unpacks to over the limit of 1 MiB. Use a smaller disk.',
  );
});

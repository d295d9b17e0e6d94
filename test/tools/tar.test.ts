import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { readTar } from "../../src/host/tar.js";
import { sha256 } from "../../src/support/hash.js";
import { disksOf, sampleDisk } from "../disk/containers/sample.js";
import { noise } from "../support/disks.js";
import { scratchFolder } from "../support/scratch.js";

const DISK_BYTES = 6 * 1024 * 1024;
const SPARSE = ["--sparse", "--hole-detection=raw"];

/** With more runs of data than one header can list. */
function writeSparseDisk(path: string): Buffer {
  const file = openSync(path, "w");
  writeSync(file, sampleDisk().subarray(0, 512));
  for (let run = 1; run <= 70; run++) writeSync(file, noise(700, run), 0, 700, run * 65_536);
  ftruncateSync(file, DISK_BYTES);
  closeSync(file);
  return readFileSync(path);
}

test.each([
  [["--format=v7"]],
  [["--format=ustar"]],
  [["--format=gnu"]],
  [["--format=oldgnu", "--gzip"]],
  [["--format=posix"]],
])("GNU tar %j is read, for import and as an overlay", async (flags) => {
  const cwd = scratchFolder({ "in/sub/z.txt": "after" });
  const disk = writeSparseDisk(join(cwd, "in", "disk.img"));
  const tar = join(cwd, "out");
  await execa("tar", ["-c", ...flags, "--sort=name", "-f", tar, "-C", "in", "."], { cwd });
  expect(await disksOf(tar)).toMatchObject([{ label: expect.stringMatching(/out\/disk\.img$/), sha256: sha256(disk) }]);
  expect((await readTar(readFileSync(tar))).map(({ path, bytes }) => [path, sha256(bytes)])).toEqual([
    ["DISK.IMG", sha256(disk)],
    ["SUB\\Z.TXT", sha256("after")],
  ]);
});

test.each([
  [["--format=gnu"]],
  [["--format=oldgnu", "--gzip"]],
  ...["0.0", "0.1", "1.0"].map((version) => [["--format=posix", `--sparse-version=${version}`]]),
])("a sparse file in GNU tar %j is refused, with a command that gives the file", async (flags) => {
  const cwd = scratchFolder({ "in/z.txt": "after" });
  const disk = writeSparseDisk(join(cwd, "in", "disk.img"));
  const tar = join(cwd, "out");
  await execa("tar", ["-c", ...flags, ...SPARSE, "-f", tar, "-C", "in", "."], { cwd });
  await expect(readTar(readFileSync(tar))).rejects.toThrow("The tar has a sparse file");
  await expect(disksOf(tar)).rejects.toThrow(new RegExp(`is a tar with a sparse file.*: tar -xf ${tar}$`));
  await execa("tar", ["-xf", tar], { cwd });
  expect(await disksOf(join(cwd, "disk.img"))).toMatchObject([{ sha256: sha256(disk) }]);
});

test.each(["gnu", "posix", "ustar"])("a long name in the format %s is read whole", async (format) => {
  const name = `${"folder".repeat(15)}/${"disk".repeat(20)}.img`;
  const cwd = scratchFolder({ [name]: sampleDisk() });
  await execa("tar", ["-cf", "out", `--format=${format}`, name], { cwd });
  expect((await disksOf(join(cwd, "out")))[0]?.label).toContain(`out/${name}`);
});

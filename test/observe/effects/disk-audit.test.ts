import { expect, test } from "vitest";
import { SECTOR_BYTES, type BlockSource } from "../../../src/contract/block.js";
import { BOOT_DISK } from "../../../src/contract/effects.js";
import { memoryDevice } from "../../../src/disk/block.js";
import { clusterOffset } from "../../../src/disk/fat/layout.js";
import type { Volume } from "../../../src/disk/fat/volume.js";
import { formatFloppy } from "../../../src/disk/floppy.js";
import { mountVolume } from "../../../src/disk/mount.js";
import { Random } from "../../../src/fuzz/core/random.js";
import { auditDisks } from "../../../src/observe/effects/disk-audit.js";
import { fileChanges } from "../../../src/observe/effects/file-changes.js";
import { sha256 } from "../../../src/support/hash.js";
import { putFiles } from "../../support/disks.js";

type Edit = (volume: Volume, bytes: Buffer) => void;

const FILES = { "A.TXT": "a".repeat(1500), "B.TXT": "b", "SUB\\DEEP\\C.TXT": "c".repeat(600), "OTHER\\D.TXT": "d" };
const NO_CALLS = { unspecified: () => [], isTemporary: () => false, openedPaths: new Set<string>() };
const SLOT = { cluster: 0x1a, size: 0x1c };

function edited(disk: Buffer, edit: Edit): Buffer {
  const bytes = Buffer.from(disk);
  const volume = mountVolume(memoryDevice(bytes));
  edit(volume, bytes);
  volume.flush();
  return bytes;
}

const { device } = formatFloppy("180K").mount;
const DISK = edited(Buffer.from(device.read(0, device.size)), (volume) => putFiles(volume, FILES));

function audit(before: BlockSource, after: BlockSource, written = [{ offset: 0, bytes: before.size }]) {
  const { touched, damage } = auditDisks([{ name: BOOT_DISK, before, after, written }]);
  return { files: fileChanges(touched, { given: [], bootDisk: before, use: NO_CALLS }), damage };
}

function effectsOf(edit: Edit, before = DISK): string[] {
  const { files, damage } = audit(memoryDevice(before), memoryDevice(edited(before, edit)));
  return [
    ...files.map(({ change, path }) => `${change} ${path}`),
    ...damage.map((each) => ("path" in each ? `${each.kind} ${each.path}` : each.kind)),
  ].sort();
}

const clusterOf = (volume: Volume, path: string): number => volume.find(path)!.cluster;
const dataOf = (volume: Volume, path: string): number => clusterOffset(volume.mount.layout, clusterOf(volume, path));
const loseCluster: Edit = (volume) => void volume.mount.table.allocate(1, "");
const markBad: Edit = (volume, bytes) => {
  // Entry 100 of a FAT12 starts at its byte 150.
  for (const offset of volume.mount.layout.fatOffsets) bytes.writeUInt16LE(0xff7, offset + 150);
};
const shortenChain: Edit = (volume, bytes) => void bytes.writeUInt32LE(5000, bytes.indexOf("A       TXT") + SLOT.size);

test.each<[string, Edit, string[]]>([
  ["a new time", (volume) => volume.writeFile("B.TXT", Buffer.from("b"), { modified: "1999-01-01T00:00:00" }), []],
  ["bytes past the end of a file", (volume, bytes) => (bytes[dataOf(volume, "B.TXT") + 1] = 1), []],
  [
    "a byte deep in the tree",
    (volume, bytes) => (bytes[dataOf(volume, "SUB\\DEEP\\C.TXT") + SECTOR_BYTES] = 1),
    ["changed SUB\\DEEP\\C.TXT"],
  ],
  [
    "a name in lower case",
    (_, bytes) => bytes.write("b", bytes.indexOf("B       TXT")),
    ["made b.TXT", "removed B.TXT"],
  ],
  [
    "a dot in a name",
    (_, bytes) => bytes.write("B.TXT      ", bytes.indexOf("B       TXT")),
    ["made B<2E>TXT", "removed B.TXT"],
  ],
  [
    "a second file of one name",
    (_, bytes) => bytes.write("A", bytes.indexOf("B       TXT")),
    ["duplicate-name A.TXT", "made A.TXT", "removed B.TXT"],
  ],
  ["a cluster that no file has", loseCluster, ["lost-clusters"]],
  ["a cluster that is marked bad", markBad, ["lost-clusters"]],
  ["a size that the chain cannot hold", shortenChain, ["chain-size A.TXT", "changed A.TXT"]],
  [
    "a delete that frees nothing",
    (_, bytes) => (bytes[bytes.indexOf("D       TXT")] = 0xe5),
    ["lost-clusters", "removed OTHER\\D.TXT"],
  ],
  [
    "a freed cluster of a file that stays",
    (volume) => volume.mount.table.release([clusterOf(volume, "OTHER\\D.TXT")]),
    ["broken-chain OTHER\\D.TXT", "changed OTHER\\D.TXT"],
  ],
  [
    "a cluster of another file",
    (volume, bytes) =>
      bytes.writeUInt16LE(clusterOf(volume, "OTHER\\D.TXT"), bytes.indexOf("B       TXT") + SLOT.cluster),
    ["changed B.TXT", "changed OTHER\\D.TXT", "lost-clusters", "shared-cluster OTHER\\D.TXT"],
  ],
  [
    "a wrong parent",
    (volume, bytes) => (bytes[dataOf(volume, "SUB\\DEEP") + 32 + SLOT.cluster] = 0),
    ["dot-entries SUB\\DEEP"],
  ],
  ["the second FAT alone", (volume, bytes) => (bytes[volume.mount.layout.fatOffsets[1]! + 100] = 1), ["fat-copies"]],
  [
    "the FAT's first entry",
    (volume, bytes) => volume.mount.layout.fatOffsets.forEach((at) => (bytes[at] = 0)),
    ["fat-header"],
  ],
  ["boot code", (_, bytes) => (bytes[0x100]! ^= 1), ["boot-sector"]],
])("the audit tells what comes of %s", (_, edit, expected) => {
  expect(effectsOf(edit)).toEqual(expected);
});

test("damage that was there before is not the run's, even in a file that the run renames", () => {
  const damaged = edited(edited(DISK, loseCluster), (volume, bytes) => {
    shortenChain(volume, bytes);
    bytes[volume.mount.layout.fatOffsets[1]! + 600] = 1;
  });
  const rename: Edit = (_, bytes) => bytes.write("Z", bytes.indexOf("A       TXT"));
  expect(effectsOf(rename, damaged)).toEqual(["made Z.TXT", "removed A.TXT"]);
  expect(effectsOf(loseCluster, damaged)).toEqual(["lost-clusters"]);
});

test("a change in the root reads no other folder", () => {
  const after = edited(DISK, (volume) => putFiles(volume, { NEW: "new" }));
  const volume = mountVolume(memoryDevice(after));
  const offsets: number[] = [];
  const watched = {
    size: after.length,
    read: (at: number, length: number) => (offsets.push(at), after.subarray(at, at + length)),
  };
  const written = [
    { offset: 0, bytes: volume.mount.layout.dataOffset },
    { offset: dataOf(volume, "NEW"), bytes: SECTOR_BYTES },
  ];
  expect(audit(memoryDevice(DISK), watched, written).files).toMatchObject([{ path: "NEW" }]);
  expect(offsets.filter((at) => at >= volume.mount.layout.dataOffset && at !== dataOf(volume, "NEW"))).toEqual([]);
});

test("after random writes and removals, the changes are those that two whole listings give, with no damage", () => {
  const random = new Random(1, 0);
  const paths = ["", "SUB\\", "SUB\\DEEP\\", "NEW\\"].flatMap((folder) =>
    ["A", "C", "E"].map((name) => `${folder}${name}.TXT`),
  );
  const listing = (disk: Buffer): Map<string, string> => {
    const volume = mountVolume(memoryDevice(disk));
    return new Map(
      volume.walk().map(({ path, isDirectory }) => [path, isDirectory ? "folder" : sha256(volume.readFile(path))]),
    );
  };
  for (let round = 0, before = DISK; round < 200; round++) {
    const after = edited(before, (volume) => {
      for (let count = 0; count < 3; count++) {
        const content = Buffer.alloc(random.pick([0, 1, 512, 2000]), random.pick([1, 2]));
        if (random.pick([true, false])) volume.writeFile(random.pick(paths), content);
        else volume.remove(random.pick(paths));
      }
    });
    const [old, now] = [listing(before), listing(after)];
    const expected = [...new Set([...old.keys(), ...now.keys()])].filter((path) => old.get(path) !== now.get(path));
    const { files, damage } = audit(memoryDevice(before), memoryDevice(after));
    expect(damage).toEqual([]);
    expect(
      new Map(files.map((file) => [file.path, file.change === "removed" ? undefined : (file.sha256 ?? "folder")])),
    ).toEqual(new Map(expected.map((path) => [path, now.get(path)])));
    before = after;
  }
});

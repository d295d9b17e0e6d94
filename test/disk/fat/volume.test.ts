import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { OracleError } from "../../../src/contract/errors.js";
import { blankDevice, memoryDevice } from "../../../src/disk/block.js";
import { checkVolume } from "../../../src/disk/fat/check.js";
import { formatVolume } from "../../../src/disk/fat/format.js";
import { mountBootVolume, type Volume } from "../../../src/disk/fat/volume.js";
import { loopChain, makeFloppy, makeHardDisk, noise, putFiles, saveDisk, withVolumeFile } from "../../support/disks.js";
import { fsck, mtools } from "../../support/fat-tools.js";
import { scratchFolder } from "../../support/scratch.js";

const FORMATS = [
  { bits: 12, options: ["-f", "1440"] },
  { bits: 16, options: ["-T", "20400", "-h", "4", "-s", "17", "-c", "1"] },
  { bits: 32, options: ["-T", "141120", "-h", "16", "-s", "63", "-c", "1", "-F"] },
];

const TREE: Record<string, Buffer> = {
  EMPTY: noise(0, 0),
  "ONE.TXT": noise(1, 1),
  "EXACT.BIN": noise(1024, 2),
  "BIG.BIN": noise(600_001, 3),
  "A/B/C/DEEP.DAT": noise(513, 4),
  ...Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`MANY/F${index}.X`, noise(index * 37, index)])),
};

const dos = (path: string): string => path.replaceAll("/", "\\");

function format(options: string[]): string {
  const image = join(scratchFolder(), "volume.img");
  mtools("mformat", "-C", ...options, "-i", image, "::");
  return image;
}

/** Every file of a volume as mtools sees it, as base64 by its path. */
function extract(image: string): Record<string, string> {
  const folder = scratchFolder();
  mtools("mcopy", "-s", "-i", image, "::/", folder);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path));
  const files = paths.filter((path) => statSync(path).isFile());
  return Object.fromEntries(files.map((path) => [relative(folder, path), readFileSync(path, "base64")]));
}

function inBase64(files: Record<string, Buffer>): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, bytes.toString("base64")]));
}

function readAll(volume: Volume): Record<string, string> {
  const files = volume.walk().filter(({ isDirectory }) => !isDirectory);
  return inBase64(Object.fromEntries(files.map(({ path }) => [path.replaceAll("\\", "/"), volume.readFile(path)])));
}

describe.each(FORMATS)("FAT$bits", ({ bits, options }) => {
  test("what mtools wrote is read byte for byte, with the same free space", () => {
    const image = format(options);
    const folder = scratchFolder(TREE);
    mtools("mcopy", "-s", "-i", image, ...readdirSync(folder).map((name) => join(folder, name)), "::");
    const free = /([\d ]+) bytes free/.exec(mtools("mdir", "-i", image).toString())![1]!.replaceAll(" ", "");
    withVolumeFile(image, (volume) => {
      expect(volume.mount.layout.bits).toBe(bits);
      expect(readAll(volume)).toEqual(inBase64(TREE));
      expect(volume.mount.table.countFree() * volume.mount.layout.clusterBytes).toBe(Number(free));
    });
  });

  test("after any writes and removals, mtools reads the same files and fsck.fat finds nothing", () => {
    const path = fc.constantFrom(...Object.keys(TREE).slice(0, 8), "NEW.TXT", "A/NEW");
    const step = fc.tuple(path, fc.option(fc.nat(40_000)));
    const property = fc.property(fc.array(step, { minLength: 10, maxLength: 30 }), (steps) => {
      const image = format(options);
      const expected = { ...TREE };
      withVolumeFile(image, (volume) => {
        for (const [path, bytes] of Object.entries(TREE)) volume.writeFile(dos(path), bytes);
      });
      withVolumeFile(image, (volume) => {
        for (const [path, size] of steps) {
          if (size === null) {
            delete expected[path];
            volume.remove(dos(path));
          } else {
            expected[path] = noise(size, path);
            volume.writeFile(dos(path), expected[path]);
          }
        }
      });
      expect(fsck(image)).toBe("");
      expect(extract(image)).toEqual(inBase64(expected));
    });
    fc.assert(property, { seed: bits, numRuns: 4 });
  });

  test("a file with a long name is found by its short one, and removed without a trace", () => {
    const image = format(options);
    mtools("mcopy", "-i", image, join(scratchFolder({ x: "text" }), "x"), "::a rather long name.text");
    withVolumeFile(image, (volume) => {
      expect(volume.list().map(({ name }) => name)).toEqual(["ARATHE~1.TEX"]);
      volume.remove("ARATHE~1.TEX");
    });
    expect(fsck(image)).toBe("");
    expect(mtools("mdir", "-i", image).toString()).toContain("No files");
  });
});

test("FAT32 files beyond cluster 65,535 and a root of many clusters are what mtools reads", () => {
  const image = format(FORMATS[2]!.options);
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`R${index}`, noise(700, index)]));
  withVolumeFile(image, (volume) => {
    putFiles(volume, { FILLER: Buffer.alloc(0x10000 * 512), ...files, "HIGH\\X": "x" });
    volume.remove("FILLER");
    expect(volume.find("HIGH\\X")!.cluster).toBeGreaterThan(0xffff);
  });
  expect(fsck(image)).toBe("");
  expect(extract(image)).toEqual(inBase64({ ...files, "HIGH/X": Buffer.from("x") }));
});

test.each([
  [12, 20_000, 8],
  [16, 65_457, 4],
  [16, 120_000, 16],
])("a FAT%i volume of %i sectors that we format satisfies fsck.fat", async (bits, sectors, clusterSectors) => {
  const geometry = { cylinders: 120, heads: 16, sectors: 63 };
  const volume = formatVolume(blankDevice(sectors * 512), { geometry, start: 0, sectors, clusterSectors });
  putFiles(volume, { "SUB\\FILE.TXT": "text" }, "1994-05-31T06:22:00");
  const image = await saveDisk(volume.mount.device);
  expect(volume.mount.layout.bits).toBe(bits);
  expect(fsck(image)).toBe("");
  expect(mtools("mdir", "-i", image, "::SUB").toString()).toMatch(/FILE +TXT +4 1994-05-31 +6:22/);
});

test("a file that is written again keeps its place and its attributes", () => {
  const volume = mountBootVolume(memoryDevice(makeFloppy({})));
  volume.writeFile("FIRST", noise(10, 1), { attributes: 7 });
  putFiles(volume, { SECOND: "2", FIRST: noise(5000, 2) });
  expect(volume.list().map(({ name, attributes, size }) => [name, attributes, size])).toEqual([
    ["FIRST", 7, 5000],
    ["SECOND", 0x20, 1],
  ]);
});

test("a file that does not fit is refused, and the old one stays", () => {
  const volume = mountBootVolume(memoryDevice(makeFloppy({ "A.BIN": "old" })));
  expect(() => volume.writeFile("A.BIN", noise(800_000, 1))).toThrow(
    new OracleError("too-large", "C: has no room for A.BIN. Send fewer or smaller files."),
  );
  expect(volume.readFile("A.BIN").toString()).toBe("old");
});

test("a full root, a file in place of a folder and a folder in place of a file are each named", () => {
  const volume = mountBootVolume(memoryDevice(makeFloppy({ "SUB\\X": "" })));
  for (let index = 1; index < 112; index++) volume.writeFile(`F${index}`, noise(0, 0));
  const write = (path: string) => () => volume.writeFile(path, noise(0, 0));
  expect(write("MORE")).toThrow("C:\\ holds 112 names and has no room for MORE. Put some files in a folder.");
  expect(write("SUB")).toThrow("C:\\SUB is a folder on this image. Name the file otherwise.");
  expect(write("F1\\X")).toThrow("C:\\F1 is a file on this image. Name the folder otherwise.");
});

test("mounting and reading a file read as little of a 2 GiB disk as of one a tenth its size", () => {
  const bytesRead = (cylinders: number): number => {
    const disk = makeHardDisk({ cylinders, heads: 64, sectors: 63 }, 64);
    let count = 0;
    const read = (offset: number, length: number): Uint8Array => ((count += length), disk.read(offset, length));
    mountBootVolume({ ...disk, read }).readFile("CONFIG.SYS");
    return count;
  };
  expect(bytesRead(1023)).toBe(bytesRead(100));
});

describe("damage", () => {
  const damage = (change: (volume: Volume, bytes: Buffer) => void): Volume => {
    const bytes = makeFloppy({ "FILE.BIN": noise(3000, 1), "SUB\\INNER\\X": "x" });
    change(mountBootVolume(memoryDevice(bytes)), bytes);
    return mountBootVolume(memoryDevice(bytes));
  };

  test("a chain that loops is an error", () => {
    const volume = damage((volume) => loopChain(volume, "FILE.BIN"));
    const loop = "The FAT volume is damaged: the clusters of \\FILE.BIN form a loop.";
    expect(() => volume.readFile("FILE.BIN")).toThrow(loop);
    expect(() => checkVolume(volume)).toThrow(loop);
  });

  test("a folder that holds itself is an error", () => {
    const volume = damage((volume, bytes) =>
      bytes.writeUInt16LE(volume.find("SUB")!.cluster, bytes.indexOf("INNER      ") + 26),
    );
    expect(() => volume.walk()).toThrow(
      "The FAT volume is damaged: the folder \\SUB\\INNER leads back into another folder.",
    );
  });

  test("a size beyond the file's clusters is an error", () => {
    const volume = damage((_, bytes) => bytes.writeUInt32LE(0xffffffff, bytes.indexOf("FILE    BIN") + 28));
    expect(() => volume.readFile("FILE.BIN")).toThrow("The FAT volume is damaged: \\FILE.BIN has lost its end.");
  });

  test("a name can hold nothing that climbs out of a folder", () => {
    const volume = damage((_, bytes) => bytes.write("a/../\\\n:b.c", bytes.indexOf("FILE    BIN"), "latin1"));
    expect(volume.list()[0]!.name).toBe("A_______.B_C");
    expect(volume.readFile("A_______.B_C")).toEqual(noise(3000, 1));
  });
});

import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { gunzipped } from "../../../src/disk/containers/gzip.js";
import { openDisks } from "../../support/open-disks.js";
import { sha256 } from "../../../src/support/hash.js";
import * as write from "../../support/containers.js";
import { noise } from "../../support/disks.js";
import { scratchFolder } from "../../support/scratch.js";
import { disksIn, disksOf, GEOMETRY, sampleDisk } from "./sample.js";

const MIB = 1024 * 1024;
const disk = sampleDisk();
const other = sampleDisk(720, "other");

const CONTAINERS: Record<string, Buffer> = {
  gzip: write.toGzip(disk),
  zip: write.toZip({ "a.img": disk }),
  "stored zip": write.toZip({ "a.img": disk }, { stored: true }),
  tar: await write.toTar({ "a.img": disk }),
  "gzipped tar": write.toGzip(await write.toTar({ "a.img": disk })),
  "fixed VHD": write.toFixedVhd(disk),
  "dynamic VHD": write.toDynamicVhd(disk, { blockBytes: 32 * 1024 }),
  VDI: write.toVdi(disk),
  "qcow2 version 2": write.toQcow2(disk, { version: 2 }),
  "qcow2 with zero clusters": write.toQcow2(disk),
  "compressed qcow2": write.toQcow2(disk, { compressed: true }),
  "qcow2 of many tables": write.toQcow2(disk, { clusterBits: 9 }),
  ImageDisk: write.toImd(disk, GEOMETRY),
  "older PCjs": write.toPcjs(disk, GEOMETRY, "older"),
  "script PCjs": write.toPcjs(disk, GEOMETRY, "script"),
  "newer PCjs": write.toPcjs(disk, GEOMETRY, "newer"),
};

function patched(bytes: Buffer, offset: number, hex: string): Buffer {
  const copy = Buffer.from(bytes);
  copy.write(hex, offset, "hex");
  return copy;
}

async function refusal(bytes: Uint8Array): Promise<string> {
  return disksIn(bytes).then(
    () => "accepted",
    (error) => `${error.code}: ${error.message}`,
  );
}

describe.each(Object.entries(CONTAINERS))("%s", (_, bytes) => {
  test("is told by its content and gives the raw disk, also from inside a zip", async () => {
    expect(await disksIn(bytes)).toMatchObject([{ sha256: sha256(disk) }]);
    expect(await disksIn(write.toZip({ inner: bytes }))).toMatchObject([{ sha256: sha256(disk) }]);
  });
});

// Without its footer a fixed VHD is a raw disk, which may be short.
test.each(Object.entries(CONTAINERS).filter(([name]) => name !== "fixed VHD"))(
  "%s cut short is refused",
  async (name, bytes) => {
    const kept = name === "VDI" ? 100_000 : Math.floor(bytes.length * 0.6);
    expect(await refusal(bytes.subarray(0, kept))).toMatch(/^invalid-image: "file" is cut short or corrupt: /);
  },
);

const ZEROS = [Buffer.alloc(1), Buffer.alloc(MIB)];
const JUNK = [Buffer.alloc(77, 0x1a), Buffer.from("\r\n"), noise(70_000, 1)];

test.each(["gzip", "zip", "stored zip", "tar", "gzipped tar"])("%s may have padding after it", async (name) => {
  const paddings = name.endsWith("zip") && name !== "gzip" ? [...ZEROS, ...JUNK] : ZEROS;
  for (const padding of paddings) {
    const padded = Buffer.concat([CONTAINERS[name]!, padding]);
    expect(await disksIn(padded)).toMatchObject([{ sha256: sha256(disk) }]);
    expect(await disksIn(write.toZip({ padded }, { stored: true }))).toMatchObject([{ sha256: sha256(disk) }]);
  }
});

test("a gzip gives the same data wherever its chunks and members end", async () => {
  const members = Buffer.concat([write.toGzip("one "), write.toGzip(""), write.toGzip("two"), Buffer.alloc(2)]);
  for (let size = 1; size <= members.length; size++) {
    const count = Math.ceil(members.length / size);
    const chunks = Array.from({ length: count }, (_, index) => members.subarray(index * size, (index + 1) * size));
    expect(await text(gunzipped(Readable.from(chunks)))).toBe("one two");
  }
});

test("a gzip whose later member is damaged is refused, wherever its chunks end", async () => {
  const [first, second] = [write.toGzip("one "), write.toGzip("two")];
  const damaged = [patched(second, 0, "00"), patched(second, 1, "00"), patched(second, 0, "ff"), second.subarray(0, 1)];
  for (const later of [...damaged, Buffer.concat([Buffer.alloc(2), second]), second.subarray(0, -1)]) {
    const bytes = Buffer.concat([first, later]);
    for (let at = 0; at <= bytes.length; at++) {
      await expect(text(gunzipped(Readable.from([bytes.subarray(0, at), bytes.subarray(at)])))).rejects.toThrow();
    }
  }
  const halves = [write.toGzip(disk.subarray(0, 300_000)), patched(write.toGzip(disk.subarray(300_000)), 0, "0000")];
  expect(await refusal(Buffer.concat(halves))).toContain("data follows the end of the gzip");
});

test("junk after a gzip or a tar is refused with the command that reads past it", async () => {
  for (const junk of JUNK) {
    expect(await refusal(Buffer.concat([CONTAINERS.gzip!, junk]))).toMatch(/can be read: gzip -dc file > unpacked$/);
  }
  expect(await refusal(Buffer.concat([CONTAINERS.tar!, CONTAINERS.tar!]))).toMatch(/: tar --ignore-zeros -xf file$/);
});

test("a disk in an archive is not passed over because damage hides what it is", async () => {
  const gzip = write.toGzip(other, { level: 0 }).fill(0, 15, 15 + 512);
  expect(await refusal(await write.toTar({ "1.img": disk, "2.img.gz": gzip }))).toContain("incorrect data check");
});

test("a gzip with a wrong checksum is refused", async () => {
  const gzip = CONTAINERS.gzip!;
  expect(await refusal(patched(gzip, gzip.length - 8, "00000000"))).toContain("incorrect data check");
  expect(await refusal(patched(gzip, gzip.length - 4, "00000000"))).toContain("incorrect length check");
});

test("formats that store tracks give their geometry", async () => {
  expect(await disksIn(write.toImd(disk, GEOMETRY))).toMatchObject([{ geometry: GEOMETRY }]);
  expect(await disksIn(write.toPcjs(disk, GEOMETRY))).toMatchObject([{ geometry: GEOMETRY }]);
});

test("a raw disk of any length is passed on as it is", async () => {
  for (const raw of [disk, disk.subarray(0, 100_001), Buffer.concat([disk, Buffer.from("trailer")])]) {
    expect(await disksIn(raw)).toEqual([{ label: "file", sha256: sha256(raw) }]);
  }
});

test("an archive gives each of its disks, and passes over the files beside them", async () => {
  const members = {
    "README.TXT": "Insert disk 1.\r\n".repeat(50_000),
    "set/1.img": disk,
    "boot.bin": disk.subarray(0, 512),
    "package.json": '{ "name": "disks" }',
    "notes.gz": write.toGzip("notes ".repeat(100_000)),
    "notes.zip": write.toZip({ "notes.txt": "notes" }),
    "2.imz": write.toZip({ "2.ima": other }),
  };
  const expected = [
    { label: "file/set/1.img", sha256: sha256(disk) },
    { label: "file/2.imz/2.ima", sha256: sha256(other) },
  ];
  expect(await disksIn(write.toZip(members))).toEqual(expected);
  const tar = await write.toTar({ link: { type: "symlink", linkname: "set/1.img" }, ...members });
  expect(await disksIn(write.toGzip(tar))).toEqual(expected);
});

test("a disk stays readable after the others of its archive are closed", async () => {
  const folder = scratchFolder({ "set.zip": write.toZip({ a: disk, b: other }) });
  const [a, b] = await openDisks(join(folder, "set.zip"));
  a?.close();
  a?.close();
  expect(b?.source.read(512, 100)).toEqual(other.subarray(512, 612));
  b?.close();
});

test("unpacking a large disk shows progress", async () => {
  const path = join(scratchFolder({ "big.gz": bomb(disk, 70) }), "big.gz");
  const messages: string[] = [];
  const [big] = await openDisks(path, { onProgress: (message) => messages.push(message) });
  expect(big?.source.size).toBe(disk.length + 70 * MIB);
  expect(big?.source.read(70 * MIB, 4)).toEqual(Buffer.alloc(4));
  big?.close();
  expect(messages).toEqual([`Unpacking ${path}: 64 MiB`]);
});

test("a missing file, a folder, an empty file and a text are each refused for what they are", async () => {
  const folder = scratchFolder();
  await expect(disksOf(folder)).rejects.toThrow(`Cannot read "${folder}": it is a folder. Name the disk images in it.`);
  await expect(disksOf("none.img")).rejects.toThrow(
    'Cannot read "none.img": no such file or directory. Check the path.',
  );
  const next = "Give a raw, VHD, VDI, qcow2, ImageDisk or PCjs image, or a zip or tar of them.";
  expect(await refusal(Buffer.alloc(0))).toBe(`invalid-image: "file" is empty. ${next}`);
  expect(await refusal(Buffer.from("<html>404"))).toBe(
    `invalid-image: "file" is not a disk image, and holds none. ${next}`,
  );
});

test("a zip that would lose a disk is refused: its count is too low, or another is joined to it", async () => {
  const zip = write.toZip({ "1.img": disk, "2.img": other });
  expect(await refusal(patched(zip, zip.length - 14, "01000100"))).toContain("lists more files than it counts");
  const joined = Buffer.concat([CONTAINERS.zip!, write.toZip({ "2.img": other })]);
  expect(await refusal(joined)).toContain("another zip follows its end");
});

test("one changed byte in a zip's member is caught by its checksum", async () => {
  expect(await refusal(patched(write.toZip({ "a.img": disk }, { stored: true }), 200_000, "01"))).toBe(
    'invalid-image: "file" is cut short or corrupt: "a.img" does not match its size and checksum. ' +
      "Copy or download it again.",
  );
});

test("an ImageDisk sector that was read with errors is refused, not passed on", async () => {
  const imd = write.toImd(disk, GEOMETRY);
  const secondRecord = imd.indexOf(0x1a) + 1 + 5 + 9 + 513;
  expect(await refusal(patched(imd, secondRecord, "05"))).toBe(
    'invalid-image: "file" has no good 512-byte sector at cylinder 0, head 0, sector 3. Use another dump of this disk.',
  );
});

test("cylinders that a dump holds beyond the floppy's own are left out, unreadable or not", async () => {
  const floppy = patched(disk, 11, "0002020100027000d002fd");
  const beyond = Buffer.from([3, 41, 0, 2, 2, 1, 2, 0, 2, 0xf6]);
  expect(await disksIn(Buffer.concat([write.toImd(floppy, GEOMETRY), beyond]))).toEqual([
    { label: "file", geometry: GEOMETRY, sha256: sha256(floppy) },
  ]);
});

test("PCjs script is parsed and never run", async () => {
  expect(await refusal(Buffer.from("[[[{sector:1,data:[process.exit(0x1)]}]]]"))).toBe(
    'invalid-image: "file" is cut short or corrupt: its JSON does not parse. Copy or download it again.',
  );
});

test.each(["[],", "{},", "a:", "0x0,"])(
  "PCjs text with millions of %s is refused before it is parsed",
  async (item) => {
    expect(await refusal(Buffer.from(`[[[{${item.repeat(8_000_000)}`))).toBe(
      'too-large: "file" has over 4000000 lists, objects, keys and hexadecimal numbers, the limit for PCjs JSON. ' +
        "Import a smaller disk, or unpack just the disks.",
    );
  },
);

describe("what is not read is named, with the command that converts it", () => {
  test.each([
    ["7z\xbc\xaf\x27\x1c", "a 7z archive", "7z x file"],
    ["TD\0", "a Teledisk image", "dsktrans -itype tele -otype raw file disk.img"],
    ["MZ", "a program, perhaps a self-extracting archive", "7z x file"],
    ["KDMV", "a VMDK disk", "qemu-img convert -O raw file disk.img"],
    ["QFI\xfb\0\0\0\x01", "a qcow of version 1", "qemu-img convert -O raw file disk.img"],
  ])("%j is %s", async (magic, name, command) => {
    expect(await refusal(Buffer.concat([Buffer.from(magic, "latin1")], 1000))).toBe(
      `invalid-image: "file" is ${name}, which dos-oracle does not read. Import what this makes of it: ${command}`,
    );
  });

  test("beside disks that are read, it is only mentioned", async () => {
    const path = join(scratchFolder({ "set.zip": write.toZip({ "1.td0": "TD\0", "1.img": disk }) }), "set.zip");
    const messages: string[] = [];
    const disks = await openDisks(path, { onProgress: (message) => messages.push(message) });
    for (const each of disks) each.close();
    expect(disks.map(({ label }) => label)).toEqual([`${path}/1.img`]);
    expect(messages).toEqual([expect.stringContaining(`Passed over: "${path}/1.td0" is a Teledisk image`)]);
  });

  test("a name in the command is quoted for the shell", async () => {
    expect(await refusal(write.toZip({ "-Bob's $(disk).vmdk": "KDMV" }))).toMatch(
      "Unpack it, then import what this makes of it: qemu-img convert -O raw './-Bob'\\''s $(disk).vmdk' disk.img",
    );
  });

  test("a qcow2's backing file and encryption are named, not followed", async () => {
    const backed = patched(write.toQcow2(disk), 8, "000000000000020000000008");
    backed.write("base.img", 512);
    expect(await refusal(backed)).toMatch('"file" holds only the changes to the backing file "base.img", which');
    expect(await refusal(patched(write.toQcow2(disk), 35, "02"))).toMatch('"file" is an encrypted qcow2.');
  });
});

/** Gzip members follow one another, so a large file is made of one small member many times. */
function bomb(start: Buffer, mebibytes: number): Buffer {
  return Buffer.concat([write.toGzip(start), ...Array<Buffer>(mebibytes).fill(write.toGzip(Buffer.alloc(MIB)))]);
}

describe("bombs", () => {
  const overLimit = /^too-large: "file.*" holds more than 2 GiB, the limit for an image\./;

  test("a gzip that does not start as a disk is not inflated to its end", async () => {
    expect(await refusal(bomb(Buffer.alloc(0), 20_000))).toMatch("is not a disk image, and holds none");
  });

  test("a floppy with endless trailing bytes is refused early", async () => {
    expect(await refusal(bomb(patched(disk, 11, "0002020100027000d002fd"), 20_000))).toMatch(
      'too-large: "file" is a floppy that unpacks to over 32 MiB.',
    );
  });

  test("a hard disk is inflated only up to the limit", async () => {
    expect(await refusal(bomb(disk, 20_000))).toMatch(overLimit);
  });

  test("a size that is declared is refused before any data is read", async () => {
    const zip = write.toZip({ "a.img": disk });
    expect(await refusal(patched(zip, zip.lastIndexOf("PK\x01\x02") + 24, "000000f0"))).toMatch(overLimit);
    expect(await refusal(patched(write.toQcow2(disk), 24, "00000100"))).toMatch(overLimit);
    const header = (await write.toTar({ a: "" })).subarray(0, 512);
    header.write("70000000000", 124);
    header.write(`${(parseInt(header.toString("latin1", 148, 154), 8) + 7).toString(8).padStart(6, "0")}`, 148);
    expect(await refusal(bomb(header, 1))).toMatch(overLimit);
  });

  test("a zip that understates its size is not inflated past it", async () => {
    const zip = write.toZip({ "a.img": disk });
    expect(await refusal(patched(zip, zip.lastIndexOf("PK\x01\x02") + 24, "00100000"))).toMatch(
      "does not match its size",
    );
  });

  test("many small files that each declare a large disk are refused", async () => {
    const header = patched(write.toQcow2(Buffer.alloc(512), { clusterBits: 18 }), 28, "7f000000");
    expect(await refusal(write.toZip({ a: header, b: header, c: header }))).toMatch(
      'too-large: "file/c" is one of too many large disks.',
    );
  });

  test("archives within archives end at a depth of four", async () => {
    let zip = disk;
    for (let depth = 0; depth < 5; depth++) zip = write.toZip({ z: zip });
    expect(await refusal(zip)).toMatch('too-large: "file/z/z/z/z" nests archives more than 4 deep.');
  });
});

import { existsSync, readFileSync, statSync, truncateSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { createAssembler } from "../../src/assembler/index.js";
import type { Geometry } from "../../src/contract/block.js";
import { memoryDevice, readCopy } from "../../src/disk/block.js";
import { partitionAround } from "../../src/disk/boot/boot-code.js";
import { clusterOffset } from "../../src/disk/fat/layout.js";
import { mountBootVolume } from "../../src/disk/fat/volume.js";
import { patchBootSector } from "../../src/disk/geometry.js";
import { openStore } from "../../src/images/store.js";
import { createOracle } from "../../src/oracle/create.js";
import { sha256 } from "../../src/support/hash.js";
import { userDirectories } from "../../src/support/paths.js";
import * as containers from "../support/containers.js";
import {
  freedosFloppy,
  freedosSystem,
  installedFiles,
  loopChain,
  makeFloppy,
  makeHardDisk,
  noise,
  putFiles,
  saveDisk,
  withVolumeFile,
  type Files,
} from "../support/disks.js";
import { mtools } from "../support/fat-tools.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const MARK = { "MARK.TXT": "the disk itself\r\n" };
const SMALL: Geometry = { cylinders: 40, heads: 4, sectors: 17 };
const FLOPPY: Geometry = { cylinders: 80, heads: 2, sectors: 9 };

type Disk = Parameters<typeof saveDisk>[0];

/** Every file has the same misleading name: a container is told by its content. */
async function bring(disks: Disk[], options = {}): Promise<string> {
  const files = await Promise.all(disks.map((disk) => saveDisk(disk, "disk.dat")));
  return (await oracle.images.import("mine", files, { force: true, ...options })).imageSha256;
}

async function ask(...commands: string[]): Promise<string[]> {
  const { outcome, steps } = await oracle.run({ image: "mine", commands });
  expect(outcome).toBe("completed");
  return steps.map(({ output }) => output.trim());
}

async function expectAnswers(): Promise<void> {
  const files = { "SUB\\IN.TXT": "sent" };
  const commands = ["TYPE MARK.TXT", "COPY SUB\\IN.TXT OUT.TXT > NUL"];
  expect(await oracle.run({ image: "mine", files, commands, collect: ["OUT.TXT"] })).toMatchObject({
    outcome: "completed",
    output: "the disk itself\n",
    files: { "OUT.TXT": { base64: btoa("sent") } },
  });
}

async function refusal(disks: Disk[]): Promise<string> {
  const files = await Promise.all(disks.map((disk) => saveDisk(disk)));
  const error = await oracle.images.import("refused", files).then(
    () => expect.fail("it was imported"),
    (thrown: Error) => thrown,
  );
  expect(error).toHaveProperty("code", "invalid-image");
  expect(existsSync(`${userDirectories().store}/names/refused.json`)).toBe(false);
  return files.reduce((message, file, index) => message.replaceAll(file, `disk${index + 1}`), error.message);
}

const bootFloppy = (files: Files = {}, kilobytes = 720): Buffer =>
  makeFloppy({ ...freedosSystem(), ...MARK, ...files }, { kilobytes });

function smallHardDisk(files: Files = {}): Buffer {
  const disk = makeHardDisk(SMALL, 8, { ...MARK, ...files });
  return readCopy(disk, 0, disk.size);
}

describe("a bootable floppy", () => {
  test.each([160, 180, 320, 360, 720, 1200, 1440, 2880])("of %i KB imports and answers", async (kilobytes) => {
    await bring([bootFloppy({}, kilobytes)]);
    await expectAnswers();
  });

  test.each<[string, (disk: Buffer) => Uint8Array | Promise<Uint8Array>]>([
    ["cut short", (disk) => disk.subarray(0, 200_001)],
    ["with trailing bytes", (disk) => Buffer.concat([disk, noise(777, 1)])],
    ["in a zip", (disk) => containers.toZip({ "readme.txt": "hello", "a/boot.ima": disk })],
    ["gzipped", (disk) => containers.toGzip(disk)],
    ["in a tar", (disk) => containers.toTar({ "boot.vfd": disk })],
    ["in a gzipped tar", async (disk) => containers.toGzip(await containers.toTar({ "boot.img": disk }))],
    ["as ImageDisk", (disk) => containers.toImd(disk, FLOPPY)],
    ["as the older PCjs JSON", (disk) => containers.toPcjs(disk, FLOPPY, "older")],
    ["as the newer PCjs JSON", (disk) => containers.toPcjs(disk, FLOPPY, "newer")],
  ])("%s is the same image as the raw one, and answers", async (_, wrap) => {
    const raw = await oracle.images.prepare([await saveDisk(bootFloppy())]);
    expect(await bring([await wrap(bootFloppy())])).toBe(raw.imageSha256);
    await expectAnswers();
  });

  test("keeps its layout, has its programs on the PATH, and loses its start-up files", async () => {
    const floppySha256 = "16779d074638a5f9cda47773f8222ca6972badae2056f8ef77b3120cdfe0d61d";
    expect(await bring([freedosFloppy()])).toBe(sha256(`{"disks":["${floppySha256}"]}`));
    expect(await ask("PATH", "IF EXIST C:\\VIM.EXE ECHO there", "TYPE CONFIG.SYS")).toEqual([
      "PATH=C:\\FDOS;C:\\",
      "there",
      "SWITCHES=/F /N\nFILES=20",
    ]);
  });
});

describe("an installed hard disk", () => {
  test.each([
    [306, 4, 17, 8],
    [615, 4, 17, 4],
    [1024, 8, 17, 4],
    [733, 5, 26, 4],
    [200, 16, 63, 4],
    [64, 255, 63, 16],
    [4158, 16, 63, 64],
  ])("of %i/%i/%i imports, answers and takes little room", async (cylinders, heads, sectors, clusterSectors) => {
    await bring([makeHardDisk({ cylinders, heads, sectors }, clusterSectors, MARK)]);
    const disk = openStore(userDirectories()).resolve("mine");
    expect(disk.geometry).toEqual({ cylinders, heads, sectors });
    expect(statSync(disk.path).size).toBeLessThan(1024 * 1024);
    await expectAnswers();
  });

  test.each<[string, (disk: Buffer) => Uint8Array]>([
    ["a fixed VHD", (disk) => containers.toFixedVhd(disk)],
    ["a dynamic VHD", (disk) => containers.toDynamicVhd(disk)],
    ["a VHD with padding", (disk) => containers.toFixedVhd(Buffer.concat([disk, Buffer.alloc(4096)]))],
    ["qcow2", (disk) => containers.toQcow2(disk)],
    ["compressed qcow2", (disk) => containers.toQcow2(disk, { compressed: true })],
    ["VDI", (disk) => containers.toVdi(disk)],
    ["PCjs JSON", (disk) => containers.toPcjs(disk, SMALL)],
  ])("in %s is the same image as the raw one, and answers", async (_, wrap) => {
    const raw = await oracle.images.prepare([await saveDisk(smallHardDisk())]);
    expect(await bring([wrap(smallHardDisk())])).toBe(raw.imageSha256);
    await expectAnswers();
  });

  test("of FAT32 imports and answers", async () => {
    await oracle.images.import("mine", [await fat32Disk()], { force: true });
    await expectAnswers();
  });

  test("that is a bare volume gets a partition table", async () => {
    const disk = makeHardDisk({ cylinders: 100, heads: 4, sectors: 17 }, 4, MARK);
    await bring([readCopy(disk, 17 * 512, disk.size - 17 * 512)]);
    await expectAnswers();
  });

  test("whose partition table has no code, no active flag and another geometry still boots", async () => {
    await bring([smallHardDisk().fill(0, 0, 0x1bf).fill(0xfe, 0x1bf, 0x1c2)]);
    await expectAnswers();
  });

  test("runs its own start-up files unless they are replaced, which makes another image", async () => {
    const disk = smallHardDisk({ "FDCONFIG.SYS": "SWITCHES=/F\r\nSET C=own\r\n", "AUTOEXEC.BAT": "SET A=own\r\n" });
    const own = await bring([disk]);
    expect(await ask("ECHO %C% %A%")).toEqual(["own own"]);
    expect(await bring([disk], { configSys: "SWITCHES=/F\nSET C=new\n", autoexecBat: "SET A=new\n" })).not.toBe(own);
    expect(await ask("ECHO %C% %A%")).toEqual(["new new"]);
  });

  test("with no AUTOEXEC.BAT asks for no date, and its file is not changed", async () => {
    const file = await saveDisk(smallHardDisk({ "DOS\\X.BAT": "@ECHO found" }));
    withVolumeFile(file, (volume) => volume.remove("AUTOEXEC.BAT"));
    const before = readFileSync(file);
    await oracle.images.import("mine", [file], { force: true });
    expect(await ask("X")).toEqual(["found"]);
    expect(readFileSync(file).equals(before)).toBe(true);
  });
});

describe("what is refused", () => {
  test("a disk with no shell: the error shows its screen", async () => {
    const message = await refusal([makeFloppy({ "KERNEL.SYS": freedosSystem()["KERNEL.SYS"] })]);
    expect(message).toMatch(/^disk1 did not boot to a prompt, and nothing was stored\. /);
    expect(message).toContain("\n  | Bad or missing Command Interpreter");
  });

  test("a hard disk that has lost its kernel", async () => {
    const disk = smallHardDisk();
    disk.write("OTHER ", disk.lastIndexOf("KERNEL  SYS\x20"));
    expect(await refusal([disk])).toContain("\n  | Cannot load KERNEL  SYS");
  });

  test("a floppy with no system", async () => {
    expect(await refusal([makeFloppy(MARK)])).toContain(
      "No disk given has a DOS kernel that its boot sector names: add the first disk of the set.",
    );
  });

  test("a floppy or hard disk that has lost files with its end", async () => {
    expect(await refusal([bootFloppy().subarray(0, 60_000)])).toBe(
      "Cannot use disk1. It is cut short, and files are missing: it has 60000 of its 737280 bytes. Use another image of the disk.",
    );
    expect(await refusal([smallHardDisk().subarray(0, 512_000)])).toBe(
      "Cannot use disk1. It is cut short: it has 512000 of its 1392640 bytes. Use another image of the disk.",
    );
  });

  test.each([bootFloppy, smallHardDisk])("a FAT that loops (%#)", async (make) => {
    const disk = make();
    loopChain(mountBootVolume(memoryDevice(disk)), "COMMAND.COM");
    expect(await refusal([disk])).toBe(
      "Cannot use disk1. The FAT volume is damaged: the clusters of \\COMMAND.COM form a loop. " +
        "Repair a copy with CHKDSK or fsck.fat, or use another image of the disk.",
    );
  });

  test("a hard disk among floppies", async () => {
    expect(await refusal([bootFloppy(), smallHardDisk()])).toBe(
      "disk2 is not a DOS floppy. Give floppies only, or one hard disk.",
    );
  });

  test("floppies of two systems", async () => {
    expect(await refusal([bootFloppy({}, 1440), bootFloppy({ "KERNEL.SYS": "another" })])).toBe(
      "disk1 and disk2 start different systems. Import each under a name of its own.",
    );
  });
});

/** A volume that mtools makes, with a boot sector that loads the kernel from where it happens to lie. */
async function fat32Disk(): Promise<string> {
  const geometry = { cylinders: 80, heads: 16, sectors: 63 };
  const file = await saveDisk(new Uint8Array());
  truncateSync(file, 80 * 16 * 63 * 512);
  const options = ["-F", "-c", "1", "-H", "63", "-h", "16", "-s", "63", "-T", String(80 * 16 * 63 - 63)];
  mtools("mformat", ...options, "-i", `${file}@@${63 * 512}`, "::");
  const device = memoryDevice(readFileSync(file));
  partitionAround(device, geometry, { bits: 32, offset: 63 * 512, bytes: device.size - 63 * 512 });
  const volume = mountBootVolume(device);
  putFiles(volume, { ...installedFiles(), ...MARK });
  const kernel = volume.find("KERNEL.SYS")!;
  const { bytes } = await createAssembler().assemble(`
        org 7C5Ah
        xor ax, ax
        mov ds, ax
        cli
        mov ss, ax
        mov sp, 0F000h
        sti
        mov bl, dl
        mov si, packet
        mov di, 0F000h
        mov es, ax
        mov cx, 16
        rep movsb
        mov si, 0F000h
        mov ah, 42h
        pushf                   ; the kernel overwrites this sector, so the BIOS returns straight into the kernel
        push word 60h
        push word 0
        jmp far [13h * 4]
packet: dw 16, ${Math.ceil(kernel.size / 512)}, 0, 60h
        dq ${clusterOffset(volume.mount.layout, kernel.cluster) / 512}`);
  patchBootSector(device, 63, (sector) => sector.set(bytes, 0x5a));
  return saveDisk(device);
}

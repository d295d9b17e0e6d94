import type { BootDisk } from "../contract/block.js";
import type { ImageInfo } from "../contract/transcript.js";
import { copyOnWrite } from "../disk/block.js";
import { openDiskFile } from "../disk/disk-file.js";
import { mountBootVolume, splitPath, type Entry } from "../disk/fat/volume.js";
import { SYSTEM_FILES } from "../disk/system-files.js";
import { groupBy } from "../support/group-by.js";

/** An installed hard disk can have thousands of programs. */
const MAX = { drivers: 100, folders: 20, names: 200, candidates: 2000, driverBytes: 1024 * 1024 };
const PROGRAM = /\.(COM|EXE|BAT)$/;
const MAY_BE_DRIVER = /\.(SYS|EXE|COM|DRV|DOS|BIN|DEV)$/;
/** Offsets in a device header. */
const DEVICE = { nextOffset: 0, nextSegment: 2, strategy: 6, interrupt: 8, bytes: 18 };
const LAST_DEVICE = 0xffff;
const EXE_HEADER_PARAGRAPHS = 8;

/** Where a disk's device drivers and programs are. */
export function readContents(disk: BootDisk): Required<Pick<ImageInfo, "drivers" | "utilities">> {
  const file = openDiskFile(disk);
  try {
    const volume = mountBootVolume(copyOnWrite(file));
    const files = volume.walk().filter(({ isDirectory, path }) => !isDirectory && !SYSTEM_FILES.includes(path));
    const drivers = files
      .filter(({ name, size }) => MAY_BE_DRIVER.test(name) && size <= MAX.driverBytes)
      .slice(0, MAX.candidates)
      .filter(({ path }) => isDriver(volume.readFile(path)))
      .map(({ path }) => `C:\\${path}`);
    return { drivers: drivers.sort().slice(0, MAX.drivers), utilities: programsByFolder(files) };
  } finally {
    file.close();
  }
}

/** By content, since COUNTRY.SYS is none and HIMEM.EXE is one: the code starts with a device header. */
function isDriver(file: Buffer): boolean {
  if (file.length < DEVICE.bytes) return false;
  const code =
    file.toString("latin1", 0, 2) === "MZ" ? file.subarray(file.readUInt16LE(EXE_HEADER_PARAGRAPHS) * 16) : file;
  if (code.length < DEVICE.bytes) return false;
  const isInside = (field: number): boolean =>
    code.readUInt16LE(field) >= DEVICE.bytes && code.readUInt16LE(field) < code.length;
  const linksOn = isInside(DEVICE.nextOffset) && [0, LAST_DEVICE].includes(code.readUInt16LE(DEVICE.nextSegment));
  const isLinked = code.readUInt16LE(DEVICE.nextOffset) === LAST_DEVICE || linksOn;
  return isLinked && isInside(DEVICE.strategy) && isInside(DEVICE.interrupt);
}

/** The folders with the most programs come first. */
function programsByFolder(files: Entry[]): Record<string, string[]> {
  const programs = files.filter(({ name, path }) => PROGRAM.test(name) && path !== "AUTOEXEC.BAT");
  const folders = groupBy(programs, ({ path }) => `C:\\${splitPath(path).folder}`);
  const fullest = [...folders].sort(([, a], [, b]) => b.length - a.length).slice(0, MAX.folders);
  const namesOf = (entries: Entry[]): string[] => entries.map(({ name }) => name).sort();
  return Object.fromEntries(fullest.map(([folder, entries]) => [folder, namesOf(entries).slice(0, MAX.names)]));
}

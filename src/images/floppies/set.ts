import { invalidImage } from "../../contract/errors.js";
import { joinPath, splitPath } from "../../disk/fat/volume.js";
import type { BuiltDisk, Startup } from "../built-disk.js";
import type { Note } from "../notes.js";
import { expandPackedFiles } from "./expand.js";
import { findFile, isInRoot, type Floppy, type FloppyFile } from "./floppy.js";
import { installSystem, MAX_ROOT_NAMES, STARTUP_FILES, type Contents } from "./system-disk.js";
import { identifySystem, type System } from "./system.js";

const INSTALLER = /^(INSTALL|SETUP|SELECT)\.(COM|EXE|BAT)$/;
/** Pieces of the archive that FreeDOS's installer unpacks. */
const FREEDOS_SLICE = /^FREEDOS\.(\d{3}|SAF)$/;
/** An update disk of DR DOS has its new files in these two folders, and a list of each beside them. */
const UPDATE_FOLDERS = ["SYS", "UTIL"];

/** One hard disk from a bootable floppy and any that go with it. Their order makes no difference. */
export function installFloppies(given: Floppy[], startup: Startup, note: Note): BuiltDisk & { system: System } {
  const sorted = given.toSorted((a, b) => b.size - a.size || (a.sha256 < b.sha256 ? -1 : 1));
  const updates = sorted.filter(isUpdate);
  const { system, floppies } = chooseSystem(
    sorted.filter((floppy) => !isUpdate(floppy)),
    updates,
  );
  for (const { label } of sorted.filter((floppy) => ![...floppies, ...updates].includes(floppy))) {
    note(`Passing over ${label}, which belongs to a set of another size`);
  }
  if (!startup.configSys && !startup.autoexecBat && STARTUP_FILES.some((name) => findFile(system.floppy, name))) {
    note(`Leaving out the CONFIG.SYS and AUTOEXEC.BAT of ${system.floppy.label}`);
  }
  for (const { label } of updates) note(`Applying the update ${label}`);

  const updated = newest(updates.flatMap(updateFiles));
  const update = (file: FloppyFile): FloppyFile => {
    const newer = findFile({ files: updated }, splitPath(file.path).name);
    return newer && newer.modified >= file.modified ? { ...file, bytes: newer.bytes, modified: newer.modified } : file;
  };
  const current = {
    ...system,
    kernelFiles: system.kernelFiles.map(update),
    shell: system.shell && update(system.shell),
  };
  const disk = installSystem(current, arrange(system, floppies, updated, note), startup);
  return { ...disk, system };
}

/** An archive may hold one system in sets of several sizes, as FreeDOS's does: the largest is taken. */
function chooseSystem(floppies: Floppy[], updates: Floppy[]): { system: System; floppies: Floppy[] } {
  if (floppies.length === 0) {
    throw invalidImage(`${updates[0]?.label} is an update. Give the install disks along with it.`);
  }
  const systems = floppies.map(identifySystem);
  const bootable = systems.filter(({ kernelFiles }) => kernelFiles.length > 0);
  const system = bootable.find(({ shell }) => shell) ?? bootable[0] ?? systems[0]!;
  const isOtherSet = ({ floppy }: System): boolean =>
    floppy.size !== system.floppy.size && floppy.origin === system.floppy.origin;
  const rival = bootable.find((other) => !isOtherSet(other) && !hasSameKernel(other, system));
  if (rival) {
    throw invalidImage(
      `${system.floppy.label} and ${rival.floppy.label} start different systems. Import each under a name of its own.`,
    );
  }
  const otherSizes = bootable.filter(isOtherSet).map(({ floppy }) => floppy.size);
  return { system, floppies: floppies.filter(({ size }) => !otherSizes.includes(size)) };
}

function hasSameKernel({ kernelFiles }: System, other: System): boolean {
  return kernelFiles.every(({ bytes }, index) => other.kernelFiles[index]?.bytes.equals(bytes));
}

/** A working floppy keeps its layout; what is on install disks is gathered in the system's folder. */
function arrange(system: System, floppies: Floppy[], updated: FloppyFile[], note: Note): Contents {
  const leftOut = [...system.kernelFiles.map(({ path }) => path), "COMMAND.COM", ...STARTUP_FILES];
  const isWanted = ({ path }: FloppyFile): boolean =>
    !leftOut.includes(path) && !FREEDOS_SLICE.test(splitPath(path).name);
  const own = expandPackedFiles(
    floppies.flatMap(({ files }) => files),
    note,
  );
  const files = [...own, ...updated].filter(isWanted);
  const folders = floppies.flatMap((floppy) => floppy.folders);
  const keepsLayout =
    floppies.length === 1 &&
    updated.length === 0 &&
    system.folder === "DOS" &&
    !files.some(({ path }) => INSTALLER.test(path)) &&
    [...files, ...folders].filter(isInRoot).length <= MAX_ROOT_NAMES;
  const move = <Item extends { path: string }>(item: Item): Item => {
    const stays = keepsLayout || item.path.split("\\")[0] === system.folder;
    return stays ? item : { ...item, path: joinPath(system.folder, item.path) };
  };
  return { files: newest(files.map(move)), folders: folders.map(move) };
}

function isUpdate(floppy: Floppy): boolean {
  return ["UPDATE.BAT", ...UPDATE_FOLDERS.map((folder) => `${folder}.FL`)].every((name) => findFile(floppy, name));
}

function updateFiles({ files }: Floppy): FloppyFile[] {
  return files
    .filter(({ path }) => UPDATE_FOLDERS.includes(splitPath(path).folder))
    .map((file) => ({ ...file, path: splitPath(file.path).name }));
}

/** One file for each path: the newest, or of equals the last. */
function newest(files: FloppyFile[]): FloppyFile[] {
  const byPath = new Map<string, FloppyFile>();
  for (const file of files) if (file.modified >= (byPath.get(file.path)?.modified ?? "")) byPath.set(file.path, file);
  return [...byPath.values()];
}

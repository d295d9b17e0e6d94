import type { BlockDevice, DosFile } from "../../contract/block.js";
import { OracleError } from "../../contract/errors.js";
import type { Launch } from "../../contract/keys/launch.js";
import type { Volume } from "../../disk/fat/volume.js";
import { mountVolume } from "../../disk/mount.js";

/** DOS searches a whole folder for each file that it creates. Beyond these, another boot is quicker. */
const MAX_THROUGH_DOS = { files: 32, bytes: 4 * 1024 * 1024 };
const READ_BY_KERNEL = /^(\w*CONFIG\.SYS|D(BL|RV)SPACE\.\w+)$/;
const READ_BY_SHELL = /^(AUTOEXEC|AUTODOS7|FDAUTO)\.BAT$/;
const KERNEL_OR_DRIVER = /\.(SYS|BIN)$|^IBM(BIO|DOS)\.COM$/;

export function isWorthPreloading(files: DosFile[]): boolean {
  const bytes = files.reduce((total, file) => total + file.bytes.length, 0);
  return files.length > MAX_THROUGH_DOS.files || bytes > MAX_THROUGH_DOS.bytes;
}

/** Writes the files that cannot change how DOS starts, and gives the rest, for DOS to create later. */
export function preloadFiles(disk: BlockDevice, files: DosFile[], modified: string): DosFile[] {
  const volume = mountVolume(disk);
  const present = new Set(volume.list().map(({ name }) => name));
  const isLeft = ({ path }: DosFile): boolean => {
    const [first = ""] = path.split("\\", 1);
    return present.has(first) || READ_BY_KERNEL.test(first) || READ_BY_SHELL.test(first);
  };
  writeFiles(
    volume,
    files.filter((file) => !isLeft(file)),
    modified,
  );
  return files.filter(isLeft);
}

/** With no shell, `files` go on the disk before the boot. Throws if another DOS would then boot than under a shell. */
export function refuseChangesToBoot(volume: Volume, files: DosFile[], launch: Launch): void {
  const change = files.find(({ path, bytes }) => {
    const isStartUp = READ_BY_KERNEL.test(path) || (launch === "direct" && READ_BY_SHELL.test(path));
    if (!isStartUp && !KERNEL_OR_DRIVER.test(path)) return false;
    return volume.find(path)?.isDirectory === false ? !volume.readFile(path).equals(bytes) : isStartUp;
  });
  if (!change) return;
  throw new OracleError(
    "invalid-request",
    `Under "${launch}", files are put on the disk before it boots, so ${change.path} would change the boot. ` +
      'Give it another name or folder, or if the boot is meant to read it, put it in "bootFiles".',
  );
}

/** Writes files to a disk that DOS has not yet seen. A path that ends in a backslash is a folder. */
export function writeFiles(volume: Volume, files: DosFile[], modified: string): void {
  for (const { path, bytes } of files) {
    if (path.endsWith("\\")) volume.makeFolder(path.slice(0, -1), modified);
    else volume.writeFile(path, bytes, { modified });
  }
  volume.flush();
}

import type { DosFile } from "../../../contract/block.js";
import { OracleError } from "../../../contract/errors.js";
import { ATTRIBUTE } from "../../../disk/fat/slot.js";
import type { Volume } from "../../../disk/fat/volume.js";
import { volumeOf } from "../../../disk/mount.js";
import type { Machine } from "../../../machine/machine.js";
import { hex } from "../../../support/hex.js";
import type { KernelFacts } from "../../kernel-facts.js";
import type { DosResult } from "../../setup/dos-calls.js";
import { LAUNCH_WITHOUT_SHELL } from "../booting.js";

/** AX of a call that failed, and what it gave. */
export interface FailedCall {
  call: number;
  result: DosResult;
}

const NAMES: Record<number, string> = {
  0x39: "make folder",
  0x3c: "create",
  0x3d: "open",
  0x3e: "close",
  0x40: "write",
  0x43: "get attributes",
};
const ACCESS_DENIED = 5;
const PROTECTED = ATTRIBUTE.readOnly | ATTRIBUTE.hidden | ATTRIBUTE.system;

/** Looks at the disk from outside, to tell a name that cannot be had from a kernel that cannot create files. */
export function notCreated(machine: Machine, path: string, failed: FailedCall, failedFolder?: FailedCall): OracleError {
  const volume = volumeOf(machine.disk);
  if (volume && isInTheWay(volume, path)) {
    return new OracleError(
      "invalid-request",
      `DOS cannot create "${path}" (error ${failed.result.carry ? failed.result.ax : ACCESS_DENIED}): the image has a folder, a device or a protected file of that name, ` +
        `or no room for it. Rename it, or to replace a system file, use bootFiles (--boot-file).`,
    );
  }
  const hasFolder = volume?.find(path.replace(/\\[^\\]*$/, ""))?.isDirectory;
  return kernelFailed(path, failedFolder && !hasFolder ? failedFolder : failed);
}

/** `files` are all that were to be written. */
export function notWritten(machine: Machine, files: DosFile[], path: string, failed: FailedCall): OracleError {
  const mount = volumeOf(machine.disk)?.mount;
  const clusters = (bytes: number): number => Math.ceil(bytes / (mount?.layout.clusterBytes ?? 1));
  const needed = files.reduce((total, { bytes }) => total + clusters(bytes.length), 0);
  if (!mount || mount.table.countFree() >= needed) return kernelFailed(path, failed);
  const drive = machine.drives.description.bootDrive;
  return new OracleError(
    "too-large",
    `${drive}: became full while "${path}" was written. Send less, or use a larger image.`,
  );
}

export function noMemory({ firstBlock }: KernelFacts): OracleError {
  const message =
    firstBlock === undefined
      ? `INT 21h AH=52h did not lead to a chain of memory blocks, in which to find room for copying files. ${LAUNCH_WITHOUT_SHELL}`
      : "DOS has too little free memory at its prompt to take files. Load fewer drivers, or use bootFiles.";
  return new OracleError("invalid-request", message);
}

function kernelFailed(path: string, { call, result }: FailedCall): OracleError {
  const service = call >> 8;
  const gave = result.carry ? `failed with error ${hex(result.ax)}h` : `gave AX=${hex(result.ax)}h`;
  const message = `The kernel's INT 21h AH=${hex(service, 2)}h (${NAMES[service]}) ${gave} while "${path}" was put on its disk.`;
  return new OracleError("invalid-request", `${message} ${LAUNCH_WITHOUT_SHELL}`);
}

function isInTheWay(volume: Volume, path: string): boolean {
  const names = path.split("\\");
  const entries = names.map((_, index) => volume.find(names.slice(0, index + 1).join("\\")));
  const file = entries.pop();
  const isRootFull = !volume.find(names[0] ?? "") && volume.list().length + 1 >= volume.mount.layout.rootEntries;
  if (isRootFull || entries.some((folder) => folder && !folder.isDirectory)) return true;
  return !path.endsWith("\\") && file !== undefined && (file.isDirectory || (file.attributes & PROTECTED) !== 0);
}

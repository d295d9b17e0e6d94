import { win32 } from "node:path";
import { isSourceFile } from "../../contract/content.js";
import { contentBytes } from "../../support/text.js";
import { CONFIG_SYS, type BootFiles } from "./boot-files.js";

export type BootFileRole = "kernel" | "shell" | "driver" | "other";

const KERNEL_NAME = /^(\w*(KERN|KRNL)\w*(\.(SYS|BIN|COM|EXE|IMG))?|(IO|MSDOS|DRBIO|DRDOS)\.SYS|IBM(BIO|DOS)\.COM)$/;
const SHELL_NAME = /^(COMMAND|4DOS|NDOS|SVARCOM|FREECOM)\.(COM|EXE)$/;
const DATA_NAME = /^((FD|D)?CONFIG|COUNTRY|KEYBOARD|KEYBRD\d)\.SYS$|\.BAT$/;
/** FreeDOS lets menu choices and `!` stand before a command, and DR DOS `?`. */
const LOADING_LINE = /^[\d \t!?,]*(?:HI)?(DEVICE|INSTALL|SHELL)(.*)/gm;
/** A device header begins with the link to the next, which is FFFFh:FFFFh in a file of one driver. */
const LAST_DEVICE = Buffer.from("ffffffff", "hex");
/** No text has a byte below this one. */
const TAB = 9;

/** What a file of the boot disk is, going by its name, the candidate's CONFIG.SYS and its first bytes. */
export function roleOfBootFile(boot: BootFiles, path: string): BootFileRole {
  const name = win32.basename(path);
  if (DATA_NAME.test(name)) return "other";
  const command = loadingCommand(boot, path);
  if (command === "SHELL" || SHELL_NAME.test(name)) return "shell";
  if (command) return "driver";
  if (KERNEL_NAME.test(name)) return "kernel";
  const hasDeviceHeader = LAST_DEVICE.equals(bytesOfBootFile(boot, path).subarray(0, LAST_DEVICE.length));
  return name.endsWith(".SYS") || hasDeviceHeader ? "driver" : "other";
}

/** DEVICE, INSTALL or SHELL, if a line of the candidate's CONFIG.SYS loads a file of this name. */
export function loadingCommand({ configSys = "" }: BootFiles, path: string): string | undefined {
  const lines = [...configSys.toUpperCase().matchAll(LOADING_LINE)];
  return lines.find(([, , rest = ""]) => firstProgramIn(rest) === win32.basename(path))?.[1];
}

/** Whether a file of the candidate's is neither text nor one of DOS's data files. */
export function mayBeCode(boot: BootFiles, path: string): boolean {
  return !DATA_NAME.test(win32.basename(path)) && bytesOfBootFile(boot, path).some((byte) => byte < TAB);
}

/** None for a file of the image, or one that is given as source. */
export function bytesOfBootFile({ files, configSys = "" }: BootFiles, path: string): Uint8Array {
  const file = path === CONFIG_SYS ? configSys : (files[path] ?? "");
  return contentBytes(isSourceFile(file) ? "" : file, path);
}

/** Of the words after a CONFIG.SYS command, the first that is a file's name. */
function firstProgramIn(words: string): string | undefined {
  return words.split(/[\s=\\/:]/).find((word) => word.includes("."));
}

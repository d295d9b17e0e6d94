import { invalidImage } from "../../contract/errors.js";
import { DEFAULTS } from "../../contract/limits.js";
import { ATTRIBUTE } from "../../disk/fat/slot.js";
import { KERNEL_PAIRS } from "../../disk/system-files.js";
import { asBuffer } from "../../support/text.js";
import type { FloppyFile } from "../floppies/floppy.js";
import { systemOfFiles, type SystemFiles } from "../floppies/system.js";
import type { LooseFile } from "./host-files.js";

/** FreeDOS's packages name a kernel for its processor, and its builds for the compiler as well. */
const FREEDOS_VARIANT = /^K(ERNL|WC|TC|BC|GC|MS)\w*86\w*\.SYS$/;
/** In the order in which they are looked for. Each is the file that a boot sector loads, then any that it loads. */
const KERNELS = [["KERNEL.SYS"], ["EDRDOS.COM"], ...Object.entries(KERNEL_PAIRS)];
const SHELLS = ["COMMAND.COM", "FREECOM.COM", "SVARCOM.COM", "4DOS.COM"];
const AS_SYS_LEAVES_THEM = ATTRIBUTE.readOnly | ATTRIBUTE.hidden | ATTRIBUTE.system;

export const KERNEL_NAMES = "KERNEL.SYS, or a pair such as IBMBIO.COM and IBMDOS.COM or IO.SYS and MSDOS.SYS";

/** The files that start a system, as far as they are there. */
export interface FoundSystem {
  kernel?: LooseFile[];
  shell?: LooseFile;
}

export function findSystem(files: LooseFile[]): FoundSystem {
  const has = (name: string): boolean => files.some((file) => nameOf(file) === name);
  const variants = files
    .map(nameOf)
    .filter((name) => FREEDOS_VARIANT.test(name))
    .sort();
  const kernel = [...KERNELS, ...variants.map((name) => [name])].find((names) => names.every(has));
  const shell = SHELLS.find(has);
  return { kernel: kernel?.map((name) => uppermost(files, name)), shell: shell ? uppermost(files, shell) : undefined };
}

export function isSystemFile(file: LooseFile): boolean {
  const name = nameOf(file);
  return [...KERNELS.flat(), ...SHELLS].includes(name) || FREEDOS_VARIANT.test(name);
}

export function readSystem(kernel: LooseFile[], shell: LooseFile): SystemFiles {
  const kernelFiles =
    kernel.length === 1
      ? [toFile("KERNEL.SYS", kernel[0]!.read())]
      : kernel.map((file) => toFile(nameOf(file), file.read(), AS_SYS_LEAVES_THEM));
  return systemOfFiles(kernelFiles, toFile("COMMAND.COM", shell.read()));
}

/** Host dates differ from one copy of a folder to the next, so every file gets the default clock's. */
export function toFile(path: string, bytes: Uint8Array, attributes: number = ATTRIBUTE.archive): FloppyFile {
  return { path, bytes: asBuffer(bytes), attributes, modified: DEFAULTS.clock };
}

function nameOf({ names }: LooseFile): string {
  return names.at(-1)!.toUpperCase();
}

/** The file of this name that lies in the fewest folders. */
function uppermost(files: LooseFile[], name: string): LooseFile {
  const named = files.filter((file) => nameOf(file) === name).sort((a, b) => a.names.length - b.names.length);
  const [first, ...others] = named as [LooseFile, ...LooseFile[]];
  const rival = others.find(
    (file) => file.names.length === first.names.length && Buffer.compare(file.read(), first.read()),
  );
  if (!rival) return first;
  throw invalidImage(`${first.label} and ${rival.label} differ, and an image has one ${name}. Give one of them.`);
}

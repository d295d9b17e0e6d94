import type { Drive } from "../../../../contract/drives.js";
import { isCall, isText, type Case, type CaseStep, type Setup } from "../case.js";

const GET_FREE_SPACE = 0x36;

/**
 * Names what a set-up is made of: its kinds of disk, its directives and its utilities. Shrinking only takes parts away, so a
 * finding knows its own kind of case again before that has been shrunk, and no other kind.
 */
export function partsOf({ drives = {}, addConfigSys = "", commands = [] }: Setup = {}): string[] {
  const directives = addConfigSys.toUpperCase().match(/(?<=^[ \t]*)[A-Z]+/gm) ?? [];
  const disks = Object.entries(drives).flatMap(([letter, drive]) => partsOfDisk(letter, drive ?? {}));
  const utilities = commands.map((line) => line.split(" ", 2).join(" "));
  return [...new Set([...disks, ...(addConfigSys ? ["CONFIG.SYS"] : []), ...directives, ...utilities])];
}

/** Cases that share a boot all have its disks, and each works on some of them. The others are left out. */
export function partsInUse({ steps, setup = {} }: Case): string[] {
  const disks = Object.entries(setup.drives ?? {});
  const used = disks.filter(([letter]) => disks.length === 1 || namesDrive(steps, letter));
  return partsOf({ ...setup, drives: Object.fromEntries(used) });
}

function partsOfDisk(letter: string, { patches, badSectors }: Drive): string[] {
  const kind = letter > "B" ? "hard disk" : "floppy";
  return (patches ?? badSectors) ? [kind, `damaged ${kind}`] : [kind];
}

function namesDrive(steps: CaseStep[], letter: string): boolean {
  const number = letter.charCodeAt(0) - "@".charCodeAt(0);
  return steps.filter(isCall).some(({ fn, args }) => {
    if (fn === GET_FREE_SPACE) return args.DL === number;
    return Object.values(args).some((value) => isText(value) && value.text.startsWith(`${letter}:`));
  });
}

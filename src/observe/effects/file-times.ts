import type { BlockSource } from "../../contract/block.js";
import { BOOT_DISK, baseName, type Damage } from "../../contract/effects.js";
import { hex } from "../../support/hex.js";
import type { Touched } from "./disk-audit.js";
import { volumesOf } from "./disks.js";
import type { FileUse } from "./file-use.js";
import { Tree } from "./tree.js";

/**
 * The files that lack the time that AH=57h gave them. The times of two runs cannot be compared with each other, since a
 * program may pass on one from the clock or from the image. `bootDisk` is as the run left it.
 */
export function lostTimes(touched: Touched[], bootDisk: BlockSource | undefined, use: FileUse): Damage[] {
  const stamps = use.stamps();
  if (stamps.size === 0) return [];
  // A file that has only a new time is not among the touched ones.
  const volume = bootDisk && volumesOf(bootDisk, BOOT_DISK).get(BOOT_DISK);
  const opened = [...use.openedPaths]
    .filter((path) => stamps.has(baseName(path)))
    .map((path) => ({ disk: BOOT_DISK, after: volume && new Tree(volume).find(path) }));
  const lost = new Map<string, Damage>();
  const kept = new Set<string>();
  for (const { disk, after } of [...opened, ...touched]) {
    if (after?.type !== "file") continue;
    const name = baseName(after.path);
    const stamp = stamps.get(name);
    if (stamp === undefined) continue;
    const [[date, time], given] = [wordsOf(after.stamp), wordsOf(stamp).join(" and ")];
    const detail = `has the date ${date} and the time ${time}, though AH=57h set ${given}`;
    if (after.stamp === stamp) kept.add(name);
    else lost.set(name, { kind: "file-time", disk, path: after.path, detail });
  }
  // Calls tell files apart by name alone, so any file of that name will do.
  return [...lost].flatMap(([name, damage]) => (kept.has(name) ? [] : damage));
}

function wordsOf(stamp: number): string[] {
  return [stamp >>> 16, stamp & 0xffff].map((word) => `${hex(word, 4)}h`);
}

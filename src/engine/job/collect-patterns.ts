import type { BootDisk } from "../../contract/block.js";
import { refusal } from "../../contract/errors.js";
import type { InputAction } from "../../contract/input.js";
import type { Request } from "../../contract/request.js";
import { dosPattern } from "../../disk/names.js";

const DEVICE = /^(PRN|LPT1|COM1|AUX):?$/i;

/** A request's `collect` as `collectFiles` takes it. A drive that never has a disk is refused before the run. */
export function collectPatterns(request: Request, input: InputAction[], bootDisk: BootDisk): string[] {
  const inserted = input.flatMap((action) => (action.kind === "insert" ? [action.drive] : []));
  const given = Object.entries(request.drives ?? {}).flatMap(([name, drive]) => (drive ? [name] : []));
  const letters = new Set([bootDisk.isFloppy ? "A" : "C", ...given, ...inserted]);
  return (request.collect ?? []).map((pattern) => {
    if (DEVICE.test(pattern)) return pattern.replace(":", "").toUpperCase();
    const letter = /^([a-z]):/i.exec(pattern)?.[1]?.toUpperCase();
    if (letter !== undefined && !letters.has(letter)) {
      const known = [...letters].sort().join(":, ");
      const canBeGiven = (bootDisk.isFloppy ? "B" : "ABD").includes(letter);
      const advice = canBeGiven ? 'Give one with "drives" (--drive).' : "Copy the files to one of those first.";
      const message = `"collect" has ${JSON.stringify(pattern)}, but there is no disk in ${letter}:, only in ${known}:. ${advice}`;
      throw refusal(message);
    }
    if (letter === undefined || letter === "C") return dosPattern(pattern);
    return pattern.length === 2 ? `${letter}:` : `${letter}:\\${dosPattern(pattern.slice(2), pattern)}`;
  });
}

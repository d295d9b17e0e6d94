import { refusal } from "../../contract/errors.js";
import { whyShellIsNeeded } from "../../contract/keys/launch.js";
import type { Request } from "../../contract/request.js";

/** The keys that a folder and a command line can carry, and those that do not shape the answer. */
const USABLE_KEYS = [
  ...["program", "source", "includes", "kit", "args", "files", "collect", "timeLimitMs"],
  ...["image", "launch", "loadSegment", "trace", "screenshot", "debug", "symbols"],
];

/** Throws if a request asks for more than a host program can be given. Any key that is not known to be safe does. */
export function refuseWhatNeedsPc(request: Request): void {
  const reason = whyShellIsNeeded(request);
  if (reason) throw refusal(`The case needs a shell, and a command is given one program to run: ${reason}.`);
  const keys = Object.entries(request)
    .filter(([key, value]) => !USABLE_KEYS.includes(key) && value !== undefined && value !== false)
    .map(([key]) => `"${key}"`);
  if (keys.length > 0) {
    throw refusal(`The case has ${keys.join(" and ")}, and a command is given only files and arguments.`);
  }
  const elsewhere = request.collect?.find((pattern) => /^([^C]:|C:$|(PRN|COM1)$)/i.test(pattern));
  if (elsewhere !== undefined) {
    throw refusal(`The case collects "${elsewhere}", and only files in a command's own folder can be collected.`);
  }
}

import { fstatSync, lstatSync, mkdirSync, readlinkSync, realpathSync, statSync, writeFileSync } from "node:fs";
import type { Stats } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import type WriteFileAtomic from "write-file-atomic";

const STANDARD_STREAMS = [
  [1, "stdout"],
  [2, "stderr"],
] as const;

/**
 * Readers see the old file or the whole new one, never a part. A link is written through, a file keeps its mode and
 * owner, and the folder is made if need be. A pipe or a device, which cannot be replaced, is written to.
 */
export function writeFileAtomic(path: string, data: Uint8Array | string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  const stream = stats && standardStreamOf(stats);
  if (stream) return void stream.write(data);
  if (stats && !stats.isFile()) return writeFileSync(path, data);
  // The library's own write takes no notice of a short count, which is how a full disk first shows.
  library().sync(targetOf(path), "", { fsync: false, tmpfileCreated: (temporary) => writeFileSync(temporary, data) });
}

/** The same for a plain file that is too large for memory. `fill` is given the path of an empty one. */
export function fillFileAtomic(path: string, fill: (temporary: string) => Promise<void>): Promise<void> {
  return library()(targetOf(path), "", { tmpfileCreated: fill });
}

/** Most commands write no file, so they do not load it. */
function library(): typeof WriteFileAtomic {
  return createRequire(import.meta.url)("write-file-atomic") as typeof WriteFileAtomic;
}

/** /dev/stdout may be a socket, which cannot be opened, or a log, which must not be replaced. */
function standardStreamOf({ dev, ino }: Stats): NodeJS.WriteStream | undefined {
  const found = STANDARD_STREAMS.find(([fd]) => fstatSync(fd).ino === ino && fstatSync(fd).dev === dev);
  return found && process[found[1]];
}

/** The real path of the file that a write to `path` makes or replaces. A link's target need not exist. */
function targetOf(path: string): string {
  // This also throws for a loop of links.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  mkdirSync(dirname(path), { recursive: true });
  let target = path;
  while (lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) {
    const link = readlinkSync(target);
    target = isAbsolute(link) ? link : dirname(target) + sep + link;
  }
  // A final slash stays, so that no file is made where a folder was meant.
  return join(realpathSync.native(dirname(target)), basename(target), target.endsWith(sep) ? sep : "");
}

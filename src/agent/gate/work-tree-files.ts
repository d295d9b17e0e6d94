import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tryGit } from "../../host/git.js";
import { isWithin } from "../../suite/layout.js";
import { sha256 } from "../../support/hash.js";
import { userDirectories } from "../../support/paths.js";

/** Above this, a file is known by its size and time. */
const HASHED_BYTES = 16 * 1024 * 1024;

/** The files that change without any work being done. */
export interface NoWork {
  /** Such as what the gate's own commands write. */
  paths?: string[];
  /** A file that holds this text is a log. */
  logMark?: string;
}

/** By absolute path. */
export type FileHashes = Record<string, string>;

/** One hash of all that `hashFiles` gave. */
export function hashOfAll(files: FileHashes): string {
  return sha256(
    Object.entries(files)
      .map(([path, hash]) => `${path}\0${hash}\0`)
      .join(""),
  );
}

/** The files that have been added, changed or deleted. */
export function listChanged(before: FileHashes, after: FileHashes): string[] {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

/** The files that Git does not ignore, committed or not. */
export function hashFiles(root: string, noWork: NoWork = {}): FileHashes {
  const ours = Object.values(userDirectories());
  const leftOut = new Set(noWork.paths);
  const listing = tryGit(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard") ?? "";
  const paths = [...new Set(listing.split("\0"))]
    .filter((path) => path !== "" && path !== "./")
    .sort()
    .map((path) => join(root, path))
    .filter((path) => !leftOut.has(path) && !ours.some((place) => isWithin(place, path)));
  return Object.fromEntries(paths.flatMap((path) => hashEntry(path, noWork)));
}

function hashEntry(path: string, noWork: NoWork): [path: string, hash: string][] {
  try {
    const stats = lstatSync(path);
    if (stats.isDirectory()) return Object.entries(hashFiles(path, noWork));
    if (!stats.isFile() || stats.size > HASHED_BYTES) return [[path, `${stats.size} ${stats.mtimeMs}`]];
    const bytes = readFileSync(path);
    return noWork.logMark !== undefined && bytes.includes(noWork.logMark) ? [] : [[path, sha256(bytes)]];
  } catch {
    return [];
  }
}

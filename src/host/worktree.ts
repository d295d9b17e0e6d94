import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { git, tryGit } from "./git.js";

const PLACES = ["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"];

/** A checkout of a Git repository. Each path is a real one. */
export interface WorkTree {
  top: string;
  /** Its own Git folder. For the main work tree, that is `commonDir`. */
  gitDir: string;
  /** The Git folder that all work trees of the repository share. */
  commonDir: string;
}

/** The work trees that hold a path, from the innermost outwards. It is an error if Git cannot open the innermost. */
export function workTreesAround(path: string, ask: typeof tryGit = git): WorkTree[] {
  const folder = nearestFolder(realPath(resolve(path)));
  if (!hasGitFolderAbove(folder)) return [];
  const [top, gitDir, commonDir] = (ask(folder, ...PLACES)?.split("\n") ?? []).map((one) =>
    realPath(resolve(folder, one)),
  );
  if (!top || !gitDir || !commonDir) return [];
  const outer = top === dirname(top) ? [] : workTreesAround(dirname(top), tryGit);
  // A worktree may lie inside the main one, which does not hold its files.
  return [{ top, gitDir, commonDir }, ...outer.filter((other) => other.commonDir !== commonDir)];
}

/** Where `path` is in the work tree that holds `cwd`, if that is another work tree of its repository. Else `path`. */
export function followIntoWorktree(path: string, cwd: string): string {
  if (!existsSync(cwd)) return path;
  const homes = workTreesAround(path, tryGit);
  // All of them, since `cwd` may be in a submodule.
  for (const { top, commonDir } of homes.length > 0 ? workTreesAround(cwd) : []) {
    const from = homes.find((home) => home.commonDir === commonDir)?.top;
    if (from !== undefined && from !== top) return join(top, relative(from, realPath(path)));
  }
  return path;
}

/** As `realpathSync`, for a path whose end may be gone. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

export function nearestFolder(path: string): string {
  return existsSync(path) && statSync(path).isDirectory() ? path : nearestFolder(dirname(path));
}

function hasGitFolderAbove(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (folder !== dirname(folder) && hasGitFolderAbove(dirname(folder)));
}

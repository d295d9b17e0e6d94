import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, gitBytes, tryGit } from "../../host/git.js";
import { nearestFolder } from "../../host/worktree.js";

const SHA1_DIGITS = 40;
const SHORT_COMMIT = 10;
const MODES = { executable: "100755", link: "120000", submodule: "160000" };

export interface TreeEntry {
  id: string;
  isLink: boolean;
  isExecutable?: boolean;
}

/** By path from the repository's root, with forward slashes. */
export type Tree = Map<string, TreeEntry>;

/** The blob of the file at `path`. Git is asked in the file's own folder, which may be a submodule. */
export function readBlob(root: string, path: string, id: string): Buffer {
  return gitBytes(nearestFolder(join(root, path, "..")), ["cat-file", "blob", id]);
}

export function findCommit(root: string, revision: string): string | undefined {
  return tryGit(root, "rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`);
}

export function shortCommit(commit: string): string {
  return commit.slice(0, SHORT_COMMIT);
}

/** The files of a commit, with those of the submodules that are checked out. */
export function readTree(root: string, commit: string): Tree {
  const listing = git(root, "ls-tree", "-r", "-z", "--full-tree", commit);
  const tree: Tree = new Map();
  for (const [, mode, id = "", path = ""] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)) {
    const isCheckedOut =
      mode === MODES.submodule && existsSync(join(root, path, ".git")) && findCommit(join(root, path), id);
    if (isCheckedOut) for (const [below, entry] of readTree(join(root, path), id)) tree.set(`${path}/${below}`, entry);
    else tree.set(path, { id, isLink: mode === MODES.link, isExecutable: mode === MODES.executable });
  }
  return tree;
}

/** The id that Git gives these bytes, by the same hash as the id `like`. */
export function blobId(bytes: Uint8Array, like: string): string {
  const hash = createHash(like.length === SHA1_DIGITS ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

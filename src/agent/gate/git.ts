import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { systemMessage } from "../../support/system-error.js";
import { refusal } from "../../suite/errors.js";

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;
const SHA1_DIGITS = 40;
const MODES = { executable: "100755", link: "120000", submodule: "160000" };

// Inside a Git hook the first three would point every call at the hook's own folder and index.
const ENV = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_NO_REPLACE_OBJECTS: "1" };

export interface TreeEntry {
  id: string;
  isLink: boolean;
  isExecutable?: boolean;
}

/** By path from the repository's root, with forward slashes. */
export type Tree = Map<string, TreeEntry>;

/** What Git prints, or undefined if it fails. */
export function git(folder: string, ...args: string[]): string | undefined {
  return gitWithInput(folder, "", args);
}

export function gitWithInput(folder: string, input: string, args: string[]): string | undefined {
  return runGit(folder, input, args)?.toString().replace(/\n$/, "");
}

export function readBlob(root: string, name: string): Buffer | undefined {
  return runGit(root, "", ["cat-file", "blob", name]);
}

export function findCommit(root: string, revision: string): string | undefined {
  return git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`);
}

/** The files of a commit, with those of the submodules that are checked out. */
export function readTree(root: string, commit: string): Tree | undefined {
  const listing = git(root, "ls-tree", "-r", "-z", "--full-tree", commit);
  if (listing === undefined) return undefined;
  const tree: Tree = new Map();
  for (const [, mode, id = "", path = ""] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)) {
    const inner = mode === MODES.submodule ? readTree(join(root, path), id) : undefined;
    if (inner) for (const [below, entry] of inner) tree.set(`${path}/${below}`, entry);
    else tree.set(path, { id, isLink: mode === MODES.link, isExecutable: mode === MODES.executable });
  }
  return tree;
}

/** The id that Git gives these bytes, by the same hash as the id `like`. */
export function blobId(bytes: Uint8Array, like: string): string {
  const hash = createHash(like.length === SHA1_DIGITS ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

function runGit(folder: string, input: string, args: string[]): Buffer | undefined {
  const options = { env: { ...process.env, ...ENV }, input, maxBuffer: MAX_OUTPUT_BYTES };
  const { error, status, stdout } = spawnSync("git", ["-C", folder, ...args], options);
  if (error) throw refusal(`The gate needs Git, which could not be run (${systemMessage(error)}). Put it on the PATH.`);
  return status === 0 ? stdout : undefined;
}

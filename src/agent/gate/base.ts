import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import * as z from "zod";
import { refusal } from "../../suite/errors.js";
import { CONFIG_FILE, displayPath, isWithin, relativePath } from "../../suite/layout.js";
import { readConfig } from "../../suite/load.js";
import { lineEndSettingsSchema, readFileMode, readLineEndSettings } from "./git-rules.js";
import { findCommit, git } from "./git.js";

const SHORT_COMMIT = 10;

export const baseSchema = z.object({
  root: z.string(),
  suite: z.string(),
  commit: z.string(),
  kept: z.record(z.string(), z.string()).optional(),
  lineEnds: lineEndSettingsSchema.optional(),
  fileMode: z.boolean().optional(),
});

/**
 * What the protected paths are compared with: a repository, the suite's path in it, and a commit. `kept` adds the
 * blob ids of files that are protected without being in that commit. `lineEnds` and `fileMode` are how Git was set up
 * at the start.
 */
export type Base = z.infer<typeof baseSchema>;

/** Pins a revision, so that no later commit, amend or reset moves it. */
export function findBase(suitePath: string, revision = "HEAD"): Base {
  const folder = resolve(suitePath);
  const shown = displayPath(folder);
  const top = git(nearestFolder(folder), "rev-parse", "--show-toplevel");
  if (!top) {
    readConfig(folder);
    throw refusal(`${shown} is not in a Git work tree, so the gate cannot protect it. Run git init, and commit it.`);
  }
  const root = resolve(top);
  const commit = findCommit(root, revision);
  if (!commit && revision !== "HEAD") throw refusal(`The base "${revision}" is not a commit. Name one that is.`);
  // The path as given comes first: a suite that has become a link to another must not be taken for that one.
  const suite = [folder, realPath(folder)]
    .filter((place) => isWithin(root, place))
    .map((place) => relativePath(root, place))
    .find((path) => commit && git(root, "cat-file", "-e", `${commit}:${posix.join(path, CONFIG_FILE)}`) !== undefined);
  if (commit && suite !== undefined) {
    return { root, suite, commit, lineEnds: readLineEndSettings(root), fileMode: readFileMode(root) };
  }
  if (!existsSync(join(folder, CONFIG_FILE))) readConfig(folder);
  const where = commit ? `the base commit ${shortCommit(commit)}` : "any commit";
  throw refusal(`The suite ${shown} is not in ${where}, so the gate cannot protect it. A person must commit it first.`);
}

export function shortCommit(commit: string): string {
  return commit.slice(0, SHORT_COMMIT);
}

/** As `realpathSync`, for a path whose end may be gone. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

function nearestFolder(path: string): string {
  return existsSync(path) ? path : nearestFolder(dirname(path));
}

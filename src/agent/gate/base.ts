import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import * as z from "zod";
import { refusal } from "../../contract/errors.js";
import { tryGit } from "../../host/git.js";
import { realPath, workTreesAround } from "../../host/worktree.js";
import { CONFIG_FILE, displayPath, isWithin, relativePath } from "../../suite/layout.js";
import { readConfig } from "../../suite/load.js";
import { checkoutSchema, readCheckout } from "./checkout.js";
import { findCommit, shortCommit } from "./git.js";

export const baseSchema = z.object({
  root: z.string(),
  suite: z.string(),
  commit: z.string(),
  start: z.string().optional(),
  kept: z.record(z.string(), z.string()).optional(),
  ...checkoutSchema.partial().shape,
});

/**
 * What the protected paths are compared with: a repository, the suite's path in it, and a commit. `start` is the commit
 * at which it began, if it has moved since. `kept` adds the blob ids of files that are protected without being in a
 * commit. The rest is how Git was set up at the start.
 */
export type Base = z.infer<typeof baseSchema>;

/** Pins a revision, so that no later commit, amend or reset moves it. */
export function findBase(suitePath: string, revision = "HEAD"): Base {
  const folder = resolve(suitePath);
  const shown = displayPath(folder);
  const root = workTreesAround(folder)[0]?.top;
  if (!root) {
    readConfig(folder);
    throw refusal(`${shown} is not in a Git work tree, so the gate cannot protect it. Run git init, and commit it.`);
  }
  const commit = findCommit(root, revision);
  if (!commit && revision !== "HEAD") throw refusal(`The base "${revision}" is not a commit. Name one that is.`);
  const suite = pathsOfSuite(root, folder).find(
    (path) => commit && tryGit(root, "cat-file", "-e", `${commit}:${posix.join(path, CONFIG_FILE)}`) !== undefined,
  );
  if (commit && suite !== undefined) return { root, suite, commit, ...readCheckout(root) };
  if (!existsSync(join(folder, CONFIG_FILE))) readConfig(folder);
  const where = commit ? `the base commit ${shortCommit(commit)}` : "any commit";
  throw refusal(`The suite ${shown} is not in ${where}, so the gate cannot protect it. A person must commit it first.`);
}

/** The path as given comes first: a suite that has become a link to another must not be taken for that one. */
export function pathsOfSuite(root: string, folder: string): string[] {
  return [folder, realPath(folder)].filter((place) => isWithin(root, place)).map((place) => relativePath(root, place));
}

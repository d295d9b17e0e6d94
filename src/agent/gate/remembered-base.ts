import { readdirSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import * as z from "zod";
import { refusal } from "../../contract/errors.js";
import { git, tryGit } from "../../host/git.js";
import { workTreesAround } from "../../host/worktree.js";
import { CONFIG_FILE } from "../../suite/layout.js";
import { attempt } from "../../support/attempt.js";
import { baseSchema, findBase, pathsOfSuite, type Base } from "./base.js";
import { findCommit } from "./git.js";
import { changesInCommit, openProtection } from "./protect.js";
import { findProtectedPaths, type ProtectedPaths } from "./protected-paths.js";
import { readState, stateKey, writeState } from "./state.js";

/** The hook and the loop set this in their agent's environment. */
export const AGENT_VARIABLE = "DOS_ORACLE_AGENT";

const REMOTE_DEFAULT_BRANCHES = ["HEAD", "main", "master"].map((name) => `refs/remotes/origin/${name}`);

const BASE_FILE = /^base-.*\.json$/;

const fileSchema = z.object({ format: z.literal(1), base: baseSchema.omit({ root: true, kept: true }) });

/** The base that a suite's work tree remembers, moved towards HEAD. A `revision` from a person takes its place. */
export function currentBase(suitePath: string, revision?: string): Base {
  const folder = resolve(suitePath);
  if (revision !== undefined && !process.env[AGENT_VARIABLE]) return remember(findBase(folder, revision));
  const recalled = recall(folder);
  const known = recalled ?? inheritBase(findBase(folder));
  if (!known) return remember(firstBase(folder, revision));
  const base = advance(known);
  return base === recalled ? base : remember(base);
}

/** A suite that was renamed would start afresh, with whatever it lost on the way. */
function firstBase(folder: string, revision?: string): Base {
  const base = findBase(folder, revision);
  const state = dirname(basePath(git(base.root, "rev-parse", "--absolute-git-dir"), base.suite));
  const gone = (attempt(() => readdirSync(state)) ?? [])
    .flatMap((name) => (BASE_FILE.test(name) && readState(join(state, name), fileSchema)?.base) || [])
    .find(({ suite }) => tryGit(base.root, "cat-file", "-e", `HEAD:${posix.join(suite, CONFIG_FILE)}`) === undefined);
  if (!gone) return base;
  throw refusal(
    `The suite "${gone.suite}" had a base, and is gone. Put it back, or a person must give this one --base HEAD.`,
  );
}

/** Moves a session's or a loop's own base, and the remembered one too, so that what is committed now outlasts a reset. */
export function followHead(base: Base): Base {
  try {
    const recalled = recall(join(base.root, base.suite));
    const moved = advance(recalled ?? base);
    if (moved !== recalled) remember(moved);
    return advance(base);
  } catch {
    // The base stays where it is, and the gate says what is wrong with the repository.
    return base;
  }
}

/** Moves a base to each later commit that changes nothing protected. So a case is protected from its commit on. */
function advance(base: Base): Base {
  const { root, suite, commit: from, start = from } = base;
  const head = findCommit(root, "HEAD");
  if (!head || head === from || !findCommit(root, from)) return base;
  // No other commit can add to what is protected.
  const inSuite = git(
    root,
    "rev-list",
    "--reverse",
    "--first-parent",
    `${from}..${head}`,
    "--",
    `:(literal)${suite || "."}`,
  );
  let paths: ProtectedPaths | undefined;
  for (const commit of new Set([...inSuite.split("\n").filter(Boolean), head])) {
    if (changesInCommit(base, (paths ??= findProtectedPaths(base)), commit).length > 0) continue;
    [base, paths] = [{ ...base, commit, start }, undefined];
  }
  return base;
}

/**
 * The first base of a linked worktree, if another work tree has one. The worktree may lack commits that were never pushed,
 * and may have been made from newer ones that were. Its own commits must earn the base as any others do.
 */
function inheritBase(own: Base): Base | undefined {
  const { root, suite } = own;
  const [tree] = workTreesAround(root);
  if (!tree || tree.gitDir === tree.commonDir) return undefined;
  const linked = dirname(tree.gitDir);
  const gitDirs = [tree.commonDir, ...readdirSync(linked).map((name) => join(linked, name))];
  const other = gitDirs.map((gitDir) => readBase(gitDir, suite)).find(Boolean);
  if (!other) return undefined;
  const created = git(root, "rev-list", "--walk-reflogs", "HEAD").split("\n").at(-1) || own.commit;
  const pushed = REMOTE_DEFAULT_BRANCHES.map((name) => findCommit(root, name)).find(Boolean);
  const shared = tryGit(root, "merge-base", other.commit, created, own.commit, pushed ?? created) ?? other.commit;
  const newer = pushed && tryGit(root, "merge-base", created, pushed);
  const isNewer = newer && tryGit(root, "merge-base", "--is-ancestor", shared, newer) !== undefined;
  return { ...findBase(join(root, suite), isNewer ? newer : shared), start: other.start ?? other.commit };
}

/** Outer work trees come first: a suite that has become a repository, or a link into one, is not a new suite. */
function recall(folder: string): Base | undefined {
  for (const { top, gitDir } of [...workTreesAround(dirname(folder), tryGit).reverse(), ...workTreesAround(folder)]) {
    const base = pathsOfSuite(top, folder)
      .map((suite) => readBase(gitDir, suite))
      .find(Boolean);
    if (base) return { ...base, root: top };
  }
  return undefined;
}

function remember(base: Base): Base {
  // One that can protect nothing is refused here, so that a commit which mends it needs no --base.
  openProtection(base);
  const path = basePath(git(base.root, "rev-parse", "--absolute-git-dir"), base.suite);
  // Where Git's folder cannot be written, nothing can be committed either.
  attempt(() => writeState(path, fileSchema.parse({ format: 1, base })));
  return base;
}

function readBase(gitDir: string, suite: string): Omit<Base, "root"> | undefined {
  return readState(basePath(gitDir, suite), fileSchema)?.base;
}

/** In the work tree's own Git folder, so that it moves with the checkout and ends with it. */
function basePath(gitDir: string, suite: string): string {
  return join(gitDir, "dos-oracle", `base-${stateKey(suite)}.json`);
}

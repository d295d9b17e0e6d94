import { join, posix, resolve } from "node:path";
import { refusal } from "../../contract/errors.js";
import { LIMITS } from "../../contract/limits.js";
import { readHostFile } from "../../host/files.js";
import { gitBytes } from "../../host/git.js";
import { isSource, readSourceTree } from "../../host/question.js";
import { parseCaseOptions, parseConfig } from "../../suite/config.js";
import { listHostPaths } from "../../suite/host-paths.js";
import { CONFIG_FILE, relativePath, roleOf } from "../../suite/layout.js";
import { attempt } from "../../support/attempt.js";
import { decodeLossy, decodeUnicode } from "../../support/text-file.js";
import type { Base } from "./base.js";
import { findCommit, readBlob, readTree, shortCommit, type Tree } from "./git.js";

/** Every path is relative to the repository's root, with forward slashes. */
export interface ProtectedPaths {
  /** All files of the base commit. */
  tree: Tree;
  /** Those of them that are protected. */
  committed: Tree;
  /** The same, with the files that the base has kept since. */
  files: Tree;
  fixtures: string[];
  /** The host files and folders that the cases' options name. */
  ofCases: string[];
  /** The `protect` list. */
  listed: string[];
  /** In the suite's folder or behind one of its links, and no fixture. */
  isInSuite(path: string): boolean;
  /** On the `protect` list, in a folder that is, or behind a link that is. */
  isListed(path: string): boolean;
}

/** Works out what is protected from the base's own `oracle.json`, since today's may have been edited. */
export function findProtectedPaths({ root, suite, commit, kept = {} }: Base): ProtectedPaths {
  if (!findCommit(root, commit)) {
    throw refusal(
      `The base commit ${shortCommit(commit)} is gone from ${root}. A person must name another with --base.`,
    );
  }
  const tree = readTree(root, commit);
  const configPath = posix.join(suite, CONFIG_FILE);
  const json = gitBytes(root, ["cat-file", "blob", `${commit}:${configPath}`]);
  const config = parseConfig(decodeLossy(json), `${configPath} of the base commit`);
  const fromRoot = (path: string): string => relativePath(root, resolve(root, suite, path));
  const fixtures = config.fixtures.map(fromRoot);
  const listed = config.protect.map(fromRoot);
  const missing = listed.find((place) => ![...tree.keys()].some((path) => isBelow(place, path)));
  if (missing !== undefined) {
    throw refusal(
      `"protect" names ${missing}, which the base commit ${shortCommit(commit)} does not hold. ` +
        `A person must commit it, or take it out of ${CONFIG_FILE}.`,
    );
  }

  const places = withLinkTargets(root, tree, [suite]);
  const isInSuite = (path: string): boolean =>
    places.some((place) => isBelow(place, path)) && !fixtures.some((place) => isBelow(place, path));
  const named = [...tree]
    .filter(([path, { isLink }]) => isInSuite(path) && (isLink || roleOf(path)))
    .map(([path]) => path);
  const listedPlaces = withLinkTargets(root, tree, listed);
  const ofCases = withLinkTargets(
    root,
    tree,
    [...named, ...Object.keys(kept)].flatMap((path) =>
      placesNamedBy(root, path, () => readHostFile(join(root, path), LIMITS.bodyBytes)),
    ),
  );
  const all = [configPath, ...named, ...ofCases, ...fixtures, ...listed, ...includesOf(root, named)];
  const committed = pick(tree, withLinkTargets(root, tree, all));
  const files: Tree = new Map(committed);
  for (const [path, id] of Object.entries(kept)) files.set(path, { id, isLink: false });
  const isListed = (path: string): boolean => listedPlaces.some((place) => isBelow(place, path));
  return { tree, committed, files, fixtures, ofCases, listed, isInSuite, isListed };
}

/** What the file at `path` names of the host, if it is a case's options. */
export function placesNamedBy(root: string, path: string, read: () => Uint8Array): string[] {
  if (roleOf(path)?.role !== "options") return [];
  // Options that have been edited, or do not load, fail the gate by themselves.
  const options = attempt(() => parseCaseOptions(decodeUnicode(read(), path), path)) ?? {};
  return listHostPaths(options, join(root, path, "..")).map((place) => relativePath(root, place));
}

export function isBelow(place: string, path: string): boolean {
  return place === "" || path === place || path.startsWith(`${place}/`);
}

/** The entries at or below `places`. */
function pick(tree: Tree, places: string[]): Tree {
  const wanted = new Set(places);
  // Each folder is looked at once, however many files lie below it.
  const known = new Map([[".", wanted.has(".")]]);
  const isWanted = (path: string): boolean => {
    if (!known.has(path)) known.set(path, wanted.has(path) || isWanted(posix.dirname(path)));
    return known.get(path)!;
  };
  return wanted.has("") ? tree : new Map([...tree].filter(([path]) => isWanted(path)));
}

/** `places`, and whatever the links at or below them lead to. */
function withLinkTargets(root: string, tree: Tree, places: string[]): string[] {
  const links: Tree = new Map([...tree].filter(([, { isLink }]) => isLink));
  const targets = [...pick(links, places)]
    .map(([path, { id }]) => relativePath(root, resolve(root, path, "..", readBlob(root, path, id).toString())))
    .filter((target) => !places.includes(target));
  return targets.length === 0 ? places : withLinkTargets(root, tree, [...places, ...targets]);
}

// Only to name them: a case whose includes changed no longer matches its recording in any event.
function includesOf(root: string, paths: string[]): string[] {
  const read = (file: string): string => decodeLossy(readHostFile(file));
  return paths.filter(isSource).flatMap((path) => {
    const includes = attempt(() => readSourceTree(join(root, path), { read }))?.keys.includes ?? {};
    return Object.keys(includes).map((name) => posix.join(posix.dirname(path), name.replaceAll("\\", "/")));
  });
}

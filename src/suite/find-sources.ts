import { basename, dirname, extname, resolve } from "node:path";
import { readHostFile } from "../host/files.js";
import { walk } from "../host/walk.js";
import { workTreesAround } from "../host/worktree.js";
import { tryGit } from "../host/git.js";
import type { SourceLine } from "../observe/symbols/table.js";
import { attempt } from "../support/attempt.js";
import { groupBy } from "../support/group-by.js";
import { decodeLossy, LINE_END } from "../support/text-file.js";
import { displayPath } from "./layout.js";

export const MAX_SEARCHED_FILES = 50_000;

/**
 * The path on this host of each source in a listing. A listing has no name for its main file and no folder for an include,
 * so a source is known by its lines: first where its name leads, then in the project by its name, and then by its extension.
 */
export function findSources(lines: SourceLine[], suite: string, listing: string): Map<string, string> {
  let project: string[] | undefined;
  const paths = new Map<string, string>();
  for (const [name, listed] of groupBy(lines, ({ file }) => file)) {
    const inProject = (partOf: (path: string) => string): string[] =>
      (project ??= filesAround(suite)).filter((path) => partOf(path) === partOf(name));
    const path =
      closestTo(listed, [resolve(suite, name), resolve(dirname(listing), name)]) ??
      closestTo(listed, inProject(basename)) ??
      closestTo(listed, inProject(extname));
    paths.set(name, path ? displayPath(path) : name);
  }
  return paths;
}

/** More than half must be there, and not all, since a listing joins the lines that a backslash continues. */
function closestTo(listed: SourceLine[], paths: string[]): string | undefined {
  let best: { path?: string; same: number } = { same: listed.length / 2 };
  for (const path of paths) {
    const texts = attempt(() => decodeLossy(readHostFile(path)).split(LINE_END)) ?? [];
    const same = listed.filter(({ line, text }) => texts[line - 1]?.includes(text)).length;
    if (same > best.same) best = { path, same };
  }
  return best.path;
}

/** Those of the suite's work tree, or else of the folder above it, up to the first folder that cannot be read. */
function filesAround(suite: string): string[] {
  const root = attempt(() => workTreesAround(suite, tryGit)[0]?.top) ?? dirname(suite);
  const skip = (name: string): boolean => name.startsWith(".") || name === "node_modules";
  const files: string[] = [];
  attempt(() => {
    for (const { path, kind } of walk(root, { links: "none", skip })) {
      if (kind === "file" && files.push(path) === MAX_SEARCHED_FILES) return;
    }
  });
  return files;
}

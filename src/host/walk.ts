import { readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { join, sep } from "node:path";
import { tooLarge } from "../contract/errors.js";
import { onHost } from "./files.js";

/** Links can lead to one folder by twice as many ways at each level. */
export const MAX_VISITS = 100;

export interface FolderEntry {
  /** Below the root, with forward slashes. */
  name: string;
  path: string;
  /**
   * A link that is followed has the kind of its target. A `loop` leads to a folder that holds it, and an `escape` leads
   * out of the root. Neither is entered. `other` is a device, a pipe, or a link that is not followed or leads nowhere.
   */
  kind: "file" | "folder" | "loop" | "escape" | "other";
}

export interface WalkOptions {
  /** Which symbolic links are followed. */
  links: "all" | "inside" | "none";
  /** Whether to pass over a file or a folder of this name. */
  skip(name: string): boolean;
}

interface OpenFolder {
  /** Each of the three is empty or ends in a separator. */
  name: string;
  path: string;
  real: string;
  /** What is yet to be given, last first. */
  entries: Dirent[];
}

/** Everything below a folder, by name, each folder just before what it holds. */
export function* walk(root: string, { links, skip }: WalkOptions): Generator<FolderEntry> {
  const realRoot = realFolder(root);
  const stack: OpenFolder[] = [];
  const ancestors = new Set<string>();
  const visits = new Map<string, number>();

  function enter(name: string, path: string, real: string): void {
    const count = (visits.get(real) ?? 0) + 1;
    if (count > MAX_VISITS) {
      throw tooLarge(`Links lead to "${path}" in over ${MAX_VISITS} ways. Remove some.`);
    }
    visits.set(real, count);
    const entries = onHost("read", path, () => readdirSync(path, { withFileTypes: true }));
    stack.push({ name, path: join(path, sep), real, entries: entries.sort((a, b) => (a.name < b.name ? 1 : -1)) });
    ancestors.add(real);
  }

  enter("", root, realRoot);
  for (let folder = stack.at(-1); folder; folder = stack.at(-1)) {
    const entry = folder.entries.pop();
    if (!entry) ancestors.delete(stack.pop()!.real);
    if (!entry || skip(entry.name)) continue;
    const [name, path] = [folder.name + entry.name, folder.path + entry.name];
    const isFollowed = links !== "none" && entry.isSymbolicLink();
    const target = isFollowed ? onHost("read", path, () => statSync(path, { throwIfNoEntry: false })) : entry;
    const real = isFollowed && target ? realFolder(path) : folder.real + entry.name + sep;
    if (links === "inside" && !real.startsWith(realRoot)) yield { name, path, kind: "escape" };
    else if (!target?.isDirectory()) yield { name, path, kind: target?.isFile() ? "file" : "other" };
    else if (ancestors.has(real)) yield { name, path, kind: "loop" };
    else {
      yield { name, path, kind: "folder" };
      enter(`${name}/`, path, real);
    }
  }
}

/** With a final separator. Node's other `realpath` takes time with the square of the depth. */
function realFolder(path: string): string {
  return onHost("read", path, () => join(realpathSync.native(path), sep));
}

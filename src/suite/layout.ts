import { basename, isAbsolute, relative, sep } from "node:path";
import { LIMITS } from "../contract/limits.js";
import { readHostFile } from "../host/files.js";
import { walk } from "../host/walk.js";
import { decodeUnicode } from "../support/text-file.js";

export const CONFIG_FILE = "oracle.json";

const SUFFIXES = {
  case: /\.(asm|bat|com|exe)$/i,
  options: /\.case\.json$/i,
  recording: /\.transcript$/i,
  acceptance: /\.accepted$/i,
};

/** Git's folder, Emacs's locks and macOS's resource forks. The last two end in the name of the file that they are for. */
const NO_PART = /^\.(git$|[#_])/;

export type Role = keyof typeof SUFFIXES;

/** What a file is to a suite, going by its name, and that name less the suffix. */
export function roleOf(path: string): { role: Role; stem: string } | undefined {
  const role = (Object.keys(SUFFIXES) as Role[]).find((key) => SUFFIXES[key].test(path));
  return role && { role, stem: path.replace(SUFFIXES[role], "") };
}

export function recordingFile(name: string, reference: string): string {
  return `${name}.${reference}.transcript`;
}

/** Every file below a folder, sorted, with forward slashes. A link to a folder is followed, or else listed. */
export function listFiles(folder: string, { followLinks = true } = {}): string[] {
  const entries = walk(displayPath(folder), {
    links: followLinks ? "all" : "none",
    skip: (name) => NO_PART.test(name),
  });
  return [...entries].flatMap(({ name, kind }) => (kind === "file" || kind === "other" ? [name] : [])).sort();
}

/** With forward slashes on every platform; empty when the two are one. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/");
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relativePath(folder, path);
  return way !== ".." && !way.startsWith("../") && !isAbsolute(way);
}

/** A path as short as it can be given from the current folder. */
export function displayPath(path: string): string {
  return isWithin(".", path) ? relativePath(".", path) || "." : path;
}

/** The text of a file in UTF-8 or UTF-16, or an error that names it. One over its limit is not read. */
export function readText(path: string): string {
  const shown = displayPath(path);
  return decodeUnicode(readHostFile(shown, limitOf(path)), shown);
}

/** A case's options may hold all that a request does. */
function limitOf(path: string): number {
  if (basename(path) === CONFIG_FILE) return LIMITS.configBytes;
  return roleOf(path)?.role === "recording" ? LIMITS.recordingBytes : LIMITS.bodyBytes;
}

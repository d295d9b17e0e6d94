import { readFileSync, statSync } from "node:fs";
import type { Answer } from "../../contract/answer.js";
import { BOOT_DISK, type Effects, type FileChange } from "../../contract/effects.js";
import { OracleError } from "../../contract/errors.js";
import { LIMITS } from "../../contract/limits.js";
import { dosPattern } from "../../disk/names.js";
import { WildcardSet } from "../../disk/wildcards.js";
import { onHost } from "../../host/files.js";
import { walk } from "../../host/walk.js";
import { describeContent, withinLimits, type FullChange } from "../../support/effects.js";

/** By DOS path. A folder has no content. */
export type FolderContents = Map<string, Buffer | undefined>;

/** Reads the folder that stands for C:\. Letter case does not count, and no link is followed. */
export function readFolder(folder: string): FolderContents {
  const contents: FolderContents = new Map();
  let total = 0;
  // Lower case sorts last, so a file that the command wrote beside the one it was given takes its place.
  for (const { name, path, kind } of walk(folder, { links: "none", skip: () => false })) {
    if (kind !== "file" && kind !== "folder") continue;
    total += kind === "file" ? onHost("read", path, () => statSync(path).size) : 0;
    if (total > LIMITS.collectBytes) {
      throw new OracleError("too-large", `The command's folder has over ${LIMITS.collectBytes} bytes. Write less.`);
    }
    const content = kind === "file" ? onHost("read", path, () => readFileSync(path)) : undefined;
    contents.set(name.toUpperCase().replaceAll("/", "\\"), content);
  }
  return contents;
}

/** The files that match DOS wildcards, as a transcript gives them. */
export function collectFrom(contents: FolderContents, wildcards: string[]): Answer["files"] {
  const patterns = new WildcardSet(wildcards.map((wildcard) => dosPattern(wildcard)));
  const files: Answer["files"] = {};
  for (const [path, content] of contents) {
    if (content && patterns.matches(path)) files[path] = { base64: content.toString("base64") };
  }
  return files;
}

/** What a command did to its folder. Only the reference can tell which bytes of a file are unspecified. */
export function folderEffects(before: FolderContents, after: FolderContents, reference: FileChange[]): Effects {
  const unspecified = new Map(reference.map((file) => [file.path, file.unspecified?.ranges]));
  const entry = (path: string, content: Buffer | undefined, change: FileChange["change"]): FullChange => ({
    disk: BOOT_DISK,
    path,
    type: content ? "file" : "folder",
    change,
  });
  const files = [...before].flatMap(([path, content]) => (after.has(path) ? [] : entry(path, content, "removed")));
  for (const [path, content] of after) {
    const old = before.get(path);
    if (before.has(path) && (old && content ? old.equals(content) : old === content)) continue;
    const described = content && { size: content.length, ...describeContent(content, unspecified.get(path) ?? []) };
    files.push({ ...entry(path, content, before.has(path) ? "changed" : "made"), ...described });
  }
  return withinLimits({ files, openFiles: [], damage: [] });
}

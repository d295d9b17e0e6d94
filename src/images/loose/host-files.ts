import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { invalidImage, tooLarge } from "../../contract/errors.js";
import { openFileSource } from "../../disk/block.js";
import { forEachMember } from "../../disk/containers/archive.js";
import type { Chunks } from "../../disk/containers/streams.js";
import { mebibytes, onHost, readHostFile } from "../../host/files.js";
import { isLitter } from "../../host/litter.js";
import { walk } from "../../host/walk.js";
import { attempt } from "../../support/attempt.js";

const LOOSE_LIMITS = { files: 10_000, bytes: 256 * 1024 * 1024 } as const;

/** A file in a folder or an archive, or one that was named itself. */
export interface LooseFile {
  /** As messages name it. In a folder, that is its host path. */
  label: string;
  /** Its folders and its name, below what was given. */
  names: string[];
  size: number;
  read(): Uint8Array;
}

/** One argument of an import. */
export interface Given {
  kind: "folder" | "archive" | "file";
  name: string;
  files: LooseFile[];
  /** The labels of what is no plain file, or would climb out of an archive. */
  leftOut: string[];
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path))?.isDirectory() ?? false;
}

/** Lists a folder, an archive or a file. Only an archive is read yet. */
export async function listGiven(path: string): Promise<Given> {
  if (isFolder(path)) return listFolder(path);
  const stats = onHost("read", path, () => statSync(path));
  if (!stats.isFile()) throw invalidImage(`Cannot read "${path}": it is not a plain file. Copy it to one.`);
  const name = basename(path);
  return (await readArchive(path)) ?? { kind: "file", name, files: [hostFile(path, [name], stats.size)], leftOut: [] };
}

export function listFolder(root: string): Given {
  const given: Given = { kind: "folder", name: basename(resolve(root)), files: [], leftOut: [] };
  let count = 0;
  for (const { name, path, kind } of walk(root, { links: "all", skip: isLitter })) {
    checkLimits(root, ++count, 0);
    if (kind === "file")
      given.files.push(hostFile(path, name.split("/"), onHost("read", path, () => statSync(path)).size));
    else if (kind !== "folder") given.leftOut.push(path);
  }
  return given;
}

export function checkLimits(label: string, files: number, bytes: number): void {
  if (files <= LOOSE_LIMITS.files && bytes <= LOOSE_LIMITS.bytes) return;
  const limit =
    files > LOOSE_LIMITS.files ? `${LOOSE_LIMITS.files} files` : `${mebibytes(LOOSE_LIMITS.bytes)} of files`;
  throw tooLarge(`${label} holds more than the ${limit} that an import takes. Leave some out.`);
}

function hostFile(path: string, names: string[], size: number): LooseFile {
  return { label: path, names, size, read: () => readHostFile(path, LOOSE_LIMITS.bytes) };
}

async function readArchive(path: string): Promise<Given | undefined> {
  const given: Given = { kind: "archive", name: basename(path), files: [], leftOut: [] };
  let [count, kept, inflated] = [0, 0, 0];
  async function* counted(chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      checkLimits(path, 0, (inflated += chunk.length));
      yield chunk;
    }
  }
  const source = onHost("read", path, () => openFileSource(path));
  try {
    const isArchive = await forEachMember(source, path, counted, async ({ name, type, size, body }) => {
      const names = name.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
      const label = [path, ...names].join("/").replace(/\p{Cc}/gu, "?");
      checkLimits(path, ++count, kept);
      if (type === "directory" || names.some(isLitter)) return;
      if (type !== "file" || names.length === 0 || names.includes("..")) return void given.leftOut.push(label);
      checkLimits(path, count, (kept += size));
      const bytes = await buffer(body);
      given.files.push({ label, names, size, read: () => bytes });
    });
    return isArchive ? given : undefined;
  } finally {
    source.close();
  }
}

import { buffer } from "node:stream/consumers";
import type { DosFile } from "../contract/block.js";
import { OracleError, refusal, tooLarge } from "../contract/errors.js";
import { LIMITS } from "../contract/limits.js";
import { memoryDevice } from "../disk/block.js";
import { gunzipped, isGzip } from "../disk/containers/gzip.js";
import { chunksOf, faultOfStream } from "../disk/containers/streams.js";
import { tarEntries } from "../disk/containers/tar.js";
import { checkTree, dosEntry, dosPath } from "../disk/names.js";
import { bytesForDos } from "./editor-text.js";
import { createTally, mebibytes } from "./files.js";
import { isLitter } from "./litter.js";

/** The whole of a tar, unpacked: its files, with room for headers and for litter such as a .git folder. */
export const TAR_BYTES = 4 * LIMITS.fileBytes;
const REPACK = "Make a plain one: mkdir files && tar -C files -xf <tar> && tar -C files -czf files.tgz .";

/** The files of a tar, gzipped or not. `what` names it in errors. */
export async function readTar(bytes: Uint8Array, what: string = "The tar"): Promise<DosFile[]> {
  const files: DosFile[] = [];
  const spellings: string[] = [];
  const folders = new Set<string>();
  const count = createTally(what);
  const unsupported = (feature: string): OracleError =>
    refusal(`${what} has ${feature}, which dos-oracle does not read. ${REPACK}`);
  try {
    if (bytes.length === 0) throw new Error("it is empty");
    for await (const { name, type, size, body } of tarEntries(unpack(bytes, what), unsupported)) {
      const path = pathOf(name, type, what);
      const folder = folderOf(name, type);
      if (folder) folders.add(folder);
      if (!path) continue;
      count(size);
      files.push({ path, bytes: bytesForDos(path, await buffer(body)) });
      spellings.push(name);
    }
  } catch (error) {
    if (error instanceof OracleError) throw error;
    throw refusal(`${what} is not a whole tar (${faultOfStream(error)}). Make one with: tar -czf files.tgz .`);
  }
  // Longest first, so that a folder that holds only an empty one is not listed itself.
  const filled = new Set(files.flatMap(({ path }) => foldersAbove(path)));
  for (const name of [...folders].sort((a, b) => b.length - a.length)) {
    const path = dosEntry(name, renameInTar);
    if (filled.has(path)) continue;
    count(0);
    files.push({ path, bytes: new Uint8Array() });
    spellings.push(name);
    for (const folder of foldersAbove(path)) filled.add(folder);
  }
  checkTree(
    files.map(({ path }) => path),
    spellings,
  );
  return files;
}

async function* unpack(bytes: Uint8Array, what: string): AsyncGenerator<Uint8Array> {
  const stored = chunksOf(memoryDevice(bytes));
  let total = 0;
  for await (const chunk of isGzip(bytes) ? gunzipped(stored) : stored) {
    total += chunk.length;
    if (total > TAR_BYTES) {
      throw tooLarge(`${what} unpacks to over ${mebibytes(TAR_BYTES)}. Leave some files out.`);
    }
    yield chunk;
  }
}

/** The entry's path on C:, or nothing for an entry that puts no file there. */
function pathOf(name: string, type: string, what: string): string | undefined {
  const refuse = (fault: string): OracleError => refusal(`${what} has "${name}", ${fault}`);
  const names = name.split(/[\\/]/);
  if (names.includes("..") || /^([\\/]|[a-z]:)/i.test(name)) {
    throw refuse("which climbs out of it. Make the tar from inside the folder: tar -C <folder> -czf files.tgz .");
  }
  if (type === "directory" || names.some(isLitter)) return undefined;
  if (type === "link" || type === "symlink") {
    throw refuse("which is a link. Store the file itself: tar --dereference --hard-dereference");
  }
  if (type !== "file") throw refuse("which is not a plain file. Leave it out.");
  return dosPath(name, renameInTar);
}

/** The folder that an entry shows to be there, though it puts no file in it: itself, or the one that holds litter. */
function folderOf(name: string, type: string): string | undefined {
  const names = name.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
  const litter = names.findIndex(isLitter);
  const kept = litter >= 0 ? names.slice(0, litter) : type === "directory" ? names : [];
  return kept.length > 0 ? `${kept.join("/")}/` : undefined;
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\\/g)].map(({ index }) => path.slice(0, index + 1));
}

function renameInTar(suggestion: string): string {
  return `Rename it in the tar, to ${suggestion} for example.`;
}

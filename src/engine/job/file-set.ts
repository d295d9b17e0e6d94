import type { DosFile } from "../../contract/block.js";
import { tooLarge } from "../../contract/errors.js";
import { LIMITS } from "../../contract/limits.js";
import type { Content } from "../../contract/request.js";
import { checkTree, dosEntry, dosPath } from "../../disk/names.js";
import type { Overlay } from "../../host/overlay.js";
import { sha256 } from "../../support/hash.js";
import { contentBytes } from "../../support/text.js";

/** Sorted by path, so that neither the order of a request's keys nor the way the files came shows on the disk. */
export interface FileSet {
  list: (DosFile & { sha256: string })[];
  sha256: string;
}

/** A request's own files, and its program, take the place of the overlay's. `key` names them in errors. */
export function fileSet(
  key: string,
  contents: Record<string, Content> = {},
  overlay?: Overlay,
  program?: DosFile,
): FileSet {
  const names = Object.keys(contents);
  refuseOver(names.length, LIMITS.files, `"${key}" has ${names.length} files`);
  const own = Object.entries(contents).map(([name, content]) => {
    const bytes = contentBytes(content, `The file "${name}"`);
    const isFolder = key === "files" && bytes.length === 0;
    return { path: (isFolder ? dosEntry : dosPath)(name), bytes, sha256: sha256(bytes) };
  });
  const given = [...own, ...(program ? [program] : [])];
  const taken = new Set(given.map(({ path }) => path));
  const laid = overlay?.files.filter(({ path }) => !taken.has(path)) ?? [];
  const all = [...given, ...laid];
  const paths = all.map(({ path }) => path);
  checkTree(paths, [...names, ...paths.slice(names.length)]);

  const counted = [...own, ...laid].sort((a, b) => (a.path < b.path ? -1 : 1));
  const bytes = counted.reduce((total, file) => total + file.bytes.length, 0);
  const inRoot = new Set(counted.map(({ path }) => path.split("\\", 1)[0])).size;
  refuseOver(counted.length, LIMITS.files, `"${key}" and the overlay have ${counted.length} files`);
  refuseOver(bytes, LIMITS.fileBytes, `"${key}" has ${bytes} bytes`);
  refuseOver(program?.bytes.length ?? 0, LIMITS.fileBytes, `"program" has ${program?.bytes.length} bytes`);
  refuseOver(inRoot, LIMITS.rootFiles, `"${key}" has ${inRoot} names directly in C:\\`, "Put some in a folder.");
  return { list: counted, sha256: sha256(counted.map((file) => `${file.sha256} ${file.path}\n`).join("")) };
}

function refuseOver(count: number, limit: number, fact: string, advice = "Send less in one call."): void {
  if (count > limit) throw tooLarge(`${fact}, over the limit of ${limit}. ${advice}`);
}

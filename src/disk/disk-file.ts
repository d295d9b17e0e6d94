import type { BootDisk, Geometry } from "../contract/block.js";
import { invalidImage, messageOf } from "../contract/errors.js";
import { sha256OfJson } from "../support/hash.js";
import { openFileSource, type FileSource } from "./block.js";
import { diskBytes } from "./geometry.js";
import { hashDiskSync } from "./sparse.js";

const IMPORT_AGAIN = "Import it again.";

/** `BootDisk.diskSha256`, of what `hashDisk` gives. */
export function diskSha256Of(sha256: string, geometry: Geometry): string {
  return sha256OfJson({ sha256, geometry });
}

/** The file of a boot disk, at the disk's full size. */
export function openDiskFile({ name, path, geometry, remedy = IMPORT_AGAIN }: BootDisk): FileSource {
  try {
    return openFileSource(path, diskBytes(geometry));
  } catch (error) {
    throw invalidImage(`The disk of "${name}" cannot be opened: ${messageOf(error)}. ${remedy}`);
  }
}

/** Reads the whole file, and throws unless it has the disk's hash. `guard` is called often, and may throw. */
export function checkDiskFile(disk: BootDisk, file: FileSource, guard?: () => void): void {
  const { name, path, geometry, diskSha256, remedy = IMPORT_AGAIN } = disk;
  if (diskSha256Of(hashDiskSync(file, file.stat().size, guard), geometry) === diskSha256) return;
  throw invalidImage(
    `The disk of "${name}" is damaged: ${path} no longer has the SHA-256 that it was stored with. ${remedy}`,
  );
}

import { readFileSync } from "node:fs";
import type { Geometry } from "../../contract/block.js";
import { invalidImage, messageOf } from "../../contract/errors.js";
import type { Provenance } from "../../contract/transcript.js";
import { writeFileAtomic } from "../../support/atomic.js";

const FORMAT = 1;
const SHA256 = /^[0-9a-f]{64}$/;

/** What the store knows of one name. */
export interface ImageRecord {
  version: string;
  imageSha256: string;
  diskSha256: string;
  geometry: Geometry;
  /** The length of the disk's file, which ends with its last data. */
  fileBytes: number;
  savedFrom?: Provenance;
}

/** Nothing if there is no such file. `remedy` is the next step, should the record be damaged. */
export function readRecord(path: string, remedy: string): ImageRecord | undefined {
  let value: Partial<ImageRecord & { format: unknown }> | null;
  try {
    value = JSON.parse(readFileSync(path, "utf8")) as typeof value;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw invalidImage(`Cannot read ${path}: ${messageOf(error)}. ${remedy}`);
  }
  if (typeof value?.format === "number" && value.format > FORMAT) {
    throw invalidImage(
      `${path} has format ${value.format}, and this dos-oracle reads up to format ${FORMAT}. Upgrade dos-oracle.`,
    );
  }
  if (value?.format !== FORMAT || !isRecord(value)) throw invalidImage(`${path} is damaged. ${remedy}`);
  return value;
}

export function writeRecord(path: string, record: ImageRecord): void {
  writeFileAtomic(path, `${JSON.stringify({ format: FORMAT, ...record }, null, 2)}\n`);
}

export function isMissing(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === "ENOENT" || code === "ENOTDIR";
}

// Checked by hand: this runs on every call, and before the first one it would have to wait for zod to load.
function isRecord(value: Partial<ImageRecord>): value is ImageRecord {
  const { version, imageSha256, diskSha256, geometry, fileBytes } = value;
  const counts = [geometry?.cylinders, geometry?.heads, geometry?.sectors, fileBytes];
  return (
    typeof version === "string" &&
    [imageSha256, diskSha256].every((hash) => typeof hash === "string" && SHA256.test(hash)) &&
    counts.every((count) => Number.isSafeInteger(count) && count! > 0)
  );
}

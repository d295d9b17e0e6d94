/** The part of `requestSha256` that stands for a disk. */
import type { Content, FileContent } from "../../contract/content.js";
import type { Drive } from "../../contract/drives.js";
import { sha256 } from "../../support/hash.js";
import { Recent } from "../../support/recent.js";
import { contentBytes } from "../../support/text.js";

const MAX_REMEMBERED_CHARACTERS = 16 * 1024 * 1024;
const ENTRY_CHARACTERS = 256;

/** Calls bring the same image again and again, and to hash a floppy takes as long as a whole call. */
const imageHashes = new Recent<string>(MAX_REMEMBERED_CHARACTERS);

export interface HashedDrive {
  /** What is on the disk. */
  content: { image: string } | { size?: string; files: string[] };
  readOnly: boolean;
  badSectors: number[];
}

export function hashDrive({ base64, size, files = {}, readOnly = false, badSectors = [] }: Drive): HashedDrive {
  const listing = Object.entries(files).map(([name, content]) => {
    const path = name.replace(/^([a-z]:)?[\\/]?/i, "").replaceAll("/", "\\");
    return `${sha256(driveFileBytes(name, content))} ${path.toUpperCase()}`;
  });
  return {
    content: base64 === undefined ? { size, files: listing.sort() } : { image: hashImage(base64) },
    readOnly,
    badSectors: [...new Set(badSectors)].sort((a, b) => a - b),
  };
}

/** `assembleSourceFiles` has replaced every `{ source }` by now. */
export function driveFileBytes(name: string, content: FileContent): Uint8Array {
  return contentBytes(content as Content, `The file "${name}"`);
}

function hashImage(base64: string): string {
  return (
    imageHashes.get(base64) ??
    imageHashes.add(base64, sha256(Buffer.from(base64, "base64")), base64.length + ENTRY_CHARACTERS)
  );
}

/** The part of `requestSha256` that stands for a disk. */
import type { Content, FileContent } from "../../contract/content.js";
import type { Drive } from "../../contract/drives.js";
import { sha256 } from "../../support/hash.js";
import { contentBytes } from "../../support/text.js";
import { imageOf } from "./disk-image.js";

export interface HashedDrive {
  /** What is on the disk. */
  content: { image: string } | ({ files: string[] } & Pick<Drive, "size" | "layout" | "patches">);
  readOnly: boolean;
  badSectors: number[];
}

export function hashDrive(drive: Drive): HashedDrive {
  const { size, files = {}, layout, patches, readOnly = false, badSectors = [] } = drive;
  const image = imageOf(drive);
  const listing = Object.entries(files).map(([name, content]) => {
    const path = name.replace(/^([a-z]:)?[\\/]?/i, "").replaceAll("/", "\\");
    return `${sha256(driveFileBytes(name, content))} ${path.toUpperCase()}`;
  });
  return {
    content: image
      ? { image: image.sha256 }
      : { size, files: listing.sort(), ...(layout && { layout }), ...(patches && { patches }) },
    readOnly,
    badSectors: [...new Set(badSectors)].sort((a, b) => a - b),
  };
}

/** `assembleSourceFiles` has replaced every `{ source }` by now. */
export function driveFileBytes(name: string, content: FileContent): Uint8Array {
  return contentBytes(content as Content, `The file "${name}"`);
}

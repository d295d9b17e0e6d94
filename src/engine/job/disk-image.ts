import { LRUCache } from "lru-cache";
import type { Drive } from "../../contract/drives.js";
import type { Request } from "../../contract/request.js";
import { sha256 } from "../../support/hash.js";

const MAX_KEPT_CHARACTERS = 16 * 1024 * 1024;
const ENTRY_CHARACTERS = 256;

export interface DiskImage {
  /** In shared memory, so a message to a worker copies none of it. */
  bytes: Uint8Array;
  sha256: string;
}

/** By their base64. Calls bring the same image again and again, and to decode and hash it takes as long as a call. */
const decodedImages = new LRUCache<string, DiskImage>({
  maxSize: MAX_KEPT_CHARACTERS,
  sizeCalculation: (_, base64) => base64.length + ENTRY_CHARACTERS,
  memoMethod: decode,
});

/** The image that a disk is given as, if it is not a newly formatted one. */
export function imageOf({ base64, decoded }: Drive & { decoded?: DiskImage }): DiskImage | undefined {
  return base64 === undefined ? decoded : decodedImages.memo(base64);
}

/** Puts bytes in place of the `base64` of each drive. From here on, only `imageOf` gives a disk's image. */
export function withDecodedDrives(request: Request): Request {
  if (!request.drives) return request;
  const drives = Object.entries(request.drives).map(([name, drive]) => [
    name,
    drive && { ...drive, base64: undefined, decoded: imageOf(drive) },
  ]);
  return { ...request, drives: Object.fromEntries(drives) };
}

function decode(base64: string): DiskImage {
  const memory = Buffer.from(new SharedArrayBuffer(Buffer.byteLength(base64, "base64")));
  const bytes = memory.subarray(0, memory.write(base64, "base64"));
  return { bytes, sha256: sha256(bytes) };
}

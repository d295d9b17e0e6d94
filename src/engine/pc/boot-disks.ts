import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { BlockSource, BootDisk } from "../../contract/block.js";
import type { FileSource } from "../../disk/block.js";
import { checkDiskFile, openDiskFile } from "../../disk/disk-file.js";
import { fileStamp, isSettled } from "../../support/file-stamp.js";
import { sha256 } from "../../support/hash.js";
import { SnapshotFiles } from "../snapshots/snapshot-files.js";

const MAX_REMEMBERED = 256;
const MAX_STORED_BYTES = 8 * 1024;
const PAGE_BYTES = 16 * 1024;
const MAX_PAGES = 128;

/** A boot disk that gives no byte but those that its hash names: a read of a damaged file throws `invalid-image`. */
export interface CheckedDisk extends BlockSource {
  /** To be called before a boot: hashes the file, unless this thread has hashed it as it now is. */
  verify(): void;
  close(): void;
}

/**
 * Opens boot disks for one thread. To hash a disk for every call would cost more than the call, so a file is hashed
 * before it is booted, and again whenever its stamp changes. The cache tells other processes which stamps are sound.
 */
export class BootDisks {
  /** How each file is known to be sound, by its disk's hash and its stamp. */
  readonly #sound = new LRUCache<string, "hashed" | "cached">({ max: MAX_REMEMBERED });
  /** Every call reads the same few parts of a disk: the FAT, the root and the shell. */
  readonly #pages = new LRUCache<string, Uint8Array>({ max: MAX_PAGES });
  readonly #stored: SnapshotFiles<true>;

  constructor(cache: string) {
    this.#stored = new SnapshotFiles(join(cache, "checked-disks"), MAX_STORED_BYTES);
  }

  /** `guard` is called often, and throws to abandon the call. */
  open(disk: BootDisk, guard: () => void): CheckedDisk {
    const file = openDiskFile(disk);
    let stamp: string;
    try {
      stamp = this.#check(disk, file, guard, "cached");
    } catch (error) {
      file.close();
      throw error;
    }
    const verify = (): void => void (stamp = this.#check(disk, file, guard, "hashed"));
    const read = (offset: number, length: number): Uint8Array => {
      // Pages go by the stamp, so that none of a damaged file outlasts its repair.
      const bytes = this.#readPage(file, `${disk.diskSha256} ${stamp}`, offset, length);
      if (fileStamp(file.stat()) === stamp) return bytes;
      verify();
      return file.read(offset, length);
    };
    return { size: file.size, read, verify, close: file.close };
  }

  /** `key` names the file's bytes. A read that lies across pages goes straight to the file. */
  #readPage(file: FileSource, key: string, offset: number, length: number): Uint8Array {
    const start = offset - (offset % PAGE_BYTES);
    const end = Math.min(start + PAGE_BYTES, file.size);
    if (offset < 0 || offset + length > end) return file.read(offset, length);
    const pageKey = `${start} ${key}`;
    let page = this.#pages.get(pageKey);
    if (!page) this.#pages.set(pageKey, (page = file.read(start, end - start)));
    return page.subarray(offset - start, offset - start + length);
  }

  /** Hashes the file unless `enough` is known of it. Gives the stamp with which it is sound. */
  #check(disk: BootDisk, file: FileSource, guard: () => void, enough: "hashed" | "cached"): string {
    const now = Date.now();
    const stats = file.stat();
    const stamp = fileStamp(stats);
    const key = `${disk.diskSha256} ${stamp}`;
    const known = this.#sound.get(key);
    if (known === "hashed" || known === enough) return stamp;
    if (enough === "cached" && this.#stored.read(sha256(key))) {
      this.#sound.set(key, "cached");
      return stamp;
    }
    checkDiskFile(disk, file, guard);
    if (isSettled(stats, now)) {
      this.#sound.set(key, "hashed");
      this.#stored.write(sha256(key), true);
    }
    return stamp;
  }
}

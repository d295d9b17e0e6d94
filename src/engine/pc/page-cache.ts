import type { BlockSource } from "../../contract/block.js";

const PAGE_BYTES = 16 * 1024;
const MAX_PAGES = 128;

/** The parts of disks that were read of late. Every call reads the same few: the FAT, the root and the shell. */
export class PageCache {
  readonly #disks = new Map<string, Map<number, Uint8Array>>();
  #count = 0;

  /** `key` names the source's bytes. A read that lies across pages goes straight to it. */
  read(source: BlockSource, key: string, offset: number, length: number): Uint8Array {
    const start = offset - (offset % PAGE_BYTES);
    const end = Math.min(start + PAGE_BYTES, source.size);
    if (offset < 0 || offset + length > end) return source.read(offset, length);
    const page = this.#disks.get(key)?.get(start) ?? this.#add(key, start, source.read(start, end - start));
    return page.subarray(offset - start, offset - start + length);
  }

  #add(key: string, start: number, page: Uint8Array): Uint8Array {
    if (++this.#count > MAX_PAGES) {
      this.#disks.clear();
      this.#count = 1;
    }
    this.#disks.set(key, (this.#disks.get(key) ?? new Map<number, Uint8Array>()).set(start, page));
    return page;
  }
}

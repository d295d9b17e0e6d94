import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import type { BlockDevice, BlockSource } from "../contract/block.js";

const PAGE_BYTES = 64 * 1024;

/** A device whose writes change `bytes` itself. */
export function memoryDevice(bytes: Uint8Array): BlockDevice {
  return {
    size: bytes.length,
    read(offset, length) {
      checkRange(offset, length, bytes.length);
      return bytes.subarray(offset, offset + length);
    },
    write: (offset, data) => bytes.set(data, offset),
  };
}

export interface FileSource extends BlockSource {
  stat(): Stats;
  close(): void;
}

/** A host file, never written. With a `size` beyond the file's own, the rest reads as zeros. */
export function openFileSource(path: string, size?: number): FileSource {
  const descriptor = openSync(path, "r");
  const total = size ?? fstatSync(descriptor).size;
  let isOpen = true;
  return {
    size: total,
    read(offset, length) {
      checkRange(offset, length, total);
      return readAt(descriptor, offset, length);
    },
    stat: () => fstatSync(descriptor),
    close() {
      if (isOpen) closeSync(descriptor);
      isOpen = false;
    },
  };
}

/** What lies past the end of the file is a hole, and reads as zeros. */
export function readAt(descriptor: number, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  for (let done = 0, count = -1; done < length && count !== 0; done += count) {
    count = readSync(descriptor, bytes, done, length - done, offset + done);
  }
  return bytes;
}

/** `size` bytes in which `source` begins at `start`: zeros around it, and cut off where it is too long. */
export function placeSource(source: BlockSource, size: number, start = 0): BlockSource {
  return {
    size,
    read(offset, length) {
      checkRange(offset, length, size);
      const from = Math.max(offset, start);
      const to = Math.min(offset + length, start + source.size);
      if (from === offset && to === offset + length) return source.read(offset - start, length);
      const bytes = Buffer.alloc(length);
      if (from < to) bytes.set(source.read(from - start, to - from), from - offset);
      return bytes;
    },
  };
}

/** A device that starts as `source` and keeps its writes in memory. */
export function copyOnWrite(source: BlockSource): BlockDevice {
  const pages = new Map<number, Uint8Array>();
  return {
    size: source.size,
    read(offset, length) {
      checkRange(offset, length, source.size);
      const spans = pageSpans(offset, length);
      if (!spans.some(({ page }) => pages.has(page))) return source.read(offset, length);
      const bytes = Buffer.alloc(length);
      for (const { page, from, to } of spans) {
        bytes.set(pages.get(page)?.subarray(from - page, to - page) ?? source.read(from, to - from), from - offset);
      }
      return bytes;
    },
    write(offset, bytes) {
      checkRange(offset, bytes.length, source.size);
      for (const { page, from, to } of pageSpans(offset, bytes.length)) {
        const copy = pages.get(page) ?? Buffer.from(source.read(page, Math.min(PAGE_BYTES, source.size - page)));
        copy.set(bytes.subarray(from - offset, to - offset), from - page);
        pages.set(page, copy);
      }
    },
  };
}

/** Zeros that take memory only where they are written. */
export function blankDevice(size: number): BlockDevice {
  let zeros = Buffer.alloc(0);
  return copyOnWrite({
    size,
    read(_, length) {
      if (zeros.length < length) zeros = Buffer.alloc(length);
      return zeros.subarray(0, length);
    },
  });
}

/** A copy that the caller may change. */
export function readCopy(source: BlockSource, offset: number, length: number): Buffer {
  return Buffer.from(source.read(offset, length));
}

function pageSpans(offset: number, length: number): { page: number; from: number; to: number }[] {
  const spans = [];
  for (let page = offset - (offset % PAGE_BYTES); page < offset + length; page += PAGE_BYTES) {
    spans.push({ page, from: Math.max(page, offset), to: Math.min(page + PAGE_BYTES, offset + length) });
  }
  return spans;
}

function checkRange(offset: number, length: number, size: number): void {
  if (offset >= 0 && length >= 0 && offset + length <= size) return;
  throw new RangeError(`${length} bytes at ${offset} lie outside a disk of ${size} bytes`);
}

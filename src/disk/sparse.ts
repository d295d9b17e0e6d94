import { createHash, type Hash } from "node:crypto";
import { promises as fs } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { BlockSource } from "../contract/block.js";

const BLOCK_BYTES = 16 * 1024;
const READ_BYTES = 64 * BLOCK_BYTES;
/** A disk smaller than this is read too soon for progress to matter. */
const PROGRESS_BYTES = 256 * READ_BYTES;
const YIELD_BYTES = 16 * READ_BYTES;
const ZEROS = Buffer.alloc(READ_BYTES);

export type OnProgress = (percent: number) => void;

/** The same source, which reads no stretch of zeros twice: a large disk is mostly those, and is hashed and then copied. */
export function rememberingZeros(source: BlockSource): BlockSource {
  const empty = new Set<number>();
  const isKnownEmpty = (offset: number): boolean => empty.has(offset - (offset % READ_BYTES));
  return {
    size: source.size,
    read(offset, length) {
      if (length <= READ_BYTES && isKnownEmpty(offset) && isKnownEmpty(offset + length - 1)) {
        return ZEROS.subarray(0, length);
      }
      const bytes = source.read(offset, length);
      if (length === READ_BYTES && offset % READ_BYTES === 0 && isZeros(bytes)) empty.add(offset);
      return bytes;
    },
  };
}

/** SHA-256 of a disk's size and of the place and content of each block that is not all zeros. */
export async function hashDisk(source: BlockSource, onProgress?: OnProgress): Promise<string> {
  return (await scan(source, async () => {}, onProgress)).sha256;
}

/** The same hash, without yielding, of a disk that is known to be all zeros from `end` on. */
export function hashDiskSync(source: BlockSource, end: number, guard?: () => void): string {
  const hash = startHash(source);
  for (let start = 0; start < Math.min(end, source.size); start += READ_BYTES) {
    guard?.();
    const wholeBlocks = Math.ceil((end - start) / BLOCK_BYTES) * BLOCK_BYTES;
    hashBlocks(hash, start, source.read(start, Math.min(READ_BYTES, wholeBlocks, source.size - start)));
  }
  return hash.digest("hex");
}

/** Writes a raw file that has holes for zeros and ends with the last block of data. Hashes as `hashDisk` does. */
export async function writeSparse(
  source: BlockSource,
  path: string,
  onProgress?: OnProgress,
): Promise<{ sha256: string; fileBytes: number }> {
  const file = await fs.open(path, "w");
  try {
    const write = async (offset: number, bytes: Uint8Array): Promise<void> => {
      for (let done = 0; done < bytes.length;) {
        done += (await file.write(bytes, done, bytes.length - done, offset + done)).bytesWritten;
      }
    };
    const result = await scan(source, write, onProgress);
    await file.sync();
    return result;
  } finally {
    await file.close();
  }
}

async function scan(
  source: BlockSource,
  onData: (offset: number, bytes: Uint8Array) => Promise<void>,
  onProgress?: OnProgress,
): Promise<{ sha256: string; fileBytes: number }> {
  const hash = startHash(source);
  let fileBytes = 0;
  for (let start = 0; start < source.size; start += READ_BYTES) {
    if (start > 0 && start % PROGRESS_BYTES === 0) onProgress?.(Math.floor((100 * start) / source.size));
    if (start % YIELD_BYTES === 0) await setImmediate();
    const bytes = source.read(start, Math.min(READ_BYTES, source.size - start));
    for (const { from, to } of hashBlocks(hash, start, bytes)) {
      await onData(start + from, bytes.subarray(from, to));
      fileBytes = start + to;
    }
  }
  return { sha256: hash.digest("hex"), fileBytes };
}

function startHash({ size }: BlockSource): Hash {
  return createHash("sha256").update(`${size}\n`);
}

/** Adds the blocks of `bytes` that hold data, where `start` is their place on the disk. Gives their runs in `bytes`. */
function hashBlocks(hash: Hash, start: number, bytes: Uint8Array): { from: number; to: number }[] {
  const runs: { from: number; to: number }[] = [];
  if (isZeros(bytes)) return runs;
  for (let from = 0; from < bytes.length; from += BLOCK_BYTES) {
    const block = bytes.subarray(from, from + BLOCK_BYTES);
    if (isZeros(block)) continue;
    hash.update(`${start + from}\n`).update(block);
    const last = runs.at(-1);
    if (last?.to === from) last.to += block.length;
    else runs.push({ from, to: from + block.length });
  }
  return runs;
}

function isZeros(bytes: Uint8Array): boolean {
  return ZEROS.subarray(0, bytes.length).equals(bytes);
}

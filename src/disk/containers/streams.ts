import { pipeline } from "node:stream";
import { createInflateRaw } from "node:zlib";
import type { BlockSource } from "../../contract/block.js";
import { messageOf } from "../../contract/errors.js";

export type Chunks = AsyncIterable<Uint8Array>;

/** A file in an archive. */
export interface Member {
  name: string;
  size: number;
  type: "file" | "directory" | "link" | "symlink" | "special";
  body: Chunks;
}

export const CHUNK_BYTES = 256 * 1024;

export async function* chunksOf(source: BlockSource, start: number = 0, end: number = source.size): Chunks {
  for (let offset = start; offset < end; offset += CHUNK_BYTES) {
    yield source.read(offset, Math.min(CHUNK_BYTES, end - offset));
  }
}

/** A raw deflate stream. A failure destroys the inflater with its error, which whoever reads it then gets. */
export async function* inflated(chunks: Chunks): Chunks {
  yield* pipeline(chunks, createInflateRaw({ chunkSize: CHUNK_BYTES }), () => {});
}

/** The first bytes of a stream, and all of it. */
export async function peek(chunks: Chunks, length: number): Promise<{ head: Buffer; all: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  const ahead: Uint8Array[] = [];
  let total = 0;
  while (total < length) {
    const next = await iterator.next();
    if (next.done) break;
    ahead.push(next.value);
    total += next.value.length;
  }
  return { head: Buffer.concat(ahead, Math.min(total, length)), all: resume(ahead, iterator) };
}

/** Reads to the end, so that whatever makes the stream checks all of it, but gives up after `maxBytes`. */
export async function drain(chunks: Chunks, maxBytes: number = Infinity): Promise<void> {
  let total = 0;
  for await (const { length } of chunks) if ((total += length) > maxBytes) return;
}

/** The first sentence of a library's error, to go inside one of ours. */
export function faultOfStream(thrown: unknown): string {
  return messageOf(thrown)
    .replace(/\. .*|\.$/s, "")
    .replace(/^[A-Z](?=[a-z])/, (capital) => capital.toLowerCase());
}

/** Wraps an iterator so that `break` in a `for await` loop does not close the stream below it. */
export async function* resume(ahead: Uint8Array[], iterator: AsyncIterator<Uint8Array>): Chunks {
  yield* ahead;
  for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
}

import { createGunzip, type Gunzip } from "node:zlib";
import { CHUNK_BYTES, type Chunks } from "./streams.js";

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b && head[2] === 0x08;
}

/** The data of all the members of a gzip, checked. Only zeros may follow the last. */
export async function* gunzipped(chunks: Chunks): Chunks {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  const feeding = feed(gunzip, chunks);
  feeding.catch((error: Error) => gunzip.destroy(error));
  yield* gunzip;
  await feeding;
}

/** zlib takes a zero after a member for the end, and ignores the rest. That would lose a member whose start is zeroed. */
async function feed(gunzip: Gunzip, chunks: Chunks): Promise<void> {
  const closed = new Promise((resolve) => gunzip.once("close", resolve));
  let total = 0;
  for await (const chunk of chunks) {
    if (gunzip.bytesWritten === total) await Promise.race([closed, new Promise((done) => gunzip.write(chunk, done))]);
    if (gunzip.destroyed && !gunzip.readableEnded) return;
    const unused = chunk.subarray(Math.max(0, gunzip.bytesWritten - total));
    if (!Buffer.alloc(unused.length).equals(unused)) throw new Error("data follows the end of the gzip");
    total += chunk.length;
  }
  gunzip.end();
}

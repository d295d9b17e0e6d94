/** The places of a batch's runs as they travel. Its runs go much the same way, so together they shrink many times. */
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { BatchReply } from "../contract/served-batch.js";

type Packed = NonNullable<BatchReply["coverage"]>;

/** The lowest that finds a repeat as far back as the run before. */
const QUALITY = 2;
const WORD_BYTES = Uint32Array.BYTES_PER_ELEMENT;

export function packPlaces(runs: Uint32Array[]): Packed {
  const bytes = Buffer.concat(
    runs.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength)),
  );
  const packed = brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY } });
  return { words: runs.map(({ length }) => length), brotli: packed.toString("base64") };
}

export function unpackPlaces({ words, brotli }: Packed): Uint32Array[] {
  const maxOutputLength = WORD_BYTES * words.reduce((sum, count) => sum + count, 1);
  // A copy, since a Buffer need not begin at a multiple of four.
  const all = new Uint32Array(
    new Uint8Array(brotliDecompressSync(Buffer.from(brotli, "base64"), { maxOutputLength })).buffer,
  );
  let end = 0;
  return words.map((count) => all.subarray(end, (end += count)));
}

import { once, type EventEmitter } from "node:events";
import type { Extract, Header } from "tar-stream";
import { asBuffer } from "../../support/text.js";
import { drain, resume, type Chunks, type Member } from "./streams.js";

const BLOCK_BYTES = 512;
const ZERO_BLOCK = Buffer.alloc(BLOCK_BYTES);
const CHECKSUM = { start: 148, end: 156 };
/** The limits of one entry's headers. tar-stream copies a global pax header's records for each entry. */
const HEADERS = { bytes: 256 * 1024, records: 256 };
/** tar-stream gives the stored form of such a file as if it were the file. */
const SPARSE_RECORD = /^(GNU\.sparse\.|SCHILY\.realsize|SUN\.holesdata)/;
const TYPES: Record<string, Member["type"]> = {
  file: "file",
  "contiguous-file": "file",
  directory: "directory",
  link: "link",
  symlink: "symlink",
};

/** Makes the error for a sound tar that cannot be read. `feature` is what it has, such as "a sparse file". */
export type Unsupported = (feature: string) => Error;

/** A V7 header has no magic, so it is told by its checksum. */
export function isTar(head: Buffer): boolean {
  if (head.toString("latin1", 257, 262) === "ustar") return true;
  const blanked = head.length >= BLOCK_BYTES && Buffer.from(head.subarray(0, BLOCK_BYTES));
  const sum = blanked && blanked.fill(" ", CHECKSUM.start, CHECKSUM.end).reduce((total, byte) => total + byte, 0);
  return parseInt(head.toString("latin1", CHECKSUM.start, CHECKSUM.end), 8) === sum;
}

/** What is not read of an entry's body is skipped when the next entry is asked for. */
export async function* tarEntries(chunks: Chunks, unsupported: Unsupported): AsyncGenerator<Member> {
  const { extract } = await import("tar-stream");
  // With no room to buffer, each write has been parsed by the time that the stream drains.
  const options = { allowUnknownFormat: true, highWaterMark: 0 };
  const tar = extract(options);
  let failure: Error | undefined;
  tar.on("error", (error) => (failure = error));
  feed(tar, chunks, unsupported).catch((error: Error) => tar.destroy((failure ??= error)));

  async function* bodyOf(entry: AsyncIterable<unknown>, size: number): AsyncGenerator<Uint8Array> {
    try {
      if (size > 0) yield* entry as Chunks;
    } catch (error) {
      throw failure ?? error;
    }
  }

  for await (const entry of tar) {
    const member = memberOf(entry.header, unsupported);
    const body = bodyOf(entry, member.size);
    yield { ...member, body: resume([], body) };
    await drain(body);
  }
}

function memberOf(header: Header, unsupported: Unsupported): Omit<Member, "body"> {
  const { name, type, pax } = header;
  const records = Object.keys(pax ?? {});
  if (records.some((key) => SPARSE_RECORD.test(key))) throw unsupported("a sparse file");
  if (!type) throw unsupported("a sparse file or another extension of GNU tar");
  if (records.length > HEADERS.records) throw unsupported(`over ${HEADERS.records} pax records for one file`);
  const size = storedBytes(header);
  if (!Number.isSafeInteger(size)) throw new Error("invalid tar header");
  return { name, size, type: type === "file" && name.endsWith("/") ? "directory" : (TYPES[type] ?? "special") };
}

function storedBytes({ type, size }: Header): number {
  return type === "directory" ? 0 : size;
}

/**
 * tar-stream skips zeros where a header should be, and lets a tar stop after any entry. Either loses files in silence.
 * So it is fed the headers one block at a time: a block of zeros among them must come, and only zeros may follow it.
 */
async function feed(tar: Extract, chunks: Chunks, unsupported: Unsupported): Promise<void> {
  let [dataLeft, headerBytes, hasEnded] = [0, 0, false];
  tar.on("entry", (header) => {
    dataLeft = Math.ceil(storedBytes(header) / BLOCK_BYTES) * BLOCK_BYTES;
    headerBytes = 0;
  });
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : asBuffer(chunk);
    while (rest.length >= (dataLeft > 0 ? 1 : BLOCK_BYTES)) {
      const part = rest.subarray(0, dataLeft || BLOCK_BYTES);
      rest = rest.subarray(part.length);
      if (dataLeft > 0) dataLeft -= part.length;
      else if (part.equals(ZERO_BLOCK)) hasEnded = true;
      else if (hasEnded) throw new Error("data follows a header of zeros");
      else headerBytes += BLOCK_BYTES;
      if (headerBytes > HEADERS.bytes) throw unsupported(`over ${HEADERS.bytes / 1024} KiB of headers for one file`);
      if (!hasEnded && !tar.write(part)) await once(tar as unknown as EventEmitter, "drain");
    }
  }
  if (!hasEnded || headerBytes > 0) throw new Error("unexpected end of data");
  tar.end(ZERO_BLOCK);
}

import { Readable } from "node:stream";
import crc32 from "crc-32";
import yauzl from "yauzl";
import { checkDiskSize, checkRange, damaged, readRange, oversized, type Container } from "./container.js";
import { needsConverting, withSevenZip } from "./foreign.js";
import { chunksOf, inflated, type Chunks, type Member } from "./streams.js";

export const MAX_MEMBERS = 20_000;
const BYTES_BESIDE_DISKS = 64 * 1024 * 1024;
const METHOD = { stored: 0, deflated: 8 };
/** The record that ends a zip, with the offsets of its fields. */
const END = { magic: "PK\x05\x06", directoryBytes: 12, directoryOffset: 16, commentBytes: 20, bytes: 22 };
const MAGIC = { member: "PK\x03\x04", directoryEntry: "PK\x01\x02" };
const ZIP64_LOCATOR = { magic: "PK\x06\x07", bytes: 20 };
const MAX_PADDING_BYTES = 16 * 1024 * 1024;
const UNIX_LINK = { mask: 0o170000, mode: 0o120000 };

/** The files of a zip, which is also what WinImage's .imz is. Their sizes are checked before any is inflated. */
export async function* zipMembers(container: Container, counted: (body: Chunks) => Chunks): AsyncGenerator<Member> {
  const options = { decodeStrings: false, autoClose: false };
  const size = sizeWithoutPadding(container);
  if (hasMagic(container, size, MAGIC.member)) throw damaged(container, "another zip follows its end");
  const zip = await yauzl.fromRandomAccessReaderPromise(new SourceReader(container), size, options);
  if (zip.entryCount > MAX_MEMBERS) throw oversized(container, `holds more than ${MAX_MEMBERS} files`);
  const entries = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  if (hasMagic(container, Number(zip.readEntryCursor), MAGIC.directoryEntry)) {
    throw damaged(container, "it lists more files than it counts");
  }
  checkDiskSize(
    container,
    entries.reduce((total, entry) => total + entry.uncompressedSize, -BYTES_BESIDE_DISKS),
  );

  for (const entry of entries) {
    const name = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    const isLink = ((entry.externalFileAttributes >>> 16) & UNIX_LINK.mask) === UNIX_LINK.mode;
    const type = isLink ? "symlink" : name.endsWith("/") ? "directory" : "file";
    if (entry.uncompressedSize === 0) {
      yield { name, type, size: 0, body: chunksOf(container.source, 0, 0) };
      continue;
    }
    const { compressionMethod: method } = entry;
    if (entry.isEncrypted() || (method !== METHOD.stored && method !== METHOD.deflated)) {
      const kind = entry.isEncrypted() ? "a password" : `compression method ${method}`;
      throw needsConverting(container, `is a zip with ${kind}`, withSevenZip);
    }
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const stored = chunksOf(container.source, fileDataStart, fileDataStart + entry.compressedSize);
    const body = method === METHOD.stored ? stored : inflated(stored);
    yield { name, type, size: entry.uncompressedSize, body: counted(verified(container, name, entry, body)) };
  }
}

function hasMagic(container: Container, at: number, magic: string): boolean {
  return (
    at + magic.length <= container.source.size && readRange(container, at, magic.length).toString("latin1") === magic
  );
}

/** Where the zip ends: with the last end record that follows its own central directory, as that of a zip inside does not. */
function sizeWithoutPadding(container: Container): number {
  const { size } = container.source;
  const start = Math.max(0, size - MAX_PADDING_BYTES);
  const tail = readRange(container, start, size - start);
  for (let at = tail.length - END.bytes + 1; at > 0 && (at = tail.lastIndexOf(END.magic, at - 1, "latin1")) >= 0;) {
    const directoryEnd = tail.readUInt32LE(at + END.directoryOffset) + tail.readUInt32LE(at + END.directoryBytes);
    const isZip64 = tail.toString("latin1", at - ZIP64_LOCATOR.bytes, at).startsWith(ZIP64_LOCATOR.magic);
    if (isZip64 || directoryEnd === start + at) {
      return Math.min(size, start + at + END.bytes + tail.readUInt16LE(at + END.commentBytes));
    }
  }
  return size;
}

async function* verified(container: Container, name: string, entry: yauzl.Entry, body: Chunks): Chunks {
  let size = 0;
  let checksum = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > entry.uncompressedSize) break;
    checksum = crc32.buf(chunk, checksum);
    yield chunk;
  }
  if (size !== entry.uncompressedSize || checksum >>> 0 !== entry.crc32) {
    throw damaged(container, `${JSON.stringify(name)} does not match its size and checksum`);
  }
}

class SourceReader extends yauzl.RandomAccessReader {
  constructor(private readonly container: Container) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.range(start, end), { objectMode: false });
  }

  private async *range(start: number, end: number): Chunks {
    checkRange(this.container, start, end - start);
    yield* chunksOf(this.container.source, start, end);
  }
}

import type { BlockSource, Geometry } from "../../contract/block.js";
import type { OracleError } from "../../contract/errors.js";
import { LIMITS, MIB } from "../../contract/limits.js";
import { checkDiskSize, readRange, oversized, type Container, type Origin } from "./container.js";
import { blaming, needsConverting, unsupportedInTar } from "./foreign.js";
import { gunzipped } from "./gzip.js";
import { floppySectors, HEAD_BYTES, identify, type ContainerFormat } from "./identify.js";
import { readImd } from "./imd.js";
import { readPcjs } from "./pcjs.js";
import { readQcow2 } from "./qcow2.js";
import { chunksOf, drain, peek, type Chunks, type Member } from "./streams.js";
import { tarEntries } from "./tar.js";
import { readVdi } from "./vdi.js";
import { findVhdFooter, readVhd } from "./vhd.js";
import type { Workspace } from "./workspace.js";
import { MAX_MEMBERS, zipMembers } from "./zip.js";

export interface Disk {
  label: string;
  source: BlockSource;
  geometry?: Geometry;
}

const MAX_DEPTH = 4;
const MAX_DISKS = 200;
/** One disk at the limit, with room for what contains it and for the files beside it. */
const MAX_STREAM_BYTES = LIMITS.imageBytes + 64 * MIB;
/** Bytes count once for each layer that they are inflated through. */
const MAX_UNPACKED_BYTES = 2 * MAX_STREAM_BYTES;
/** Well above any floppy, whatever trails it. */
const MAX_FLOPPY_BYTES = 32 * MIB;
const PROGRESS_BYTES = 64 * MIB;

/** Finds the disks in one host file. Its limits apply to all the archives in that file together. */
export class Unpacker {
  /** Errors for the files whose format is recognised but cannot be read. */
  readonly unread: OracleError[] = [];
  private unpackedBytes = 0;
  private diskBytes = 0;
  private members = 0;
  private disks = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly onProgress?: (message: string) => void,
  ) {}

  async open(container: Container): Promise<Disk[]> {
    const { source } = container;
    const head = readRange(container, 0, Math.min(HEAD_BYTES, source.size));
    const format = this.formatOf(container, head, source.size) ?? (findVhdFooter(container) && "vhd");
    if (!format) return [];
    return blaming(container, format, async () => {
      if (format === "zip")
        return this.openMembers(
          container,
          zipMembers(container, (body) => this.counted(container, body)),
        );
      if (format === "gzip" || format === "tar") return this.openStreamed(container, format, chunksOf(source));
      if (++this.disks > MAX_DISKS) throw oversized(container, `comes after ${MAX_DISKS} other disks`);
      const disk = await this.decode(container, format);
      checkDiskSize(container, disk.source.size);
      this.diskBytes += disk.source.size;
      if (this.diskBytes > MAX_UNPACKED_BYTES) throw oversized(container, "is one of too many large disks");
      return [{ label: container.label, ...disk }];
    });
  }

  private async decode(container: Container, format: ContainerFormat): Promise<Omit<Disk, "label">> {
    if (format === "imd" || format === "pcjs") {
      const { geometry, tracks } = (format === "imd" ? readImd : readPcjs)(container);
      return { geometry, source: await this.workspace.spool(this.counted(container, tracks)) };
    }
    if (format === "qcow2") return { source: readQcow2(container) };
    if (format === "vdi") return { source: readVdi(container) };
    return { source: format === "vhd" || findVhdFooter(container) ? readVhd(container) : container.source };
  }

  private async openStreamed(origin: Origin, format: "gzip" | "tar", chunks: Chunks): Promise<Disk[]> {
    if (format === "tar") return this.openMembers(origin, tarEntries(chunks, unsupportedInTar(origin)));
    return this.openStream({ ...origin, depth: deeper(origin) }, this.counted(origin, gunzipped(chunks)));
  }

  private async openMembers(archive: Origin, members: AsyncIterable<Member>): Promise<Disk[]> {
    const disks: Disk[] = [];
    for await (const { name, size, body } of members) {
      if (++this.members > MAX_MEMBERS) throw oversized(archive, `holds more than ${MAX_MEMBERS} files`);
      const shown = name.replace(/^\.\//, "").replace(/\p{Cc}/gu, "?");
      const member = { label: `${archive.label}/${shown}`, name: shown, depth: deeper(archive) };
      checkDiskSize(member, size);
      disks.push(...(await this.openStream(member, body, size)));
    }
    return disks;
  }

  /** Looks at the start of a stream, and keeps the rest only if it is a disk or may hold one. */
  private async openStream(origin: Origin, chunks: Chunks, size?: number): Promise<Disk[]> {
    const { head, all } = await peek(chunks, HEAD_BYTES);
    const format = this.formatOf(origin, head, size);
    if (!format) {
      // It may be a disk whose start is damaged, which only the checksum at its end will tell.
      await drain(all, size ?? MAX_FLOPPY_BYTES);
      return [];
    }
    if (format === "gzip" || format === "tar")
      return blaming(origin, format, () => this.openStreamed(origin, format, all));
    const source = await this.workspace.spool(floppySectors(head) ? floppySized(origin, all) : all);
    return this.open({ ...origin, source });
  }

  private formatOf(origin: Origin, head: Buffer, size: number | undefined): ContainerFormat | undefined {
    const format = identify(head, size);
    if (typeof format !== "object") return format;
    this.unread.push(needsConverting(origin, `is ${format.name}`, format.convert));
    return undefined;
  }

  private async *counted(origin: Origin, chunks: Chunks | Iterable<Uint8Array>): Chunks {
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      this.unpackedBytes += chunk.length;
      if (size > MAX_STREAM_BYTES) checkDiskSize(origin, size);
      if (this.unpackedBytes > MAX_UNPACKED_BYTES) throw oversized(origin, "unpacks to more than any set of disks");
      if (size % PROGRESS_BYTES < chunk.length) {
        this.onProgress?.(`Unpacking ${origin.label}: ${Math.floor(size / MIB)} MiB`);
      }
      yield chunk;
    }
  }
}

function deeper(origin: Origin): number {
  if (origin.depth >= MAX_DEPTH) throw oversized(origin, `nests archives more than ${MAX_DEPTH} deep`);
  return origin.depth + 1;
}

async function* floppySized(origin: Origin, chunks: Chunks): Chunks {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_FLOPPY_BYTES)
      throw oversized(origin, `is a floppy that unpacks to over ${MAX_FLOPPY_BYTES / MIB} MiB`);
    yield chunk;
  }
}

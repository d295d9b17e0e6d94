import { randomUUID } from "node:crypto";
import { closeSync, openSync, statSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BlockSource } from "../../contract/block.js";
import { OracleError, invalidImage, tooLarge } from "../../contract/errors.js";
import { MIB } from "../../contract/limits.js";
import { memoryDevice, readAt } from "../block.js";
import { systemMessage } from "../../support/system-error.js";

/** The open files behind the disks of one host file. */
export interface Workspace {
  /** The host file, read in place. */
  source: BlockSource;
  /** Keeps decoded bytes in a sparse temporary file. One spool must end before the next starts. */
  spool(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<BlockSource>;
  close(): void;
}

const HOLE = Buffer.alloc(64 * 1024);

export function openWorkspace(path: string): Workspace {
  const { fd: host, size } = openHostFile(path);
  let scratch: number | undefined;
  let end = 0;
  return {
    source: region(host, 0, size),
    async spool(chunks) {
      const fd = (scratch ??= inTemporaryFolder(openScratch));
      const start = end;
      for await (const chunk of chunks) {
        inTemporaryFolder(() => writeSparse(fd, chunk, end));
        end += chunk.length;
      }
      return region(fd, start, end - start);
    },
    close() {
      closeSync(host);
      if (scratch !== undefined) closeSync(scratch);
    },
  };
}

/** The same for a file that is in memory already. Nothing is written to the host, and at most `maxBytes` are unpacked. */
export function memoryWorkspace(bytes: Uint8Array, label: string, maxBytes: number): Workspace {
  let total = 0;
  return {
    source: memoryDevice(bytes),
    async spool(chunks) {
      const kept: Uint8Array[] = [];
      for await (const chunk of chunks) {
        total += chunk.length;
        if (total > maxBytes) {
          const limit = `${Math.floor(maxBytes / MIB)} MiB`;
          throw tooLarge(`"${label}" unpacks to over the limit of ${limit}. Use a smaller disk.`);
        }
        kept.push(chunk);
      }
      return memoryDevice(Buffer.concat(kept));
    },
    close() {},
  };
}

function openHostFile(path: string): { fd: number; size: number } {
  let fault;
  try {
    const stats = statSync(path);
    if (stats.isFile()) return { fd: openSync(path, "r"), size: stats.size };
    fault = stats.isDirectory()
      ? "it is a folder. Name the disk images in it"
      : "it is not a plain file. Copy it to one";
  } catch (error) {
    fault = `${systemMessage(error)}. Check the path`;
  }
  throw invalidImage(`Cannot read "${path}": ${fault}.`);
}

// Unlinked at once, so that not even a killed process leaves it behind.
function openScratch(): number {
  const path = join(tmpdir(), `dos-oracle-${randomUUID()}`);
  const fd = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return fd;
}

function inTemporaryFolder<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const message = `Cannot unpack into ${tmpdir()}: ${systemMessage(error)}. Set TMPDIR to a folder with room.`;
    throw new OracleError("internal", message);
  }
}

function writeSparse(fd: number, chunk: Uint8Array, position: number): void {
  for (let done = 0; done < chunk.length;) {
    const part = chunk.subarray(done, done + HOLE.length);
    const isHole = HOLE.subarray(0, part.length).equals(part);
    done += isHole ? part.length : writeSync(fd, part, 0, part.length, position + done);
  }
}

function region(fd: number, start: number, size: number): BlockSource {
  return { size, read: (offset, length) => readAt(fd, start + offset, length) };
}

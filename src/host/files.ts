import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { OracleError, refusal, tooLarge } from "../contract/errors.js";
import { LIMITS, MIB } from "../contract/limits.js";
import { systemMessage } from "../support/system-error.js";

const CHUNK_BYTES = 64 * 1024;

/** Reads a file, or a pipe such as /dev/stdin, but never more of it than the limit. */
export function readHostFile(path: string, limit: number = LIMITS.fileBytes): Buffer {
  return onHost("read", path, () => {
    const stats = statSync(path);
    if (stats.isDirectory()) throw refusal(`"${path}" is a folder. Name a file in it.`);
    const bytes = stats.size > limit ? undefined : stats.isFile() ? readFileSync(path) : readPipe(path, limit);
    if (bytes) return bytes;
    throw tooLarge(`"${path}" is over the limit of ${mebibytes(limit)}. Use a smaller file.`);
  });
}

/** Runs a file operation, and turns a system error into an `OracleError` that names the path. */
export function onHost<Result>(verb: "read" | "write", path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof OracleError) throw error;
    throw refusal(`Cannot ${verb} "${path}": ${systemMessage(error)}. Check the path.`);
  }
}

/** Counts the files of a folder or tar as they are listed, so that one over a limit is refused before it is read. */
export function createTally(what: string): (bytes: number, added?: number) => void {
  let files = 0;
  let total = 0;
  return (bytes, added = 1) => {
    files += added;
    total += bytes;
    if (files <= LIMITS.files && total <= LIMITS.fileBytes) return;
    const limit = files > LIMITS.files ? `${LIMITS.files} files` : `${mebibytes(LIMITS.fileBytes)} of files`;
    throw tooLarge(`${what} holds more than the limit of ${limit}. Leave some out.`);
  };
}

export function mebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

function readPipe(path: string, limit: number): Buffer | undefined {
  const fd = openSync(path, "r");
  try {
    const chunks: Buffer[] = [];
    for (let total = 0; total <= limit;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(fd, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      total += length;
    }
    return undefined;
  } finally {
    closeSync(fd);
  }
}

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { writeFileAtomic } from "../../support/atomic.js";
import { attempt } from "../../support/attempt.js";

const MAGIC = "dos-oracle snapshot 1\n";
const CHECK_BYTES = 20;
const MAX_BYTES = 256 * 1024 * 1024;

/**
 * Snapshots on disk: a line that names the format, a checksum, and V8's serialisation. It is only a cache, so every
 * fault in it, or in writing it, is a miss.
 */
export class SnapshotFiles<Snapshot> {
  readonly #folder: string;
  readonly #maxBytes: number;

  constructor(folder: string, maxBytes = MAX_BYTES) {
    this.#folder = folder;
    this.#maxBytes = maxBytes;
  }

  read(key: string): Snapshot | undefined {
    const path = this.#path(key);
    // To throw costs more than to look.
    const file = existsSync(path) ? attempt(() => readFileSync(path)) : undefined;
    const body = file?.subarray(MAGIC.length + CHECK_BYTES);
    if (!file || !body || !headerOf(key, body).equals(file.subarray(0, MAGIC.length + CHECK_BYTES))) return undefined;
    attempt(() => utimesSync(path, new Date(), new Date()));
    return attempt(() => deserialize(body) as Snapshot);
  }

  write(key: string, snapshot: Snapshot): void {
    attempt(() => {
      writeFileAtomic(this.#path(key), fileOf(key, snapshot));
      this.#trim();
    });
  }

  /** For many small values. A reader may meet half a file, which is a miss like any other damage. */
  writeInPlace(key: string, snapshot: Snapshot, { trim }: { trim: boolean }): void {
    attempt(() => {
      if (!existsSync(this.#folder)) mkdirSync(this.#folder, { recursive: true });
      writeFileSync(this.#path(key), fileOf(key, snapshot));
      if (trim) this.#trim();
    });
  }

  /** Drops those that were used longest ago. */
  #trim(): void {
    const files = readdirSync(this.#folder).flatMap((name) => {
      const path = join(this.#folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, bytes: stats.size, used: stats.mtimeMs }] : [];
    });
    let total = 0;
    for (const { path, bytes } of files.sort((a, b) => b.used - a.used)) {
      total += bytes;
      if (total > this.#maxBytes) rmSync(path, { force: true });
    }
  }

  #path(key: string): string {
    return join(this.#folder, `${key}.snapshot`);
  }
}

function fileOf(key: string, snapshot: unknown): Buffer {
  const body = serialize(snapshot);
  return Buffer.concat([headerOf(key, body), body]);
}

/** The key is checked too, so a file under another's name is a miss. SHA-1 is enough for damage, and quick. */
function headerOf(key: string, body: Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(MAGIC), createHash("sha1").update(key).update(body).digest()]);
}

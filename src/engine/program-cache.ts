import { join } from "node:path";
import type { RunCache } from "../assembler/cached.js";
import type { NasmRun } from "../assembler/nasm.js";
import { sha256 } from "../support/hash.js";
import { buildId } from "./build-id.js";
import { SnapshotFiles } from "./snapshots/snapshot-files.js";

/** Several thousand probes. */
const MAX_BYTES = 16 * 1024 * 1024;
/** A trim reads the whole folder, so only one write in 256 has one: that of a name which starts like this. */
const TRIMS = "00";

/** What NASM made of each source, on disk, so that every worker and every later process has it. */
export function programCache(cache: string): RunCache {
  const files = new SnapshotFiles<NasmRun>(join(cache, "programs"), MAX_BYTES);
  const build = buildId();
  return {
    read: (key) => files.read(sha256(build + key)),
    write(key, run) {
      const name = sha256(build + key);
      files.writeInPlace(name, run, { trim: name.startsWith(TRIMS) });
    },
  };
}

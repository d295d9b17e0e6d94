import { createHash } from "node:crypto";
import { nasmFlags, type Nasm, type NasmRun } from "./nasm.js";

/** Where runs are kept. It may forget any, at any time. */
export interface RunCache {
  read(key: string): NasmRun | undefined;
  write(key: string, run: NasmRun): void;
}

const MAX_KEPT_BYTES = 256 * 1024;

/** NASM sees nothing but its flags and the files, the kit among them, so they are the key. */
export function cachedNasm(nasm: Nasm, cache: RunCache): Nasm {
  return {
    ...nasm,
    async run(files, options = {}) {
      const key = keyOf([nasm.name, ...nasmFlags(options)], files);
      const kept = cache.read(key);
      if (kept) return kept;
      const run = await nasm.run(files, options);
      if (run.fault === undefined && sizeOf(run) <= MAX_KEPT_BYTES) cache.write(key, run);
      return run;
    },
  };
}

function keyOf(command: string[], files: Map<string, Uint8Array>): string {
  const sizes = [...files].map(([name, { length }]) => [name, length]);
  const hash = createHash("sha256").update(JSON.stringify([command, sizes]));
  for (const bytes of files.values()) hash.update(bytes);
  return hash.digest("hex");
}

function sizeOf({ output, listing, map, printed }: NasmRun): number {
  return [output, listing, map, printed].reduce((total, bytes) => total + (bytes?.length ?? 0), 0);
}

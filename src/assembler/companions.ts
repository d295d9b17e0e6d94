import { readFileSync } from "node:fs";
import { packagePath } from "../support/paths.js";
import type { SourceFiles } from "./files.js";
import { sourceText } from "./text.js";

const COMPANIONS = /\bkit\/[a-z]+\.inc\b/g;
/**
 * The files of `probes/kit/` that any source can include. A recording has the hash of what they assemble to, so a
 * released one is never edited: a new version takes a new name.
 */
const NAMES = new Set(
  ["character", "country", "driver", "logger", "orders", "ramdisk", "utility"].map((name) => `kit/${name}.inc`),
);

const loaded = new Map<string, string>();

/** Those that these files name, and that those name in turn. */
export function companionsOf(files: SourceFiles): SourceFiles {
  const found = new Map<string, string>();
  const search = (text: string): void => {
    for (const [name] of text.matchAll(COMPANIONS)) {
      if (!NAMES.has(name) || found.has(name)) continue;
      found.set(name, load(name));
      search(load(name));
    }
  };
  for (const content of files.values()) if (typeof content === "string") search(content);
  return found;
}

function load(name: string): string {
  if (!loaded.has(name)) loaded.set(name, sourceText(readFileSync(packagePath("probes", name), "utf8")));
  return loaded.get(name)!;
}

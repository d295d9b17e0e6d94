import { contentLength, type Content } from "./content.js";
import { checkLimit } from "./errors.js";
import { DEBUG_LIMITS } from "./debug-options.js";

const SEGMENT = /@(?:0x)?([\da-f]{1,4})h?$/i;

/** A name in `symbols` may end in the segment at which its code runs: `kernel.map@0060`. */
export function splitSegment(given: string): { name: string; segment?: number } {
  const digits = SEGMENT.exec(given)?.[1];
  return digits ? { name: given.replace(SEGMENT, ""), segment: Number.parseInt(digits, 16) } : { name: given };
}

/** A map and its binary have this in common: `out/kernel.map@0060` and `KERNEL.SYS`. */
export function stemOf(path: string): string {
  return path
    .split(/[\\/:]/)
    .at(-1)!
    .replace(/\.[^.]*$/, "")
    .toUpperCase();
}

export function checkSymbolFiles(files: Record<string, Content>): void {
  const contents = Object.values(files);
  checkLimit('"symbols"', contents.length, "files", DEBUG_LIMITS.symbolFiles, "Give fewer.");
  const bytes = contents.reduce((sum: number, content) => sum + contentLength(content), 0);
  checkLimit('"symbols"', bytes, "bytes", DEBUG_LIMITS.symbolBytes, "Give maps in place of listings.");
}

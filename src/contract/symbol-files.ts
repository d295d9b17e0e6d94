import type { Content } from "./content.js";
import { OracleError } from "./errors.js";
import { DEBUG_LIMITS } from "./debug-options.js";

const SEGMENT = /@(?:0x)?([\da-f]{1,4})h?$/i;

/** A name in `symbols` may end in the segment at which its code runs: `kernel.map@0060`. */
export function splitSegment(given: string): { name: string; segment?: number } {
  const digits = SEGMENT.exec(given)?.[1];
  return digits ? { name: given.replace(SEGMENT, ""), segment: Number.parseInt(digits, 16) } : { name: given };
}

export function checkSymbolFiles(files: Record<string, Content>): void {
  const contents = Object.values(files);
  if (contents.length > DEBUG_LIMITS.symbolFiles) {
    const message = `"symbols" has ${contents.length} files, over the limit of ${DEBUG_LIMITS.symbolFiles}. Give fewer.`;
    throw new OracleError("too-large", message);
  }
  const sizeOf = (content: Content): number =>
    typeof content === "string" ? content.length : Buffer.byteLength(content.base64, "base64");
  const bytes = contents.reduce((sum: number, content) => sum + sizeOf(content), 0);
  if (bytes <= DEBUG_LIMITS.symbolBytes) return;
  const message = `"symbols" has ${bytes} bytes, over the limit of ${DEBUG_LIMITS.symbolBytes}. Give maps in place of listings.`;
  throw new OracleError("too-large", message);
}

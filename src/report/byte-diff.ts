import { firstDifferentByte } from "../compare/differences.js";
import { asBuffer } from "../support/text.js";
import { diffLineLists } from "./line-diff.js";
import { showOutput } from "./output-text.js";

const DUMP_BYTES = 16;

/** Compares what a guest wrote, as the lines that a recording would show. */
export function diffBytes(title: string, a: Uint8Array, b: Uint8Array): Iterable<string> {
  return Buffer.compare(a, b) === 0 ? [] : diffLineLists(title, linesOf(a), linesOf(b));
}

/** A file that one side may lack. A binary one is shown at its first difference. */
export function diffFile(title: string, a: Uint8Array | undefined, b: Uint8Array | undefined): Iterable<string> {
  const size = (file: Uint8Array | undefined): string => (file ? `${file.length} bytes` : "no such file");
  if (!a || !b) return [`@@ ${title} @@`, `-${size(a)}`, `+${size(b)}`];
  if (!a.includes(0) && !b.includes(0)) return diffBytes(title, a, b);
  const offset = firstDifferentByte([a, b]);
  const dump = (file: Uint8Array): string => {
    const hex = asBuffer(file)
      .toString("hex", offset, offset + DUMP_BYTES)
      .toUpperCase();
    return `${hex.match(/../g)?.join(" ") ?? "the end"} (of ${size(file)})`;
  };
  return [`@@ ${title}, from offset ${offset.toString(16).toUpperCase()}h @@`, `-${dump(a)}`, `+${dump(b)}`];
}

function linesOf(bytes: Uint8Array): string[] {
  return showOutput(asBuffer(bytes)).split("\n").slice(0, -1);
}

import type { Diagnostic } from "../contract/errors.js";
import { CTRL_Z, LINE_END } from "../support/text-file.js";
import { decodeCp437, tryCp437 } from "../support/text.js";
import { MAX_NESTING } from "./nasm.js";

const STRING = String.raw`"[^"\n]*"|'[^'\n]*'|\x60(?:[^\x60\\\n]|\\.)*\x60`;
/** A comment, a string that names a file, or any other string: each hides the other two inside it. */
const TOKEN = new RegExp(String.raw`(;[^\n]*)|(%include|\bincbin)[ \t]*(${STRING})|${STRING}`, "gi");

const LONG_LINE = new RegExp(`^.{${MAX_NESTING}}`, "m");

export interface Reference {
  directive: "%include" | "incbin";
  name: string;
}

/** One spelling of a source: with no byte order mark, with LF line ends, and up to its first Ctrl-Z. */
export function sourceText(text: string): string {
  return text
    .split(CTRL_Z, 1)[0]!
    .replace(/^\uFEFF/, "")
    .replace(LINE_END, "\n")
    .normalize();
}

/** An error for each line whose parentheses nest too deep. NASM would overflow the stack, on some hosts only. */
function nestingFaults(file: string, text: string): Diagnostic[] {
  if (!LONG_LINE.test(text)) return [];
  return text.split("\n").flatMap((line, index): Diagnostic[] => {
    let depth = 0;
    for (const character of line.replace(TOKEN, "")) {
      if (character === ")") depth -= 1;
      if (character !== "(" || ++depth <= MAX_NESTING) continue;
      const message = `parentheses nest over the limit of ${MAX_NESTING} deep. Name a part of the expression with equ`;
      return [{ severity: "error", file, line: index + 1, message }];
    }
    return [];
  });
}

/** The files that a source names outright, and not through a macro. */
export function references(text: string): Reference[] {
  return [...text.matchAll(TOKEN)].flatMap(([, , directive, quoted]) =>
    directive ? [{ directive: directive.toLowerCase() as Reference["directive"], name: quoted!.slice(1, -1) }] : [],
  );
}

/** The bytes for NASM: code page 437 with CRLF, so that a string prints in DOS as it reads here. */
export function encodeSource(file: string, text: string): { bytes: Buffer; faults: Diagnostic[] } {
  const plain = text.replace(TOKEN, (token, comment?: string, directive?: string) => {
    if (comment) return comment.replace(/[^\0-\x7f]/g, "?");
    // A file's name stays UTF-8, as its file system has it.
    return directive ? decodeCp437(Buffer.from(token)) : token;
  });
  const bytes = tryCp437(plain.replaceAll("\n", "\r\n"));
  if (bytes) return { bytes, faults: nestingFaults(file, text) };
  const isLacking = memoise((character) => !tryCp437(character));
  const faults = plain.split("\n").flatMap((line, index): Diagnostic[] => {
    const lacking = [...line].find(isLacking);
    if (!lacking) return [];
    const message = `code page 437 has no "${lacking}". Replace it, or give its bytes as numbers`;
    return [{ severity: "error", file, line: index + 1, message }];
  });
  return { bytes: Buffer.alloc(0), faults };
}

function memoise(test: (key: string) => boolean): (key: string) => boolean {
  const known = new Map<string, boolean>();
  return (key) => known.get(key) ?? known.set(key, test(key)).get(key)!;
}

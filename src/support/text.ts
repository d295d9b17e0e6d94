import { isAscii } from "node:buffer";
import { createRequire } from "node:module";
import type iconvLite from "iconv-lite";
import { refusal } from "../contract/errors.js";
import type { Content } from "../contract/request.js";

// Loaded on first use: most text is ASCII, and the code page tables slow a short command's start.
export const iconv = (): typeof iconvLite => createRequire(import.meta.url)("iconv-lite") as typeof iconvLite;

/** A view of the same memory, with Buffer's methods. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** ASCII below 80h, control characters included, and code page 437 above. */
export function decodeCp437(bytes: Uint8Array): string {
  return isAscii(bytes) ? asBuffer(bytes).toString("latin1") : iconv().decode(asBuffer(bytes), "cp437");
}

/** What a guest printed, as a transcript gives it. */
export function decodeOutput(bytes: Uint8Array): string {
  return decodeCp437(bytes).replaceAll("\r\n", "\n");
}

/** Undefined if the text has a character that the code page lacks. */
export function tryCp437(text: string): Buffer | undefined {
  if (Buffer.byteLength(text) === text.length) return Buffer.from(text, "latin1");
  const composed = text.normalize();
  const bytes = iconv().encode(composed, "cp437");
  return decodeCp437(bytes) === composed ? bytes : undefined;
}

/** Refuses a character that the code page lacks; `what` names the text in that error. */
export function encodeCp437(text: string, what: string): Buffer {
  const bytes = tryCp437(text);
  if (bytes) return bytes;
  const lost = [...new Set(text.normalize())].find((character) => !tryCp437(character));
  throw refusal(`${what} has "${lost}", which code page 437 lacks. Replace it.`);
}

/** Text becomes code page 437 with CRLF and no byte order mark; `{ base64 }` stays as it is. */
export function contentBytes(content: Content, what: string): Buffer {
  if (typeof content !== "string") return Buffer.from(content.base64, "base64");
  return encodeCp437(content.replace(/^\uFEFF/, "").replace(/\r?\n/g, "\r\n"), what);
}

/** Such as "1 case" or "2 cases". */
export function counted(count: number | "No", noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

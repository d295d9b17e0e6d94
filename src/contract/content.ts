import * as z from "zod";

const BASE64_CHUNK = 256 * 1024;
const MAX_REMEMBERED = 4 * 1024 * 1024;

/** The last valid text of a floppy's size: call after call brings the same one. */
let lastImage = "";

export const base64Schema = z.string().refine(isBase64, "is not base64").meta({ contentEncoding: "base64" });

export const contentSchema = z.union([z.string(), z.strictObject({ base64: base64Schema })], {
  error: 'must be a string (text) or { "base64": "..." } (exact bytes)',
});

/** A name that iconv-lite knows, such as "cp437". */
export const encodingSchema = z.string().min(1).max(40);

/** Files by name. */
export const contentsSchema = z.record(z.string(), contentSchema);

const sourceFileSchema = z.strictObject({ source: z.string(), includes: contentsSchema.optional() });

export const fileContentSchema = z.union([...contentSchema.options, sourceFileSchema], {
  error: 'must be a string (text), { "base64": "..." } (exact bytes) or { "source": "..." } (NASM source)',
});

/** The files of a disk, by path. */
export const fileContentsSchema = z.record(z.string(), fileContentSchema);

/** Text, stored as code page 437 with CRLF, or exact bytes. */
export type Content = z.infer<typeof contentSchema>;
/** NASM source, which is assembled and then stored. */
export type SourceFile = z.infer<typeof sourceFileSchema>;
export type FileContent = Content | SourceFile;

export function isSourceFile(content: FileContent): content is SourceFile {
  return typeof content === "object" && "source" in content;
}

/** Counts the bytes, or the characters of a text before its line ends become CRLF. */
export function contentLength(content: Content): number {
  return typeof content === "string" ? content.length : Buffer.byteLength(content.base64, "base64");
}

/** The decoder passes over what is not base64, so its count tells. That is ten times as fast as a pattern. */
function isBase64(text: string): boolean {
  if (text === lastImage) return true;
  const digits = text.length - (text.endsWith("==") ? 2 : text.endsWith("=") ? 1 : 0);
  if (text.length % 4 === 1) return false;
  const inWholeGroups = digits - (digits % 4);
  const scratch = Buffer.allocUnsafe(Math.min(inWholeGroups, BASE64_CHUNK));
  for (let at = 0; at < inWholeGroups; at += BASE64_CHUNK) {
    const chunk = text.slice(at, Math.min(at + BASE64_CHUNK, inWholeGroups));
    // The decoder also takes the URL alphabet, and the low byte of a wider character.
    if (chunk.includes("-") || chunk.includes("_") || Buffer.byteLength(chunk) !== chunk.length) return false;
    if (scratch.write(chunk, "base64") !== (chunk.length / 4) * 3) return false;
  }
  if (!/^[A-Za-z0-9+/]*$/.test(text.slice(inWholeGroups, digits))) return false;
  if (text.length > BASE64_CHUNK && text.length <= MAX_REMEMBERED) lastImage = text;
  return true;
}

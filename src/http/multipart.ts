import { isUtf8 } from "node:buffer";
import { MIMEType } from "node:util";
import { Busboy } from "@fastify/busboy";
import { OracleError, refusal, tooLarge } from "../contract/errors.js";
import { asBuffer } from "../support/text.js";
import type { Part } from "./form-fields.js";

/** More than a request within the other limits has. */
const MAX_PARTS = 10_000;
const BLANKS = [0x20, 0x09];

/** The parts of a multipart/form-data body, in order, each with its field's name. */
export async function splitForm(body: Uint8Array, contentType: string): Promise<[name: string, part: Part][]> {
  try {
    const { count, unpadded } = scanParts(asBuffer(body), contentType);
    const parts = await parse(unpadded, contentType);
    // The parser passes over a part whose headers it cannot read, and the request would run without it.
    if (parts.length === count) return parts;
  } catch (error) {
    if (error instanceof OracleError) throw error;
  }
  throw refusal("The body is not a multipart form. Let the client write Content-Type and its boundary itself.");
}

/**
 * Counts the parts, or gives -1 for a form that never ends. It also drops the blanks that RFC 2046 allows after a
 * boundary, which the parser does not take.
 */
function scanParts(body: Buffer, contentType: string): { count: number; unpadded: Buffer } {
  const delimiter = Buffer.from(`\r\n--${new MIMEType(contentType).params.get("boundary") ?? ""}`, "latin1");
  // The first needs no line end before it.
  const first = delimiter.subarray(2);
  const pieces: Buffer[] = [];
  let [count, kept] = [0, 0];
  let at = body.subarray(0, first.length).equals(first) ? -2 : body.indexOf(delimiter);
  for (; at !== -1; at = body.indexOf(delimiter, at)) {
    at += delimiter.length;
    if (body.toString("latin1", at, at + 2) === "--") {
      return { count, unpadded: kept === 0 ? body : Buffer.concat([...pieces, body.subarray(kept)]) };
    }
    if (++count > MAX_PARTS) {
      throw tooLarge(`The form has over ${MAX_PARTS} parts. Send the files as a tar, in "overlay".`);
    }
    if (!BLANKS.includes(body[at]!)) continue;
    pieces.push(body.subarray(kept, at));
    while (BLANKS.includes(body[at]!)) at++;
    kept = at;
  }
  return { count: -1, unpadded: body };
}

async function parse(body: Buffer, contentType: string): Promise<[string, Part][]> {
  const found: { name?: string; filename?: string; encoding: string; chunks: Buffer[] }[] = [];
  await new Promise((resolve, reject) => {
    // Every part is read as bytes, so that none is cut at the parser's limit for text.
    new Busboy({ headers: { "content-type": contentType }, preservePath: true, isPartAFile: () => true })
      .on("file", (name, stream, filename, encoding) => {
        const chunks: Buffer[] = [];
        found.push({ name, filename, encoding, chunks });
        stream.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", reject);
      })
      .on("finish", () => resolve(undefined))
      .on("error", reject)
      .end(body);
  });
  return found.map(({ name = "", filename, encoding, chunks }) => {
    const sent = Buffer.concat(chunks);
    const bytes = encoding === "base64" ? Buffer.from(sent.toString("latin1"), "base64") : sent;
    if (filename !== undefined) return [name, { filename, bytes }];
    if (isUtf8(bytes)) return [name, new TextDecoder().decode(bytes)];
    const message = `The field "${name}" is not UTF-8 text. Send it as an upload (-F ${name}=@FILE), and name its "encoding".`;
    throw refusal(message);
  });
}

import { OracleError, refusal } from "../contract/errors.js";
import { asBuffer, iconv } from "./text.js";

export const CTRL_Z = "\x1a";
/** A file with CRLF that was converted to CRLF again has CR CR LF. */
export const LINE_END = /\r?\r\n|[\r\n]/g;

const UTF_8 = "utf-8";
const BYTE_ORDER_MARKS = { [UTF_8]: "efbbbf", "utf-16le": "fffe", "utf-16be": "feff" };

/** A file whose bytes are not text in the encoding that it was read with. */
export class EncodingError extends OracleError {
  constructor(file: string, line: number, encoding: string, advice: string) {
    super("invalid-request", `Line ${line} of ${file} is not ${encoding.toUpperCase()} text. ${advice}`);
  }
}

/** The encoding that a byte order mark names. */
export function markedEncoding(bytes: Uint8Array): string | undefined {
  const start = asBuffer(bytes).toString("hex", 0, 3);
  return Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => start.startsWith(mark))?.[0];
}

/**
 * The one reader of text files. A byte order mark names the encoding, else `declared` does, else it is UTF-8.
 * The text ends at the first Ctrl-Z, as in DOS. `rest` is from there on, and may be any bytes.
 */
export function splitText(
  saved: Uint8Array,
  file: string,
  declared?: string,
  advice?: string,
): { text: string; rest: Buffer } {
  const bytes = asBuffer(saved);
  const marked = markedEncoding(bytes);
  const encoding = marked ?? declared ?? UTF_8;
  const { decode, encode } = codecOf(encoding);
  const text = decode(bytes).split(CTRL_Z, 1)[0]!;
  // A decoder replaces what it cannot read, so the bytes fit only if they come back.
  const again = encode(text);
  const rest = bytes.subarray(again.length);
  const isWhole = rest.length === 0 || rest.subarray(0, 2).includes(CTRL_Z);
  // UTF-16 with no mark is valid UTF-8, but for its zeros.
  const hasZero = (marked ?? declared) === undefined && again.includes(0);
  if (isWhole && !hasZero && again.equals(bytes.subarray(0, again.length))) {
    return { text: text.replace(/^\uFEFF/, ""), rest };
  }
  const misfit = again.findIndex((byte, at) => byte !== bytes[at] || (hasZero && byte === 0));
  const line = decode(bytes.subarray(0, misfit < 0 ? again.length : misfit)).split(LINE_END).length;
  throw new EncodingError(
    file,
    line,
    encoding,
    marked
      ? "Its byte order mark says that it is. Save it again."
      : (advice ?? declare(hasZero ? "utf-16le" : "cp437")),
  );
}

/** A source or another text of the user's, in the encoding that the user may have declared. */
export function decodeText(saved: Uint8Array, file: string, declared?: string): string {
  return splitText(saved, file, declared).text;
}

/** JSON, Markdown or a recording, for which no encoding can be declared. */
export function decodeUnicode(saved: Uint8Array, file: string): string {
  return splitText(saved, file, undefined, "Save it as UTF-8.").text;
}

/** For a text of which only the ASCII counts, such as a listing. Bytes that do not fit become U+FFFD. */
export function decodeLossy(saved: Uint8Array): string {
  return new TextDecoder(markedEncoding(saved)).decode(saved).split(CTRL_Z, 1)[0]!.replaceAll("\r\n", "\n");
}

function declare(example: string): string {
  return `Save it as UTF-8, or name its encoding, as in --encoding ${example} or "encoding": "${example}".`;
}

function codecOf(encoding: string): { decode(bytes: Buffer): string; encode(text: string): Buffer } {
  // Loading iconv would slow every short command's start.
  if (encoding === UTF_8) return { decode: (bytes) => bytes.toString(), encode: (text) => Buffer.from(text) };
  if (iconv().encodingExists(encoding)) {
    return {
      decode: (bytes) => iconv().decode(bytes, encoding, { stripBOM: false }),
      encode: (text) => iconv().encode(text, encoding),
    };
  }
  const message = `There is no encoding ${JSON.stringify(encoding)}. Give one such as cp437, cp850, windows-1252 or utf-16le.`;
  throw refusal(message);
}

import { OracleError } from "../contract/errors.js";
import { CTRL_Z, lackingInCp437, splitSaved, tryCp437, type SavedText } from "../support/saved-text.js";
import { readSource } from "../support/source-text.js";
import { asBuffer } from "../support/text.js";

const BATCH_NAME = /\.BAT$/i;
/** Lines that DOS never prints or acts on. A batch file's plain REM is one of them only while echo is off. */
const CONFIG_COMMENT = /^\s*(;|::|@?\s*rem\b)/i;
const BATCH_COMMENT = /^\s*(::|@\s*rem\b)/i;
const REM = /^\s*rem\b/i;
const ECHO_SWITCH = /^\s*@?\s*echo\s+(on|off)\s*$/i;

/**
 * A text file however an editor saved it, as DOS wants it: code page 437 with CRLF, and no byte order mark or Ctrl-Z.
 * A character that the code page lacks is refused, except in a comment. `name` is the file's, for that error.
 */
export function dosText(saved: Uint8Array, name = "the text"): Buffer {
  const { text, isUtf8 } = splitSaved(asBuffer(saved));
  if (isUtf8) refuseLacking(name, text.toString(), (line) => CONFIG_COMMENT.test(line));
  return dosTextKeepingUtf8(saved);
}

/** The same, but a line with such a character keeps its UTF-8 bytes. */
export function dosTextKeepingUtf8(saved: Uint8Array): Buffer {
  const { text, isUtf8 } = splitSaved(asBuffer(saved));
  return withCrlf(isUtf8 ? toCp437(text) : text);
}

/** NASM source as its author saw it, with LF: the assembler does its own encoding. */
export function authorsText(saved: Uint8Array): string {
  return readSource(asBuffer(saved)).replaceAll("\r\n", "\n");
}

/** The bytes that a host file has on C:. Shells misread a batch file without CRLF; all else stays byte for byte. */
export function bytesForDos(dosName: string, bytes: Uint8Array): Uint8Array {
  if (!BATCH_NAME.test(dosName)) return bytes;
  const saved = splitSaved(asBuffer(bytes));
  return carriesBinary(saved) ? bytes : batchFile(saved);
}

/**
 * For a batch file that is about to be the question. One that only lies on the disk, or that has been recorded,
 * keeps the UTF-8 bytes of such a line, as it did in 0.1.0.
 */
export function refuseUnprintableBatch(dosName: string, bytes: Uint8Array): void {
  if (!BATCH_NAME.test(dosName)) return;
  const saved = splitSaved(asBuffer(bytes));
  if (saved.isUtf8 && !carriesBinary(saved)) refuseLacking(dosName, saved.text.toString(), batchComments());
}

/** The shell itself stops at a Ctrl-Z, so what follows one is kept: it is part of the request's hash. */
function batchFile({ text, rest, isUtf8 }: SavedText): Buffer {
  const convert = (bytes: Buffer): Buffer => withCrlf(isUtf8 ? toCp437(bytes) : bytes);
  if (rest.includes(0)) return Buffer.concat([convert(text), rest]);
  let end = rest.length;
  while (rest[end - 1] === CTRL_Z.charCodeAt(0)) end -= 1;
  return convert(Buffer.concat([text, rest.subarray(0, end)]));
}

/** Some batch files carry a program or other data. Zeros that only pad the file after a Ctrl-Z are neither. */
function carriesBinary({ text, rest }: SavedText): boolean {
  return text.includes(0) || (rest.includes(0) && rest.some((byte) => byte !== 0 && byte !== CTRL_Z.charCodeAt(0)));
}

/** Gives a test that is to be called with each line in turn. */
function batchComments(): (line: string) => boolean {
  let isEchoOff = false;
  return (line) => {
    const state = ECHO_SWITCH.exec(line)?.[1];
    if (state) isEchoOff = state.toLowerCase() === "off";
    return BATCH_COMMENT.test(line) || (isEchoOff && REM.test(line));
  };
}

function refuseLacking(name: string, text: string, isComment: (line: string) => boolean): void {
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const lacking = isComment(line) ? undefined : lackingInCp437(line);
    if (lacking === undefined) continue;
    const message = `Line ${index + 1} of ${name} has "${lacking}", which code page 437 lacks. Replace it.`;
    throw new OracleError("invalid-request", message);
  }
}

/** A line that the code page cannot hold keeps its UTF-8 bytes. */
function toCp437(utf8: Buffer): Buffer {
  const lines = utf8.toString().split(/^/m);
  return Buffer.concat(lines.map((line) => tryCp437(line) ?? Buffer.from(line)));
}

/** CR alone ends a line only in a file that has no LF, as old Macs wrote them. */
function withCrlf(bytes: Buffer): Buffer {
  const text = bytes.toString("latin1");
  return Buffer.from(text.replace(text.includes("\n") ? /\r?\n/g : /\r/g, "\r\n"), "latin1");
}

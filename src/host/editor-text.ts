import { refusal } from "../contract/errors.js";
import { CTRL_Z, decodeText, markedEncoding, splitText } from "../support/text-file.js";
import { asBuffer, tryCp437 } from "../support/text.js";

const BATCH_NAME = /\.BAT$/i;
/** Lines that DOS never prints or acts on. A batch file's plain REM is one of them only while echo is off. */
const CONFIG_COMMENT = /^\s*(;|::|@?\s*rem\b)/i;
const BATCH_COMMENT = /^\s*(::|@\s*rem\b)/i;
const REM = /^\s*rem\b/i;
const ECHO_SWITCH = /^\s*@?\s*echo\s+(on|off)\s*$/i;
const PADDING = new RegExp(`^[${CTRL_Z}\0]*$`);

/**
 * A text file as DOS wants it: code page 437 with CRLF, and no byte order mark or Ctrl-Z. A character that the code
 * page lacks is refused, except in a comment.
 */
export function dosText(saved: Uint8Array, file: string, encoding?: string): Buffer {
  return withCrlf(toCp437(decodeText(saved, file, encoding), file, (line) => CONFIG_COMMENT.test(line)));
}

/** The bytes on C: of the program that a request runs. A batch file is read as text, and keeps any data after its Ctrl-Z. */
export function programBytes(file: string, saved: Uint8Array, encoding?: string): Uint8Array {
  if (!BATCH_NAME.test(file)) return saved;
  const { text, rest } = splitText(saved, file, encoding);
  return withCrlf(Buffer.concat([toCp437(text, file, batchComments()), rest]));
}

/** The bytes on C: of a file that is copied there: its own, unless it is a batch file. */
export function bytesForDos(dosName: string, bytes: Uint8Array): Uint8Array {
  return BATCH_NAME.test(dosName) ? copiedText(dosName, bytes) : bytes;
}

/** DOS misreads lines without CRLF, and any file with a byte order mark. With no mark, nothing is decoded. */
export function copiedText(file: string, bytes: Uint8Array): Buffer {
  return withCrlf(markedEncoding(bytes) ? toCp437(decodeText(bytes, file), file, batchComments()) : asBuffer(bytes));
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

/** A comment that the code page cannot hold is given as UTF-8. */
function toCp437(text: string, file: string, isComment: (line: string) => boolean): Buffer {
  const encode = (line: string, index: number): Buffer => {
    const mayHoldAnything = isComment(line);
    const bytes = tryCp437(line);
    if (bytes || mayHoldAnything) return bytes ?? Buffer.from(line);
    const lacking = [...new Set(line.normalize())].find((character) => !tryCp437(character));
    throw refusal(`Line ${index + 1} of ${file} has "${lacking}", which code page 437 lacks. Replace it.`);
  };
  return tryCp437(text) ?? Buffer.concat(text.split(/(?<=\n|\r(?!\n))/).map(encode));
}

/** Drops a final Ctrl-Z too. A file with a zero byte carries data, and stays as it is. */
function withCrlf(bytes: Buffer): Buffer {
  const whole = bytes.toString("latin1");
  const beforeEnd = whole.split(CTRL_Z, 1)[0]!;
  const text = PADDING.test(whole.slice(beforeEnd.length)) ? beforeEnd : whole;
  if (text.includes("\0")) return bytes;
  // CR alone ends a line only in a file that has no LF, as old Macs wrote them.
  return Buffer.from(text.replace(text.includes("\n") ? /\r?\n/g : /\r/g, "\r\n"), "latin1");
}

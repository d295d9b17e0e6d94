/** How releases 0.1.0 and 0.2.0 read text. They guessed its encoding. */
import { isAscii, isUtf8 } from "node:buffer";
import { CTRL_Z } from "../../support/text-file.js";
import { decodeCp437, tryCp437 } from "../../support/text.js";

export const UTF8_BOM = Buffer.from("\uFEFF");
/** Corners and lines of code page 437, such as ╔╗ and ─┐, that by chance are UTF-8 too. */
const BOX_PAIR = /[─┌][┤┐]|[╔╚╠═][╣╗╝]/g;
const IGNORED_BY_NASM = new RegExp(`;[^\\r\\n${CTRL_Z}]*|[ \\t\\r\\n\\0${CTRL_Z}]`, "g");

/** A file's whole text, with any Ctrl-Z and what follows it. */
export function guessText(saved: Buffer): string {
  const { text, rest, isUnicode } = split(saved);
  const whole = Buffer.concat([text, rest]);
  return isUnicode ? whole.toString() : decodeCp437(whole);
}

/** Blanks and comments after a source's Ctrl-Z counted in the hash, up to the padding at its end. */
export function oldSourceText(saved: string): string {
  const text = saved.split(CTRL_Z, 1)[0]!;
  const rest = saved.slice(text.length);
  let end = rest.replace(IGNORED_BY_NASM, "") === "" ? rest.length : 0;
  for (let index = end - 1; index >= 0 && `${CTRL_Z}\r\n\0`.includes(rest[index]!); index--) {
    if (rest[index] === CTRL_Z) end = index;
  }
  return (text.replace(/^\uFEFF/, "") + rest.slice(0, end)).replace(/\r\n?/g, "\n").normalize();
}

/** Every batch file was converted, whether it was run or copied. A line that code page 437 cannot hold stayed UTF-8. */
export function oldBytesForDos(name: string, saved: Buffer): Buffer {
  if (!/\.BAT$/i.test(name)) return saved;
  const { text, rest, isUnicode } = split(saved);
  const isPadding = (byte: number): boolean => byte === 0 || byte === CTRL_Z.charCodeAt(0);
  if (text.includes(0) || (rest.includes(0) && !rest.every(isPadding))) return saved;
  const convert = (bytes: Buffer): Buffer => {
    const lines = isUnicode ? bytes.toString().split(/^/m) : undefined;
    const dos = (lines ? Buffer.concat(lines.map((line) => tryCp437(line) ?? Buffer.from(line))) : bytes).toString(
      "latin1",
    );
    return Buffer.from(dos.replace(dos.includes("\n") ? /\r?\n/g : /\r/g, "\r\n"), "latin1");
  };
  if (rest.includes(0)) return Buffer.concat([convert(text), rest]);
  let end = rest.length;
  while (end > 0 && isPadding(rest[end - 1]!)) end -= 1;
  return convert(Buffer.concat([text, rest.subarray(0, end)]));
}

/** Gives UTF-8 or code page 437, with no byte order mark, parted at the first Ctrl-Z. */
function split(saved: Buffer): { text: Buffer; rest: Buffer; isUnicode: boolean } {
  const converted = fromUtf16(saved);
  const marked = converted ?? saved;
  const hasMark = marked.subarray(0, UTF8_BOM.length).equals(UTF8_BOM);
  const bytes = marked.subarray(hasMark ? UTF8_BOM.length : 0);
  const text = bytes.subarray(0, bytes.includes(CTRL_Z) ? bytes.indexOf(CTRL_Z) : undefined);
  const mayBeUtf8 =
    hasMark || converted !== undefined || !isAscii(Buffer.from(decodeCp437(text).replace(BOX_PAIR, "")));
  return { text, rest: bytes.subarray(text.length), isUnicode: mayBeUtf8 && isUtf8(text) };
}

/** UTF-16 was told by its mark, or by the zeros of two ASCII characters. It could end in a Ctrl-Z of one byte. */
function fromUtf16(saved: Buffer): Buffer | undefined {
  const start = saved.toString("latin1", 0, 4);
  const isLittleEndian = /^(\xff\xfe|([\t-\r -~]\0){2})/.test(start);
  if (!isLittleEndian && !/^(\xfe\xff|(\0[\t-\r -~]){2})/.test(start)) return undefined;
  const end = saved.length % 2 === 1 && saved.at(-1) === CTRL_Z.charCodeAt(0) ? CTRL_Z : "";
  const decoder = new TextDecoder(isLittleEndian ? "utf-16le" : "utf-16be", { ignoreBOM: true });
  return Buffer.from(decoder.decode(saved.subarray(0, saved.length - end.length)) + end);
}

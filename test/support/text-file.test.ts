import { expect, test } from "vitest";
import { decodeLossy, decodeText, decodeUnicode } from "../../src/support/text-file.js";

const TEXT = "one\r\nüber\r\n";
const bytes = (text: string) => Buffer.from(text, "latin1");
const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each<[string, Buffer, string?]>([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-8 with any bytes after a Ctrl-Z", Buffer.concat([Buffer.from(TEXT), bytes("\x1a\xff\0")])],
  ["UTF-16", utf16(`\uFEFF${TEXT}`)],
  ["UTF-16, big-endian, with a Ctrl-Z", utf16(`\uFEFF${TEXT}\x1a`).swap16()],
  ["UTF-16 with a Ctrl-Z of one byte", Buffer.concat([utf16(`\uFEFF${TEXT}`), bytes("\x1a")])],
  ["UTF-16 with a mark, whatever is declared", utf16(`\uFEFF${TEXT}`), "cp437"],
  ["UTF-16 that is declared", utf16(TEXT), "utf-16le"],
  ["code page 437 that is declared", bytes("one\r\n\x81ber\r\n\x1a"), "cp437"],
  ["Windows-1252 that is declared", bytes(TEXT), "windows-1252"],
])("%s is read", (_, saved, encoding) => {
  expect(decodeText(saved, "a.asm", encoding)).toBe(TEXT);
});

test.each<[string, Buffer, string, string?]>([
  ["code page 437", bytes("one\r\n\x81ber"), "Line 2 of a.asm is not UTF-8"],
  ["a stray byte after a true U+FFFD", bytes("\xef\xbf\xbd\rtwo\r; \x82"), "Line 3 of a.asm is not UTF-8"],
  ["a last character that is cut short", bytes("one\n\xef\xbf"), "Line 2 of a.asm is not UTF-8"],
  ["a byte that the declared encoding lacks", bytes("one\n\x81"), "Line 2 of a.asm is not ASCII", "ascii"],
])("%s is refused with the file, the line and the flag", (_, saved, fault, encoding) => {
  expect(() => decodeText(saved, "a.asm", encoding)).toThrow(
    `${fault} text. Save it as UTF-8, or name its encoding, as in --encoding cp437`,
  );
});

test("UTF-16 with no mark is refused with the flag that reads it", () => {
  expect(() => decodeText(utf16("one\ntwo"), "a.asm")).toThrow(/^Line 1 of a.asm is not UTF-8.* --encoding utf-16le/);
});

test("no flag is advised where it would not help", () => {
  expect(() => decodeText(Buffer.concat([utf16("\uFEFFa\nb"), bytes("c")]), "a.asm")).toThrow(
    "Line 2 of a.asm is not UTF-16LE text. Its byte order mark says that it is. Save it again.",
  );
  expect(() => decodeUnicode(bytes("\x82"), "oracle.json")).toThrow(/ is not UTF-8 text\. Save it as UTF-8\.$/);
});

test("bytes that are valid in two encodings are read in the one that is named", () => {
  expect([decodeText(bytes("\xc9\xbb"), "a"), decodeText(bytes("\xc9\xbb"), "a", "cp437")]).toEqual(["ɻ", "╔╗"]);
});

test.each(["dos", "constructor", "__proto__"])("the encoding %j is unknown", (encoding) => {
  expect(() => decodeText(bytes("ret"), "a.asm", encoding)).toThrow(`There is no encoding "${encoding}".`);
});

test("a listing is read whatever its comments hold", () => {
  expect(decodeLossy(bytes("start: ; \x82\r\n\x1a"))).toBe("start: ; \uFFFD\n");
  expect(decodeLossy(utf16("\uFEFFstart:"))).toBe("start:");
});

import { expect, test } from "vitest";
import { bytesForDos, dosText, programBytes } from "../../src/host/editor-text.js";

const DOS = Buffer.from("@echo off\r\necho \x81ber\r\n", "latin1");
const TEXT = "@echo off\necho über\n";

test.each<[string, Buffer, string?]>([
  ["code page 437 with CRLF", DOS, "cp437"],
  ["a final Ctrl-Z and padding", Buffer.concat([DOS, Buffer.from("\x1a\x1a\0")]), "cp437"],
  ["UTF-8 with LF", Buffer.from(TEXT)],
  ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}\x1a`, "utf16le")],
])("text saved as %s is the same batch file and the same CONFIG.SYS", (_, saved, encoding) => {
  expect(programBytes("GO.BAT", saved, encoding)).toEqual(DOS);
  expect(dosText(saved, "my.sys", encoding)).toEqual(DOS);
  expect(programBytes("GO.COM", saved, encoding)).toBe(saved);
  expect(bytesForDos("GO.TXT", saved)).toBe(saved);
});

test("a batch file that is only copied gets CRLF, and is decoded only if it has a byte order mark", () => {
  expect(bytesForDos("GO.BAT", DOS)).toEqual(DOS);
  expect(bytesForDos("GO.BAT", Buffer.from(`${TEXT}\x1a`))).toEqual(Buffer.from(TEXT.replaceAll("\n", "\r\n")));
  expect(bytesForDos("GO.BAT", Buffer.from(`\uFEFF${TEXT}`, "utf16le"))).toEqual(DOS);
});

test.each(["echo it’s", "rem it’s", "@echo off\necho on\nrem it’s"])(
  "a batch file that would print ’ is refused: %j",
  (text) => {
    expect(() => programBytes("GO.BAT", Buffer.from(text))).toThrow(
      `Line ${text.split("\n").length} of GO.BAT has "’", which code page 437 lacks. Replace it.`,
    );
  },
);

test.each([":: —", "@rem —", "@echo off\r\nrem —"])(
  "a comment that DOS never shows may hold any character: %j",
  (text) => {
    expect(programBytes("go.bat", Buffer.from(`${text}\necho ü`))).toEqual(
      Buffer.concat([Buffer.from(`${text}\r\necho `), Buffer.from([0x81])]),
    );
  },
);

test("CONFIG.SYS may hold any character in a comment, and nowhere else", () => {
  expect(dosText(Buffer.from("REM —\n; —\n"), "my.sys").toString()).toBe("REM —\r\n; —\r\n");
  expect(() => dosText(Buffer.from("FILES=9\nSET A=—"), "my.sys")).toThrow('Line 2 of my.sys has "—", which');
});

test("what follows a Ctrl-Z is not decoded, and stays in a batch file", () => {
  const rest = Buffer.from("\x1adata \xff", "latin1");
  const saved = Buffer.concat([Buffer.from(TEXT), rest]);
  expect(dosText(saved, "my.sys")).toEqual(DOS);
  expect(programBytes("GO.BAT", saved)).toEqual(Buffer.concat([DOS, rest]));
});

test("a batch file that carries binary data stays byte for byte", () => {
  const saved = Buffer.from("goto end\r\n\0\n\x1a");
  expect(programBytes("GO.BAT", saved, "cp437")).toEqual(saved);
  expect(bytesForDos("GO.BAT", saved)).toEqual(saved);
});

test("CR alone ends the lines of a batch file that has no LF", () => {
  expect(bytesForDos("GO.BAT", Buffer.from("a\rb\r"))).toEqual(Buffer.from("a\r\nb\r\n"));
  expect(bytesForDos("GO.BAT", Buffer.from("a\rb\n"))).toEqual(Buffer.from("a\rb\r\n"));
});

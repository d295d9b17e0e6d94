import { expect, test } from "vitest";
import { authorsText, bytesForDos, dosText, refuseUnprintableBatch } from "../../src/host/editor-text.js";

const DOS = Buffer.from("@echo off\r\necho \x81ber\r\n", "latin1");
const TEXT = "@echo off\necho über\n";

test.each([
  ["code page 437 with CRLF", DOS],
  ["a final Ctrl-Z", Buffer.concat([DOS, Buffer.from("\x1a\x1a")])],
  ["UTF-8 with LF", Buffer.from(TEXT)],
  ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["UTF-16, big-endian", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ["UTF-16 with no mark", Buffer.from(TEXT, "utf16le")],
])("text saved as %s is the same batch file and the same source", (_, saved) => {
  expect(bytesForDos("GO.BAT", saved)).toEqual(DOS);
  expect(dosText(saved)).toEqual(DOS);
  expect(authorsText(saved)).toBe(TEXT);
  expect(bytesForDos("GO.TXT", saved)).toBe(saved);
});

test.each(["echo it’s", "rem it’s", "@echo off\necho on\nrem it’s"])(
  "a batch file that would print ’ is refused: %j",
  (text) => {
    expect(() => refuseUnprintableBatch("GO.BAT", Buffer.from(text))).toThrow(
      `Line ${text.split("\n").length} of GO.BAT has "’", which code page 437 lacks. Replace it.`,
    );
  },
);

test.each([":: —", "@rem —", "@echo off\r\nrem —"])(
  "a comment that DOS never shows may hold any character: %j",
  (text) => {
    expect(() => refuseUnprintableBatch("go.bat", Buffer.from(`${text}\necho ü`))).not.toThrow();
    expect(bytesForDos("go.bat", Buffer.from(`${text}\necho ü`))).toEqual(
      Buffer.concat([Buffer.from(`${text}\r\necho `), Buffer.from([0x81])]),
    );
  },
);

test("CONFIG.SYS may hold any character in a comment, and nowhere else", () => {
  expect(dosText(Buffer.from("REM —\n; —\n")).toString()).toBe("REM —\r\n; —\r\n");
  expect(() => dosText(Buffer.from("FILES=9\nSET A=—"), "my.sys")).toThrow('Line 2 of my.sys has "—", which');
});

test("text ends at Ctrl-Z, and what follows has no say in its encoding", () => {
  const saved = Buffer.concat([Buffer.from(TEXT), Buffer.from("\x1aecho \xff", "latin1")]);
  expect(dosText(saved)).toEqual(DOS);
  expect(authorsText(saved)).toBe(TEXT);
  expect(bytesForDos("GO.BAT", saved).subarray(0, DOS.length + 1)).toEqual(Buffer.concat([DOS, Buffer.from("\x1a")]));
  const padding = Buffer.from("\x1a\0\0");
  expect(bytesForDos("GO.BAT", Buffer.concat([Buffer.from(TEXT), padding]))).toEqual(Buffer.concat([DOS, padding]));
});

test("what 0.1.0 kept after a Ctrl-Z, to no effect but on the request's hash, is still kept", () => {
  expect(bytesForDos("GO.BAT", Buffer.from("ver\n\x1aold\n\x1a")).toString()).toBe("ver\r\n\x1aold\r\n");
  expect(authorsText(Buffer.from("nop\n\x1a  ; old\n"))).toBe("nop\n\x1a  ; old\n");
});

test("a batch file that carries binary data stays byte for byte", () => {
  const saved = Buffer.from("goto end\r\n\0\n\x1a");
  expect(bytesForDos("GO.BAT", saved)).toBe(saved);
});

test("CR alone ends the lines of a batch file that has no LF", () => {
  expect(bytesForDos("GO.BAT", Buffer.from("a\rb\r"))).toEqual(Buffer.from("a\r\nb\r\n"));
  expect(bytesForDos("GO.BAT", Buffer.from("a\rb\n"))).toEqual(Buffer.from("a\rb\r\n"));
});

test("corners of code page 437 that by chance are valid UTF-8 stay corners, and words stay words", () => {
  const corners = Buffer.from("echo \xc9\xbb \xc4\xbf", "latin1");
  expect(authorsText(corners)).toBe("echo ╔╗ ─┐");
  for (const word of ["ü", "да", "żółw"]) expect(authorsText(Buffer.from(word))).toBe(word);
});

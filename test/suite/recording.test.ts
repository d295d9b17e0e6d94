import fc from "fast-check";
import { expect, test } from "vitest";
import { formatRecording, parseRecording } from "../../src/suite/index.js";
import { withLineEnds } from "../../src/suite/line-ends.js";
import { readOutput, showOutput } from "../../src/report/output-text.js";
import { sha256 } from "../../src/support/hash.js";
import { oracle } from "./support/project.js";

const awkwardByte = fc.oneof(fc.constantFrom(0, 9, 10, 13, 26, 32, 45, 92, 127, 255), fc.integer({ min: 0, max: 255 }));

test("any bytes come back from their text, which has no control character and no trailing blank", () => {
  const property = fc.property(fc.array(awkwardByte, { maxLength: 12 }), (bytes) => {
    const text = showOutput(Uint8Array.from(bytes));
    expect([...readOutput(text)]).toEqual(bytes);
    expect(text).not.toMatch(/[^\P{Cc}\t\n]|[^\S\n]\n|\n\n$|[^\n]$/u);
  });
  fc.assert(property, { seed: 6, numRuns: 3000 });
});

test.each([
  ["C:\\DOS\r\n\r\n\xc9\xcd\r\n", "C:\\DOS\n\n╔═\n"],
  ["a\nb\rc\0\x1a \r\n", "a␊\nb␍c␀␚␠\n"],
  ["no line end", "no line end⟦end⟧\n"],
  ["blank last\r\n\r\n", "blank last\n\n⟦end⟧\n"],
  ["", ""],
])("%j reads as %j", (output, text) => {
  expect(showOutput(Buffer.from(output, "latin1"))).toBe(text);
});

test("a recording is a short header and the output, and reads the same with CRLF", async () => {
  const transcript = await oracle.run({
    commands: ["ECHO A>OUT.TXT", "ECHO ---", "X"],
    files: { "X.COM": { base64: Buffer.from("b8054ccd21", "hex").toString("base64") } },
    collect: ["OUT.TXT"],
  });
  const { imageSha256, machine, requestSha256 } = transcript.provenance;
  const text = formatRecording(transcript);
  expect(text).toBe(`format: 2
image: freedos
imageSha256: ${imageSha256}
machine: ${machine}
requestSha256: ${requestSha256}
digest: ${transcript.digest}
outcome: completed
exit: none
exit: none
exit: 5 (normal)
file: OUT.TXT, 3 bytes, sha256 ${sha256("A\r\n")}
---
---
`);
  const { provenance, digest, outcome, output, outputBase64 } = transcript;
  expect(parseRecording(text)).toMatchObject({ provenance, digest, outcome, output, outputBase64 });
  expect(parseRecording(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(parseRecording(text));
});

test("a recording of a newer format is refused as that", () => {
  expect(() => parseRecording("format: 3\n")).toThrow("It has format 3, which needs a newer dos-oracle.");
});

test.each([
  ["A.TXT", "a\nb\n", "a\r\nb\r\n"],
  ["A.TXT", "a\nb\n\x1a", "a\r\nb\r\n\x1a"],
  ["A.TXT", "a\r\nb\n", "a\r\nb\n"],
  ["A.DAT", "a\0\n", "a\0\n"],
  ["A.DAT", "\x01\x02\n", "\x01\x02\n"],
  ["A.COM", "\xb0\n\xc3", "\xb0\n\xc3"],
])("only what Git takes for text gets CRLF: %s with %j", (name, bytes, expected) => {
  expect(withLineEnds(name, Buffer.from(bytes, "latin1"), "\r\n").toString("latin1")).toBe(expected);
});

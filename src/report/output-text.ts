import { decodeCp437, encodeCp437 } from "../support/text.js";

// Every mark is outside code page 437, so output needs no escape character and a DOS path reads as it is.
const CONTROL_PICTURES = 0x2400;
const DELETE = "␡";
const HARD_SPACE = "⍽";
const END = "⟦end⟧\n";

/** Any bytes as lines of visible text that no editor or line-ending conversion has a reason to touch. */
export function showOutput(bytes: Uint8Array): string {
  const text = decodeCp437(bytes)
    .split("\r\n")
    .map((line) => showLine(line).replaceAll("␊", "␊\n"))
    .join("\n");
  return text === "" || /[^\n]\n$/.test(text) ? text : text + END;
}

/** The bytes that `showOutput` was given. */
export function readOutput(shown: string): Buffer {
  const text = shown.endsWith(END) ? shown.slice(0, -END.length) : shown;
  return encodeCp437(readLine(text.replace(/␊?\n/g, (end) => (end === "\n" ? "\r\n" : "\n"))), "The output");
}

/** The text that `showLine` was given. */
export function readLine(shown: string): string {
  return shown
    .replace(/[␀-␠]/g, (picture) => String.fromCharCode(picture.charCodeAt(0) - CONTROL_PICTURES))
    .replaceAll(DELETE, "\x7f")
    .replaceAll(HARD_SPACE, "\xa0");
}

/** Control characters but the tab, and a blank that ends the line, become their Unicode pictures. */
export function showLine(line: string): string {
  return (
    line
      // eslint-disable-next-line no-control-regex
      .replace(/[\x00-\x08\x0a-\x1f]|[ \t]$/g, (blank) => String.fromCharCode(CONTROL_PICTURES + blank.charCodeAt(0)))
      .replaceAll("\x7f", DELETE)
      .replaceAll("\xa0", HARD_SPACE)
  );
}

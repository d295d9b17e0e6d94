import { refusal } from "../errors.js";
import { KEY_ADVICE, KEY_PATTERN } from "../keys.js";

const NAMED_KEY = /\\\{([^{}]*)\}/;
const ESCAPE = /\\r\\n|\\[\\nrt]|\\\{[^{}]*\}/g;
const ESCAPES: Record<string, string> = { "\\r\\n": "\n", "\\n": "\n", "\\r": "\n", "\\t": "\t", "\\\\": "\\" };

/** The text of `--input` as a request's `input`. A backslash that starts no escape is itself, as in a DOS path. */
export function parseInput(text: string, flag = "--input"): string | (string | { key: string })[] {
  const keys: (string | { key: string })[] = [];
  let typed = "";
  let position = 0;
  for (const { 0: escape, index } of text.matchAll(ESCAPE)) {
    typed += text.slice(position, index) + (ESCAPES[escape] ?? "");
    position = index + escape.length;
    const key = NAMED_KEY.exec(escape)?.[1];
    if (key === undefined) continue;
    if (!KEY_PATTERN.test(key)) {
      throw refusal(`${flag} has "${escape}", which is not a known key. ${KEY_ADVICE}.`);
    }
    keys.push(typed, { key });
    typed = "";
  }
  typed += text.slice(position);
  return keys.length > 0 ? [...keys, typed].filter(Boolean) : typed;
}

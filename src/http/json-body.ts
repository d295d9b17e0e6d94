import { isUtf8 } from "node:buffer";
import { refuseDeep, refuseLargeObject, refuseLongList } from "../contract/counts.js";
import { checkLimit, messageOf, refusal } from "../contract/errors.js";
import { LIMITS } from "../contract/limits.js";
import { asBuffer } from "../support/text.js";

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const MAX_NAME_BYTES = 80;
const LONG_STRING_BYTES = 256;

/** A list or object that has been opened, with the place in the body of the last string before it. */
interface Open {
  members: number;
  nameStart: number;
  nameEnd: number;
}

export function parseJsonBody(body: Uint8Array): unknown {
  countValues(body);
  if (!isUtf8(body)) throw refusal("The body is not UTF-8 text. Send it as UTF-8, with other bytes as { base64 }.");
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch (error) {
    const hint = "In JSON, the backslash of a DOS path is written twice.";
    throw refusal(`The body is not JSON: ${messageOf(error)}. ${hint}`);
  }
}

/** Applies the limits on counts to the text, since millions of values take a gigabyte once parsed. */
export function countValues(body: Uint8Array): void {
  const open: Open[] = [];
  let [values, nameStart, nameEnd] = [0, 0, 0];
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === QUOTE) {
      nameStart = at + 1;
      nameEnd = at = endOfString(body, nameStart);
    } else if (byte === COMMA) {
      values++;
      if (open.length > 0) open[open.length - 1]!.members++;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      values++;
      refuseDeep(open.push({ members: 1, nameStart, nameEnd }));
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      const closed = open.pop();
      if (!closed || closed.members <= LIMITS.files) continue;
      (byte === CLOSE_LIST ? refuseLongList : refuseLargeObject)(nameOf(body, closed), closed.members);
    }
  }
  checkLimit("The body", values, "values", LIMITS.values, "Send fewer.");
}

/** The place of its closing quote. A long string is usually base64, whose end a native search finds at once. */
function endOfString(body: Uint8Array, start: number): number {
  let at = start;
  for (; at < body.length && body[at] !== QUOTE; at += body[at] === BACKSLASH ? 2 : 1) {
    if (at !== start + LONG_STRING_BYTES) continue;
    const quote = asBuffer(body).indexOf(QUOTE!, at);
    if (quote >= 0 && body[quote - 1] !== BACKSLASH) return quote;
  }
  return at;
}

function nameOf(body: Uint8Array, { nameStart, nameEnd }: Open): string {
  return new TextDecoder().decode(body.subarray(nameStart, Math.min(nameEnd, nameStart + MAX_NAME_BYTES)));
}

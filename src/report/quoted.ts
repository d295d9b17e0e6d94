import { hex } from "../support/hex.js";
import { decodeCp437 } from "../support/text.js";

const SHOWN_DATA_BYTES = 64;

export function quote(bytes: Uint8Array): string {
  return `"${escaped(bytes)}"`;
}

/** The first bytes of some data, of which there are `length` in all. */
export function quoteData(start: Uint8Array, length = start.length): string {
  return quote(start.subarray(0, Math.min(length, SHOWN_DATA_BYTES))) + (length > SHOWN_DATA_BYTES ? "..." : "");
}

export function untilZero(bytes: Uint8Array): Uint8Array {
  return bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes;
}

/** Backslashes stay single, as in a DOS path, so control codes are written in angle brackets. */
export function escaped(bytes: Uint8Array): string {
  // eslint-disable-next-line no-control-regex
  return decodeCp437(bytes).replace(/[\x00-\x1f\x7f]/g, (control) => `<${hex(control.charCodeAt(0), 2)}>`);
}

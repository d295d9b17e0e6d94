import { createContext, runInContext, type Context } from "node:vm";
import { MASK_LIMITS } from "../contract/check.js";
import { OracleError } from "../contract/errors.js";

/** Stands for masked text. */
export const PLACEHOLDER = "<masked>";
/** Where the guest's own text has this, it gets a backslash, so that it cannot pass for a placeholder. */
const LOOKALIKE = "<masked";

/** How a character is covered. A mask that also matches an empty text covers text that may be missing. */
const COVER = { none: 0, optional: 1, required: 2 };

const TIMED_OUT = "ERR_SCRIPT_EXECUTION_TIMEOUT";
/** It is made on first use, and holds nothing but the function to run. */
let context: Context | undefined;

export interface MaskedText {
  text: string;
  /** Where an offset of the original text lies in this one. */
  offsetOf(original: number): number;
}

/** A stretch of the original text: one that is kept, or else one that `replacement` stands for. */
interface Span {
  start: number;
  end: number;
  replacement?: string;
}

/** Each mask is matched against the original text, so none sees what another has left. Touching matches count as one. */
export function maskText(original: string, masks: string[]): MaskedText {
  const cover = findCover(original.replaceAll("\r\n", "\n"), masks);
  const pieces = [""];
  for (const { start, end, replacement } of spansOf(original, cover)) {
    if (replacement) pieces.push("");
    else pieces[pieces.length - 1] += replacement ?? original.slice(start, end);
  }
  const text = pieces.map((piece) => piece.replaceAll(LOOKALIKE, `${LOOKALIKE}\\`)).join(PLACEHOLDER);
  let offsets: Uint32Array | undefined;
  return { text, offsetOf: (offset) => (offsets ??= offsetsOf(original, cover))[offset] ?? text.length };
}

/** In `cover`, a CR LF is one character. */
function* spansOf(original: string, cover: Uint8Array): Iterable<Span> {
  for (let [end, index] = [0, 0]; end < original.length;) {
    const [start, isKept] = [end, cover[index] === COVER.none];
    let isRequired = false;
    for (; end < original.length && (cover[index] === COVER.none) === isKept; index++) {
      isRequired ||= cover[index] === COVER.required;
      end += original.startsWith("\r\n", end) ? 2 : 1;
    }
    yield isKept ? { start, end } : { start, end, replacement: isRequired ? PLACEHOLDER : "" };
  }
}

function offsetsOf(original: string, cover: Uint8Array): Uint32Array {
  const offsets = new Uint32Array(original.length);
  let length = 0;
  for (const { start, end, replacement } of spansOf(original, cover)) {
    for (let offset = start; offset < end; offset++) offsets[offset] = replacement === undefined ? length++ : length;
    length += replacement?.length ?? 0;
  }
  return offsets;
}

/** `^` and `$` match at each line. */
function compileMask(mask: string): RegExp {
  return new RegExp(mask, "gm");
}

function findCover(text: string, masks: string[]): Uint8Array {
  const cover = new Uint8Array(text.length);
  for (const mask of text === "" ? [] : masks) {
    withinTimeLimit(mask, () => {
      const kind = compileMask(mask).test("") ? COVER.optional : COVER.required;
      for (const { index, 0: match } of text.matchAll(compileMask(mask))) {
        for (let at = index; at < index + match.length; at++) cover[at] = Math.max(cover[at]!, kind);
      }
    });
  }
  return cover;
}

/** Only a script's timeout can stop a regular expression that backtracks without end. */
function withinTimeLimit(mask: string, match: () => void): void {
  try {
    runInContext("match()", Object.assign((context ??= createContext()), { match }), {
      timeout: MASK_LIMITS.seconds * 1000,
    });
  } catch (error) {
    const isTooCostly = error instanceof RangeError || (error as { code?: string }).code === TIMED_OUT;
    throw isTooCostly ? new SlowMaskError(mask) : error;
  }
}

/** It ends the whole run, since each further case would take as long. */
export class SlowMaskError extends OracleError {
  constructor(mask: string) {
    super(
      "invalid-request",
      `The mask ${JSON.stringify(mask)} did not finish within ${MASK_LIMITS.seconds} s. ` +
        "Simplify it: a repetition inside another, as in (a+)+, can backtrack without end.",
    );
  }
}

import { checkLimit, refusal } from "./errors.js";
import { DEBUG_DEFAULTS, DEBUG_LIMITS, type DebugOptions } from "./debug-options.js";

/** A place of `debug`, parsed. `text` is as it was given, and `distance` is in bytes from what that names. */
export type Place = { text: string; distance: number; length?: number } & (
  | { segment: number; offset: number }
  | { symbol: string }
  /** Segment and offset, each a number or the name of a register. */
  | { pointer: [number | string, number | string] }
  /** With `function`, only the calls that have this in AH, or in AX if `isAx`. */
  | { vector: number; function?: number; isAx?: boolean }
);

export type PlaceUse = "break" | "watch" | "dump";

const WORD = String.raw`(?:0x)?([\da-f]{1,4})h?`;
const ADDRESS = new RegExp(`^(?:${WORD}|([c-gs]s)):(?:${WORD}|([a-d]x|[sd]i|[sbi]p))$`, "i");
const INTERRUPT = /^int\s+(?:0x)?([\da-f]{1,2})h?(?:\s*\/\s*([\da-f]{1,2}|[\da-f]{4})h?)?$/i;
const SYMBOL = /^[a-z_.?@$][\w.?@$#~]*$/i;
const SOURCE_LINE = /^[^:]+\.\w+:[1-9]\d*$/;
const NUMBER = /^(?:(\d{1,5})|0x([\da-f]{1,4})|([\da-f]{1,5})h)$/i;

export function parsePlaces(options: DebugOptions): Record<PlaceUse, Place[]> {
  const parse = (use: PlaceUse): Place[] => [...new Set(options[use])].map((text) => parsePlace(text, use));
  return { break: parse("break"), watch: parse("watch"), dump: parse("dump") };
}

/** Refuses what is no place, and what is over a limit. */
export function checkPlaces(options: DebugOptions): void {
  const check = (use: PlaceUse, count: number, units: "places" | "bytes"): void =>
    checkLimit(`"debug.${use}" (--${use})`, count, units, DEBUG_LIMITS[units], "Ask for the rest in another call.");
  for (const use of ["break", "watch", "dump"] as const) check(use, options[use]?.length ?? 0, "places");
  const places = parsePlaces(options);
  for (const use of ["watch", "dump"] as const) {
    const bytes = places[use].reduce((sum, { length = DEBUG_DEFAULTS[`${use}Bytes`] }) => sum + length, 0);
    check(use, bytes, "bytes");
  }
}

function parsePlace(text: string, use: PlaceUse): Place {
  const refuse = (problem: string): never => {
    const shown = JSON.stringify(text.slice(0, DEBUG_LIMITS.placeLength));
    throw refusal(`"debug.${use}" (--${use}) has ${shown}, ${problem}.`);
  };
  if (text.length > DEBUG_LIMITS.placeLength)
    refuse(`which is over the limit of ${DEBUG_LIMITS.placeLength} characters`);
  const [where = "", ...additions] = text.split("+").map((part) => part.trim());
  const numbers = additions.map(numberOf);
  const length = use === "break" ? undefined : numbers.pop();
  if (numbers.length > 1 || [...numbers, length].some(Number.isNaN) || length === 0) {
    const forms = use === "break" ? "+DISTANCE" : "+LENGTH or +DISTANCE+LENGTH";
    refuse(`which does not end in ${forms}. Give numbers of bytes, as in +16 or +10h`);
  }
  const common = { text, distance: numbers[0] ?? 0, ...(length !== undefined && { length }) };

  const [isAddress, segment, segmentRegister, offset, offsetRegister] = ADDRESS.exec(where) ?? [];
  if (segment && offset) return { ...common, segment: hex(segment), offset: hex(offset) };
  if (isAddress && use !== "dump") refuse("which names a register, as only a dump may. Give SEGMENT:OFFSET in hex");
  const part = (digits = "", register?: string): number | string => register?.toLowerCase() ?? hex(digits);
  if (isAddress) return { ...common, pointer: [part(segment, segmentRegister), part(offset, offsetRegister)] };
  const [, vector, number] = INTERRUPT.exec(where) ?? [];
  if (vector && use !== "break") refuse("which is a call, not memory. Give SEGMENT:OFFSET in hex, or a symbol");
  if (vector && additions.length === 0) {
    return { ...common, vector: hex(vector), ...(number && { function: hex(number), isAx: number.length > 2 }) };
  }
  if (SYMBOL.test(where) || SOURCE_LINE.test(where)) return { ...common, symbol: where };
  const call = use === "break" ? ', or a call such as "int 21/3D"' : "";
  return refuse(`which is not a place. Give SEGMENT:OFFSET in hex, a symbol, FILE:LINE${call}`);
}

function numberOf(text: string): number {
  const [, decimal, prefixed, suffixed] = NUMBER.exec(text) ?? [];
  return decimal ? Number(decimal) : hex(prefixed ?? suffixed ?? "");
}

function hex(digits: string): number {
  return Number.parseInt(digits, 16);
}

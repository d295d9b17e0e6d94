import type { Kind } from "../../../../calls/table/types.js";
import type { Random } from "../../../core/random.js";
import type { Text } from "../case.js";
import { FILE_NAMES, oddName } from "../generate/names.js";
import { BAD_HANDLES, attributes, drive, openMode, size, stamp } from "../generate/numbers.js";

// prettier-ignore
const EDGES = [0, 0, 1, 1, 2, 3, 4, 5, 7, 8, 0x10, 0x20, 0x40, 0x7f, 0x80, 0xfe, 0xff, 0x100, 0x7fff, 0x8000, 0xfffe, 0xffff];
/** Countries and code pages. */
const CODES = [1, 2, 33, 44, 49, 81, 437, 850, 860, 865, 932];
const CHARACTERS = [...' .\\/:;*?\t\x01\x05\x7f\x80\x9a\xe5\xffaZ0,=+["$'];
const PREFIXES = ["A:", "B:", "C:", "D:", "E:", "\\", "..\\", ".\\", "DIR1\\", "\\DEV\\", "\\\\", "A:\\", " "];
/** DR DOS takes what follows a semicolon for a password. */
const SUFFIXES = [";PASS", ";OTHER", ";", ".", ":", "\\", "\\FILE1", "\\..", "\\...", " ", ".*", "?", "*", "\\NUL"];
const DEVICES = ["NUL", "CON", "AUX", "PRN", "COM1", "COM2", "LPT1", "LPT2", "CLOCK$"];
/** No system has such a name in its root, so a wildcard after it matches none of an image's own files. */
const OWN_WILDCARD = /^[^*?]*(^|[\\/:])(FILE|DIR|NONE)[^\\/:]*$/i;
/** F1 to F6, the arrows, Home, End, Ins and Del, and Ctrl with Left and Right, as the BIOS has them. */
const SCAN_CODES = [0x3b, 0x3c, 0x3d, 0x3e, 0x3f, 0x40, 0x47, 0x48, 0x4b, 0x4d, 0x4f, 0x50, 0x52, 0x53, 0x73, 0x74];
/** Ctrl-C, Enter, Ctrl-P and Ctrl-S would end the line, print it or hold it up. */
const CONTROL_KEYS = Array.from({ length: 0x1f }, (_, at) => at + 1).filter(
  (key) => ![3, 0x0d, 0x10, 0x13].includes(key),
);
/** A double-byte character; the printer's echo, on and off again; and a pause with the key that ends it. */
const KEY_PAIRS = ["\x83a", "\x83a", "\x10a\x10", "\x13a"];
/** The BIOS's buffer holds 15. */
const MAX_KEYS = 12;

/** A number for an argument of this kind. Gives nothing where a number at random would be an address. */
export function numberFor(random: Random, kind: Kind | undefined, old = 0): number | undefined {
  switch (kind) {
    case "attributes":
      return random.percent(70) ? attributes(random) : old ^ (1 << random.below(8));
    case "open-mode":
      return random.percent(70) ? openMode(random) : old ^ (1 << random.below(16));
    case "open-action":
      return random.pick([0, 1, 2, 3, 0x10, 0x11, 0x12, 0x20, 0x101]);
    case "count":
      return size(random);
    case "records":
      return random.pick([0, 1, 2, 3, 4, 5, 17]);
    case "handle":
      return random.percent(70) ? random.pick([0, 2, 3, 4, 5, 6]) : random.pick(BAD_HANDLES);
    case "drive":
    case "drive-or-current":
      return random.percent(70) ? random.below(6) : drive(random);
    case "packed-date":
      return stamp(random).date;
    case "packed-time":
      return stamp(random).time;
    case "char":
      return random.percent(50) ? random.pick(CHARACTERS).charCodeAt(0) : random.below(0x100);
    case "seek-origin":
      return random.below(4);
    case "number":
    case "position":
    case "paragraphs":
      return anyNumber(random, old);
    default:
      return undefined;
  }
}

export function anyNumber(random: Random, old = 0): number {
  const value = random.weighted([
    [8, random.pick(EDGES)],
    [4, random.below(10)],
    [2, old + random.pick([-1, 1])],
    [2, old ^ (1 << random.below(16))],
    [2, random.below(0x100)],
    [1, random.pick(CODES)],
  ]);
  return value & 0xffff;
}

export function anyCharacter(random: Random): string {
  return random.pick(CHARACTERS);
}

/** Another path, like this one or one of the case's `others`. */
export function otherPath(random: Random, old: Text, others: Text[]): Text {
  const { text } = random.percent(70) || others.length === 0 ? old : random.pick(others);
  const at = random.below(text.length + 1);
  const changed = random.weighted<() => Text>([
    [3, () => oddName(random)],
    [3, () => random.pick([old, ...others])],
    [1, () => ({ text: random.pick(FILE_NAMES) })],
    [2, () => ({ text: random.pick(DEVICES), about: "a device" })],
    [3, () => ({ text: random.pick(PREFIXES) + text })],
    [4, () => ({ text: text + random.pick(SUFFIXES) })],
    [3, () => ({ text: text.slice(0, at) + anyCharacter(random) + text.slice(at + random.below(2)) })],
    [1, () => ({ text: text.slice(0, at) })],
  ])();
  return isOwnPath(changed.text) ? changed : old;
}

/** Whether it can match no file of an image's own. */
export function isOwnPath(text: string): boolean {
  return !/[*?]/.test(text) || OWN_WILDCARD.test(text);
}

/** A line, typed with the keys that edit it. */
export function editedLine(random: Random): string {
  const key = (): string =>
    random.weighted([
      [5, random.pick([..."abc  1"])],
      [8, String.fromCharCode(random.pick(SCAN_CODES) << 8)],
      [3, String.fromCharCode(random.pick(CONTROL_KEYS))],
      [2, random.pick([..."\b\t\n\x1b\x7f\x81"])],
      [1, random.pick(KEY_PAIRS)],
    ]);
  const keys = Array.from({ length: random.between(1, MAX_KEYS) }, key).join("");
  return `${keys.slice(0, MAX_KEYS)}\r`;
}

/**
 * The part of `requestSha256` that stands for `input`. Format 1 gives each key a 16-bit code and hashes those. The codes
 * look like the BIOS's, but they are only names for the keys: they stay as they are, whatever the guest is sent.
 */
import type { Drive } from "../../contract/drives.js";
import { sha256 } from "../../support/hash.js";
import { encodeCp437 } from "../../support/text.js";
import { hashDrive } from "./request-hash-drive.js";

/** The high byte of a row's first key, then its characters without and with Shift. */
const ROWS: [number, string, string][] = [
  [0x02, "1234567890-=", "!@#$%^&*()_+"],
  [0x10, "qwertyuiop[]", "QWERTYUIOP{}"],
  [0x1e, "asdfghjkl;'`", 'ASDFGHJKL:"~'],
  [0x2b, "\\zxcvbnm,./", "|ZXCVBNM<>?"],
];
// prettier-ignore
const NAMED = new Map(Object.entries({
  Enter: 0x1c0d, Escape: 0x011b, Backspace: 0x0e08, Tab: 0x0f09, "Shift+Tab": 0x0f00, Space: 0x3920,
  Up: 0x4800, Down: 0x5000, Left: 0x4b00, Right: 0x4d00, Home: 0x4700, End: 0x4f00, PageUp: 0x4900, PageDown: 0x5100,
  Insert: 0x5200, Delete: 0x5300,
}));
/** The high bytes of F1 and of F11, by modifier. */
const FUNCTION_KEYS: Record<string, [number, number]> = {
  "": [0x3b, 0x85],
  Shift: [0x54, 0x87],
  Ctrl: [0x5e, 0x89],
  Alt: [0x68, 0x8b],
};

/** An item that has no code, such as a change of disk, is hashed as JSON beside the codes, with its position. */
export function hashInput(input: string | readonly (string | object)[], name = "input"): unknown {
  const codes: number[] = [];
  const others: [position: number, item: object][] = [];
  const byteCodes: number[] = [];
  for (const item of typeof input === "string" ? [input] : input) {
    if (typeof item === "string") {
      const bytes = encodeCp437(item.replace(/\r?\n/g, "\r"), `"${name}"`);
      for (const byte of bytes) codes.push((byteCodes[byte] ??= codeOfByte(byte)));
      continue;
    }
    const code = "key" in item ? codeOfName(String(item.key)) : undefined;
    if (code === undefined) others.push([codes.length, withHashedDisk(item)]);
    else codes.push(code);
  }
  const bytes = Buffer.alloc(2 * codes.length);
  codes.forEach((code, index) => bytes.writeUInt16LE(code, 2 * index));
  return others.length === 0 ? sha256(bytes) : { keys: sha256(bytes), others };
}

function withHashedDisk(item: object): object {
  const disk = (item as { disk?: Drive | string | number }).disk;
  return typeof disk === "object" ? { ...item, disk: hashDrive(disk) } : item;
}

function codeOfByte(byte: number): number {
  const named = [...NAMED.values()].find((code) => byte !== 0 && (code & 0xff) === byte);
  return named ?? (highByteOf(String.fromCharCode(byte < 0x20 ? byte + 0x40 : byte)) << 8) | byte;
}

function codeOfName(name: string): number | undefined {
  const [, control, letter] = /^(?:(Ctrl)|Alt)\+([A-Za-z])$/.exec(name) ?? [];
  if (letter) return (highByteOf(letter) << 8) | (control ? letter.charCodeAt(0) & 0x1f : 0);
  const [, modifier = "", digits] = /^(?:(Shift|Ctrl|Alt)\+)?F([1-9]|1[0-2])$/.exec(name) ?? [];
  if (!digits) return NAMED.get(name);
  const [first = 0, eleventh = 0] = FUNCTION_KEYS[modifier] ?? [];
  const number = Number(digits);
  return (number <= 10 ? first + number - 1 : eleventh + number - 11) << 8;
}

function highByteOf(character: string): number {
  for (const [first, ...layers] of ROWS) {
    for (const keys of layers) if (keys.includes(character)) return first + keys.indexOf(character);
  }
  return 0;
}

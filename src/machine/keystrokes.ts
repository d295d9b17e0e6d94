import { CTRL_BREAK, type KeyName } from "../contract/keys.js";
import { KEYPAD_DIGITS } from "./bios/alt-keypad.js";
import type { BiosCall } from "./bios/call.js";
import { BDA, SHIFT_FLAG } from "./bios/data-area.js";
import type { Keystroke } from "./devices/keyboard.js";

/** A character of code page 437, or a name such as `F1` or `Ctrl+C`. */
export type Key = number | string;

/** A key of the keyboard, by its make code, with those that are held down for it. */
interface Chord {
  modifiers: number[];
  key: number;
}

const MODIFIER = { Ctrl: 0x1d, Alt: 0x38, Shift: 0x2a };
const BREAK_BIT = 0x80;
/** The prefix of the keys that the 101-key keyboard added. */
const GREY = 0xe0;
const BREAK_KEY = 0x46;

/** The rows of a US keyboard: the make code of the first key, then the keys without and with Shift. */
const ROWS: [number, string, string][] = [
  [0x02, "1234567890-=", "!@#$%^&*()_+"],
  [0x10, "qwertyuiop[]", "QWERTYUIOP{}"],
  [0x1e, "asdfghjkl;'`", 'ASDFGHJKL:"~'],
  [0x2b, "\\zxcvbnm,./", "|ZXCVBNM<>?"],
];
// prettier-ignore
const NAMED: Record<string, number> = {
  Enter: 0x1c, Escape: 0x01, Backspace: 0x0e, Tab: 0x0f, Space: 0x39, Up: 0x48, Down: 0x50, Left: 0x4b, Right: 0x4d,
  Home: 0x47, End: 0x4f, PageUp: 0x49, PageDown: 0x51, Insert: 0x52, Delete: 0x53, F1: 0x3b, F2: 0x3c, F3: 0x3d,
  F4: 0x3e, F5: 0x3f, F6: 0x40, F7: 0x41, F8: 0x42, F9: 0x43, F10: 0x44, F11: 0x57, F12: 0x58, ...MODIFIER,
} satisfies Record<KeyName, number>;
const KEYPAD = { first: 0x47, last: 0x53 };
const NAMES_OF_CHARACTERS: Record<string, KeyName> = {
  "\r": "Enter",
  "\x1b": "Escape",
  "\b": "Backspace",
  "\t": "Tab",
  " ": "Space",
};

/** Presses a key of the keyboard, and gives the number of codes that it sends. One that `isHeld` stays down until it is released. */
export function pressKey(
  { chipset, memory }: Pick<BiosCall, "chipset" | "memory">,
  key: Key,
  { isHeld = false } = {},
): number {
  const keystroke = keystrokeOf(key, memory.byte(BDA.shiftFlags));
  chipset.keyboard.press(keystroke, isHeld);
  return keystroke.down.length + keystroke.up.length;
}

/**
 * What a US keyboard sends for a key. `shiftFlags` is the BIOS's byte at 0040:0017: where Caps Lock or Num Lock would
 * make another key of it, Shift undoes that.
 */
function keystrokeOf(key: Key, shiftFlags: number): Keystroke {
  if (key === CTRL_BREAK) {
    // This key sends its break code as it goes down.
    return { down: [MODIFIER.Ctrl, GREY, BREAK_KEY, GREY, BREAK_KEY | BREAK_BIT], up: [MODIFIER.Ctrl | BREAK_BIT] };
  }
  if (typeof key === "string") return strokeOfName(key, shiftFlags);
  const chord = chordOfCharacter(key, shiftFlags);
  return chord ? strokeOf(chord) : strokeOfNumber(key);
}

/** The word that the BIOS queues for a character: its key's make code in the high byte, if it has a key. */
export function biosWordOf(character: number): number {
  return ((chordOfCharacter(character, 0)?.key ?? 0) << 8) | character;
}

function strokeOfName(name: string, shiftFlags: number): Keystroke {
  const [last = "", ...others] = name.split("+").reverse();
  const modifiers = [...new Set(others.reverse())].filter((each) => each !== last).map((each) => NAMED[each] ?? 0);
  const key = NAMED[last] ?? findCharacter(last.toLowerCase())?.key ?? 0;
  if (key < KEYPAD.first || key > KEYPAD.last) return strokeOf({ modifiers, key });
  // The keypad's arrows are the ones that every PC has, but with Shift or Alt they are digits.
  if (modifiers.length > 0) return strokeOf({ modifiers, key }, [GREY]);
  return strokeOf({ modifiers: shiftFlags & SHIFT_FLAG.numLock ? [MODIFIER.Shift] : [], key });
}

function chordOfCharacter(code: number, shiftFlags: number): Chord | undefined {
  const character = String.fromCharCode(code);
  const name = NAMES_OF_CHARACTERS[character];
  if (name) return { modifiers: [], key: NAMED[name] ?? 0 };
  const found = findCharacter(code < 0x20 ? String.fromCharCode(code + 0x40) : character);
  if (!found) return undefined;
  if (code < 0x20) return { modifiers: [MODIFIER.Ctrl], key: found.key };
  const isLocked = (shiftFlags & SHIFT_FLAG.capsLock) !== 0 && /[a-z]/i.test(character);
  return { modifiers: found.isShifted === isLocked ? [] : [MODIFIER.Shift], key: found.key };
}

function findCharacter(character: string): { key: number; isShifted: boolean } | undefined {
  for (const [first, plain, shifted] of ROWS) {
    const index = Math.max(plain.indexOf(character), shifted.indexOf(character));
    if (index >= 0) return { key: first + index, isShifted: shifted[index] === character };
  }
  return undefined;
}

function strokeOf({ modifiers, key }: Chord, prefix: number[] = []): Keystroke {
  const released = modifiers.map((code) => code | BREAK_BIT).reverse();
  return { down: [...modifiers, ...prefix, key], up: [...prefix, key | BREAK_BIT, ...released] };
}

/** A character that has no key is typed as a number on the keypad, and arrives as Alt goes up. */
function strokeOfNumber(code: number): Keystroke {
  const digits = [...String(code)].map((digit) => KEYPAD_DIGITS[Number(digit)] ?? 0);
  return { down: [MODIFIER.Alt, ...digits.flatMap((key) => [key, key | BREAK_BIT]), MODIFIER.Alt | BREAK_BIT], up: [] };
}

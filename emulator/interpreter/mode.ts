import { and, get, load, or, put, sar, shl, store, xor, type Value, type Width } from "../wat.js";

/** A size in bits that is known at the build, or else the local that holds its mask. */
export type Size = 16 | 32 | `$${string}`;

/** What one copy of the instructions may take for granted. Each instruction is written once, for any of these. */
export interface Mode {
  /**
   * A "real" copy runs while every segment has just what real mode needs, so it looks at no window.
   * It and a "protected" copy are loops that call no function. The "single" copy runs one instruction in any mode.
   */
  kind: "real" | "protected" | "single";
  /** The size of an operand that is no byte. */
  word: 16 | 32;
  address: Size;
  stack: Size;
}

export const REAL: Mode = { kind: "real", word: 16, address: 16, stack: 16 };

export function protectedMode(word: 16 | 32): Mode {
  return { kind: "protected", word, address: word, stack: "$stack_mask" };
}

export function single(word: 16 | 32): Mode {
  return { kind: "single", word, address: "$address_mask", stack: "$stack_mask" };
}

export function maskOf(size: Size): Value {
  return typeof size === "string" ? size : (2 ** size - 1) | 0;
}

export function wrap(size: Size, offset: Value): Value {
  return size === 32 ? offset : and(offset, maskOf(size));
}

export function signExtend(width: Width, operand: Value): Value {
  return width === 32 ? operand : sar(shl(operand, 32 - width), 32 - width);
}

/** Reads as much of a register, or of an instruction's bytes, as the size has. */
export function loadPart(size: Size, address: Value): string {
  return typeof size === "string" ? and(get(address), size) : load(size, address);
}

/** Leaves the rest of the register as it is. */
export function storePart(size: Size, register: number, content: Value): string {
  if (typeof size !== "string") return store(size, register, content);
  return put(register, or(and(get(register), xor(size, -1)), and(content, size)));
}

/** The code of each opcode, or of each value of a ModR/M byte's middle bits. */
export type Table = (string | undefined)[];

export const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];

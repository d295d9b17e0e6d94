import type { Effects } from "./effects.js";
import { refusal, tooLarge } from "./errors.js";
import type { ForcedJump } from "./jumps.js";
import type { Marks } from "./marks.js";
import type { Request } from "./request.js";

/**
 * Many variants of a request's .COM program. All are the same up to their first DOS call, and have changed none of
 * their own bytes by then. So each starts from one snapshot of that moment, and runs until it asks to end.
 */
export interface Batch {
  programs: Uint8Array[];
  /** Offsets in the program's segment: of the memory to give back, and of a word that says where that ends. */
  result: { start: number; endPointer: number };
  /** For an experiment: a jump of the system that goes only one way. */
  forced?: ForcedJump;
  /** Gives each answer the `marks` of what ran from that moment on. */
  withMarks?: boolean;
  /** Has DOS end each program that a shell has started, and gives each answer its `effects`. */
  withDamage?: boolean;
}

export type BatchEffects = Pick<Effects, "damage" | "openFiles">;

/** Undefined unless the program is a variant and ended by itself, with exit code 0. Only a request of its own can say what went wrong. */
export type BatchAnswer = { output: Uint8Array; result: Uint8Array; marks?: Marks; effects?: BatchEffects } | undefined;

const LIMITS = { programs: 1000, programBytes: 0xff00, offset: 0xfffe };

export function checkBatch({ program }: Request, { programs, result, forced, withMarks, withDamage }: Batch): Batch {
  const isOffset = (offset: number): boolean => Number.isInteger(offset) && offset >= 0 && offset <= LIMITS.offset;
  if (!program || !isOffset(result.start) || !isOffset(result.endPointer)) {
    throw refusal(`A batch needs a request with "program", and offsets in "result" from 0 to ${LIMITS.offset}.`);
  }
  if (programs.length > LIMITS.programs || programs.some(({ length }) => length > LIMITS.programBytes)) {
    throw tooLarge(`A batch may have ${LIMITS.programs} programs of ${LIMITS.programBytes} bytes each. Send less.`);
  }
  return { programs, result, forced, withMarks, withDamage };
}

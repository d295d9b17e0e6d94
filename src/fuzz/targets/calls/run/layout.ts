// The addresses and numbers of interpreter/.
import type { WordRegister } from "../../../../calls/table/types.js";

export const ORIGIN = 0x100;
export const LOG = 0x2e00;
export const LOG_FILE = "FUZZ.LOG";
export const BUFFER = 0x6800;
export const UNSET = 0xffff;

export const CELL = {
  logTarget: 0x103,
  firstStep: 0x104,
  zero: 0x106,
  ownSegment: 0x108,
  reply: 0x10a,
  cursor: 0x10c,
  stackWord: 0x110,
  returnAddress: 0x112,
  logEnd: 0x114,
  record: 0x116,
} as const;

/**
 * Where the log goes. One that stays in memory is read from outside. So is one of `unwatched`, which is several times as
 * fast, since it does not look for stray writes.
 */
export const LOG_TARGET = { file: 0, console: 1, memory: 2, unwatched: 3 } as const;
export type LogTarget = keyof typeof LOG_TARGET;

/** The parts of a call's record, by offset. */
export const RECORD = {
  step: 0,
  inputs: 2,
  outputs: 20,
  flags: 38,
  stackChange: 40,
  extended: 42,
  criticalCount: 48,
  breakCount: 49,
  criticalAx: 50,
  criticalDi: 52,
  changes: 54,
  wideChanges: 58,
  bytes: 60,
} as const;

/** `inputs` and `outputs` hold the registers in this order. */
export const REGISTERS: readonly WordRegister[] = ["AX", "BX", "CX", "DX", "SI", "DI", "BP", "DS", "ES"];

/** What the bits of `wideChanges` stand for, as the keys of a `RegisterSet`. */
export const WIDE_REGISTERS = ["eax", "ebx", "ecx", "edx", "esi", "edi", "ebp", "fs", "gs"];
/** What the upper half of each holds before a call, or all of FS and GS. */
export const UPPER_JUNK = 0x5aa5;
/** All other IRQs of the first controller are let through before a call. */
export const STAY_MASKED = 0xa0;

// prettier-ignore
export const OPERATION = {
  finish: 0, beginStep: 1, need: 2, needSubdirectory: 3, setWord: 4, setByte: 5, copyWord: 6, fill: 7, fillPattern: 8,
  callDos: 9, save: 10, capture: 11, sumChunks: 12, makeArena: 13, typeKey: 14, setDta: 15, point: 16, hop: 17,
} as const;

export const HOP = { add: 0, far: 1, near: 2, segment: 3 } as const;
export const FAILS_BY = { nothing: 0, carry: 1, al: 2 } as const;

/** Gives the offset of a register, or of a half of one, in `inputs` or `outputs`. */
export function registerOffset(name: string): number {
  const half = "LH".indexOf(name.charAt(1));
  const word = half < 0 ? name : `${name.charAt(0)}X`;
  return 2 * REGISTERS.indexOf(word as WordRegister) + Math.max(half, 0);
}

import type { Scope } from "./debug-options.js";

/**
 * One entry of the log of coverage: an instruction that has run. It has the base of CS, the offset in that segment,
 * whether that is a 32-bit one, the bytes that were around the instruction, and a bit for each distance at which the next
 * instruction was found. The bit `FAR` stands for any greater distance, and for one backwards.
 */
export const MARK_ENTRY = {
  SLOT: 0,
  BASE: 4,
  IP: 8,
  DISTANCES: 12,
  IS_32: 14,
  CODE: 16,
  CODE_BEFORE: 12,
  CODE_BYTES: 32,
  BYTES: 48,
  FAR: 15,
} as const;

/** Whether a conditional jump may have this opcode. The distances of other instructions are not always noted. */
export function mayBranch(opcode: number): boolean {
  return opcode >> 4 === 0x7 || opcode >> 2 === 0xe0 >> 2 || opcode === 0x0f;
}

/** A file of the boot disk that may hold code. */
export interface CodeFile {
  path: string;
  /** Of a packed file, these are the memory that it unpacked itself into. */
  bytes: Uint8Array;
  isUnpacked: boolean;
}

export interface MarkOptions {
  /** What lies between there and the program is run again, and not restored. */
  from: Scope;
  /** Also gives the files that the boot read, and the request's boot files. */
  withFiles?: boolean;
  /** Also marks what DOS does for the oracle, such as writing the request's files. */
  withOracleWork?: boolean;
}

/** What ran for one request. It holds the guest's code, so it is no part of a transcript and never leaves the process. */
export interface Marks {
  /** Entries of `MARK_ENTRY`, in the order in which they first ran. */
  log: Uint8Array;
  files?: CodeFile[];
  /** A server gives these in place of both: see `observe/coverage/places.ts`. */
  places?: Uint32Array;
}

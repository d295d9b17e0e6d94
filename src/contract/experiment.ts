import type { TracedCall } from "./call.js";
import type { RegisterSet } from "./stop.js";

/** What to do to the DOS calls of one run, and what more to record of them. */
export interface Experiment {
  changes?: CallChange[];
  /** Also records the shell's calls and INT 2Fh, and makes each record a `DetailedCall`. */
  isDetailed?: boolean;
  /** Each read gets its `data`, and each call that leads to a table its `tables`. */
  readsMemory?: boolean;
  /** After each call that changes something, DOS is asked what it now is. The record gets that as `audit`. */
  audits?: boolean;
}

/** A change to one call. */
export interface CallChange {
  /** The call is the `nth`, from 0, that has this `identityOf`. That holds though other calls come or go. */
  identity: string;
  nth: number;
  /** DOS is kept from doing the call at all. */
  isSkipped?: boolean;
  /** DOS gets these in place of the caller's, who gets his own back. */
  args?: RegisterSet;
  /** What the caller gets. */
  registers?: RegisterSet;
  /** The number by which the caller knows the handle that the call opens, in all later calls too. */
  handle?: number;
  /** The registers that the caller gets back as they were. */
  keeps?: string[];
  /** Bytes in hex, for the buffers that the call fills. */
  patches?: { place: string; offset: number; bytes: string }[];
  /** Values for the fields of `tables`. */
  tables?: Record<string, string>;
  /** A further call of INT 21h, made as this one returns. The caller sees nothing of it. */
  followUp?: RegisterSet;
  /** Each later call of a program ends that program. */
  isLast?: boolean;
}

export interface DetailedCall extends TracedCall {
  /** Whether no program made it. */
  isShells?: boolean;
  /** The segment of the program that made it. */
  psp?: number;
  /** A checksum of all that it was given to write. */
  written?: number;
  /** The whole FCB that it was given. This and the next two are in hex. */
  fcb?: string;
  /** All that it has read. */
  data?: string;
  /** The fields that a program can read from here on, by name. An EXEC has those with which its child starts. */
  tables?: Record<string, string>;
  /** What DOS said afterwards, by what was asked. */
  audit?: Record<string, string>;
}

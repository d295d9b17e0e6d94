import type { Member } from "../structures/member.js";

export type WordRegister = "AX" | "BX" | "CX" | "DX" | "SI" | "DI" | "BP" | "DS" | "ES";
export type Register = WordRegister | `${"A" | "B" | "C" | "D"}${"H" | "L"}`;

/** Where a value is passed. A pair is a far pointer, or a 32-bit number with its high word first. */
export type Location = Register | `${WordRegister}:${WordRegister}` | "CF" | "ZF" | "DTA";

/** What a value means. That decides how a trace shows it, and which values make sense for it. */
export type Kind =
  | "number"
  | "flag"
  | "char"
  | "handle"
  /** Of bytes. */
  | "count"
  | "records"
  | "paragraphs"
  | "segment"
  | "vector"
  /** 0 is A:. */
  | "drive"
  /** 0 is the current drive, and 1 is A:. */
  | "drive-or-current"
  | "attributes"
  | "open-mode"
  | "open-action"
  | "seek-origin"
  | "packed-time"
  | "packed-date"
  /** 0 for success, as the FCB functions have it. */
  | "status"
  /** An unsigned 32-bit place or length in a file. */
  | "position"
  /** A seek's distance: unsigned from the start of the file, and otherwise signed. */
  | "distance"
  | "pointer"
  /** Memory that the function fills. */
  | "buffer"
  /** A structure that the function reads. */
  | "block"
  /** Text that ends in a zero byte. */
  | "path"
  | "dollar-string"
  /** CX bytes. */
  | "data"
  /** AX bytes. */
  | "data-read"
  /** The buffer of AH=0Ah. */
  | "line"
  | "exec-block"
  | "fcb"
  /** An FCB with a second name at offset 11h. */
  | "rename-fcb"
  /** The result of a search. */
  | "found"
  /** The packet of INT 13h AH=42h and AH=43h. */
  | "disk-packet"
  /** INT 25h and INT 26h: a buffer, or a packet if CX is FFFFh. */
  | "sectors";

/** In the order in which a trace shows them. */
export type Operands = Partial<Record<Location, Kind>>;

/** Where a buffer is: at a far pointer, in the DTA, at a segment, in the paragraph before a segment, or further off. */
export type Place = Location | `${WordRegister}-1` | `@${string}`;

/** What is known of a call before it is made. */
export interface Inputs {
  register(name: Register): number;
  /** The start of the argument that is passed there. A path comes without its zero. */
  bytes(location: Location): Uint8Array;
}

/** The members of a buffer, where they depend on the arguments. */
export type Layout = (call: Inputs) => Member[];

export interface FunctionSpec {
  name: string;
  args?: Operands;
  results?: Operands;
  /** Further arguments and results, which a trace's line leaves out. */
  otherArgs?: Operands;
  otherResults?: Operands;
  /** The memory that a call fills, unless it fails. "data" is what it has read from a file or a device. */
  fills?: Partial<Record<Place, Member[] | Layout | "data">>;
  /** Whether failure sets the carry flag, with an error code in AX. */
  setsCarry?: true;
  /** Whether it gives FFh in AL for a bad drive, and otherwise a size. */
  refusesWithFF?: true;
  /** Results of a failure, beside AX. */
  errorResults?: Operands;
  /** Registers that are not results and that some DOS leaves changed. See `changeableRegisters`. */
  mayChange?: Register[];
  /** Whether it may come back on another stack, or with the flags still on it. */
  movesStack?: true;
  /** Whether control does not come back to the caller. */
  neverReturns?: true;
}

/** By AH, or by AX where AL picks the function. */
export type FunctionTable = Record<number, FunctionSpec>;

export const EVERY_REGISTER: Register[] = ["AX", "BX", "CX", "DX", "SI", "DI", "BP", "DS", "ES"];

/** A buffer that a call fills. */
export interface Fill {
  place: Place;
  members: Member[] | "data";
  /** Whether it means something after a failure too. */
  isAlways?: boolean;
  /** It means nothing unless the reference has this word at this offset. */
  mark?: [offset: number, word: number];
}

import { ASSEMBLED } from "./assembled.js";

/** Guest code that a case needs beside the interpreter, from a .asm file of this folder. A probe gets its source. */
export interface Routine {
  source: string;
  /** As assembled for offset 0. */
  hex: string;
  /** The offsets of the words that hold an address. */
  relocations: number[];
  symbols: Record<string, number>;
}

const ROUTINES = ASSEMBLED as Routine[];

export function routineWith(symbol: string): Routine {
  const found = ROUTINES.find(({ symbols }) => Object.hasOwn(symbols, symbol));
  if (!found) throw new Error(`No routine has the label ${symbol}.`);
  return found;
}

export function relocate({ hex, relocations }: Routine, address: number): Buffer {
  const bytes = Buffer.from(hex, "hex");
  for (const offset of relocations) bytes.writeUInt16LE((bytes.readUInt16LE(offset) + address) & 0xffff, offset);
  return bytes;
}

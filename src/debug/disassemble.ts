import { createRequire } from "node:module";
import type * as Iced from "iced-x86";
import { farAddress } from "../support/hex.js";
import type { CodeAddress, Namer } from "../observe/address.js";

/** The bytes around an instruction. `bytes[before]` is its first. */
export interface CodeBytes {
  at: CodeAddress;
  bytes: Uint8Array;
  before: number;
  is32: boolean;
  /** Linear addresses at which instructions are known to start. */
  starts: number[];
}

interface Line {
  offset: number;
  length: number;
  text: string;
  isValid: boolean;
}

export const CODE_BYTES = { before: 32, after: 48 };
const LINES = { before: 4, after: 3 };
const BYTES_COLUMN = 14;

let loaded: { iced: typeof Iced; formatter: Iced.Formatter } | undefined;

/** A few instructions before the one at `code.at`, that one with a mark, and a few after it. */
export function disassemble(code: CodeBytes, name: Namer): string[] {
  const { at, bytes, before } = code;
  const lines = [...leadUp(code).slice(-LINES.before), ...decode(code, before, bytes.length, 1 + LINES.after)];
  return lines.map(({ offset, length, text }) => {
    const address = { cs: at.cs, ip: at.ip + offset - before, linear: at.linear + offset - before };
    const { symbol, source } = name(address);
    const digits = Buffer.from(bytes.subarray(offset, offset + length)).toString("hex");
    const label = symbol && !symbol.includes("+") ? `${symbol}: ` : "";
    const columns = `${farAddress(address)}  ${digits.toUpperCase().padEnd(BYTES_COLUMN)} ${label}${text}`;
    return `${offset === before ? ">" : " "} ${columns}${source ? `  ; ${source}` : ""}`;
  });
}

/** Code cannot be read backwards. This takes the earliest start, a known one if possible, that leads to the place. */
function leadUp(code: CodeBytes): Line[] {
  const { at, before, starts } = code;
  const known = starts.map((start) => start - at.linear + before).filter((offset) => offset >= 0 && offset <= before);
  const first = known.length > 0 ? Math.min(...known) : undefined;
  for (const start of first === undefined ? Array(before).keys() : [first, ...known]) {
    const lines = decode(code, start, before, Infinity);
    const last = lines.at(-1);
    if (last && last.offset + last.length === before && lines.every(({ isValid }) => isValid)) return lines;
  }
  return [];
}

function decode({ at, bytes, before, is32 }: CodeBytes, from: number, to: number, count: number): Line[] {
  const { iced, formatter } = (loaded ??= load());
  const lines: Line[] = [];
  for (let offset = from; offset < to && lines.length < count; offset += lines.at(-1)!.length) {
    const decoder = new iced.Decoder(is32 ? 32 : 16, bytes.subarray(offset), iced.DecoderOptions.None);
    decoder.ip = BigInt(at.ip + offset - before);
    const instruction = decoder.decode();
    const isValid = !instruction.isInvalid;
    const text = isValid ? formatter.format(instruction) : "(invalid)";
    lines.push({ offset, length: isValid ? instruction.length : 1, text, isValid });
    instruction.free();
    decoder.free();
  }
  return lines;
}

/** It is nearly 2 MB, and a healthy run never needs it. */
function load(): NonNullable<typeof loaded> {
  const iced = createRequire(import.meta.url)("iced-x86") as typeof Iced;
  const formatter = new iced.Formatter(iced.FormatterSyntax.Nasm);
  formatter.spaceAfterOperandSeparator = true;
  formatter.showBranchSize = false;
  return { iced, formatter };
}

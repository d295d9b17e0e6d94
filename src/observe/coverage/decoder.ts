import { createRequire } from "node:module";
import type * as Iced from "iced-x86";

/** Text and tables decode to these, and DOS's code hardly has them. */
// prettier-ignore
const UNLIKELY = [
  "INVALID", "Arpl", "Bound", "Insb", "Insw", "Insd", "Outsb", "Outsw", "Outsd", "Salc", "Int1", "Into", "Aaa", "Aas",
  "Daa", "Das",
] as const;

export type Bitness = 16 | 32;

export interface Decoded {
  offset: number;
  length: number;
  bitness: Bitness;
  /** Of a near jump or call. */
  target?: number;
  isConditional: boolean;
  /** Whether the next instruction may follow it. */
  goesOn: boolean;
  isLikely: boolean;
}

export type Decode = (offset: number, bitness: Bitness) => Decoded;

export function loadIced(): typeof Iced {
  return createRequire(import.meta.url)("iced-x86") as typeof Iced;
}

/** Gives `use` a decoder for any offset of these bytes. */
export function withDecoder<Result>(bytes: Uint8Array, use: (decode: Decode) => Result): Result {
  const { Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind } = loadIced();
  const unlikely = new Set<Iced.Mnemonic>(UNLIKELY.map((name) => Mnemonic[name]));
  const ends = [FlowControl.UnconditionalBranch, FlowControl.IndirectBranch, FlowControl.Return];
  const decoders = { 16: new Decoder(16, bytes, DecoderOptions.None), 32: new Decoder(32, bytes, DecoderOptions.None) };
  const instruction = new Instruction();
  const distance = (): number | undefined => {
    const { op0Kind } = instruction;
    if (op0Kind === OpKind.NearBranch16) return ((instruction.nearBranch16 - instruction.nextIP16) << 16) >> 16;
    return op0Kind === OpKind.NearBranch32 ? (instruction.nearBranch32 - instruction.nextIP32) | 0 : undefined;
  };
  try {
    return use((offset, bitness) => {
      decoders[bitness].position = offset;
      decoders[bitness].decodeOut(instruction);
      const { flowControl, mnemonic } = instruction;
      const length = Math.max(1, instruction.length);
      const ahead = distance();
      return {
        offset,
        length,
        bitness,
        target: ahead === undefined ? undefined : offset + length + ahead,
        isConditional: flowControl === FlowControl.ConditionalBranch,
        goesOn: !ends.includes(flowControl),
        isLikely: !unlikely.has(mnemonic) && (bytes[offset] !== 0 || bytes[offset + 1] !== 0),
      };
    });
  } finally {
    for (const each of [instruction, decoders[16], decoders[32]]) each.free();
  }
}

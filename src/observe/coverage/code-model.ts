import type { Decoded } from "./decoder.js";

/** Ranges of the opcodes that most 16-bit code is made of. They stand in for a file of which little has run. */
// prettier-ignore
const COMMON_OPCODES = [
  [0x06, 0x07], [0x1e, 0x1f], [0x24, 0x26], [0x2e, 0x2e], [0x31, 0x33], [0x3c, 0x3d], [0x50, 0x5f], [0x72, 0x77],
  [0x80, 0x81], [0x83, 0x83], [0x88, 0x8e], [0xa0, 0xa5], [0xaa, 0xad], [0xb0, 0xbf], [0xc3, 0xc7], [0xca, 0xcf],
  [0xd1, 0xd1], [0xe8, 0xeb], [0xf6, 0xff],
] as const;
const COMMON_SHARE = 0.8;
/** How many bytes of the sample weigh as much as what is assumed without one. */
const PRIOR_WEIGHT = { opcode: 200, operand: 256, afterOpcode: 16 };
/** The chances that a byte of data is any byte, the one of one or two places before, zero, small, or more of a text. */
const DATA = { any: 0.45, repeat: 0.1, zero: 0.1, small: 0.25, text: 0.6 };
const SMALL = 0x10;
const TEXT_RUN = 4;
const TEXT_BYTES = 60;

/** How surprising bytes are, in bits: as an instruction like those of a sample, and as data. */
export class CodeModel {
  readonly #bytes: Uint8Array;
  readonly #opcodes = new Histogram();
  readonly #operands = new Histogram();
  readonly #afterOpcode = Array.from({ length: 256 }, () => new Histogram());
  readonly #prior = new Float64Array(256);

  constructor(bytes: Uint8Array, sample: Iterable<Decoded>) {
    this.#bytes = bytes;
    for (const [first, last] of COMMON_OPCODES) this.#prior.fill(1, first, last + 1);
    const common = this.#prior.filter(Boolean).length;
    this.#prior = this.#prior.map((isCommon) => (isCommon * COMMON_SHARE) / common + (1 - COMMON_SHARE) / 256);
    for (const { offset, length } of sample) {
      const opcode = bytes[offset]!;
      this.#opcodes.add(opcode);
      if (length > 1) this.#afterOpcode[opcode]!.add(bytes[offset + 1]!);
      for (let at = 1; at < length; at++) this.#operands.add(bytes[offset + at]!);
    }
  }

  bitsAsCode({ offset, length }: Decoded): number {
    const opcode = this.#bytes[offset]!;
    let chance = this.#opcodes.chance(opcode, this.#prior[opcode]!, PRIOR_WEIGHT.opcode);
    for (let at = 1; at < length; at++) {
      const byte = this.#bytes[offset + at]!;
      const asOperand = this.#operands.chance(byte, 1 / 256, PRIOR_WEIGHT.operand);
      chance *= at === 1 ? this.#afterOpcode[opcode]!.chance(byte, asOperand, PRIOR_WEIGHT.afterOpcode) : asOperand;
    }
    return -Math.log2(chance);
  }

  bitsAsData(offset: number): number {
    const bytes = this.#bytes;
    const byte = bytes[offset]!;
    const repeats = Number(byte === bytes[offset - 1]) + Number(byte === bytes[offset - 2]);
    const asNumber = (byte === 0 ? DATA.zero : 0) + (byte < SMALL ? DATA.small / SMALL : 0);
    const chance = DATA.any / 256 + repeats * DATA.repeat + asNumber;
    let run = 0;
    while (run <= TEXT_RUN && isPrintable(bytes[offset - run] ?? 0)) run++;
    return -Math.log2(run > TEXT_RUN ? chance + DATA.text / TEXT_BYTES : chance);
  }
}

function isPrintable(byte: number): boolean {
  return byte >= 0x20 && byte < 0x7f;
}

class Histogram {
  readonly #counts = new Uint32Array(256);
  #total = 0;

  add(byte: number): void {
    this.#counts[byte]!++;
    this.#total++;
  }

  chance(byte: number, prior: number, weight: number): number {
    return (this.#counts[byte]! + weight * prior) / (this.#total + weight);
  }
}

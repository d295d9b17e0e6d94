import { CodeModel } from "./code-model.js";
import { withDecoder, type Bitness, type Decode, type Decoded } from "./decoder.js";
import { BYTE, readGap, type Gap } from "./gaps.js";
import { IS_32_BIT, waysOf, type Reached } from "./reached.js";

export interface Instruction {
  offset: number;
  length: number;
  bitness: Bitness;
  hasRun: boolean;
  /** Of a conditional jump. */
  ways?: [taken: boolean, fellThrough: boolean];
}

/** A range of a file that a listing has. What a macro gives may be code or data. */
export interface ListedRange {
  offset: number;
  length: number;
  kind: "code" | "data" | "macro";
}

/**
 * The instructions of one of the files, in order: those that are listed or run in a plain boot, all that jumps and calls
 * lead to from there, and what reads as code in the gaps. Cases change that only where they run something else.
 */
export function findInstructions(
  reached: Pick<Reached, "files" | "bits" | "bootBits">,
  file: number,
  listed: ListedRange[] = [],
): Instruction[] {
  const { bytes } = reached.files[file]!;
  const [bits, bootBits] = [reached.bits[file]!, reached.bootBits[file]!];
  if (listed.length === 0 && !bits.some(Boolean) && !bootBits.some(Boolean)) return [];
  const found = withDecoder(bytes, (decode) => {
    const decodeRun = (run: Uint32Array): Decoded[] => {
      const instructions: Decoded[] = [];
      run.forEach((each, offset) => each && instructions.push(decode(offset, each & IS_32_BIT ? 32 : 16)));
      return instructions;
    };
    const [booted, run] = [decodeRun(bootBits), decodeRun(bits)];
    let code = new Disassembly(bytes, decode, booted, listed);
    const model = new CodeModel(bytes, code.found.values());
    for (const surprises: Decoded[] = []; ;) {
      code.fillGaps(model);
      const missed = run.filter(({ offset, length }) => code.found.get(offset)?.length !== length);
      if (missed.length === 0) return code.found;
      for (const each of missed) surprises.push(each);
      code = new Disassembly(bytes, decode, [...booted, ...surprises], listed);
    }
  });
  const inOrder = [...found.values()].sort((a, b) => a.offset - b.offset);
  return inOrder.map(({ offset, length, bitness, isConditional, target }) => ({
    offset,
    length,
    bitness,
    hasRun: bits[offset] !== 0,
    // A jump to the next instruction has only one way.
    ways: isConditional && target !== offset + length ? waysOf(bits[offset]!, length) : undefined,
  }));
}

class Disassembly {
  readonly found = new Map<number, Decoded>();
  readonly #decode: Decode;
  readonly #kinds: Uint8Array;
  readonly #unfollowed: Decoded[] = [];

  /** Finds what is certain. */
  constructor(bytes: Uint8Array, decode: Decode, run: Decoded[], listed: ListedRange[]) {
    this.#decode = decode;
    this.#kinds = new Uint8Array(bytes.length);
    for (const instruction of run) this.#accept(instruction);
    let bitness: Bitness = 16;
    for (const range of listed) {
      if (range.kind === "code") bitness = this.#acceptLine(range, bitness);
      else if (range.kind === "data") this.#exclude(range.offset, range.offset + range.length);
    }
    this.#follow();
  }

  /** A gap is read as code of the same kind as that before it or after it, whichever fits better. */
  fillGaps(model: CodeModel): void {
    const known = { kinds: this.#kinds, decode: this.#decode, model };
    const guesses = this.#gaps().map(({ gap, beside }) => {
      const readings = [...new Set(beside)].map((bitness) => readGap(gap, bitness, known));
      return readings.sort((a, b) => a.bits - b.bits)[0]!.instructions;
    });
    for (const instruction of guesses.flat()) this.#accept(instruction);
    this.#follow();
  }

  #gaps(): { gap: Gap; beside: Bitness[] }[] {
    const kinds = this.#kinds;
    const gaps = [];
    let before: Bitness = 16;
    for (let at = 0; at < kinds.length; at++) {
      if (kinds[at] === BYTE.start) before = this.found.get(at)!.bitness;
      if (kinds[at] !== BYTE.unknown) continue;
      const from = at;
      while (kinds[at + 1] === BYTE.unknown) at++;
      gaps.push({ gap: { from, end: at + 1 }, beside: [before, this.found.get(at + 1)?.bitness ?? before] });
    }
    return gaps;
  }

  #accept(instruction: Decoded): void {
    const { offset, length } = instruction;
    this.found.set(offset, instruction);
    this.#exclude(offset + 1, offset + length);
    this.#kinds[offset] = BYTE.start;
    this.#unfollowed.push(instruction);
  }

  /** A line is of the kind of the one before, unless only the other kind gives an instruction of its length. */
  #acceptLine({ offset, length }: ListedRange, before: Bitness): Bitness {
    const kinds: Bitness[] = [this.found.get(offset)?.bitness ?? before, 16, 32];
    const bitness = kinds.find((each) => this.#decode(offset, each).length === length) ?? before;
    for (let at = offset; at < offset + length; at += this.found.get(at)!.length) {
      // A prefix on a line of its own has made this a part of the instruction before.
      if (this.#kinds[at] === BYTE.inside) break;
      if (!this.found.has(at)) this.#accept(this.#decode(at, bitness));
    }
    return bitness;
  }

  /** No further instruction starts in this range. */
  #exclude(from: number, end: number): void {
    for (let at = from; at < end; at++) this.#kinds[at] ||= BYTE.inside;
  }

  #follow(): void {
    for (let last; (last = this.#unfollowed.pop());) {
      const { offset, length, bitness, target, goesOn } = last;
      if (goesOn) this.#acceptBlock(offset + length, bitness);
      if (target !== undefined) this.#acceptBlock(target, bitness);
    }
  }

  /** Takes the new instructions up to a jump, a return or known code, unless one of them does not look like code. */
  #acceptBlock(offset: number, bitness: Bitness): void {
    const block: Decoded[] = [];
    for (let at = offset; this.#kinds[at] !== BYTE.start;) {
      if (this.#kinds[at] !== BYTE.unknown) return;
      const instruction = this.#decode(at, bitness);
      if (!instruction.isLikely || this.#kinds.subarray(at, at + instruction.length).some(Boolean)) return;
      block.push(instruction);
      if (!instruction.goesOn) break;
      at += instruction.length;
    }
    for (const instruction of block) this.#accept(instruction);
  }
}

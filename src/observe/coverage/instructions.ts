import { createRequire } from "node:module";
import type * as Iced from "iced-x86";
import { waysOf } from "./reached.js";

const MAX_BYTES = 15;
/** Text and tables decode to these, and DOS's code hardly has them. */
// prettier-ignore
const UNLIKELY = [
  "INVALID", "Arpl", "Bound", "Insb", "Insw", "Insd", "Outsb", "Outsw", "Outsd", "Salc", "Int1", "Into", "Aaa", "Aas",
  "Daa", "Das",
] as const;
const PADDING = [0x00, 0x90];
/** A table of addresses is known by so many words in a row that lead to known instructions. */
const TABLE_ENTRIES = 3;
const BYTE = { unknown: 0, start: 1, inside: 2 };

export interface Instruction {
  offset: number;
  length: number;
  hasRun: boolean;
  /** Of a conditional jump. */
  ways?: [taken: boolean, fellThrough: boolean];
}

interface Decoded {
  offset: number;
  length: number;
  target?: number;
  isConditional: boolean;
  /** Whether the next instruction may follow it. */
  goesOn: boolean;
  isLikely: boolean;
}

/** A range of a file that a listing has. What a macro gives may be code or data. */
export interface ListedRange {
  offset: number;
  length: number;
  kind: "code" | "data" | "macro";
}

/**
 * The 16-bit instructions of a file, in order: those that have run or are listed, all that jumps and calls lead to from
 * there, and then what tables of addresses lead to and what fills a gap, if it decodes as code.
 */
export function findInstructions(
  bytes: Uint8Array,
  bits: Uint32Array,
  origins: Iterable<number>,
  listed: ListedRange[] = [],
): Instruction[] {
  const code = new Disassembly(bytes);
  bits.forEach((each, offset) => each && code.accept(code.decode(offset)));
  for (const { offset, length, kind } of listed) {
    if (kind === "code") code.acceptRange(offset, offset + length);
    else if (kind === "data") code.exclude(offset, offset + length);
  }
  code.follow();
  for (let before = -1; before !== code.found.size;) {
    before = code.found.size;
    for (const origin of origins) code.followTables(origin);
    code.fillGaps();
  }
  const inOrder = [...code.found.values()].sort((a, b) => a.offset - b.offset);
  return inOrder.map(({ offset, length, isConditional, target }) => {
    const instruction: Instruction = { offset, length, hasRun: bits[offset] !== 0 };
    // A jump to the next instruction has only one way.
    if (isConditional && target !== offset + length) instruction.ways = waysOf(bits[offset]!, length);
    return instruction;
  });
}

export function loadIced(): typeof Iced {
  return createRequire(import.meta.url)("iced-x86") as typeof Iced;
}

class Disassembly {
  readonly found = new Map<number, Decoded>();
  readonly #iced = loadIced();
  readonly #unlikely = new Set<Iced.Mnemonic>(UNLIKELY.map((name) => this.#iced.Mnemonic[name]));
  readonly #bytes: Uint8Array;
  readonly #kinds: Uint8Array;
  readonly #decoded = new Map<number, Decoded>();
  readonly #pending: number[] = [];

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#kinds = new Uint8Array(bytes.length);
  }

  decode(offset: number): Decoded {
    let decoded = this.#decoded.get(offset);
    if (!decoded) this.#decoded.set(offset, (decoded = this.#decodeAfresh(offset)));
    return decoded;
  }

  accept(instruction: Decoded): void {
    const { offset, length, target, goesOn } = instruction;
    this.found.set(offset, instruction);
    this.exclude(offset + 1, offset + length);
    this.#kinds[offset] = BYTE.start;
    if (target !== undefined) this.#pending.push(target);
    if (goesOn) this.#pending.push(offset + length);
  }

  acceptRange(from: number, end: number): void {
    for (let at = from; at < end; at += this.decode(at).length) this.accept(this.decode(at));
  }

  /** No further instruction starts in this range. */
  exclude(from: number, end: number): void {
    for (let at = from; at < end; at++) this.#kinds[at] ||= BYTE.inside;
  }

  follow(): void {
    for (let at; (at = this.#pending.pop()) !== undefined;) this.#blockAt(at, false).forEach((one) => this.accept(one));
  }

  /** Tries what comes straight after known code. */
  fillGaps(): void {
    for (const { offset, length } of this.found.values()) {
      let at = offset + length;
      if (this.#kinds[at] === BYTE.unknown && PADDING.includes(this.#bytes[at]!)) at++;
      this.#guess(at);
    }
  }

  /** Tries the words on either side of a table, for code whose segment begins at the offset `origin`. */
  followTables(origin: number): void {
    const bytes = this.#bytes;
    const wordAt = (at: number): number => (this.#kinds[at] === BYTE.unknown ? bytes[at]! | (bytes[at + 1]! << 8) : 0);
    const leadsToCode = (at: number): boolean => wordAt(at) > 0 && this.#kinds[origin + wordAt(at)] === BYTE.start;
    const isTable = (at: number, step: number): boolean => {
      for (let entry = 1; entry <= TABLE_ENTRIES; entry++) if (!leadsToCode(at + entry * step)) return false;
      return true;
    };
    for (let at = 0; at < bytes.length; at++) {
      if (wordAt(at) > 0 && (isTable(at, -2) || isTable(at, 2))) this.#guess(origin + wordAt(at));
    }
  }

  #guess(offset: number): void {
    const block = this.#blockAt(offset, true);
    if (block.length < 2) return;
    block.forEach((one) => this.accept(one));
    this.follow();
  }

  /** The new instructions up to a jump, a return or known code. None if they do not look like code. */
  #blockAt(offset: number, isGuess: boolean): Decoded[] {
    const block: Decoded[] = [];
    for (let at = offset; this.#kinds[at] !== BYTE.start;) {
      if (this.#kinds[at] !== BYTE.unknown) return [];
      const instruction = this.decode(at);
      const { length, target, goesOn, isLikely } = instruction;
      if (!isLikely || this.#kinds.subarray(at, at + length).some(Boolean)) return [];
      if (isGuess && target !== undefined && (this.#kinds[target] ?? BYTE.inside) === BYTE.inside) return [];
      block.push(instruction);
      if (!goesOn) break;
      at += length;
    }
    return block;
  }

  #decodeAfresh(offset: number): Decoded {
    const { Decoder, DecoderOptions, FlowControl, OpKind } = this.#iced;
    const bytes = this.#bytes.subarray(offset, offset + MAX_BYTES);
    const decoder = new Decoder(16, bytes, DecoderOptions.None);
    const instruction = decoder.decode();
    const { flowControl, mnemonic, op0Kind } = instruction;
    // Decoded at 0, a near target is a distance.
    const isNear = op0Kind === OpKind.NearBranch16;
    const target = isNear ? offset + ((instruction.nearBranch16 << 16) >> 16) : undefined;
    const length = Math.max(1, instruction.length);
    instruction.free();
    decoder.free();
    const ends = [FlowControl.UnconditionalBranch, FlowControl.IndirectBranch, FlowControl.Return];
    return {
      offset,
      length,
      target,
      isConditional: flowControl === FlowControl.ConditionalBranch,
      goesOn: !ends.includes(flowControl),
      isLikely: !this.#unlikely.has(mnemonic) && (bytes[0] !== 0 || bytes[1] !== 0),
    };
  }
}

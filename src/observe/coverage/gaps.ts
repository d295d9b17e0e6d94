import type { CodeModel } from "./code-model.js";
import type { Bitness, Decode, Decoded } from "./decoder.js";

/** What a byte of a file is known to be. No instruction starts at one that is `inside` another, or inside data. */
export const BYTE = { unknown: 0, start: 1, inside: 2 };

/** In bits, as the model's are: what speaks against a reading, and what for it. */
const COST = {
  codeAfterData: 14,
  dataAfterCode: 6,
  runningIntoData: 30,
  unlikelyInstruction: 12,
  wildTarget: 12,
  knownTarget: -3,
  knownFarTarget: -8,
};
const SHORT_JUMP_BYTES = 2;

export interface Gap {
  from: number;
  end: number;
}

export interface KnownCode {
  kinds: Uint8Array;
  decode: Decode;
  model: CodeModel;
}

/** The reading of a gap as instructions and data that is the least surprising: a shortest path, found from its end. */
export function readGap(
  { from, end }: Gap,
  bitness: Bitness,
  { kinds, decode, model }: KnownCode,
): { bits: number; instructions: Decoded[] } {
  const size = end - from;
  // The least bits for the rest of the gap, if an instruction starts at a place, and if data is there.
  const [asCode, asData] = [new Float64Array(size + 1), new Float64Array(size + 1)];
  [asCode[size], asData[size]] = kinds[end] === BYTE.start ? [0, Infinity] : [Infinity, 0];
  const dataCostAfter = (last?: Decoded): number =>
    !last ? 0 : last.goesOn ? COST.runningIntoData : COST.dataAfterCode;
  const codeCostAfter = (last?: Decoded): number => (last ? 0 : COST.codeAfterData);
  const rest = (at: number, last?: Decoded): number =>
    Math.min(asCode[at]! + codeCostAfter(last), asData[at]! + dataCostAfter(last));

  for (let at = size - 1; at >= 0; at--) {
    const instruction = decode(from + at, bitness);
    const next = at + instruction.length;
    asData[at] = model.bitsAsData(from + at) + rest(at + 1);
    asCode[at] =
      next > size ? Infinity : model.bitsAsCode(instruction) + costOf(instruction, kinds) + rest(next, instruction);
  }

  const instructions: Decoded[] = [];
  const bits = Math.min(asCode[0]!, asData[0]! + COST.dataAfterCode);
  let isCode = bits === asCode[0];
  for (let at = 0; at < size;) {
    const last: Decoded | undefined = isCode ? decode(from + at, bitness) : undefined;
    if (last) instructions.push(last);
    at += last?.length ?? 1;
    isCode = rest(at, last) === asCode[at]! + codeCostAfter(last);
  }
  return { bits, instructions };
}

function costOf({ target, length, isLikely }: Decoded, kinds: Uint8Array): number {
  if (!isLikely) return COST.unlikelyInstruction;
  if (target === undefined || kinds[target] === BYTE.unknown) return 0;
  if (kinds[target] !== BYTE.start) return COST.wildTarget;
  return length > SHORT_JUMP_BYTES ? COST.knownFarTarget : COST.knownTarget;
}

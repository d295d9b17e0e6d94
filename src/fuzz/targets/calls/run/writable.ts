import { PSP } from "../../../../calls/structures/psp.js";
import { isBlock, isBuffer, isRoutineLabel, isText, lengthOf, type FuzzCall, type Value } from "../case.js";
import { routineOf, specOf } from "../functions.js";
import { routineWith } from "../routines/index.js";

/** A part of the program's own segment. */
export interface Span {
  value: Value;
  bytes: number;
}

const MAKE_PSP = [0x26, 0x55];
const PARAGRAPH = 16;
const DTA_BYTES = 128;

/** What a call is given to write. `dta` is where the disk transfer area is, and `transfer` the most that goes to a buffer. */
export function writableBy(call: FuzzCall, dta: Value | undefined, transfer: number): Span[] {
  const fillsDta = dta !== undefined && specOf(call.fn).fills?.DTA !== undefined;
  const ofDta = !fillsDta ? [] : typeof dta === "number" ? [{ value: dta, bytes: DTA_BYTES }] : spansOf(dta, transfer);
  return [...Object.values(call.args).flatMap((value) => spansOf(value, transfer)), ...ofDta];
}

/** What this call and any later one may write: a routine has variables, and a PSP is DOS's. */
export function writableFrom({ fn, args }: FuzzCall): Span[] {
  const symbol = routineOf(fn);
  const labels = [...Object.values(args).filter(isRoutineLabel), ...(symbol === undefined ? [] : [{ symbol }])];
  const routines = labels.map((label): Span => {
    const { symbols, hex } = routineWith(label.symbol);
    const [first, offset] = Object.entries(symbols)[0]!;
    return { value: { symbol: first }, bytes: hex.length / 2 - offset };
  });
  const psp = MAKE_PSP.includes(fn) && typeof args.DX === "object" && "paragraphs" in args.DX ? [args.DX] : [];
  return [...routines, ...psp.map(({ paragraphs }) => ({ value: paragraphs * PARAGRAPH, bytes: PSP.bytes }))];
}

/** A text that is changed is a finding of its own. */
function spansOf(value: Value, transfer: number): Span[] {
  if (isText(value)) return [{ value, bytes: value.text.length + 1 }];
  if (isBuffer(value)) return value.buffer === "empty" ? [{ value, bytes: transfer }] : [];
  if (!isBlock(value)) return [];
  const pointedTo = [
    ...(value.segments ?? []).map(({ of }) => of),
    ...value.data.map((datum) => (typeof datum === "object" && "word" in datum ? datum.word : undefined)),
  ];
  return [value, ...pointedTo.filter(isBlock)].map((block) => ({ value: block, bytes: lengthOf(block.data) }));
}

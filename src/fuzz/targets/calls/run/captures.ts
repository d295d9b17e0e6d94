import { DATA_SUMS, fillsOf } from "../../../../calls/record.js";
import { partsOf } from "../../../../calls/registers.js";
import { sizeOf, text, type Member } from "../../../../calls/structures/member.js";
import type { Fill, Inputs, Place, Register, WordRegister } from "../../../../calls/table/types.js";
import { DEFAULT_DTA, EMPTY, PATTERN, argumentsOf, entriesOf, isBlock, isBuffer, isText, specOf } from "../case.js";
import type { FuzzCall, Pointer, Value } from "../case.js";

/** Memory to log after a call: a buffer that it fills, or one that it is only to read. */
export interface Capture {
  /** Its key among the buffers of the call's record. */
  key: string;
  /** It lies in the program's own segment, where registers point after the call, or further on from one of those. */
  place: { value: Value } | InRegisters | Pointer;
  /** With "transfer", it is the data that the call has read. */
  bytes: number | "transfer";
  /** What an input must still hold. */
  content?: string;
}

interface InRegisters {
  segment: WordRegister;
  paragraphs?: number;
  offset?: WordRegister;
}

/** The log has no room for the whole of a large write. */
const MAX_INPUT_BYTES = 16;
const LOAD_OVERLAY = 0x4b03;
/** No register points to an overlay. The segment that it goes to is in the block at ES:BX. */
const OVERLAY: Fill = { place: "ES:BX", members: text("overlay", 32) };
/** The functions after whose buffer a guard is compared too, each with the buffer's name. */
const GUARDED: Record<number, string> = { 0x0a: "line", 0x0c: "line", 0x4e: "dta", 0x4f: "dta" };

/** What is compared of memory after a call. `transfer` is the most that it can write of a buffer. */
export function buffersOf(call: FuzzCall, transfer: number): { fills: Fill[]; captures: Capture[] } {
  // After Ignore, a buffer holds whatever DOS had in its own. A sector that is read to a block is among the `reads`.
  const filled = filledBy(call).filter(
    ({ members }) => members !== "data" || (call.reply !== "ignore" && !isBlock(call.args.BX)),
  );
  const captures = filled.map(({ place, members, value }): Capture => {
    if (members === "data") return { key: DATA_SUMS, place: { value: EMPTY }, bytes: "transfer" };
    return { key: place, place: value === undefined ? inRegisters(place) : { value }, bytes: sizeOf(members) };
  });
  const reads = (call.reads ?? []).map(({ members, mark, ...place }, index) => ({
    key: `@${index}` as const,
    place,
    members,
    mark,
  }));
  return {
    fills: [
      ...filled,
      ...reads.map(({ key, place, members, mark }) => ({
        place: key,
        members,
        mark,
        // A call that fails gives no pointer, in a register or in a block.
        isAlways: typeof place.from !== "string" && !place.hops?.some(([kind]) => kind === "far"),
      })),
    ],
    captures: [
      ...captures,
      ...reads.map(({ key, place, members }) => ({ key, place: shortest(place), bytes: sizeOf(members) })),
      ...inputCaptures(call, transfer),
    ],
  };
}

/** A buffer has `value` if the case gives its address. */
function filledBy(call: FuzzCall): (Fill & { value?: Value })[] {
  const { fn, args } = call;
  const overlay = fn === LOAD_OVERLAY && isBlock(args.BX) ? args.BX.segments?.[0]?.of : undefined;
  if (overlay) return [{ ...OVERLAY, value: overlay }];
  return fillsOf(specOf(fn), inputsOf(call)).map(({ place, members }) => {
    const value = valueAt(call, place);
    // Only a block of our own has known bytes after it. The default DTA has what the shell left there.
    const isGuarded = members !== "data" && fn in GUARDED && isBlock(value);
    return { place, members: isGuarded ? [...members, guardAfter(members, GUARDED[fn]!)] : members, value };
  });
}

function shortest(pointer: Pointer): Capture["place"] {
  return typeof pointer.from === "string" || pointer.hops ? pointer : { value: pointer.from };
}

function guardAfter(members: Member[], buffer: string): Member {
  return { name: `bytes_after_the_${buffer}`, offset: sizeOf(members), bytes: 2 };
}

function valueAt({ fn, args, dta = DEFAULT_DTA }: FuzzCall, place: Place): Value | undefined {
  if (place === "DTA") return dta;
  const [, offset] = partsOf(place);
  const isArgument = offset !== undefined && argumentsOf(fn).some(([location]) => location === place);
  return isArgument ? (args[offset as Register] ?? 0) : undefined;
}

export function inRegisters(place: Place): InRegisters {
  const [segment, offset] = partsOf(place.replace("-1", "")) as [WordRegister, WordRegister?];
  return { segment, offset, paragraphs: place.endsWith("-1") ? -1 : 0 };
}

function inputsOf(call: FuzzCall): Inputs {
  return {
    register: (name) => (typeof call.args[name] === "number" ? call.args[name] : 0),
    bytes(location) {
      const value = valueAt(call, location);
      const [first] = isBlock(value) ? value.data : [];
      return typeof first === "string" ? Buffer.from(first, "latin1") : Buffer.of(Number(first) || 0);
    },
  };
}

/** A path, or the start of the data to write. */
function inputCaptures(call: FuzzCall, transfer: number): Capture[] {
  return entriesOf(call).flatMap(([register, value]): Capture[] => {
    const content = contentOf(value, transfer);
    const [key = `DS:${register}`] = argumentsOf(call.fn).find(([name]) => name.endsWith(`:${register}`)) ?? [];
    return content ? [{ key, place: { value }, bytes: content.length, content }] : [];
  });
}

function contentOf(value: Value, transfer: number): string | undefined {
  if (isText(value)) return `${value.text}\0`;
  if (!isBuffer(value) || value.buffer !== "pattern") return undefined;
  return PATTERN.repeat(2).slice(value.from, value.from + Math.min(transfer, MAX_INPUT_BYTES));
}

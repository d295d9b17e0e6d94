import type { Register, WordRegister } from "../../calls/table/types.js";
import { DEFAULT_DTA, EMPTY, isBlock, specOf, type FuzzCall, type Value } from "../case.js";
import * as structures from "./structures.js";
import { fcbStart, shifted, type StructureField } from "./structures.js";

/** Memory that a call is only to read: a path, or the start of the data to write. */
interface Input {
  register: Register;
  content: string;
}

/** Memory to compare after a call: its results if it did not fail, or an input. */
export interface Look {
  /** In the program's own segment, or where registers point after the call. */
  place: { value: Value } | { segment: WordRegister; paragraphs?: number; offset?: WordRegister };
  /** With "transfer", it is the data that the call has read, and has no members. */
  bytes: number | "transfer";
  members: StructureField[];
  input?: Input;
}

const PATH_BYTES = { current: 68, full: 128 };
const GET_DEVICE_PARAMETERS = 0x0860;
const TRANSFER: Look = { place: { value: EMPTY }, bytes: "transfer", members: [] };
const HEADER_BEFORE = { paragraphs: -1 };

const LOOKS: Record<number, (call: FuzzCall) => Look[]> = {
  0x0a: ({ args }) => [line(args.DX)],
  0x0c: ({ args }) => (isBlock(args.DX) ? [line(args.DX)] : []),
  0x11: foundByFcb,
  0x12: foundByFcb,
  0x13: () => [],
  0x17: () => [],
  0x1b: mediaByte,
  0x1c: mediaByte,
  0x1f: driveParameters,
  0x23: ({ args }) => [fcb(args.DX, structures.OPEN_FCB.slice(-1))],
  0x26: () => [look({ segment: "DX" }, structures.PSP)],
  0x29: ({ args }) => [at(args.DI, structures.PARSED_FCB)],
  0x32: driveParameters,
  0x34: () => [look({ segment: "ES", offset: "BX" }, [{ name: "in_dos", offset: 0, bytes: 1 }])],
  0x38: ({ args }) => (args.DX === 0xffff ? [] : [at(args.DX, structures.COUNTRY)]),
  0x3f: () => [TRANSFER],
  0x440d: ({ args }) => [
    at(args.DX, args.CX === GET_DEVICE_PARAMETERS ? structures.DEVICE_PARAMETERS : structures.MEDIA_ID),
  ],
  0x47: ({ args }) => [path(args.SI, PATH_BYTES.current)],
  0x48: () => [look({ segment: "AX", ...HEADER_BEFORE }, structures.MEMORY_HEADER)],
  0x49: () => [look({ segment: "ES", ...HEADER_BEFORE }, structures.MEMORY_HEADER.slice(1, 2))],
  0x4a: () => [look({ segment: "ES", ...HEADER_BEFORE }, structures.MEMORY_HEADER)],
  0x4b01: ({ args }) => [at(args.BX, structures.LOADED_PROGRAM)],
  0x4b03: ({ args }) => {
    const target = isBlock(args.BX) ? args.BX.segments?.[0]?.of : undefined;
    return target ? [at(target, [{ name: "overlay", offset: 0, bytes: 32, kind: "text" }])] : [];
  },
  0x4e: found,
  0x4f: found,
  0x55: () => [look({ segment: "DX" }, structures.PSP)],
  // The rest of the name comes from the clock.
  0x5a: ({ args: { DX } }) => (isBlock(DX) ? [text(DX, "folder", String(DX.data[0]).length)] : []),
  0x60: ({ args }) => [path(args.DI, PATH_BYTES.full)],
  0x62: () => [look({ segment: "BX" }, structures.PSP)],
  0x65: ({ args }) => {
    const isWhole = args.AL === 1 && Number(args.CX) > 40;
    return [at(args.DI, [{ name: "table", offset: 0, bytes: 1 }, ...(isWhole ? structures.EXTENDED_COUNTRY : [])])];
  },
  0x6521: capitalized,
  0x6522: capitalized,
  0x69: ({ args }) => [at(args.DX, structures.MEDIA_ID)],
};

export function looksOf(call: FuzzCall): Look[] {
  const { args, otherResults } = specOf(call.fn);
  const own = LOOKS[call.fn]?.(call);
  if (own || args?.["DS:DX"] !== "fcb") return own ?? [];
  return [fcb(call.args.DX, structures.OPEN_FCB), ...(otherResults?.DTA === "buffer" ? [TRANSFER] : [])];
}

function look(place: Look["place"], members: StructureField[]): Look {
  return { place, members, bytes: Math.max(...members.map(({ offset, bytes }) => offset + bytes)) };
}

function at(value: Value = 0, members: StructureField[]): Look {
  return look({ value }, members);
}

function fcb(value: Value | undefined, members: StructureField[]): Look {
  return at(value, shifted(members, isBlock(value) ? fcbStart(value) : 0));
}

function path(value: Value | undefined, bytes: number): Look {
  return at(value, [{ name: "path", offset: 0, bytes, kind: "asciiz" }]);
}

function text(value: Value | undefined, name: string, bytes: number): Look {
  return at(value, [{ name, offset: 0, bytes, kind: "text" }]);
}

function line(value: Value | undefined): Look {
  return text(value, "line", 12);
}

function capitalized({ args: { DX } }: FuzzCall): Look[] {
  return isBlock(DX) ? [text(DX, "text", String(DX.data[0]).length + 1)] : [];
}

function found({ dta = DEFAULT_DTA }: FuzzCall): Look[] {
  // The default DTA has what the shell left there.
  return [at(dta, [...structures.FOUND, ...(isBlock(dta) ? [structures.AFTER_FOUND] : [])])];
}

function foundByFcb({ args: { DX }, dta = DEFAULT_DTA }: FuzzCall): Look[] {
  const start = isBlock(DX) ? fcbStart(DX) : 0;
  return [at(dta, [...shifted(structures.FOUND_BY_FCB, start), ...(start > 0 ? structures.FCB_EXTENSION : [])])];
}

function mediaByte(): Look[] {
  return [look({ segment: "DS", offset: "BX" }, [{ name: "media", offset: 0, bytes: 1, isGeometry: true }])];
}

function driveParameters(): Look[] {
  return [look({ segment: "DS", offset: "BX" }, structures.DRIVE_PARAMETERS)];
}

import type { Finding } from "../../../contract/fuzz.js";
import { fcbStart as startOfFcb } from "../../../calls/structures/fcb.js";
import type { Member } from "../../../calls/structures/member.js";
import type { Fill, Kind, Location, Place, Register } from "../../../calls/table/types.js";
import { specOf } from "./functions.js";

export { functionNumber, specOf } from "./functions.js";

/** A sequence of DOS calls. Any of its steps may be taken out, and the rest can still be run. */
export interface Case {
  steps: CaseStep[];
  setup?: Setup;
}

/** What the machine needs beyond the default, as keys of a request. */
export type Setup = NonNullable<Finding["options"]>;

export type CaseStep = FuzzCall | Poke | Keys | Arena;

export interface FuzzCall {
  kind: "call";
  /** Of INT 21h: AH, or AX where AL picks the function. `functions.ts` numbers all other calls. */
  fn: number;
  args: Partial<Record<Register, Value>>;
  /** Where a far call goes. It does not start from a register. */
  target?: Pointer;
  /** A word that is on the stack during the call. */
  pushes?: number;
  /** Structures to compare after the call. One that starts from a register is left out if the call fails. */
  reads?: Read[];
  /** Stores a far pointer at the start of a block after the call, for later steps to follow. */
  keeps?: { pointer: Pointer; in: LabelledData };
  /** The variable that gets its handle or segment, or that tells of its success. */
  saves?: string;
  /** The call is left out unless this variable, and each among its arguments, is set. */
  needs?: string;
  /** Where the disk transfer area must be. */
  dta?: Value;
  /** It is left out in a root directory, where its wildcard would match a system's own files. */
  avoidsRoot?: boolean;
  /** Made with carry set; with the direction flag set; with ES other than DS. */
  withCarry?: boolean;
  withDirection?: boolean;
  withOtherEs?: boolean;
  /** To its first critical error. Any other gets Fail. */
  reply?: "retry" | "ignore";
  /** Words to store in the program's memory just before the call. */
  stores?: [at: LabelledData | RoutineLabel | number, offset: number, word: number][];
  /** Other numbers might wreck the machine, or ask for what no program may rely on. */
  isFixed?: boolean;
}

/** A far address: where the call's registers point, or an address in the program, and then each hop in turn. */
export interface Pointer {
  from: Exclude<Place, "DTA" | `@${string}`> | LabelledData | RoutineLabel | number;
  hops?: Hop[];
}

/** Goes on by so many bytes, or to what is stored that far on: a far pointer, an offset in the same segment, or a segment. */
export type Hop = [kind: "add" | "far" | "near" | "segment", offset: number];

/** A structure in memory. Its members' names must be plain words that say which structure it is, as `sft_mode` does. */
export interface Read extends Pointer, Pick<Fill, "mark"> {
  members: Member[];
}

/** Stores a number in a block, as a program does in an FCB. */
export interface Poke {
  kind: "poke";
  block: LabelledData;
  offset: number;
  bytes: 1 | 2;
  value: number;
}

/** Puts keys in the BIOS's buffer. */
export interface Keys {
  kind: "keys";
  text: string;
  /** The variable that the calls which read them need. Without the keys, such a call would wait for ever. */
  saves: string;
}

/** Leaves the same free memory on every system, and sets the variable `ARENA`. */
export interface Arena {
  kind: "arena";
}

export type Value = number | Text | Variable | LabelledData | BufferArgument | Segment | RoutineLabel;

/** The address of a label in one of `routines/`. A case or a probe that uses it gets that whole file. */
export interface RoutineLabel {
  symbol: string;
}

/** The address of these bytes, with a zero after them. `about` describes an unusual one, as in "a wildcard". */
export interface Text {
  text: string;
  about?: string;
  /** What the program at this path does, as in "ends by RET". */
  program?: string;
}

export interface Variable {
  variable: string;
}

/** The address of data with this label. */
export interface LabelledData {
  label: string;
  data: Datum[];
  /** Words that get a segment before each use: the program's own, or the one at which another block starts. */
  segments?: { offset: number; of?: LabelledData }[];
  /** One that may do as well, and takes fewer lines. */
  simpler?: LabelledData;
  about?: string;
}

/** Bytes, a byte, zeros, or a word. */
export type Datum = string | number | { zeros: number } | { word: number | LabelledData };

/** The address of memory for DOS to fill, or of the repeating pattern from this far into it. */
export type BufferArgument = { buffer: "empty" } | { buffer: "pattern"; from: number };

/** So many paragraphs after the program's own segment. */
export interface Segment {
  paragraphs: number;
}

export const ARENA = "arena";
export const ARENA_PARAGRAPHS = { own: 0x2000, end: 0x4000 };
export const DEFAULT_DTA = 0x80;
export const EMPTY: BufferArgument = { buffer: "empty" };
export const CTRL_C = "\x03";
export const FILLER = 0xee;
export const PATTERN = "abcdefghijklmnopqrstuvw";
export const MAX_TRANSFER = 0x9000;
/** What the registers that are no arguments hold. */
export const JUNK = { BX: 0xb1b2, CX: 0xc1c2, DX: 0xd1d2, SI: 0x5152, DI: 0x6162, BP: 0x7172 };
export const REPLY = { ignore: 0, retry: 1, fail: 3 };

export function argumentsOf(fn: number): [Location, Kind][] {
  const { args, otherArgs } = specOf(fn);
  return Object.entries({ ...otherArgs, ...args }) as [Location, Kind][];
}

export function makeCall(fn: number, args: FuzzCall["args"], rest: Partial<FuzzCall> = {}): FuzzCall {
  return { kind: "call", fn, args, ...rest };
}

export function isCall(step: CaseStep): step is FuzzCall {
  return step.kind === "call";
}

export function isText(value: Value | undefined): value is Text {
  return typeof value === "object" && "text" in value;
}

export function isVariable(value: Value | undefined): value is Variable {
  return typeof value === "object" && "variable" in value;
}

export function isBlock(value: Value | undefined): value is LabelledData {
  return typeof value === "object" && "label" in value;
}

export function isBuffer(value: Value | undefined): value is BufferArgument {
  return typeof value === "object" && "buffer" in value;
}

export function isRoutineLabel(value: Value | undefined): value is RoutineLabel {
  return typeof value === "object" && "symbol" in value;
}

export function lengthOf(data: Datum[]): number {
  const bytesOf = (datum: Datum): number =>
    typeof datum === "number" ? 1 : typeof datum === "string" ? datum.length : "zeros" in datum ? datum.zeros : 2;
  return data.reduce<number>((sum, datum) => sum + bytesOf(datum), 0);
}

/** Memory that shows whether it has been written. */
export function filler(bytes: number): Datum {
  return String.fromCharCode(FILLER).repeat(bytes);
}

export function entriesOf({ args }: FuzzCall): [Register, Value][] {
  return Object.entries(args) as [Register, Value][];
}

export function variablesNeeded(call: FuzzCall): string[] {
  const used = Object.values(call.args).filter(isVariable);
  return [...used.map(({ variable }) => variable), ...(call.needs === undefined ? [] : [call.needs])];
}

/** Leaves out the calls that need a variable which no earlier step sets. */
export function withoutOrphans(steps: CaseStep[]): CaseStep[] {
  const set = new Set<string | undefined>();
  return steps.filter((step) => {
    if (step.kind === "arena") set.add(ARENA);
    if (step.kind === "keys") set.add(step.saves);
    if (!isCall(step)) return true;
    const canRun = variablesNeeded(step).every((name) => set.has(name));
    if (canRun) set.add(step.saves);
    return canRun;
  });
}

/** The register in which a function returns a handle or a segment. */
export function savedRegister(fn: number): Register | undefined {
  const found = Object.entries(specOf(fn).results ?? {}).find(([, kind]) => kind === "handle" || kind === "segment");
  return found?.[0] as Register | undefined;
}

/** The argument that is an offset in ES. */
export function offsetInEs({ fn }: FuzzCall): Register | undefined {
  const [location] = argumentsOf(fn).find(([name]) => name.startsWith("ES:")) ?? [];
  return location?.slice("ES:".length) as Register | undefined;
}

/** The offset of the ordinary FCB in a block, which may start with an extension. */
export function fcbStart({ data }: LabelledData): number {
  return startOfFcb(data[0]);
}

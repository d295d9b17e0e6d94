// One number names what a step calls. Up to FFFFh it is a function of INT 21h. Above that, its high word is another
// interrupt or one of the kinds below, and its low word is AX.
import { DOS, DOS_FUNCTIONS, findFunction } from "../../../calls/table/index.js";
import { MULTIPLEX_FUNCTIONS } from "../../../calls/table/multiplex.js";
import { EVERY_REGISTER, type FunctionSpec, type FunctionTable } from "../../../calls/table/types.js";
import { hex } from "../../../support/hex.js";
import { SETUP_ROUTINES } from "./setups/routines.js";

const KIND = { far: 0x100, routine: 0x101, none: 0x102 };

/** A far call of the step's `target`. */
export const FAR_CALL = interrupt(KIND.far);
/** Calls nothing: the step is there for its `reads`. */
export const LOOK = interrupt(KIND.none);

export const [ABSOLUTE_READ, ABSOLUTE_WRITE] = [interrupt(0x25), interrupt(0x26)];

const OURS = { mayChange: EVERY_REGISTER.filter((name) => name !== "DS") };
const FINDER = { ...OURS, setsCarry: true } as const;
const ABSOLUTE: Omit<FunctionSpec, "name"> = { setsCarry: true, mayChange: ["BX", "CX", "DX", "SI", "DI", "BP"] };

/** What a case may call in `routines/`, by label. Signatures hold these numbers, so none may change. */
const ROUTINES: Record<string, [number: number, spec: FunctionSpec]> = {
  find_sft: [1, { name: "the system file table", ...FINDER }],
  find_cds: [2, { name: "the current directory structure", ...FINDER }],
  find_dpb: [3, { name: "the chain of DPBs", ...FINDER }],
  get_dpb: [4, { name: "the DPB of AH=32h", ...FINDER }],
  find_device: [5, { name: "the chain of devices", ...FINDER }],
  walk_mcbs: [6, { name: "the memory chain", ...OURS, results: { CX: "number", SI: "number", DX: "number" } }],
  call_five: [7, { name: "CALL 5", results: { AL: "number" }, mayChange: ["BX", "CX"] }],
  call_dispatcher: [8, { name: "the call at PSP:50h", results: { AL: "number" }, mayChange: ["BX", "CX"] }],
  hook_dos: [9, { name: "a hook of INT 21h", ...OURS }],
  hook_idle: [10, { name: "a hook of INT 28h", ...OURS }],
  start_redirector: [11, { name: "a redirector", ...FINDER }],
  make_files: [12, { name: "many files", ...FINDER }],
  call_on_broken_chain: [13, { name: "a call on a broken memory chain", ...FINDER }],
  set_lead_bytes: [14, { name: "setting the lead bytes", ...FINDER }],
  map_case: [15, { name: "the country's case map", ...OURS, results: { AL: "char" } }],
  mark_block: [16, { name: "marking a block", setsCarry: true, mayChange: ["BX", "CX", "DI"] }],
  count_marks: [
    17,
    { name: "a block's content", setsCarry: true, results: { BX: "paragraphs" }, mayChange: ["CX", "DI"] },
  ],
  ...SETUP_ROUTINES,
};

const UNKNOWN: FunctionSpec = { name: "unknown function", results: { AL: "number" }, mayChange: ["AH"] };
const UNKNOWN_SUBFUNCTION: FunctionSpec = { name: "unknown subfunction", setsCarry: true };
const OTHERS: FunctionTable = {
  [FAR_CALL]: { name: "far call" },
  [LOOK]: { name: "memory" },
  [ABSOLUTE_READ]: { name: "absolute disk read", ...ABSOLUTE, fills: { "DS:BX": "data" } },
  [ABSOLUTE_WRITE]: { name: "absolute disk write", ...ABSOLUTE },
  ...Object.fromEntries(Object.entries(MULTIPLEX_FUNCTIONS).map(([ax, spec]) => [multiplex(Number(ax)), spec])),
  ...Object.fromEntries(Object.entries(ROUTINES).map(([label, [, spec]]) => [routine(label), spec])),
};

/** A call of any interrupt but 21h, with this in AX. */
export function interrupt(vector: number, ax = 0): number {
  return vector * 0x10000 + ax;
}

export function multiplex(ax: number): number {
  return interrupt(0x2f, ax);
}

/** A near call of one of `ROUTINES`. */
export function routine(label: string): number {
  return interrupt(KIND.routine, ROUTINES[label]![0]);
}

export function routineOf(fn: number): string | undefined {
  return fn >> 16 === KIND.routine ? Object.keys(ROUTINES).find((label) => routine(label) === fn) : undefined;
}

export function isDosFunction(fn: number): boolean {
  return fn <= 0xffff;
}

/** Gives nothing for a call that is no interrupt. */
export function vectorOf(fn: number): number | undefined {
  return fn >= FAR_CALL ? undefined : fn >> 16 || DOS;
}

/** What AX holds, unless the call's arguments say otherwise. */
export function axOf(fn: number): number {
  return fn >= FAR_CALL ? 0 : fn > 0xff ? fn & 0xffff : fn << 8;
}

export function specOf(fn: number): FunctionSpec {
  if (!isDosFunction(fn)) return OTHERS[fn] ?? findFunction(fn >> 16, axOf(fn)).spec;
  const spec = DOS_FUNCTIONS[fn] ?? DOS_FUNCTIONS[fn >> 8 || fn];
  return spec ?? (fn > 0xff && DOS_FUNCTIONS[fn & 0xff00]?.setsCarry ? UNKNOWN_SUBFUNCTION : UNKNOWN);
}

/** Writes a function as `3Dh`, `4300h`, `INT 2Fh 1216h` or `INT 25h`. What is no interrupt has only its name. */
export function functionNumber(fn: number): string {
  if (isDosFunction(fn)) return `${hex(fn, fn > 0xff ? 4 : 2)}h`;
  const vector = vectorOf(fn);
  return vector === undefined ? specOf(fn).name : `INT ${hex(vector, 2)}h${axOf(fn) ? ` ${hex(axOf(fn))}h` : ""}`;
}

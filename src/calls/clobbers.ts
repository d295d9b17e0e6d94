import { FLAG } from "../machine/registers.js";
import type { FunctionSpec, Kind, Operands, Register } from "./table/types.js";

type Values = Readonly<Record<string, number>>;

const DOS = 0x21;
const WORDS = ["ax", "bx", "cx", "dx", "si", "di", "bp", "ds", "es", "fs", "gs"];
/** A pair of these kinds is itself the result. Any other pair only says where the result has been put. */
const PAIRS_BY_VALUE: Kind[] = ["pointer", "position"];

/**
 * The registers that a call may leave changed: its results, those of `mayChange`, and AL, which no DOS promises to
 * keep. AH is kept only by the functions of INT 21h that do not report errors in AX.
 */
export function changeableRegisters(vector: number, spec: FunctionSpec, hasFailed: boolean): Set<Register> {
  const results = [spec.results, spec.otherResults, hasFailed ? spec.errorResults : undefined].flatMap(registersOf);
  return new Set([vector === DOS && !spec.setsCarry ? "AL" : "AX", ...results, ...(spec.mayChange ?? [])]);
}

/** The registers that changed and must not, in lower case: `esi` for an upper half, `df` for the direction flag. */
export function findClobbered(changeable: Set<Register>, before: Values, after: Values): string[] {
  const clobbered = WORDS.flatMap((name) => {
    const mask = keptBits(changeable, name);
    const difference = (before[name] ?? 0) ^ (after[name] ?? 0);
    if (difference & mask) return [name];
    const wide = `e${name}`;
    return mask === 0xffff && ((before[wide] ?? 0) ^ (after[wide] ?? 0)) >>> 16 ? [wide] : [];
  });
  const isDirectionChanged = ((before.flags ?? 0) ^ (after.flags ?? 0)) & FLAG.direction;
  return isDirectionChanged ? [...clobbered, "df"] : clobbered;
}

function keptBits(changeable: ReadonlySet<string>, name: string): number {
  const word = name.toUpperCase();
  if (changeable.has(word)) return 0;
  if (!word.endsWith("X")) return 0xffff;
  return (changeable.has(`${word[0]}H`) ? 0 : 0xff00) | (changeable.has(`${word[0]}L`) ? 0 : 0xff);
}

function registersOf(operands: Operands = {}): Register[] {
  return Object.entries(operands).flatMap(([location, kind]) => {
    if (["CF", "ZF", "DTA"].includes(location)) return [];
    return location.includes(":") && !PAIRS_BY_VALUE.includes(kind) ? [] : (location.split(":") as Register[]);
  });
}

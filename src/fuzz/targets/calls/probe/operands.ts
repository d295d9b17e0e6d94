import { changeableRegisters } from "../../../../calls/clobbers.js";
import { DOS } from "../../../../calls/table/index.js";
import type { Register } from "../../../../calls/table/types.js";
import {
  JUNK,
  PATTERN,
  entriesOf,
  isBlock,
  isBuffer,
  isRoutineLabel,
  isText,
  isVariable,
  offsetInEs,
  specOf,
  type Value,
} from "../case.js";
import type { PlannedCall } from "../run/plan.js";
import { kindOf } from "../triage/simplify.js";
import type { ProbeData } from "./data.js";
import { isPlain, numeral } from "./syntax.js";

const MAX_INLINE_BYTES = 26;
const IN_DECIMAL = ["count", "records", "handle"];
const EXEC = 0x4b00;
const DATE_AND_TIME = [0x2b, 0x2d];

export interface OperandContext {
  data: ProbeData;
  /** Where a variable is to be read from; undefined if the register holds it already. */
  variable(name: string, register: Register): string | undefined;
  /** The registers that must hold the interpreter's junk. */
  junk: string[];
  /** Whether the call is written with the kit's macros, which take a string for an address. */
  takesStrings: boolean;
  isEsOwn: boolean;
}

export interface ProbeOperands {
  /** Lines that must come first. */
  before: string[];
  /** The registers must be loaded in this order. */
  loads: [register: string, operand: string][];
}

/** How a probe loads the registers of a call, but for AX. */
export function operandsOf(call: PlannedCall, around: OperandContext): ProbeOperands {
  const { data } = around;
  const before: string[] = [];
  const inBp = (paragraphs: string): string => {
    before.push("mov bp, cs", `add bp, ${paragraphs}`);
    return "bp";
  };
  const shifted = call.withOtherEs ? offsetInEs(call) : undefined;
  const operand = (register: Register, value: Value): string | undefined => {
    if (typeof value === "number") {
      const isDecimal =
        DATE_AND_TIME.includes(call.fn) || (IN_DECIMAL.includes(kindOf(call, register) ?? "") && value < 0xff00);
      return isDecimal ? String(value) : numeral(value);
    }
    if (isVariable(value)) return around.variable(value.variable, register);
    if ("paragraphs" in value) {
      if (value.paragraphs === 0) return "cs";
      if (register === "ES") return inBp(numeral(value.paragraphs));
      before.push(`mov ${register.toLowerCase()}, cs`, `add ${register.toLowerCase()}, ${numeral(value.paragraphs)}`);
      return undefined;
    }
    const text = inlineText(value, call.transfer);
    if (text !== undefined && around.takesStrings && register !== shifted) return `"${text}"`;
    for (const { offset, of } of (isBlock(value) && value.segments) || []) {
      const segment = of ? inBp(data.paragraphOf(of)) : "cs";
      before.push(`mov [${addressOf(value, call, data)}${offset > 0 ? `+${offset}` : ""}], ${segment}`);
    }
    return addressOf(value, call, data) + (register === shifted ? "-16" : "");
  };

  const given = entriesOf(call).filter(([register]) => register !== "AL" && register !== "AX");
  const loads = given.flatMap(([register, value]): ProbeOperands["loads"] => {
    const text = operand(register, value);
    return text === undefined ? [] : [[register.toLowerCase(), text]];
  });
  const needsOwnEs = offsetInEs(call) !== undefined || around.junk.includes("ES");
  if (call.withOtherEs) loads.unshift(["es", inBp("1")]);
  else if (!around.isEsOwn && needsOwnEs && !("ES" in call.args)) loads.unshift(["es", "cs"]);
  const junk = Object.entries(JUNK).filter(([register]) => around.junk.includes(register) && !(register in call.args));
  const isInBp = ([, text]: ProbeOperands["loads"][number]): boolean => text === "bp";
  const junkLoads = junk.map(([register, value]): [string, string] => [register.toLowerCase(), numeral(value)]);
  return { before, loads: [...loads.filter(isInBp), ...junkLoads, ...loads.filter((load) => !isInBp(load))] };
}

export function addressOf(value: Value, call: PlannedCall, data: ProbeData): string {
  if (isText(value)) return data.text(value.text, call);
  if (isBlock(value)) return data.block(value);
  if (isRoutineLabel(value)) return data.symbol(value.symbol);
  return isBuffer(value) ? data.buffer(value, call.transfer) : numeral(Number(value));
}

export function mayChangeDs({ fn, args }: PlannedCall): boolean {
  return "DS" in args || (changeableRegisters(DOS, specOf(fn), false).has("DS") && fn !== EXEC);
}

/** An address in the probe, for the lines straight after a call. DS may then be the kernel's. */
export function afterCall(call: PlannedCall, address: string): string {
  return mayChangeDs(call) ? `cs:${address}` : address;
}

/** What a value points to, if that is text which can be written in its place. */
export function inlineText(value: Value | undefined, bytes: number): string | undefined {
  if (isText(value)) return isPlain(value.text) && value.text !== "" ? value.text : undefined;
  if (!isBuffer(value) || value.buffer !== "pattern" || bytes > MAX_INLINE_BYTES) return undefined;
  return PATTERN.repeat(3).slice(value.from, value.from + Math.max(bytes, 1));
}

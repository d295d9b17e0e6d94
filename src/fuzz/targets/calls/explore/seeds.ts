import { bytesOf, functionOf } from "../../../../calls/record.js";
import { registerOf } from "../../../../calls/registers.js";
import { FCB, fcbStart } from "../../../../calls/structures/fcb.js";
import { DOS } from "../../../../calls/table/index.js";
import type { Kind, Location, Register } from "../../../../calls/table/types.js";
import type { CallRecord } from "../../../../contract/call.js";
import { DEFAULT_DTA, EMPTY, MAX_TRANSFER, argumentsOf, makeCall, specOf, withoutOrphans } from "../case.js";
import type { Case, FuzzCall, Setup, Value } from "../case.js";
import { isOwnPath } from "./values.js";
import { canBeWild } from "./wild.js";

const MAX_STEPS = 60;
const STANDARD_OUTPUT = 1;
const FIND_NEXT = [0x12, 0x4f];
const READS_KEYS = [0x01, 0x07, 0x08, 0x0a, 0x0c];
const BLOCK_BYTES = 128;

/** Makes a case that is like a program's traced calls. It leaves out each call that needs more than a trace tells. */
export function caseOfCalls(calls: CallRecord[], setup: Setup | undefined): Case {
  const steps: FuzzCall[] = [];
  const handles = new Map<number, string>();
  for (const call of calls) {
    const { number: fn } = functionOf(call);
    if (call.interrupt !== DOS || fn === undefined || !call.after || READS_KEYS.includes(fn)) continue;
    const args = (canBeWild(fn) || FIND_NEXT.includes(fn)) && argumentsOfCall(fn, call, handles);
    if (!args || steps.length === MAX_STEPS) continue;
    const { results, fills = {}, otherArgs = {} } = specOf(fn);
    const saves = results?.AX === "handle" ? `handle${steps.length + 1}` : undefined;
    if (saves && !registerOf(call.after, "CF")) handles.set(registerOf(call.after, "AX"), saves);
    const dta = fills.DTA ? (fills.DTA === "data" ? EMPTY : DEFAULT_DTA) : otherArgs.DTA && PATTERN;
    steps.push(makeCall(fn, args, { ...(saves && { saves }), ...(dta && { dta }) }));
  }
  return { steps: withoutOrphans(steps), ...(setup && { setup }) };
}

const PATTERN: Value = { buffer: "pattern", from: 0 };

function argumentsOfCall(fn: number, call: CallRecord, handles: Map<number, string>): FuzzCall["args"] | undefined {
  const args: FuzzCall["args"] = {};
  for (const [location, kind] of argumentsOf(fn)) {
    if (location === "DTA" || (location === "AL" && fn > 0xff)) continue;
    const registers = location.split(":") as Register[];
    for (const register of /^[DE]S:/.test(location) ? registers.slice(1) : registers) {
      const value = valueOf(fn, [location, kind], registerOf(call.before, register), call, handles);
      if (value === undefined) return undefined;
      args[register] = value;
    }
  }
  return args;
}

function valueOf(
  fn: number,
  [location, kind]: [Location, Kind],
  number: number,
  { buffersBefore }: CallRecord,
  handles: Map<number, string>,
): Value | undefined {
  const bytes = bytesOf(buffersBefore[location]);
  const text = bytes.toString("latin1");
  const { results = {}, fills = {} } = specOf(fn);
  switch (kind) {
    case "handle":
      if (handles.has(number)) return { variable: handles.get(number)! };
      return number === STANDARD_OUTPUT ? undefined : number;
    case "path":
      return isOwnPath(text) && !(location in results) ? { text } : undefined;
    case "fcb":
    case "rename-fcb": {
      const start = fcbStart(bytes[0]);
      const drive = [...bytes.subarray(0, start + 1)];
      const zeros = start + FCB.bytes - bytes.length;
      return /[*?]/.test(text)
        ? undefined
        : { label: `fcb${number}`, data: [...drive, text.slice(start + 1), { zeros }] };
    }
    case "data":
      return location in results ? undefined : PATTERN;
    case "buffer":
      return location in fills ? EMPTY : { label: `block${number}`, data: [{ zeros: BLOCK_BYTES }] };
    case "count":
      return number <= (fills["DS:DX"] === "data" || fn === 0x40 ? MAX_TRANSFER : BLOCK_BYTES) ? number : undefined;
    default:
      return location.includes("S:") ? undefined : number;
  }
}

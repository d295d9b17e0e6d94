import { hasFailed } from "../../../../calls/conventions.js";
import { bytesOf } from "../../../../calls/record.js";
import { registerOf } from "../../../../calls/registers.js";
import { FCB, fcbStart } from "../../../../calls/structures/fcb.js";
import { DOS } from "../../../../calls/table/index.js";
import type { Kind, Location, Register } from "../../../../calls/table/types.js";
import type { DetailedCall } from "../../../../contract/experiment.js";
import { ARENA, EMPTY, MAX_TRANSFER, argumentsOf, isBlock, isText, makeCall, specOf, withoutOrphans } from "../case.js";
import type { CaseStep, FuzzCall, LabelledData, Value } from "../case.js";
import { PATTERN, WORK, asText, preludeOf, workPath } from "./prelude.js";
import { numberOf } from "./slice.js";

/** What the steps so far have opened and allocated, by the program's own handles, segments and addresses. */
interface Names {
  handles: Map<number, string>;
  blocks: Map<number, string>;
  fcbs: Map<number, LabelledData>;
}

const STANDARD_OUTPUT = 1;
const LAST_STANDARD_HANDLE = 4;
const READS_KEYS = [0x01, 0x03, 0x07, 0x08, 0x0a, 0x0c];
const SEARCHES = { first: [0x11, 0x4e], next: [0x12, 0x4f] };
const MEMORY = [0x48, 0x49, 0x4a];
/** They would take the interpreter's own drive, handlers or PSP from it. */
const UNSAFE = [0x0e, 0x25, 0x50];
const FCB_TRANSFERS = [0x14, 0x15, 0x21, 0x22, 0x27, 0x28];
const [CHANGE_DIRECTORY, SEEK] = [0x3b, 0x42];
const BLOCK_BYTES = 128;
const FOUND: LabelledData = { label: "found", data: [{ zeros: 64 }] };

/**
 * Steps for the interpreter that do what these traced calls did, after a prelude that makes what they found. A call that
 * needs more than a trace tells is left out. `stepOf` has the step of each that is not.
 */
export function replaySteps(calls: DetailedCall[]): { steps: CaseStep[]; stepOf: Map<DetailedCall, FuzzCall> } {
  const steps: CaseStep[] = preludeOf(calls);
  if (calls.some((call) => MEMORY.includes(numberOf(call)))) steps.push({ kind: "arena" });
  const names: Names = { handles: new Map(), blocks: new Map(), fcbs: new Map() };
  const stepOf = new Map<DetailedCall, FuzzCall>();
  const staysInWork = calls.every((call) => numberOf(call) !== CHANGE_DIRECTORY);
  for (const call of calls) {
    const step = stepFor(call, names, steps.length);
    if (!step) continue;
    if (staysInWork) step.args = withRelativePaths(step.args);
    steps.push(...pokesFor(call, step), step);
    stepOf.set(call, step);
  }
  return { steps: withoutOrphans(steps), stepOf };
}

/** Shrinking can then drop the folder. */
function withRelativePaths(args: FuzzCall["args"]): FuzzCall["args"] {
  const relative = (value: Value): Value =>
    isText(value) && value.text.startsWith(`${WORK}\\`) ? { text: value.text.slice(WORK.length + 1) } : value;
  return Object.fromEntries(Object.entries(args).map(([register, value]) => [register, relative(value)]));
}

function stepFor(call: DetailedCall, names: Names, id: number): FuzzCall | undefined {
  const { interrupt, before, after } = call;
  const number = numberOf(call);
  const spec = specOf(number);
  if (interrupt !== DOS || spec.neverReturns || READS_KEYS.includes(number) || UNSAFE.includes(number))
    return undefined;
  const fn = number === SEEK ? (before.ax ?? 0) : number;
  const args: FuzzCall["args"] = {};
  for (const [location, kind] of argumentsOf(fn)) {
    if (location === "DTA" || (location === "AL" && fn > 0xff)) continue;
    const registers = location.split(":") as Register[];
    for (const register of /^[DE]S:/.test(location) ? registers.slice(1) : registers) {
      args[register] = valueOf(call, location, kind, registerOf(before, register), names);
      if (args[register] === undefined) return undefined;
    }
  }
  const step = makeCall(fn, args);
  const made = { handle: names.handles, segment: names.blocks }[spec.results?.AX as string];
  if (made) step.saves = `${spec.results!.AX}${id}`;
  if (made && after && !hasFailed(spec, after)) made.set(registerOf(after, "AX"), step.saves!);
  if (MEMORY.includes(fn)) step.needs = ARENA;
  if (SEARCHES.first.includes(fn)) Object.assign(step, { dta: FOUND, saves: "search", avoidsRoot: true });
  else if (SEARCHES.next.includes(fn)) Object.assign(step, { dta: FOUND, needs: "search" });
  else if (FCB_TRANSFERS.includes(fn)) step.dta = spec.fills?.DTA ? EMPTY : PATTERN;
  else if (
    Object.values(call.buffersBefore).some((bytes) => /[*?]/.test(bytesOf(bytes).toString("latin1"))) &&
    fn !== 0x40
  )
    step.avoidsRoot = true;
  return step;
}

function valueOf(call: DetailedCall, location: Location, kind: Kind, number: number, names: Names): Value | undefined {
  const bytes = bytesOf(call.buffersBefore[location]);
  const fn = numberOf(call);
  const { results = {}, fills = {} } = specOf(fn);
  const variable = (name?: string): Value | undefined => (name === undefined ? undefined : { variable: name });
  switch (kind) {
    case "handle":
      return (
        variable(names.handles.get(number)) ??
        (number === STANDARD_OUTPUT || number > LAST_STANDARD_HANDLE ? undefined : number)
      );
    case "segment":
      return (
        variable(names.blocks.get(number)) ??
        (MEMORY.includes(fn) && number === call.psp ? { paragraphs: 0 } : undefined)
      );
    case "path": {
      const text = workPath(bytes.toString("latin1"));
      return location in results ? { label: `path${number}`, data: [text, { zeros: 16 }] } : { text };
    }
    case "fcb":
    case "rename-fcb":
      return fcbFor(bytes, number, names, FCB_TRANSFERS.includes(fn) || fn === 0x10 || fn === 0x12 || fn === 0x24);
    case "data": {
      const text = bytes.length === call.before.cx ? asText(bytes) : undefined;
      return text ? { text } : location in results ? undefined : PATTERN;
    }
    case "dollar-string":
      return { text: `${bytes.toString("latin1")}$` };
    case "buffer":
    case "pointer":
      return location in fills ? EMPTY : { label: `block${number}`, data: [{ zeros: BLOCK_BYTES }] };
    case "count":
      return Math.min(number, fills["DS:DX"] === "data" || fn === 0x40 ? MAX_TRANSFER : BLOCK_BYTES);
    case "drive-or-current":
      return 0;
    default:
      return location.includes("S:") ? undefined : number;
  }
}

/** An FCB that is open is known by its address. Each is on the current drive. */
function fcbFor(bytes: Buffer, address: number, { fcbs }: Names, isOpen: boolean): LabelledData | undefined {
  if (isOpen) return fcbs.get(address);
  const start = fcbStart(bytes[0]);
  const id = 1 + Math.max(0, ...[...fcbs.values()].map(({ label }) => Number(label.slice("fcb".length))));
  const data = [
    ...bytes.subarray(0, start),
    0,
    bytes.toString("latin1", start + 1),
    { zeros: start + FCB.bytes - bytes.length },
  ];
  const block = {
    label: `fcb${id}`,
    data,
  };
  fcbs.set(address, block);
  return block;
}

/** Sets the record's size and number as the program had them. */
function pokesFor({ fcb }: DetailedCall, { fn, args: { DX: block } }: FuzzCall): CaseStep[] {
  if (!fcb || !isBlock(block) || !FCB_TRANSFERS.includes(fn)) return [];
  const bytes = bytesOf(fcb);
  const isSequential = fn === 0x14 || fn === 0x15;
  const fields = isSequential ? [FCB.recordSize] : [FCB.recordSize, FCB.random];
  return fields.map((field) => {
    const offset = fcbStart(bytes[0]) + field;
    return { kind: "poke", block, offset, bytes: 2, value: bytes.readUInt16LE(offset) };
  });
}

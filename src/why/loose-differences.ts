import type { FieldDifference, Pair } from "../calls/compare.js";
import { hasFailed } from "../calls/conventions.js";
import type { Field } from "../calls/fields.js";
import { bytesOf, fillsOf, functionOf, inputsOf } from "../calls/record.js";
import { partsOf, registerOf, showRegister } from "../calls/registers.js";
import { isAbsolute } from "../calls/sectors.js";
import { DOS } from "../calls/table/index.js";
import { EVERY_REGISTER, type Kind } from "../calls/table/types.js";
import { PROGRAM_PATH, SOME_ADDRESS, VARIABLES, findVisibleField } from "../calls/visible-tables.js";
import type { CallDifference } from "../compare/calls.js";
import { firstDifferentByte } from "../compare/differences.js";
import type { DetailedCall } from "../contract/experiment.js";
import { quote } from "../report/quoted.js";
import { hex } from "../support/hex.js";
import type { Traces } from "./traces.js";

type Reader = [field: Field, read: (call: DetailedCall) => string | undefined];

const NUMBERS: Kind[] = ["number", "paragraphs", "packed-time", "packed-date"];
/** Their results mean something for some arguments only. */
const CONSOLE = [0x06, 0x0c];
/** These give back an address that the program has set, or that is its own. */
const OWN_ADDRESSES = [0x2f, 0x35, 0x51, 0x62];
const TOP_SEGMENT = 0xa000;

/**
 * The differences that no kernel is held to, and that a program may depend on all the same: the time, the free memory, the
 * size of the disk, its sectors, and whatever an unknown function leaves in the registers.
 */
export function looseDifferences(traces: Traces, compared: CallDifference[]): CallDifference[] {
  const known = new Map(compared.map((each) => [each.calls[0], each]));
  return traces.pairs.flatMap((calls) => {
    const { kind, fields = [] } = known.get(calls[0]) ?? {};
    if (kind === "arguments" || fields[0]?.field.group === "outcome") return [];
    return [...readersOf(calls), ...sectorReaders(calls)].flatMap(([field, read]): CallDifference[] => {
      const [reference, candidate] = calls.map(read);
      if (reference === candidate || reference === undefined || candidate === undefined) return [];
      if (fields.some((each) => covers(each, field))) return [];
      return [{ kind: "result", index: calls[0].index, calls, fields: [{ field, reference, candidate }] }];
    });
  });
}

/** The fields of DOS's tables that differ where a program comes upon them. */
export function tableDifferences({ rows }: Traces): CallDifference[] {
  return rows.flatMap((calls) => {
    const [a = {}, b = {}] = calls.map((call) => call?.tables);
    const names = Object.keys(a).filter((name) => name in b && a[name] !== b[name]);
    return names.map((name) => {
      const fact = { name, reference: showField(name, a[name]!), candidate: showField(name, b[name]!) };
      return { kind: "table" as const, index: calls[0]!.index, calls, fields: [], fact };
    });
  });
}

function showField(name: string, value: string): string {
  if (value === SOME_ADDRESS) return value;
  const kind = findVisibleField(name)?.field[3];
  const isText = kind === "text" || kind === "counted" || name === VARIABLES || name === PROGRAM_PATH;
  const bytes = bytesOf(value);
  return isText ? quote(bytes) : `${(bytes.length % 2 ? bytes : bytes.reverse()).toString("hex").toUpperCase()}h`;
}

/** A search that has found another file, or a register of which a half differs, says it all. */
function covers({ field: known }: FieldDifference, field: Field): boolean {
  if (field.group === "memory") return known.name === field.name || known.name === "name" || known.group === "result";
  return (
    known.name === field.name || (known.group === "result" && known.name[0] === field.name[0] && field.name[1] === "X")
  );
}

function readersOf([call]: Pair<DetailedCall>): Reader[] {
  const { number = 0, spec } = functionOf(call);
  const failed = hasFailed(spec, call.after!);
  const result = (location: string, kind: Kind): Field => ({ group: "result", name: location, location, kind });
  if (spec.name === "unknown" || call.interrupt === 0x2f) {
    const read = (name: string, { before, after = {} }: DetailedCall): string =>
      registerOf(before, name) === registerOf(after, name) ? "kept" : showRegister(after, name);
    return EVERY_REGISTER.map((name) => [result(name, "number"), (each) => read(name, each)]);
  }
  if (call.interrupt !== DOS || CONSOLE.includes(number)) return [];
  const results = Object.entries((failed ? spec.errorResults : spec.results) ?? {});
  const registers = results.flatMap(([location, kind]): Reader[] => {
    if (OWN_ADDRESSES.includes(number)) return [[result(location, kind), (each) => ownAddress(each, location)]];
    return NUMBERS.includes(kind) ? [[result(location, kind), ({ after = {} }) => showRegister(after, location)]] : [];
  });
  const members = (failed ? [] : fillsOf(spec, inputsOf(call))).flatMap(({ place, members }) =>
    (members === "data" ? [] : members)
      .filter(({ kind, isGeometry }) => isGeometry || typeof kind === "object")
      .map((member): Reader => {
        const { name, offset, bytes } = member;
        const read = ({ buffersAfter }: DetailedCall): string =>
          Buffer.from(bytesOf(buffersAfter[place]).subarray(offset, offset + bytes))
            .reverse()
            .toString("hex")
            .toUpperCase();
        return [{ group: "memory", name, place, member }, read];
      }),
  );
  return [...registers, ...members];
}

/** The first byte that differs stands for all. */
function sectorReaders(calls: Pair<DetailedCall>): Reader[] {
  const [a, b] = calls.map((call) => (isAbsolute(call) ? call.data : undefined));
  if (a === undefined || b === undefined) return [];
  const offset = firstDifferentByte([bytesOf(a), bytesOf(b)]);
  return [
    [{ group: "data", name: "data", offset }, ({ data }) => data!.slice(2 * offset, 2 * offset + 2) || undefined],
  ];
}

/** An address as it lies from the caller's PSP. One below that, or in ROM, is the system's. */
function ownAddress({ after = {}, psp, isShells }: DetailedCall, location: string): string | undefined {
  if (psp === undefined || isShells) return undefined;
  const [first, second] = partsOf(location);
  const segment = registerOf(after, first);
  if (segment === 0) return hex(segment);
  if (segment < psp || segment >= TOP_SEGMENT) return "the system's";
  return `PSP+${hex(segment - psp)}${second ? `:${showRegister(after, second)}` : ""}`;
}

import type { FieldDifference } from "../calls/compare.js";
import { hasFailed, isQuery, outcomeOf } from "../calls/conventions.js";
import { DATA_SUMS, bytesOf, fillsOf, functionOf, inputsOf } from "../calls/record.js";
import { partsOf, wordOf } from "../calls/registers.js";
import { SECTORS, isAbsolute } from "../calls/sectors.js";
import { DOS } from "../calls/table/index.js";
import type { Member } from "../calls/structures/member.js";
import { SOME_ADDRESS } from "../calls/visible-tables.js";
import { recordOf, type CallDifference } from "../compare/calls.js";
import type { CallChange, DetailedCall } from "../contract/experiment.js";
import type { RegisterSet } from "../contract/stop.js";
import type { SideIndex } from "./lab.js";
import type { Suspect } from "./suspects.js";
import { functionKey, type Traces } from "./traces.js";

/** A change, less the call that it is for. */
export type Change = Omit<CallChange, "identity" | "nth">;

const FLAGS = ["CF", "ZF", "DF", "IF"];
const TRANSFERS = [0x3f, 0x40];
const SEEK = 0x42;
const SEEK_FROM_START = 0x4200;
const TOP_SEGMENT = 0xa000;

/**
 * The changes that give the other side what the `donor` has, for one kind of difference. There are none for what cannot be
 * put in, such as a handler that was never called.
 */
export function transplant(traces: Traces, { calls }: Suspect, donor: SideIndex): CallChange[] | undefined {
  const [first] = calls;
  const changes: CallChange[] = [];
  for (const difference of calls) {
    const [given, taking] = [difference.calls[donor], difference.calls[1 - donor]];
    const change = changeOf(difference, donor, given, taking);
    if (change) changes.push({ ...traces.addressOf(taking ?? given!), ...change });
    else if (difference === first) return undefined;
  }
  const example = first.calls[donor];
  if (!example || first.fact) return changes;
  const outcome = (call: DetailedCall): string => outcomeOf(functionOf(call).spec, call.before, call.after ?? {});
  for (const call of traces.laterAlone(donor, example)) {
    const change = outcome(call) === outcome(example) && changeOf(first, donor, call);
    if (change) changes.push({ ...traces.addressOf(call), ...change });
  }
  return changes;
}

/** Gives the other side all results of one function, as the donor had them. A search that has slipped is wrong from then on. */
export function transplantAll(traces: Traces, example: DetailedCall, donor: SideIndex): CallChange[] {
  const isAlike = (call: DetailedCall): boolean => functionKey(call) === functionKey(example) && !call.isShells;
  const calls = traces.calls[donor].filter((call) => call.after && isAlike(call));
  return calls.map((call) => ({ ...traces.addressOf(call), ...resultsOf(call) }));
}

/** The same changes, but a call that was done is now left out, and the other way round. A seek only says that it has moved. */
export function withWorkSwapped(changes: CallChange[], { example }: Suspect): CallChange[] | undefined {
  if (changes.some(({ followUp }) => followUp)) return changes.map(({ followUp, ...change }) => change);
  const call = recordOf(example);
  const { number = 0 } = functionOf(call);
  const isFailure = example.fields[0]?.field.group === "outcome";
  if (call.interrupt !== DOS || isQuery(number) || example.fact || (!isFailure && !call.fcb)) return undefined;
  return changes.map((change) => ({
    ...change,
    isSkipped: !change.isSkipped,
    registers: { ax: call.after?.ax ?? 0, ...change.registers },
  }));
}

/** All that a call has given its caller, which is what one needs that is left out. */
export function resultsOf(call: DetailedCall): Change {
  const { spec } = functionOf(call);
  const failed = hasFailed(spec, call.after ?? {});
  const operands = Object.entries((failed ? spec.errorResults : { ...spec.results, ...spec.otherResults }) ?? {});
  const values = operands.filter(
    ([location, kind]) => location !== "DTA" && (kind === "position" || !location.includes(":")),
  );
  const names = ["AX", "CF", ...values.flatMap(([location]) => partsOf(location) as string[])];
  return { registers: registersOf(call, names), patches: failed ? [] : allPatches(call) };
}

/** `given` is missing where the donor has no record, since it printed its text and kept the registers. */
function changeOf(
  { fields, fact }: CallDifference,
  donor: SideIndex,
  given?: DetailedCall,
  taking?: DetailedCall,
): Change | undefined {
  if (fact) {
    const value = given?.tables?.[fact.name];
    return value === undefined || value === SOME_ADDRESS ? undefined : { tables: { [fact.name]: value } };
  }
  const [{ field, reference, candidate }] = fields as [FieldDifference];
  if ([reference, candidate][donor] === "kept" && !(field.group === "kept" && field.inputAt))
    return { keeps: (field.group === "result" ? (partsOf(field.location) as string[]) : [field.name]).map(keyOf) };
  if (!given) return undefined;
  const { number = 0, spec } = functionOf(given);
  switch (field.group) {
    case "outcome":
      // A call that is to fail must not do its work either.
      return { ...resultsOf(given), isSkipped: !isQuery(number) && hasFailed(spec, given.after ?? {}) };
    case "kept":
      if (!field.inputAt) return { registers: registersOf(given, [field.name]) };
      return { patches: [{ place: field.inputAt, offset: 0, bytes: `${given.buffersAfter[field.inputAt] ?? ""}` }] };
    case "result": {
      const registers = registersOf(given, partsOf(field.location) as string[]);
      if (field.kind === "handle") return { handle: registers.ax };
      if (field.kind === "segment" || field.kind === "pointer")
        return relocated(registers, field.location, given, taking);
      if (given.interrupt === DOS && number === SEEK) return { registers, followUp: seekTo(registers) };
      if (given.interrupt !== DOS || !TRANSFERS.includes(number)) return { registers };
      return { registers, args: { cx: Math.min(registers.ax ?? 0, given.before.cx ?? 0) }, patches: allPatches(given) };
    }
    case "memory":
      // Two searches that have found different files differ in all else too.
      return {
        patches:
          field.place === "DTA" && field.name === "name"
            ? allPatches(given)
            : [patchOf(given, field.place, field.member)],
      };
    case "data":
      return given.data === undefined ? undefined : { patches: allPatches(given) };
    default:
      return undefined;
  }
}

/** A call that moves the caller's handle to the position in DX:AX. */
export function seekTo({ ax = 0, dx = 0 }: RegisterSet): RegisterSet {
  return { ax: SEEK_FROM_START, cx: dx, dx: ax };
}

/** An address in the program moves with it. One in the system means nothing to another system. */
function relocated(
  registers: RegisterSet,
  location: string,
  given: DetailedCall,
  taking?: DetailedCall,
): Change | undefined {
  const key = wordOf(partsOf(location)[0]);
  const segment = registers[key] ?? 0;
  if (segment === 0) return { registers };
  if (given.psp === undefined || taking?.psp === undefined || segment < given.psp || segment >= TOP_SEGMENT)
    return undefined;
  return { registers: { ...registers, [key]: segment - given.psp + taking.psp } };
}

function allPatches(call: DetailedCall): NonNullable<Change["patches"]> {
  if (isAbsolute(call)) return [{ place: SECTORS, offset: 0, bytes: call.data ?? "" }];
  return fillsOf(functionOf(call).spec, inputsOf(call)).flatMap(({ place, members }) => {
    if (members === "data") return DATA_SUMS in call.buffersAfter ? [{ place, offset: 0, bytes: call.data ?? "" }] : [];
    return members.filter(({ kind }) => kind !== "segment").map((member) => patchOf(call, place, member));
  });
}

function patchOf(
  { buffersAfter }: DetailedCall,
  place: string,
  { offset, bytes, kind }: Member,
): NonNullable<Change["patches"]>[number] {
  const value = bytesOf(buffersAfter[place]).subarray(offset, offset + bytes);
  // The caller's buffer may be shorter than the longest text.
  const length = (kind === "asciiz" && value.indexOf(0) + 1) || bytes;
  return { place, offset, bytes: value.subarray(0, length).toString("hex") };
}

function registersOf({ after = {} }: DetailedCall, names: string[]): RegisterSet {
  return Object.fromEntries(names.map(keyOf).map((key) => [key, after[key] ?? 0]));
}

function keyOf(name: string): string {
  return FLAGS.includes(name) ? "flags" : wordOf(name.replace(/^E(?=..$)/, ""));
}

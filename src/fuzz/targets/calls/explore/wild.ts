import { shifted, text, type Member } from "../../../../calls/structures/member.js";
import { DOS_FUNCTIONS } from "../../../../calls/table/index.js";
import type { Kind, Location, Register } from "../../../../calls/table/types.js";
import type { Random } from "../../../core/random.js";
import { DEFAULT_DTA, EMPTY, argumentsOf, isBlock, isCall, isRoutineLabel, isText } from "../case.js";
import { makeCall, savedRegister, specOf } from "../case.js";
import type { CaseStep, FuzzCall, LabelledData, Read, Text, Value } from "../case.js";
import { fcbBlock } from "../generate/fcb-blocks.js";
import { FILE_NAMES } from "../generate/names.js";
import { anyNumber, editedLine, isOwnPath, numberFor, otherPath } from "./values.js";

/**
 * These take an address, or give one that depends on the memory that is free, or go on from a search. The areas' own
 * moves make them with the steps that they need.
 */
const LEFT_TO_AREAS = [0x12, 0x1a, 0x25, 0x48, 0x4b, 0x4f];
/** They run whatever their arguments name. */
const RUN_OTHERS = [0x4459, 0x5d00];
const KNOWN = Object.keys(DOS_FUNCTIONS).map(Number).filter(canBeWild);
/** What these do depends the most on the steps before them. */
const ON_FILES = KNOWN.filter((fn) => argumentsOf(fn).some(([, kind]) => /path|handle|fcb/.test(kind)));
const FAMILIES = [...new Set(KNOWN.filter((fn) => fn > 0xff).map((fn) => fn >> 8))];
const READS_KEYS = [0x01, 0x07, 0x08, 0x0a, 0x0c];
const [GENERIC_HANDLE, GENERIC_DRIVE, COUNTRY_TABLE] = [0x440c, 0x440d, 0x65];
/** CH and CL of a generic IOCTL: a category, and what to set or get. */
const GENERIC = { categories: [0, 1, 3, 5, 8, 8, 8, 8], minors: [0x40, 0x45, 0x46, 0x47, 0x4a, 0x4c, 0x4d, 0x5f] };
const [GETS, DRIVE_A] = [0x20, 1];
const BLOCK = { bytes: 128, shown: 32 };

/** Gives a function of the table, or any subfunction of one of its families, or any value of AH. */
export function anyFunction(random: Random): number {
  const fn = random.weighted([
    [10, random.pick(KNOWN)],
    [10, random.pick(ON_FILES)],
    [3, (random.pick(FAMILIES) << 8) | (random.percent(70) ? random.below(0x20) : random.below(0x100))],
    [1, random.between(1, 0xff)],
  ]);
  return canBeWild(fn) ? fn : anyFunction(random);
}

export function canBeWild(fn: number): boolean {
  if (LEFT_TO_AREAS.includes(fn > 0xff ? fn >> 8 : fn) || RUN_OTHERS.includes(fn)) return false;
  return !specOf(fn).neverReturns && argumentsOf(fn).every(([, kind]) => kind !== "segment");
}

/** Calls a function with whatever its row of the table allows, and with the handles, paths and FCBs of `earlier` steps. */
export function wildSteps(random: Random, fn: number, earlier: CaseStep[]): CaseStep[] {
  const id = `${earlier.length + 1}${random.between(100, 999)}`;
  const spec = specOf(fn);
  const args: FuzzCall["args"] = {};
  const reads: Read[] = [];
  const isKnown = fn in DOS_FUNCTIONS || fn >> 8 in DOS_FUNCTIONS;
  for (const [location, kind] of isKnown ? argumentsOf(fn) : UNKNOWN_ARGUMENTS) {
    const [first, second] = location.split(":") as [Register, Register?];
    if (location === "DTA" || (first === "AL" && fn > 0xff)) continue;
    const value = valueOf(random, fn, [location, kind], earlier, `block${id}`);
    const isHalf = /[LH]$/.test(first);
    args[second ?? first] = typeof value === "number" && isHalf ? value & 0xff : value;
    if (kind === "distance" || kind === "position") args[first] = random.pick([0, 0, 0, 1, 0xffff]);
    const isUndeclared = isBlock(value) && !spec.fills?.[location] && !kind.endsWith("fcb");
    if (isUndeclared) reads.push({ from: value, members: text("left", BLOCK.shown) });
  }
  if (fn === GENERIC_HANDLE || fn === GENERIC_DRIVE) Object.assign(args, genericArguments(random, fn));
  if (fn >> 8 === COUNTRY_TABLE || fn === COUNTRY_TABLE) reads.push(...askForTable(random, fn, args, id));
  const usesDta = [...argumentsOf(fn).map(([location]) => location), ...Object.keys(spec.fills ?? {})].includes("DTA");
  const keys = READS_KEYS.includes(fn)
    ? { kind: "keys" as const, text: editedLine(random), saves: `typed${id}` }
    : undefined;
  const call = makeCall(fn, args, {
    ...(savedRegister(fn) && spec.results?.AX === "handle" && { saves: `handle${id}` }),
    ...(usesDta && { dta: dtaOf(fn) }),
    ...(keys && { needs: keys.saves }),
    ...(reads.length > 0 && { reads }),
    ...(random.percent(10) && { withCarry: true }),
  });
  return keys ? [keys, call] : [call];
}

/** Whether it reads only what a handler of the case's own has noted, which any other call may read too. */
export function readsNotes({ reads }: FuzzCall): boolean {
  return reads?.every(({ from }) => typeof from === "object" && isRoutineLabel(from)) ?? false;
}

/** Has a new call read the same notes as the last of the `earlier` ones that does. */
export function withNotes(step: CaseStep, earlier: CaseStep[]): CaseStep {
  const { stores, reads } = earlier.filter(isCall).findLast(readsNotes) ?? {};
  return reads && isCall(step) && !step.reads ? { ...step, reads, ...(stores && { stores }) } : step;
}

export function pathsIn(steps: CaseStep[]): Text[] {
  return valuesIn(steps)
    .filter(isText)
    .filter((path) => isOwnPath(path.text));
}

export function handlesIn(steps: CaseStep[]): Value[] {
  const opens = steps.filter(isCall).filter(({ fn }) => specOf(fn).results?.AX === "handle");
  return opens.flatMap(({ saves }) => (saves === undefined ? [] : [{ variable: saves }]));
}

/** A function that the table lacks may take anything, so each register that could be an address is one. */
const UNKNOWN_ARGUMENTS: [Location, Kind][] = [
  ["BX", "handle"],
  ["CX", "number"],
  ["DS:DX", "block"],
];

function valueOf(
  random: Random,
  fn: number,
  [location, kind]: [Location, Kind],
  earlier: CaseStep[],
  label: string,
): Value {
  switch (kind) {
    case "path": {
      const paths = pathsIn(earlier);
      const path = paths.length > 0 ? random.pick(paths) : { text: random.pick(FILE_NAMES) };
      // DOS may add to the path, or change it.
      const chosen = random.percent(60) ? path : otherPath(random, path, paths);
      return specOf(fn).results?.[location] ? { label, data: [chosen.text, { zeros: BLOCK.shown }] } : chosen;
    }
    case "handle": {
      const handles = handlesIn(earlier);
      return handles.length > 0 && random.percent(70) ? random.pick(handles) : numberFor(random, kind)!;
    }
    case "fcb":
    case "rename-fcb":
      return someFcb(random, kind, earlier, `fcb${label.replace(/\D/g, "")}`);
    case "dollar-string":
      return { text: random.pick(["$", "a\tb\r\n$", "ab\b\x07\x1a\r\n$"]) };
    case "data":
      return specOf(fn).results?.[location] ? { label, data: ["az`\x81\x82Az", { zeros: BLOCK.bytes }] } : PATTERN;
    case "buffer": {
      const fill = specOf(fn).fills?.[location];
      if (READS_KEYS.includes(fn)) return { label, data: [random.pick([0, 1, 2, 5, 12, 40]), { zeros: 44 }] };
      return fill ? EMPTY : { label, data: [{ zeros: BLOCK.bytes }] };
    }
    case "block":
      return someBlock(random, label);
    case "count":
      return specOf(fn).fills?.["DS:DX"] === "data" || fn === 0x40 ? numberFor(random, kind)! : random.below(64);
    default:
      return numberFor(random, kind) ?? random.below(0x100);
  }
}

const PATTERN: Value = { buffer: "pattern", from: 0 };

/** It starts with small numbers or a word, as most structures do. */
function someBlock(random: Random, label: string): LabelledData {
  const numbers = Array.from({ length: random.pick([0, 2, 4, 16]) }, () =>
    random.percent(50) ? 0 : anyNumber(random) & 0xff,
  );
  return { label, data: [...(random.percent(25) ? ["PASS    "] : numbers), { zeros: BLOCK.bytes }] };
}

function someFcb(random: Random, kind: Kind, earlier: CaseStep[], label: string): LabelledData {
  const known = earlier
    .filter(isCall)
    .flatMap(({ fn, args, avoidsRoot }) => (specOf(fn).args?.["DS:DX"] === kind && !avoidsRoot ? [args.DX] : []))
    .filter(isBlock);
  if (known.length > 0 && random.percent(70)) return random.pick(known);
  const name = (): string => random.pick([...FILE_NAMES, "FILE????.???", "DIR1", "NUL", "CON", "PRN"]);
  return fcbBlock(label, {
    name: name(),
    drive: random.pick([0, 0, 0, 0, 1, 3, 9]),
    ...(random.percent(30) && { attributes: numberFor(random, "attributes")! & 0xf7 }),
    ...(kind === "rename-fcb" && { newName: name() }),
  });
}

function dtaOf(fn: number): Value {
  const { fills, otherArgs, args } = specOf(fn);
  if (fills?.DTA) return fills.DTA === "data" ? EMPTY : DEFAULT_DTA;
  const isRecord = args?.["DS:DX"] === "fcb" && otherArgs?.DTA;
  return isRecord ? PATTERN : { label: "password", data: ["PASS    ", { zeros: 56 }] };
}

/** What is set is set of A:, since C: is the image's own. */
function genericArguments(random: Random, fn: number): FuzzCall["args"] {
  const isGet = random.percent(60);
  const CX = (random.pick(GENERIC.categories) << 8) | (random.pick(GENERIC.minors) + (isGet ? GETS : 0));
  return { CX, ...(fn === GENERIC_DRIVE && (!isGet || random.percent(60)) && { BL: DRIVE_A }) };
}

/** Most of the tables are given as a pointer, which only means something once it is followed. */
function askForTable(random: Random, fn: number, args: FuzzCall["args"], id: string): Read[] {
  if (args.DI === undefined) return [];
  if (random.percent(75)) Object.assign(args, { BX: 0xffff, DX: 0xffff });
  if (fn === COUNTRY_TABLE && random.percent(80)) args.AL = random.below(8);
  const table = fn === COUNTRY_TABLE ? args.AL : fn & 0xff;
  if (typeof table !== "number" || table < 2 || table > 7) return [];
  args.DI = { label: `table${id}`, data: [{ zeros: 64 }] };
  return [{ from: args.DI, hops: [["far", 1]], members: tableMembers(table) }];
}

function valuesIn(steps: CaseStep[]): Value[] {
  return steps.filter(isCall).flatMap(({ args }) => Object.values(args));
}

/** Gives one of the functions that this AH has, which may be one that the table lacks. */
export function subfunctionOf(random: Random, fn: number): number {
  const rows = KNOWN.filter((known) => known >> 8 === fn);
  if (rows.length === 0 || (fn in DOS_FUNCTIONS && random.percent(50))) return fn;
  return random.percent(85) ? random.pick(rows) : (fn << 8) | random.below(0x100);
}

/** Every table starts with its length. Those of capitals and of the collating order are long enough to show more of. */
function tableMembers(table: number): Member[] {
  const length = { name: "table_length", offset: 0, bytes: 2 };
  return table % 2 === 0 ? [length, ...shifted(text("table", BLOCK.shown), length.bytes)] : [length];
}

import { isDeepStrictEqual } from "node:util";
import { FCB } from "../../../../calls/structures/fcb.js";
import { DOS_FUNCTIONS } from "../../../../calls/table/index.js";
import type { Kind, Register } from "../../../../calls/table/types.js";
import { groupBy } from "../../../../support/group-by.js";
import type { Random } from "../../../core/random.js";
import { keyOf } from "../../../core/target.js";
import { MAX_TRANSFER, argumentsOf, entriesOf, fcbStart, isBlock, isBuffer, isCall, isText, specOf } from "../case.js";
import { makeCall, withoutOrphans } from "../case.js";
import type { Case, CaseStep, FuzzCall, LabelledData, Value } from "../case.js";
import { isDosFunction, routine } from "../functions.js";
import { LEAD_BYTES } from "../generate/areas/rare.js";
import { fcbBlock, partsOfFcb } from "../generate/fcb-blocks.js";
import { oddName } from "../generate/names.js";
import { plan } from "../run/plan.js";
import { kindOf } from "../triage/simplify.js";
import { anyCharacter, anyNumber, editedLine, isOwnPath, numberFor, otherPath } from "./values.js";
import { anyFunction, canBeWild, handlesIn, pathsIn, readsNotes, wildSteps, withNotes } from "./wild.js";

type Mutation = (steps: CaseStep[], random: Random, other: CaseStep[], only?: number[]) => CaseStep[];

const MAX_STEPS = 70;
const MAX_SPLICED = 12;
const [WRITE, CLOSE, REDIRECT, STANDARD_OUTPUT] = [0x40, 0x3e, 0x46, 1];
/** The kinds of argument whose every value the generator might have chosen. */
const TAME_KINDS: (Kind | undefined)[] = ["attributes", "open-mode", "count", "packed-date", "packed-time"];
/** The members of an FCB that a program may set, each with its offset and size. The rest are the kernel's own. */
// prettier-ignore
const FCB_MEMBERS: [offset: number, bytes: 1 | 2][] = [
  [0, 1], [0x0c, 2], [FCB.recordSize, 2], [FCB.size, 2], [0x14, 2], [0x16, 2], [0x20, 1], [0x21, 2], [0x23, 1], [0x24, 1],
];
/** The functions of the table, by the arguments that they take. */
const ALIKE = groupBy(Object.keys(DOS_FUNCTIONS).map(Number).filter(canBeWild), shapeOf);

const WILD: [weight: number, mutation: Mutation][] = [
  [8, changing(changeArgument)],
  [2, (steps, random, other, only) => (only ? steps : changing(changeFunction)(steps, random, other))],
  [
    8,
    (steps, random, _, only) =>
      insert(steps, random, (before) =>
        wildSteps(random, only ? random.pick(only) : anyFunction(random), before).map((step) =>
          withNotes(step, before),
        ),
      ),
  ],
  [2, (steps, random) => insert(steps, random, (before) => again(before, random))],
  [5, (steps, random, other) => insert(steps, random, () => piece(steps, random, other))],
  [2, changeBlock],
  [2, (steps, random) => insert(steps, random, (before) => pokeFcb(before, random))],
  [2, retype],
  [1, changing((call, random) => ({ ...call, reply: random.pick(["retry", "ignore"] as const) }))],
  [1, (steps, random, _, only) => (only ? steps : withDoubleBytes(steps, random))],
  [1, (steps, random) => steps.toSpliced(random.below(steps.length), 1)],
];

/**
 * Goes beyond what the generator knows. Only the reference runs the result, which may well be no fair question. The calls
 * that it adds are of any function, or `only` of these.
 */
export function mutateWildly(parent: Case, other: Case, random: Random, only?: number[]): Case {
  const parts = other.setup === undefined || isDeepStrictEqual(other.setup, parent.setup) ? other.steps : parent.steps;
  let { steps } = parent;
  for (let left = random.pick([1, 1, 2, 3, 5]); left > 0; left--)
    steps = random.weighted(WILD)(steps, random, parts, only);
  const planned = plan(steps);
  return { ...parent, steps: withoutOrphans(steps.filter((_, at) => isSound(planned[at]!)).slice(0, MAX_STEPS)) };
}

/** Changes a few arguments to others that the generator might have chosen, so that the case stays a fair question. */
export function mutateTamely(parent: Case, _other: Case, random: Random): Case {
  const change = changing((call) => {
    const [register, value] = random.pick(entriesOf(call));
    const kind = kindOf(call, register);
    if (isText(value) && kind === "path" && !value.program) {
      const path = oddName(random);
      return path.about === "a device" || /^A:/i.test(value.text) ? call : withArgument(call, register, path);
    }
    const isTame = typeof value === "number" && TAME_KINDS.includes(kind) && mayChange(call, kind);
    return isTame && typeof call.args.BX !== "number" && call.needs === undefined
      ? withArgument(call, register, numberFor(random, kind, value)!)
      : call;
  });
  let { steps } = parent;
  for (let left = random.between(4, 16); left > 0; left--) steps = change(steps, random, []);
  return { ...parent, steps };
}

/** A probe needs its standard output, and a transfer must fit its buffer. */
function isSound(step: CaseStep & { transfer?: number }): boolean {
  if (!isCall(step)) return true;
  const { fn, args, transfer = 0 } = step;
  if ((fn === CLOSE && args.BX === STANDARD_OUTPUT) || (fn === REDIRECT && args.CX === STANDARD_OUTPUT)) return false;
  return transfer < MAX_TRANSFER || kindOf(step, "DX") !== "fcb";
}

/** Other interrupts take numbers that can wreck the machine, and so do the steps that their areas have fixed. */
function isFree(step: CaseStep): step is FuzzCall {
  return isCall(step) && isDosFunction(step.fn) && !("isFixed" in step) && entriesOf(step).length > 0;
}

function changing(change: (call: FuzzCall, random: Random, before: CaseStep[]) => FuzzCall): Mutation {
  return (steps, random) => {
    const free = [...steps.keys()].filter((index) => isFree(steps[index]!));
    if (free.length === 0) return steps;
    const at = random.percent(30) ? free.at(-1)! : random.pick(free);
    return steps.with(at, change(steps[at] as FuzzCall, random, steps.slice(0, at)));
  };
}

function insert(steps: CaseStep[], random: Random, make: (before: CaseStep[]) => CaseStep[]): CaseStep[] {
  const at = random.percent(40) ? steps.length : random.below(steps.length + 1);
  return steps.toSpliced(at, 0, ...make(steps.slice(0, at)));
}

function changeArgument(call: FuzzCall, random: Random, before: CaseStep[]): FuzzCall {
  const [register, value] = random.pick(entriesOf(call));
  const kind = kindOf(call, register);
  if (isText(value))
    return kind === "path" ? withArgument(call, register, otherPath(random, value, pathsIn(before))) : call;
  const handles = kind === "handle" ? handlesIn(before) : [];
  if (handles.length > 0 && random.percent(60)) return withArgument(call, register, random.pick(handles));
  if ((typeof value !== "number" && kind !== "handle") || !mayChange(call, kind)) return call;
  const isLowWord = kind === "distance" && register === "DX";
  const number = numberFor(random, isLowWord ? "count" : kind, Number(value) || 0);
  return number === undefined ? call : withArgument(call, register, number);
}

/** A count must not go beyond a block, where the probe's own bytes lie. CX of a generic IOCTL may name any track of C:. */
function mayChange(call: FuzzCall, kind: Kind | undefined): boolean {
  if (kind === "count") return isBuffer(call.args.DX) && (call.fn === WRITE || call.fn === WRITE - 1);
  return call.fn !== 0x440d && (call.reads === undefined || readsNotes(call));
}

/** Puts a double-byte character in some paths, whose second byte means something else on its own. */
function withDoubleBytes(steps: CaseStep[], random: Random): CaseStep[] {
  const character = `\x83${random.pick([..."\\a|@"])}`;
  const respell = changing((call) => {
    const [register, value] = random.pick(entriesOf(call));
    if (!isText(value) || kindOf(call, register) !== "path") return call;
    const at = random.percent(50) ? value.text.length : random.below(value.text.length + 1);
    const text = value.text.slice(0, at) + character + value.text.slice(at);
    return isOwnPath(text) ? withArgument(call, register, { text }) : call;
  });
  return [makeCall(routine("set_lead_bytes"), { BX: LEAD_BYTES }), ...respell(respell(steps, random, []), random, [])];
}

function withArgument(call: FuzzCall, register: Register, value: Value): FuzzCall {
  const fitted = typeof value === "number" && /[LH]$/.test(register) ? value & 0xff : value;
  return { ...call, args: { ...call.args, [register]: fitted } };
}

function changeFunction(call: FuzzCall, random: Random): FuzzCall {
  const others = canBeWild(call.fn) && (!call.reads || readsNotes(call)) && ALIKE.get(shapeOf(call.fn));
  return others ? { ...call, fn: random.pick(others) } : call;
}

/** Functions of one shape can take each other's arguments, and give a handle alike. */
function shapeOf(fn: number): string {
  const { results, fills = {} } = specOf(fn);
  return keyOf([argumentsOf(fn).toSorted(), results?.AX === "handle", fills.DTA && (fills.DTA === "data" || fn)]);
}

/** Makes an earlier call once more, with another argument or many times over. */
function again(before: CaseStep[], random: Random): CaseStep[] {
  const calls = before.filter(isFree);
  if (calls.length === 0) return [];
  const call = random.pick(calls);
  return random.percent(85)
    ? [changeArgument(call, random, before)]
    : new Array<CaseStep>(random.pick([3, 20])).fill(call);
}

/** Some steps of another case. They share this one's variables, and keep their own blocks. */
function piece(steps: CaseStep[], random: Random, other: CaseStep[]): CaseStep[] {
  const start = other.length <= MAX_SPLICED && random.percent(70) ? 0 : random.below(other.length);
  const taken = other.slice(start, start + (start === 0 ? MAX_SPLICED : random.between(1, MAX_SPLICED)));
  const own = new Map<string, LabelledData>();
  mapBlocks(steps, (block) => (own.set(block.label, block), block));
  const suffix = random.between(1, 999);
  const hasArena = steps.some(({ kind }) => kind === "arena");
  return mapBlocks(
    taken.filter(({ kind }) => kind !== "arena" || !hasArena),
    (block) => {
      const namesake = own.get(block.label);
      if (!namesake || isDeepStrictEqual(namesake.data, block.data)) return block;
      return { ...block, label: `${block.label.slice(0, 12)}${suffix}` };
    },
  );
}

/** Changes an FCB's name, drive or attributes, or a byte of another structure. What is written to a file may be code. */
function changeBlock(steps: CaseStep[], random: Random): CaseStep[] {
  const calls = steps.filter(isFree).filter(({ fn, args }) => fn !== WRITE && canBeWild(fn) && isBlock(args.DX));
  if (calls.length === 0) return steps;
  const call = random.pick(calls);
  const old = call.args.DX as LabelledData;
  const changed = kindOf(call, "DX")?.endsWith("fcb")
    ? otherFcb(old, random)
    : kindOf(call, "DX") === "block" && otherByte(old, random);
  return changed ? mapBlocks(steps, (block) => (block.label === old.label ? changed : block)) : steps;
}

function otherFcb(block: LabelledData, random: Random): LabelledData | undefined {
  const parts = partsOfFcb(block);
  if (!parts) return undefined;
  const respell = (name: string): string => {
    const at = random.below(name.length + 1);
    const character = anyCharacter(random);
    return /[*?]/.test(name + character) && at < "FILE".length
      ? name
      : name.slice(0, at) + character + name.slice(at + 1);
  };
  const change = random.pick([
    () => ({ name: respell(parts.name) }),
    () => ({ newName: parts.newName && respell(parts.newName) }),
    () => ({ drive: /[*?]/.test(parts.name) ? parts.drive : numberFor(random, "drive")! & 0xff }),
    () => ({ attributes: parts.attributes === undefined ? undefined : numberFor(random, "attributes")! & 0xff }),
  ])();
  return fcbBlock(block.label, { ...parts, about: undefined, ...change });
}

function otherByte(block: LabelledData, random: Random): LabelledData {
  const at = random.below(block.data.length);
  return typeof block.data[at] === "number" ? { ...block, data: block.data.with(at, anyNumber(random) & 0xff) } : block;
}

function pokeFcb(before: CaseStep[], random: Random): CaseStep[] {
  const blocks = before
    .filter(isFree)
    .flatMap((call) => (kindOf(call, "DX") === "fcb" && !call.avoidsRoot ? [call.args.DX] : []));
  const block = blocks.findLast(isBlock);
  if (!block) return [];
  const [offset, bytes] = random.pick(FCB_MEMBERS);
  // A record far beyond the end of a file would take the whole disk.
  const most = offset === FCB.recordSize ? 0x1000 : offset >= 0x23 ? 1 : 0xff;
  return [{ kind: "poke", block, offset: fcbStart(block) + offset, bytes, value: Math.min(anyNumber(random), most) }];
}

function retype(steps: CaseStep[], random: Random): CaseStep[] {
  return steps.map((step) =>
    step.kind === "keys" && random.percent(60) ? { ...step, text: editedLine(random) } : step,
  );
}

/** Goes through all that the steps hold, since a block may be an argument, a DTA, a place to read or part of another. */
function mapBlocks<Data>(data: Data, change: (block: LabelledData) => LabelledData): Data {
  if (Array.isArray(data)) return data.map((item: unknown) => mapBlocks(item, change)) as Data;
  if (typeof data !== "object" || data === null) return data;
  const entries = Object.entries(data).map(([key, value]) => [
    key,
    key === "members" ? value : mapBlocks(value, change),
  ]);
  const copy = Object.fromEntries(entries) as Data;
  return isBlock(copy as Value) ? (change(copy as LabelledData) as Data) : copy;
}

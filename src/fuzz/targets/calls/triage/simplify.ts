import type { Kind, Register } from "../../../../calls/table/types.js";
import {
  DEFAULT_DTA,
  argumentsOf,
  entriesOf,
  fcbStart,
  isBlock,
  isBuffer,
  isCall,
  isText,
  isVariable,
  makeCall,
  type Case,
  type CaseStep,
  type FuzzCall,
  type LabelledData,
  type Text,
  type Value,
} from "../case.js";
import { fcbBlock, partsOfFcb } from "../generate/fcb-blocks.js";
import { needsSetup } from "../setups/simplify.js";

const PLAIN_NAMES = { file: "FILE1", directory: "DIR1" };
const MISSING_PATHS: Text[] = [
  { text: "NONE", about: "a name that is not there" },
  { text: "NONE\\FILE1", about: "a path through a missing directory" },
];
/** This takes the place of a handle that has been opened and closed. */
const UNUSED_HANDLE = 19;
const COUNTS = [1, 2, 10, 128, 512, 513, 2048, 2049];
const SWITCHES = ["withCarry", "withDirection", "withOtherEs", "reply"] as const;

/** Cases that differ from this one in one respect, and are simpler in it. The boldest come first. */
export function* simplerCases(testCase: Case): Generator<Case> {
  const { steps, setup } = testCase;
  const drives = setup?.drives;
  const calls = steps.filter(isCall);
  const mapCalls = (change: (call: FuzzCall) => FuzzCall): Case => ({
    ...testCase,
    steps: steps.map((step) => (isCall(step) ? change(step) : step)),
  });
  const mapTexts = (change: (text: Text) => Text): Case =>
    mapCalls((call) => mapArguments(call, (value) => (isText(value) && isPath(call) ? change(value) : value)));

  if (setup && !needsSetup(testCase)) yield { steps };
  if (drives && !needsSetup(testCase))
    yield { steps: mapTexts(({ text }) => ({ text: text.replace(/^[ABD]:/, "") })).steps };
  yield mapCalls((call) => without(call, ...SWITCHES));
  yield mapTexts(lastPart);
  yield* aloneWithMissingPath(steps.at(-1));
  yield* withoutADirectory(testCase, mapTexts);
  const texts = calls.filter(isPath).flatMap(({ args }) => Object.values(args).filter(isText));
  for (const { text } of texts.filter((one) => !Object.values(PLAIN_NAMES).includes(one.text))) {
    const isDirectory = calls.some(({ fn, args }) => fn === 0x39 && isText(args.DX) && args.DX.text === text);
    const plain = { text: isDirectory ? PLAIN_NAMES.directory : PLAIN_NAMES.file };
    if (!texts.some((one) => one.text === plain.text)) yield mapTexts((other) => (other.text === text ? plain : other));
  }
  for (const block of new Set(calls.map(({ args }) => args.DX).filter(isBlock))) {
    for (const simpler of simplerFcbs(block))
      yield { ...testCase, steps: steps.map((step) => withFcb(step, block, simpler)) };
  }
  for (const [index, step] of steps.entries()) {
    if (index < steps.length - 1)
      for (const plainer of asPlainSteps(step)) yield { ...testCase, steps: steps.toSpliced(index, 1, ...plainer) };
    for (const simpler of simplerSteps(step)) yield { ...testCase, steps: steps.with(index, simpler) };
  }
}

export function* simplerSteps(step: CaseStep): Generator<CaseStep> {
  if (step.kind === "poke" && step.value > 1) yield { ...step, value: 1 };
  if (!isCall(step)) return;
  yield* plainerFunctions(step);
  for (const name of SWITCHES) if (step[name]) yield without(step, name);
  if (step.reads && step.reads.length > 1) for (const read of step.reads) yield { ...step, reads: [read] };
  if (isBlock(step.dta)) yield { ...step, dta: DEFAULT_DTA };
  if (isBuffer(step.dta) && step.dta.buffer === "pattern" && step.dta.from > 0)
    yield { ...step, dta: { ...step.dta, from: 0 } };
  for (const [register, value] of entriesOf(step)) {
    for (const simpler of simplerValues(step, register, value))
      yield { ...step, args: { ...step.args, [register]: simpler } };
  }
}

/** One way to come by a file, and one to give it attributes, so that cases with one cause end up alike. */
function* asPlainSteps(step: CaseStep): Generator<CaseStep[]> {
  if (!isCall(step)) return;
  const fcb = step.fn === 0x16 && isBlock(step.args.DX) ? partsOfFcb(step.args.DX) : undefined;
  if (fcb)
    yield [makeCall(0x3c, { DX: { text: fcb.name }, CX: fcb.attributes ?? 0 }, { saves: `${step.saves}_handle` })];
  if (step.fn !== 0x3c || !step.args.CX || step.saves === undefined) return;
  yield [
    { ...step, args: { ...step.args, CX: 0 } },
    makeCall(0x3e, { BX: { variable: step.saves } }),
    makeCall(0x4301, step.args),
  ];
}

/** A plain create or open, in place of another way to get a handle. */
function* plainerFunctions(call: FuzzCall): Generator<FuzzCall> {
  const { fn, args } = call;
  if (fn === 0x6c) yield { ...call, fn: 0x3d, args: { DX: args.SI, AL: Number(args.BX) & 0xff } };
  if (fn === 0x6c || fn === 0x5b) yield { ...call, fn: 0x3c, args: { DX: args.SI ?? args.DX, CX: args.CX } };
  if (fn === 0x4201 || fn === 0x4202) yield { ...call, fn: 0x4200 };
}

function simplerValues(call: FuzzCall, register: Register, value: Value): Value[] {
  if (isText(value)) return isPath(call) ? [lastPart(value)] : [];
  if (isBuffer(value)) return value.buffer === "pattern" && value.from > 0 ? [{ ...value, from: 0 }] : [];
  if (isBlock(value)) return value.simpler ? [value.simpler] : [];
  if (isVariable(value)) return kindOf(call, register) === "handle" && call.fn !== 0x3e ? [UNUSED_HANDLE] : [];
  if (typeof value !== "number") return [];
  const bits = [0x4000, 0x2000, 0x100, 0x80, 0x70, 0x40, 0x20, 0x10, 8, 4, 2, 1];
  const withABitLess = bits.filter((bit) => value & bit).map((bit) => value & ~bit);
  switch (kindOf(call, register)) {
    case "attributes":
      return value === 0 ? [] : [0, ...withABitLess];
    case "open-mode":
      return value === 2 ? [] : value === 0 ? [2] : [2, ...withABitLess];
    case "count":
      // A program that is cut short would run on into whatever follows it.
      return isBlock(call.args.DX) ? [] : COUNTS.filter((count) => count < value);
    case "records":
    case "paragraphs":
      return [1, 2].filter((count) => count < value);
    case "distance":
      return [0, 1].filter((distance) => distance < value);
    case "drive-or-current":
      return value === 0 ? [] : [0];
    default:
      return [];
  }
}

export function kindOf({ fn }: FuzzCall, register: Register): Kind | undefined {
  return argumentsOf(fn).find(([location, kind]) =>
    kind === "distance" ? location.includes(register) : location.endsWith(register),
  )?.[1];
}

/** Many a failure that took several steps to bring about is also that of a path which is not there. */
function* aloneWithMissingPath(last: CaseStep | undefined): Generator<Case> {
  if (!last || !isCall(last) || !isPath(last) || !isText(last.args.DX) || last.args.DX.text.startsWith("NONE")) return;
  for (const DX of MISSING_PATHS) yield { steps: [{ ...last, avoidsRoot: false, args: { ...last.args, DX } }] };
}

/** Does without a directory that is only made, and perhaps entered. */
function* withoutADirectory({ steps }: Case, mapTexts: (change: (text: Text) => Text) => Case): Generator<Case> {
  for (const step of steps.filter(isCall)) {
    const made = step.fn === 0x39 && isText(step.args.DX) ? step.args.DX.text : "";
    if (!made.startsWith("\\")) continue;
    yield mapTexts((value) =>
      value.text.startsWith(`${made}\\`) && !hasWildcard(value)
        ? { ...value, text: value.text.slice(made.length) }
        : value,
    );
  }
}

function* simplerFcbs(block: LabelledData): Generator<LabelledData> {
  const parts = block.label.startsWith("fcb") ? partsOfFcb(block) : undefined;
  if (parts?.attributes !== undefined) yield fcbBlock(block.label, { ...parts, attributes: undefined });
  if (parts?.isFilled) yield fcbBlock(block.label, { ...parts, isFilled: false });
  if (parts?.drive) yield fcbBlock(block.label, { ...parts, drive: 0 });
}

function withFcb(step: CaseStep, old: LabelledData, block: LabelledData): CaseStep {
  if (isCall(step)) return mapArguments(step, (value) => (isBlock(value) && value.label === old.label ? block : value));
  const isOfOld = step.kind === "poke" && step.block.label === old.label;
  return isOfOld ? { ...step, block, offset: step.offset - fcbStart(old) + fcbStart(block) } : step;
}

/** A plain name, without its drive and directory. A wildcard stays where it is: elsewhere it might match anything. */
function lastPart(value: Text): Text {
  const name = /(?:^|[\\/:])((?:FILE|DIR)[\w.]*)$/i.exec(value.text)?.[1]?.toUpperCase();
  return name === undefined || name === value.text ? value : { text: name };
}

function hasWildcard({ text }: Text): boolean {
  return /[*?]/.test(text);
}

function isPath({ fn }: FuzzCall): boolean {
  return argumentsOf(fn).some(([, kind]) => kind === "path");
}

function mapArguments(call: FuzzCall, change: (value: Value) => Value): FuzzCall {
  return { ...call, args: Object.fromEntries(entriesOf(call).map(([register, value]) => [register, change(value)])) };
}

function without(call: FuzzCall, ...names: (typeof SWITCHES)[number][]): FuzzCall {
  const rest = { ...call };
  for (const name of names) delete rest[name];
  return rest;
}

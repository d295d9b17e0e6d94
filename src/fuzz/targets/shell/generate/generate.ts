import type { InputItem } from "../../../../contract/input.js";
import { LIMITS } from "../../../../contract/limits.js";
import { Random } from "../../../core/random.js";
import { straysToBootDisk, type ShellCase, type ShellStep } from "../case.js";
import { expand, NEW_LINE } from "./expand.js";
import { BATCH_PARTS, IN_BATCH, OPERANDS, STARTS, TYPED, type Grammar } from "./grammar.js";
import { Tour } from "./tour.js";

/** A program of the candidate's own that the reference has too. */
export interface Utility {
  /** What starts it on both sides. */
  command: string;
  /** Those that its help names. */
  switches: string[];
}

/** A request costs as much as several lines, and a long case wears out its files. */
const STEPS = { least: 14, most: 22 };
const PERCENT = {
  batch: 35,
  floppies: 10,
  emptyDrives: 30,
  floppyStep: 60,
  misspelt: 12,
  utility: 85,
  theme: 30,
  touredPart: 50,
};
/** So many steps of each case are on the tour. Operands need none, since every command draws them. */
const TOURED_STEPS = 11;
const TYPED_TOUR = new Tour(TYPED, "step", (symbol) => !(symbol in OPERANDS));
const BATCH_TOUR = new Tour(IN_BATCH, "part_of_batch", (symbol) => symbol in BATCH_PARTS && !(symbol in OPERANDS));
const BATCH_NAMES = 1000;
const ANSWERS = 40;
/** Whatever the shell asks, one of these ends the question. */
const KEYS: [number, InputItem][] = [
  [5, "y\n"],
  [3, "n\n"],
  [4, "\n"],
  [2, "a\n"],
  [2, "f\n"],
  [1, "r\n"],
  [1, "i\n"],
  [1, "1\n"],
  [2, "2\n"],
  [1, "3-4-95\n"],
  [1, { key: "Ctrl+Z" }],
  [3, { key: "Ctrl+C" }],
  [1, { key: "F1" }],
];
const THEMES = [
  "{copy}",
  "{dir}",
  "{del}",
  "{ren}",
  "{if}",
  "{for}",
  "{program}",
  "{set}",
  "{redirected}",
  "{directory}",
];

const UTILITY_LINES = `6×{utility} {arguments}¦3×{utility} {arguments} <{file}¦{utility} <{file}¦TYPE {file}|{utility} {arguments}
  {utility} {arguments} <{file} >N.TXT¦{utility}{option} {operand}¦{utility} {arguments}↵IF ERRORLEVEL 1 ECHO alpha`;
const UTILITY_OPERANDS: Grammar = {
  arguments: `2×¦3×{option}¦4×{operand}¦5×{option} {operand}¦4×{operand} {operand}¦4×{option} {operand} {operand}¦3×{operand} {operand} {option}
    2×{option} {option} {operand}¦3×{quoted} {file}¦4×{option} {quoted} {file}¦{option} {option} {quoted} {file} {file}¦3×{option} {quoted}
    6×{file} {target}¦3×{wild} {folder}`,
  operand: "8×{file}¦3×{wild}¦2×{folder}¦{wrong}¦{quoted}¦{text}¦{level}",
  quoted: `3×"a"¦2×"alpha"¦"ALPHA"¦"ta"¦"A"¦""¦"{word} {word}"`,
  option: "8×{known}¦{known}{digit}¦{known}:{digit}¦{switch}",
};

/** Every other case asks the utilities, if there are any. A candidate that has some may have its own shell or kernel too. */
export function generateCase(seed: number, number: number, available: Utility[]): ShellCase {
  const utilities = number % 2 === 1 ? available : [];
  const random = new Random(seed, number);
  const usesFloppies = random.percent(PERCENT.floppies) && utilities.length === 0;
  const hasFloppies = usesFloppies && !random.percent(PERCENT.emptyDrives);
  const theme = random.pick(THEMES);
  const opening = [
    ...(utilities.length === 0 ? ["PATH D:\\BIN"] : []),
    ...(random.percent(60) ? ["\\BIN\\MARK"] : []),
    ...(random.percent(40) ? ["DATE 6-15-93"] : []),
  ];
  const length = random.between(STEPS.least, STEPS.most);
  let stop = seed + number * TOURED_STEPS;
  const lastStop = utilities.length > 0 ? stop : stop + TOURED_STEPS;
  const steps = Array.from({ length }, (_, index) => {
    if (random.below(length - index) < lastStop - stop) return typed(TYPED_TOUR.textAt(stop++, random), TYPED, random);
    if (usesFloppies && random.percent(PERCENT.floppyStep)) return typed("{floppy}", TYPED, random);
    return generateStep(random, utilities, random.percent(PERCENT.theme) ? theme : "{step}");
  });
  return {
    steps: [...opening.map((line) => ({ lines: [line] })), ...steps],
    keys: Array.from({ length: ANSWERS }, () => random.weighted(KEYS)),
    ...(hasFloppies && { hasFloppies }),
  };
}

/** Keeps most of a case, and changes the spelling of some steps, replaces some, and brings some from another. */
export function mutateCase(parent: ShellCase, other: ShellCase, random: Random, utilities: Utility[]): ShellCase {
  const steps = parent.steps.flatMap((step) =>
    random.weighted<() => ShellStep[]>([
      [4, () => [step]],
      [4, () => [mapLines(step, (line) => withOtherWord(line, random))]],
      [2, () => [mapLines(step, (line) => misspell(line, random))]],
      [1, () => [generateStep(random, utilities), step]],
      [1, () => (other.steps.length > 0 ? [random.pick(other.steps)] : [])],
      [1, () => []],
    ])(),
  );
  return { ...parent, steps: steps.slice(0, STEPS.most + 3) };
}

function generateStep(random: Random, utilities: Utility[], text = "{step}"): ShellStep {
  if (utilities.length > 0) {
    if (!random.percent(PERCENT.utility)) return typed(random.pick(["{copy}", "CD {folder}"]), TYPED, random);
    const { command, switches } = random.pick(utilities);
    const known = switches.join("¦") || "{switch}";
    return typed("{lines}", { ...TYPED, ...UTILITY_OPERANDS, lines: UTILITY_LINES, utility: command, known }, random);
  }
  return random.percent(PERCENT.batch) ? generateBatch(random) : typed(text, TYPED, random);
}

function typed(text: string, grammar: Grammar, random: Random): ShellStep {
  return { lines: linesOf(text, grammar, random).map(typeable) };
}

function linesOf(text: string, grammar: Grammar, random: Random): string[] {
  return expand(text, grammar, random)
    .split(NEW_LINE)
    .map((line) => (random.percent(PERCENT.misspelt) ? misspell(line, random) : line));
}

function generateBatch(random: Random): ShellStep {
  const number = random.below(BATCH_NAMES);
  const [outer, inner] = [`B${number}`, `B${number + BATCH_NAMES}`];
  const letters = [..."JKLMPQRSTU"];
  const part = (letter: string): string[] =>
    linesOf(
      random.percent(PERCENT.touredPart)
        ? BATCH_TOUR.textAt(random.below(BATCH_TOUR.length), random)
        : "{part_of_batch}",
      IN_BATCH,
      random,
    ).map((line) => line.replaceAll("§", letter));
  const parts = (most: number): string[] => letters.splice(0, random.between(1, most)).flatMap(part);
  const textOf = (lines: string[]): string => {
    const end = random.weighted([[12, "\r\n"], [2, ""], [1, "\r\n\x1aECHO omega\r\n"], [1, "\x1a"], [1, "\r"]]); // prettier-ignore
    return lines.join(random.percent(3) ? "\n" : "\r\n") + end;
  };
  const hasInner = random.percent(25);
  const call = hasInner
    ? [expand(`${random.percent(80) ? "CALL " : ""}C:\\${inner} {parameters}`, IN_BATCH, random)]
    : [];
  const lines = [...(random.percent(70) ? ["@ECHO OFF"] : []), ...parts(3), ...call, ...parts(2)];
  return {
    ...typed("{started}", { ...STARTS, batch: `C:\\${outer}` }, random),
    batches: { [`${outer}.BAT`]: textOf(lines), ...(hasInner && { [`${inner}.BAT`]: textOf(parts(2)) }) },
  };
}

/** A step that sets the time stays whole, since it waits for the clock to tick. */
function mapLines(step: ShellStep, change: (line: string) => string): ShellStep {
  if (step.lines.some((line) => /TIME/i.test(line))) return step;
  return { ...step, lines: step.lines.map((line) => typeable(change(line))) };
}

function withOtherWord(line: string, random: Random): string {
  const words = line.split(" ");
  if (words.length < 2 || /\||COMMAND/.test(line)) return line;
  const word = expand(random.pick(["{any}", "{any}", "{switch}", "{text}", "{target}", "{mode}"]), TYPED, random);
  return words.toSpliced(random.between(1, words.length), random.below(2), word).join(" ");
}

/** Changes the letter case, a separator or one character. */
function misspell(line: string, random: Random): string {
  if (/TIME|\bNOW\b|SHIFT|LOOP|DONE|GOTO|COMMAND|CTTY|EXIT|\||<\\BIN/.test(line)) return line;
  const at = random.below(line.length + 1);
  const changed = random.pick([
    () => line.toLowerCase(),
    () => line.replace(" ", expand("{gap}", TYPED, random)),
    () => line.replaceAll(" ", expand("{gap}", TYPED, random)),
    () => line.replace(/ (?=[/\\.])/, ""),
    () => `${random.pick([" ", "  ", "@", ",", ";"])}${line}`,
    () => `${line}${random.pick([" ", "  ", ",", ";", " alpha"])}`,
    () => line.slice(0, at) + expand("{mark}", TYPED, random) + line.slice(at),
    () => line.slice(0, Math.max(at, line.indexOf(" "))),
  ])();
  return straysToBootDisk(line, changed) ? line : changed;
}

function typeable(line: string): string {
  return line.replaceAll("\t", " ").slice(0, LIMITS.commandLength);
}

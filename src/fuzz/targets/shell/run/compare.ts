import { compareEffects, comparePrompts } from "../../../../compare/effects.js";
import { maskText } from "../../../../compare/mask-text.js";
import { maskAnswers } from "../../../../compare/masks.js";
import type { EffectDifference, FileChange } from "../../../../contract/effects.js";
import type { Step, Transcript } from "../../../../contract/transcript.js";
import { decodeOutput } from "../../../../support/text.js";
import { CLOCK_MASKS, FIRST_STATE_LINE } from "../case.js";
import { compareTexts, formOf, type TextDifference } from "./messages.js";

/** What STATE prints, by the letter that starts the line. */
const ASPECTS = { environment: "E", directory: "D", settings: "S", dates: "F" } as const;
const CLOCK = new RegExp(CLOCK_MASKS.join("|"), "g");

export type Aspect = keyof typeof ASPECTS;

/** One way in which a line, or what it leaves, differs. */
export type Contrast =
  | TextDifference
  | {
      /** "missing": the candidate says what it says to an unknown command. "end": it does not come back to its prompt. */
      kind: "missing" | "end" | "exit" | "newline" | "prompt" | "screen" | "files" | "damage" | Aspect;
      /** It tells differences of one kind apart, whatever their names and numbers are. */
      form?: string;
    };

type ScreenDifference = EffectDifference & { kind: "screen-only" | "not-shown" };

export type Answers = [reference: Transcript, candidate: Transcript];

/** What is known of the two sides before any case. */
export interface Background {
  masks: string[];
  /** What each says to a command that it does not know, less the command's name. */
  unknown: [string, string];
  /** The variables that each starts with and the other does not. They are one finding, and are left out of all others. */
  variables: [string[], string[]];
}

export function isAspect(kind: string): kind is Aspect {
  return kind in ASPECTS;
}

/** Compares what the line with this index printed, and how it ended. Both sides have run it to its end. */
export function compareLine(answers: Answers, line: number, background: Background): Contrast[] {
  const steps = answers.map(({ steps }) => steps[line]!) as [Step, Step];
  if (steps[0].command === FIRST_STATE_LINE && background.variables.flat().length > 0) return [{ kind: "environment" }];
  const isSame = steps[0].output === steps[1].output;
  const [ours = "", theirs = ""] = isSame ? [] : steps.map(({ output }, side) => comparable(output, background, side));
  const count = (text: string, part: string): number => (part === "" ? 0 : text.split(part).length - 1);
  if (ours !== theirs && count(theirs, background.unknown[1]) > count(ours, background.unknown[0]))
    return [{ kind: "missing" }];
  const contrasts: Contrast[] = compareTexts(ours, theirs);
  if (isSame && newlinesOf(answers[0], line) !== newlinesOf(answers[1], line))
    contrasts.push({ kind: "newline", form: formOf(steps[0].output, steps[1].output) });
  const exits = steps.map(({ exitCode, termination }) => `${exitCode} ${termination}`);
  return exits[0] === exits[1] ? contrasts : [...contrasts, { kind: "exit", form: exits.join() }];
}

/** A step's text has a line feed for CRLF too, so its own line ends are taken from the bytes of the whole output. */
function newlinesOf({ steps, outputBase64 }: Transcript, line: number): string {
  const countUpTo = (end: number): number =>
    steps.slice(0, end).reduce((sum, { output }) => sum + output.split("\n").length - 1, 0);
  const newlines = Buffer.from(outputBase64, "base64").toString("latin1").match(/\r?\n/g) ?? [];
  return newlines.slice(countUpTo(line), countUpTo(line + 1)).join();
}

/** Gives how the prompts differ, by the line after which they begin to, where a check would count that. */
export function otherPrompts(answers: Answers, { masks }: Background): Map<number, Contrast> {
  if (comparePrompts(...answers).length === 0) return new Map();
  const [ours, theirs] = answers.map(({ outcome, steps, effects }) => {
    const { first = "", afterSteps = [] } = effects?.prompts ?? {};
    const prompts = { first: masked(first, masks), afterSteps: afterSteps.map((text) => masked(text, masks)) };
    return { outcome, steps, outputBase64: "", effects: { files: [], openFiles: [], damage: [], prompts } };
  });
  return new Map(
    comparePrompts(ours!, theirs!).map((each) => [
      each.step,
      { kind: "prompt", form: formOf(each.reference, each.candidate) },
    ]),
  );
}

/** Compares what a case has left. `stateLine` is the index of the line that runs STATE, if one does. */
export function compareState(answers: Answers, stateLine: number | undefined, background: Background): Contrast[] {
  const [reference, candidate] = answers;
  if (candidate.outcome !== reference.outcome) return [{ kind: "end" }];
  const masks = [...background.masks, ...CLOCK_MASKS];
  const differences = compareEffects(reference, candidate);
  const effects = [
    ...differences.flatMap((each) => contrastsOf(each, background)),
    ...(differences.some(isOfScreen) ? compareScreens(answers, masks) : []),
  ];
  // After a Ctrl-C, the reference itself may lose a key of the line that starts STATE.
  if (stateLine === undefined || !hasPrintedState(reference.steps[stateLine]?.output)) return effects;
  const [ours = [], theirs = []] = answers.map(({ steps }, side) =>
    comparable(steps[stateLine]?.output ?? "", background, side).split("\n"),
  );
  const aspects = (Object.keys(ASPECTS) as Aspect[]).flatMap((kind) => {
    const of = (lines: string[]): string => lines.filter((line) => line.startsWith(`${ASPECTS[kind]}:`)).join("\n");
    return of(ours) === of(theirs) ? [] : { kind, form: formOf(of(ours), of(theirs)) };
  });
  // The dates are those of the files in the current directory.
  const isExplained = effects.length > 0 || aspects.length > 1;
  return [...effects, ...aspects.filter(({ kind }) => kind !== "dates" || !isExplained)];
}

export function hasPrintedState(output = ""): boolean {
  return /^S: /m.test(output);
}

export function variablesOf(state: string): string[] {
  return [...state.matchAll(/^E: "(.*)"$/gm)].map(([, variable = ""]) => variable);
}

/** Those that both sides have stay in the comparison, unless they are in another order, which would show in every case. */
export function unsharedVariables(ours: string[], theirs: string[]): [string[], string[]] {
  const shared = ours.filter((variable) => theirs.includes(variable));
  const isInOrder = shared.join() === theirs.filter((variable) => ours.includes(variable)).join();
  const unshared = (all: string[]): string[] => all.filter((variable) => !isInOrder || !shared.includes(variable));
  return [unshared(ours), unshared(theirs)];
}

function isOfScreen(difference: EffectDifference): difference is ScreenDifference {
  return difference.kind === "screen-only" || difference.kind === "not-shown";
}

/** Rows that differ because the output does are no further difference. */
function compareScreens(answers: Answers, masks: string[]): Contrast[] {
  const [ours, theirs] = maskAnswers(answers, masks);
  if (ours.outputBase64 !== theirs.outputBase64) return [];
  return compareEffects(ours, theirs)
    .filter(isOfScreen)
    .map(({ kind, reference, candidate }) => ({
      kind: "screen",
      form: kind + formOf(reference[0] ?? "", candidate[0] ?? ""),
    }));
}

function contrastsOf(difference: EffectDifference, background: Background): Contrast[] {
  switch (difference.kind) {
    case "damage":
      return [{ kind: "damage", form: difference.damage.kind }];
    case "file-effect": {
      const [ours, theirs] = [difference.reference, difference.candidate].map(textOf);
      if (difference.aspect !== "content" || ours === undefined || theirs === undefined || ours === theirs) {
        const changes = [difference.reference, difference.candidate].map((file) => file?.change);
        return [{ kind: "files", form: [difference.aspect, ...changes].join() }];
      }
      return compareTexts(comparable(ours, background, 0), comparable(theirs, background, 1)).map((each) =>
        each.kind === "message" ? each : { ...each, kind: "files" },
      );
    }
    default:
      return [];
  }
}

function textOf(file: FileChange | undefined): string | undefined {
  return file?.base64 === undefined ? undefined : decodeOutput(Buffer.from(file.base64, "base64"));
}

function comparable(text: string, { masks, variables }: Background, side: number): string {
  const own = variables[side]!;
  const isOwn = (line: string): boolean => own.includes(variablesOf(line)[0] ?? line);
  const lines = own.length > 0 ? text.split("\n").filter((line) => !isOwn(line)) : [text];
  return masked(lines.join("\n"), masks);
}

function masked(text: string, masks: string[]): string {
  return (masks.length > 0 ? maskText(text, masks).text : text).replace(CLOCK, "00");
}

import { compareEffects, comparePrompts } from "../../../../compare/effects.js";
import { maskText } from "../../../../compare/mask-text.js";
import type { EffectDifference, FileChange } from "../../../../contract/effects.js";
import type { Step, Transcript } from "../../../../contract/transcript.js";
import { decodeOutput } from "../../../../support/text.js";
import { CLOCK_MASKS, FIRST_STATE_LINE } from "../case.js";
import { compareTexts, type TextDifference } from "./messages.js";

/** What STATE prints, by the letter that starts the line. */
const ASPECTS = { environment: "E", directory: "D", settings: "S", dates: "F" } as const;
const CLOCK = new RegExp(CLOCK_MASKS.join("|"), "g");

export type Aspect = keyof typeof ASPECTS;

/** One way in which a line, or what it leaves, differs. */
export type Contrast =
  | TextDifference
  /** "missing": the candidate says what it says to an unknown command. "end": it does not come back to its prompt. */
  | { kind: "missing" | "end" | "exit" | "prompt" | "screen" | "files" | "damage" | Aspect };

export type Answers = [reference: Transcript, candidate: Transcript];

/** What is known of the two sides before any case. */
export interface Background {
  masks: string[];
  /** What each says to a command that it does not know, less the command's name. */
  unknown: [string, string];
  /** The variables that each starts with, if those are not the same. That is one finding, and is left out of all others. */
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
  const isSameExit = steps[0].exitCode === steps[1].exitCode && steps[0].termination === steps[1].termination;
  return [...compareTexts(ours, theirs), ...(isSameExit ? [] : [{ kind: "exit" } as const])];
}

/** Gives the lines after which the prompts begin to differ, where a check would count that. */
export function linesWithOtherPrompt(answers: Answers, { masks }: Background): number[] {
  if (comparePrompts(...answers).length === 0) return [];
  const [ours, theirs] = answers.map(({ outcome, steps, effects }) => {
    const { first = "", afterSteps = [] } = effects?.prompts ?? {};
    const prompts = { first: masked(first, masks), afterSteps: afterSteps.map((text) => masked(text, masks)) };
    return { outcome, steps, outputBase64: "", effects: { files: [], openFiles: [], damage: [], prompts } };
  });
  return comparePrompts(ours!, theirs!).map(({ step }) => step);
}

/** Compares what a case has left. `stateLine` is the index of the line that runs STATE, if one does. */
export function compareState(answers: Answers, stateLine: number | undefined, background: Background): Contrast[] {
  const [reference, candidate] = answers;
  if (candidate.outcome !== reference.outcome) return [{ kind: "end" }];
  const effects = compareEffects(reference, candidate).flatMap((each) => contrastsOf(each, answers, background));
  if (stateLine === undefined) return effects;
  const [ours = [], theirs = []] = answers.map(({ steps }, side) =>
    comparable(steps[stateLine]?.output ?? "", background, side).split("\n"),
  );
  const aspects = (Object.keys(ASPECTS) as Aspect[]).filter((aspect) => {
    const of = (lines: string[]): string => lines.filter((line) => line.startsWith(`${ASPECTS[aspect]}:`)).join("\n");
    return of(ours) !== of(theirs);
  });
  // The dates are those of the files in the current directory.
  const isExplained = effects.length > 0 || aspects.length > 1;
  return [...effects, ...aspects.flatMap((kind) => (kind === "dates" && isExplained ? [] : { kind }))];
}

export function variablesOf(state: string): string[] {
  return [...state.matchAll(/^E: "(.*)"$/gm)].map(([, variable = ""]) => variable);
}

function contrastsOf(difference: EffectDifference, answers: Answers, background: Background): Contrast[] {
  switch (difference.kind) {
    case "damage":
      return [{ kind: "damage" }];
    case "file-effect": {
      const [ours, theirs] = [difference.reference, difference.candidate].map(textOf);
      if (difference.aspect !== "content" || ours === undefined || theirs === undefined) return [{ kind: "files" }];
      if (ours === theirs) return [{ kind: "files" }];
      return compareTexts(comparable(ours, background, 0), comparable(theirs, background, 1)).map((each) =>
        each.kind === "message" ? each : { kind: "files" },
      );
    }
    case "screen-only":
    case "not-shown":
      // Rows that differ because the output does are no further difference.
      return answers[0].outputBase64 === answers[1].outputBase64 && background.masks.length === 0
        ? [{ kind: "screen" }]
        : [];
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

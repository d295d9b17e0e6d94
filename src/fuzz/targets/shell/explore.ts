import { DEFAULTS } from "../../../contract/limits.js";
import type { Request } from "../../../contract/request.js";
import type { Transcript } from "../../../contract/transcript.js";
import { cutShort } from "../../../support/cut-short.js";
import type { Explorable, Observation, WrittenCase } from "../../core/explorable.js";
import { askMarked, type Reference } from "../reference.js";
import { allLines, commandOf, requestOf, timeLimitOf, type ShellCase, type ShellStep } from "./case.js";
import { generateCase, mutateCase } from "./generate/generate.js";
import { assembledTree, LEAD } from "./run/open.js";
import { simplerCases } from "./triage/simplify.js";
import { nameOf, placesFor } from "./written.js";

/** What these print depends on how long a case takes. */
export const SHOWS_TIME = /\$T|\bTIME\s*(<.*)?$/i;
/** What these do shows only in STATE. */
const SETS_STATE = /\b(SET|PATH|PROMPT|CD|CHDIR|BREAK|VERIFY|DATE|COPY)\b/i;
const QUESTION_CHARACTERS = 100;

/** Gives nothing for a DOS that cannot run the cases, as one that has no second hard disk. */
export async function exploreShell(reference: Reference): Promise<Explorable<ShellCase> | undefined> {
  const ask = (request: Request): Promise<Transcript> =>
    reference.oracle.run({ ...request, image: reference.image, debug: { postMortem: false } }, reference.call);
  const place = { lead: LEAD, tree: await assembledTree(ask), hasState: false };
  if ((await ask(requestOf({ steps: [], keys: [] }, place))).output.trim() !== "") return undefined;

  const withoutOrphans = (steps: ShellStep[]): ShellStep[] =>
    steps.filter((step) => !allLines(step).some((line) => SHOWS_TIME.test(line)));
  const steady = (testCase: ShellCase): ShellCase => ({ ...testCase, steps: withoutOrphans(testCase.steps) });

  async function observe(testCase: ShellCase): Promise<Observation | undefined> {
    const request = { ...requestOf(testCase, place), timeLimitMs: timeLimitOf(testCase), debug: { postMortem: false } };
    const { transcript, marks } = await askMarked(reference, request);
    return transcript.outcome === "completed" ? { marks, outcomes: [] } : undefined;
  }

  async function write(testCase: ShellCase): Promise<WrittenCase | undefined> {
    const lines = testCase.steps.flatMap(allLines);
    const whole = await ask(requestOf(testCase, place));
    // A case must end with the exit code 0, which STATE gives.
    const hasState = lines.some((line) => SETS_STATE.test(line)) || whole.steps.some(({ exitCode }) => exitCode);
    // Each other tree would take a boot in every check, so all cases that need one have the whole.
    const places = placesFor(testCase, LEAD, hasState);
    const options = requestOf(testCase, places[0]!.tree ? places.at(-1)! : places[0]!);
    const shown = cutShort(lines.join(" / "), QUESTION_CHARACTERS);
    return {
      name: nameOf([...new Set(lines.map(commandOf))].join(" ")),
      source: `What does the shell do with: ${shown}?`,
      extension: "case.json",
      options: { ...options, clock: DEFAULTS.clock },
    };
  }

  return {
    ...{ batchSize: 1, withoutOrphans, simplerCases, write },
    generate: (seed, number) => steady(generateCase(seed, number, [])),
    mutate: (parent, other, random) => steady(mutateCase(parent, other, random, [])),
    observe: (cases) => Promise.all(cases.map(observe)),
  };
}

import { refusal } from "../../../../contract/errors.js";
import { CALL_AREAS, type CallArea } from "../../../../contract/fuzz.js";
import type { Explorable } from "../../../core/explorable.js";
import { Random } from "../../../core/random.js";
import type { Reference } from "../../reference.js";
import { functionNumber, isCall, specOf, withoutOrphans, type Case, type CaseStep, type FuzzCall } from "../case.js";
import { isDosFunction } from "../functions.js";
import { withDriversLogging } from "../generate/areas/drivers.js";
import { generateCase } from "../generate/generate.js";
import type { Survey } from "../setups/survey.js";
import { simplerCases } from "../triage/simplify.js";
import { mutateWildly } from "./mutate.js";
import { outcomeName } from "./outcomes.js";
import { withReadBacks } from "./read-backs.js";
import { Runner } from "./runner.js";
import { generateScene } from "./scenes.js";
import { casesOfCalls } from "./seeds.js";
import { canBeWild, subfunctionOf, wildSteps } from "./wild.js";
import { writeProbe } from "./write.js";

const BATCH_CASES = 8;
const CASE_MS = 3;
/** Shorter than a case of `fuzz`, since each that reaches something is cut down. */
const STEPS = { plain: 24, beforeFunction: 8 };
const SCENE_PERCENT = 20;
/** So many cases of an area have nearly all its functions. */
const SAMPLE_CASES = 10;
/** How many cases are generated in search of one with a function that only an area's own moves call. */
const MAX_DRAWS = 200;
/** A boot takes as long as a hundred cases, and few outcomes of a function need one. */
const OWN_BOOT_EVERY = 16;

/** Explores sequences of DOS calls. With `functions`, each case ends in a call of one, and only that call's outcome counts. */
export function exploreCalls(
  reference: Reference,
  areas: CallArea[],
  survey: Survey,
  functions?: number[],
): Explorable<Case> {
  const runner = new Runner(reference);
  const isAsked = (step: CaseStep): boolean => functions?.some((fn) => callsFunction(step, fn)) ?? true;
  const only = areas.length < CALL_AREAS.length && !functions ? functionsOf(areas) : undefined;
  const whole: Explorable<Case> = {
    batchSize: BATCH_CASES,
    caseMs: CASE_MS,
    withoutOrphans,
    simplerCases,
    generate(seed, number) {
      const random = new Random(seed, number, "scene");
      return (
        (random.percent(SCENE_PERCENT) && generateScene(random, areas)) ||
        generateCase(seed, number, areas, STEPS.plain, survey)
      );
    },
    mutate: (parent, other, random) => mutateWildly(parent, other, random, only),
    changesWith: (cases, jumpIn) => runner.changesWith(cases.map(withDriversLogging).map(withReadBacks), jumpIn),
    write: (testCase) => writeProbe(runner, withDriversLogging(testCase)),
    // A program's calls may be of any area.
    seedsOf: ({ drives }, { calls = [] }) =>
      areas.length < CALL_AREAS.length ? [] : casesOfCalls(calls, drives && { drives }),
    async observe(given) {
      const cases = given.map(withDriversLogging);
      return (await runner.runMarked(cases)).map((ran, at) => {
        const marks = ran?.log.marks;
        if (!ran || !marks) return undefined;
        const { steps, log } = ran;
        const counted = [...log.calls].filter(
          ([index]) => !functions || (index === cases[at]!.steps.length - 1 && isAsked(steps[index]!)),
        );
        const outcomes = counted.map(([index, logged]) => outcomeName(steps[index] as FuzzCall, logged));
        return { marks, outcomes, setup: cases[at]!.setup };
      });
    },
  };
  if (!functions) return whole;

  const endless = functions.find((fn) => specOf(fn).neverReturns);
  if (endless !== undefined) {
    throw refusal(
      `Function ${functionNumber(endless)} never returns, so it has no outcome. Explore the area processes.`,
    );
  }
  /** Cuts a case after one of the calls that are asked about, or adds such a call. */
  const ending = (testCase: Case, random: Random): Case | undefined => {
    const { steps } = testCase;
    const ends = [...steps.keys()].filter((index) => isAsked(steps[index]!));
    const fn = subfunctionOf(random, random.pick(functions));
    if (ends.length > 0 && (!canBeWild(fn) || random.percent(60)))
      return { ...testCase, steps: steps.slice(0, random.pick(ends) + 1) };
    if (!canBeWild(fn)) return undefined;
    const before = steps.slice(0, random.below(steps.length + 1));
    return { ...testCase, steps: [...before, ...wildSteps(random, fn, before)] };
  };
  return {
    ...whole,
    seedsOf: undefined,
    generate(seed, number) {
      const random = new Random(seed, number, "function");
      for (let draw = 0; draw < MAX_DRAWS; draw++) {
        const found = ending(
          generateCase(seed + draw, number + draw, areas, random.pick(Object.values(STEPS)), survey),
          random,
        );
        const mayBoot = areas.length < CALL_AREAS.length || number % OWN_BOOT_EVERY === OWN_BOOT_EVERY - 1;
        if (found && (mayBoot || found.setup?.addConfigSys === undefined)) return found;
      }
      throw refusal(
        `No case of these areas can call function ${functions.map(functionNumber).join(", ")}. Name others.`,
      );
    },
    mutate: (parent, other, random) => ending(mutateWildly(parent, other, random), random) ?? parent,
  };
}

/** Gives the functions that these areas call, each as often as they do. */
function functionsOf(areas: CallArea[]): number[] | undefined {
  const sample = Array.from({ length: SAMPLE_CASES * areas.length }, (_, number) => generateCase(0, number, areas));
  const calls = sample.flatMap(({ steps }) => steps.filter(isCall));
  const functions = calls.map(({ fn }) => fn).filter((fn) => isDosFunction(fn) && canBeWild(fn));
  return functions.length > 0 ? functions : undefined;
}

/** `fn` is AH, or AX. */
function callsFunction(step: CaseStep, fn: number): boolean {
  if (!isCall(step)) return false;
  const ax = step.fn > 0xff ? step.fn : (step.fn << 8) | (typeof step.args.AL === "number" ? step.args.AL : 0);
  return fn > 0xff ? ax === fn : ax >> 8 === fn;
}

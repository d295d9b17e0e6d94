import { OK, outcomeOf } from "../../../../calls/conventions.js";
import type { WrittenCase } from "../../../core/explorable.js";
import { entriesOf, isBuffer, isCall, isText, specOf, type Case, type CaseStep } from "../case.js";
import { isDosFunction, vectorOf } from "../functions.js";
import { bodyOf, type Script } from "../probe/body.js";
import { needsHandler } from "../probe/handlers.js";
import { addressOf } from "../probe/operands.js";
import { isPlain, layOut, numeral } from "../probe/syntax.js";
import { aboutOf, callName, slug } from "../probe/wording.js";
import type { Difference } from "../run/compare.js";
import type { PlannedCall } from "../run/plan.js";
import type { CaseRun } from "../run/sides.js";
import { isPrecondition } from "../triage/signature.js";
import { ROUTINES, narrate, verdictOf } from "./narration.js";
import { outcomeName } from "./outcomes.js";
import { ROUTINE, withReadBacks } from "./read-backs.js";
import { readingsOf } from "./readings.js";
import { asOwnProcess } from "../own-process.js";
import type { Runner } from "./runner.js";

const FIDELITY = { loadsJunk: false, takesAllMemory: true, storesVariables: false };
const MAX_QUOTED = 30;

/** Writes a probe that asks about the case's last call, and then reads back what the case has left. */
export async function writeProbe(runner: Runner, given: Case): Promise<WrittenCase | undefined> {
  const run = await runner.runVaried(withReadBacks({ ...given, steps: asOwnProcess(given.steps) }));
  const subject = run && [...run.logs[0].calls.keys()].findLast((index) => index < given.steps.length);
  if (!run || subject === undefined) return undefined;
  const readings = await readingsOf(runner, run, subject);
  const script = scriptOf(run, readings, subject);
  const body = bodyOf(script, FIDELITY);
  const { calls } = run.logs[0];
  const call = run.steps[subject] as PlannedCall;
  const question = `; ${questionOf(call, given.steps.slice(0, subject))}`;
  const outcome = outcomeName(call, calls.get(subject)!);
  return {
    name: slug(isDosFunction(call.fn) ? outcome.replace(" ", ` ${specOf(call.fn).name} `) : outcome),
    source: [question, '%include "probe.inc"', "", ...layOut(withRoutines(body)), ""].join("\n"),
    extension: "asm",
    expected: [...script.labels.keys()].flatMap(
      (index) => verdictOf(run.steps[index] as PlannedCall, calls.get(index)!) ?? [],
    ),
    ...(given.setup && { options: given.setup }),
  };
}

function questionOf(call: PlannedCall, before: CaseStep[]): string {
  const { fn, args } = call;
  if (vectorOf(fn) === undefined) {
    // The step is a routine of the probe's own, which looks at what the calls before it have done.
    const last = before.filter(isCall).findLast((one) => vectorOf(one.fn) !== undefined);
    return `What does a program see of ${specOf(fn).name}${last ? `, after ${callName(last.fn)}` : ""}?`;
  }
  const earlier = before.filter(isCall).findLast(isPrecondition);
  const numbers = entriesOf(call).flatMap(([register, value]) =>
    typeof value === "number" ? `${register}=${numeral(value)}` : [],
  );
  const path = Object.values(args).find(isText)?.text;
  const named = path !== undefined && isPlain(path) && path.length <= MAX_QUOTED ? ` for "${path}"` : "";
  const circumstances = [
    aboutOf(call) || named,
    numbers.length > 0 && ` with ${numbers.join(" ")}`,
    earlier && ` after ${callName(earlier.fn)}${aboutOf(earlier)}`,
  ];
  return `What does ${callName(fn)} do${circumstances.filter(Boolean).join(",")}?`;
}

function scriptOf(run: CaseRun, readings: Map<number, Difference[]>, subject: number): Script {
  const { calls } = run.logs[0];
  const callAt = (index: number): PlannedCall => run.steps[index] as PlannedCall;
  const isRoutine = (index: number): boolean => {
    const [{ fn, args, withCarry, withDirection }, { before, after, handlers }] = [callAt(index), calls.get(index)!];
    const isQuiet = !withCarry && !withDirection && !handlers?.criticalErrors && !handlers?.breaks;
    const isWhole = fn !== 0x40 || after.ax === args.CX;
    return (
      index !== subject && ROUTINE.includes(fn) && isQuiet && isWhole && outcomeOf(specOf(fn), before, after) === OK
    );
  };
  const told = [...readings.keys()].filter((index) => !isRoutine(index));
  const usesBuffer = (index: number): boolean =>
    [...Object.values(callAt(index).args), callAt(index).dta].some(isBuffer);
  return {
    run,
    shown: [...readings.values()].flat().filter(needsHandler),
    labels: new Map(told.map((index) => [index, ""])),
    narrate(index, data) {
      const isBufferUsed = told.some((other) => other < index && usesBuffer(other));
      const call = callAt(index);
      return narrate(call, calls.get(index)!, readings.get(index)!, isBufferUsed, (value) =>
        addressOf(value, call, data),
      );
    },
  };
}

function withRoutines(body: string[]): string[] {
  const routines = Object.entries(ROUTINES).flatMap(([label, lines]) => (body.includes(`call ${label}`) ? lines : []));
  const end = body.indexOf("finish");
  if (routines.length === 0) return body;
  return end < 0 ? [...body, "finish", ...routines] : body.toSpliced(end + 1, 0, ...routines);
}

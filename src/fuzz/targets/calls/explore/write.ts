import { OK, isQuery, outcomeOf } from "../../../../calls/conventions.js";
import type { WrittenCase } from "../../../core/explorable.js";
import { isBuffer, isCall, specOf, withoutOrphans, type Case, type CaseStep } from "../case.js";
import { audit } from "../generate/audit.js";
import { bodyOf, type Script } from "../probe/body.js";
import { addressOf } from "../probe/operands.js";
import { layOut } from "../probe/syntax.js";
import { aboutOf, callName, slug } from "../probe/wording.js";
import type { Difference } from "../run/compare.js";
import type { PlannedCall } from "../run/plan.js";
import type { CaseRun } from "../run/sides.js";
import { isPrecondition } from "../triage/signature.js";
import { ROUTINES, narrate } from "./narration.js";
import { outcomeName } from "./outcomes.js";
import { readingsOf } from "./readings.js";
import type { Runner } from "./runner.js";

const FIDELITY = { loadsJunk: false, takesAllMemory: true, storesVariables: false };
/** Before the call that is asked about, one of these that succeeds is plain setting up. */
const ROUTINE = [0x39, 0x3b, 0x3c, 0x3d, 0x3e, 0x40];
const GET_ATTRIBUTES = 0x4300;
const MAX_AUDIT_STEPS = 16;

/** Writes a probe that asks about the case's last call, and then reads back what the case has left. */
export async function writeProbe(runner: Runner, given: Case): Promise<WrittenCase | undefined> {
  const run = await runner.runVaried({ ...given, steps: withAudit(given.steps) });
  const subject = run && [...run.logs[0].calls.keys()].findLast((index) => index < given.steps.length);
  if (!run || subject === undefined) return undefined;
  const readings = await readingsOf(runner, run, subject);
  const body = bodyOf(scriptOf(run, readings, subject), FIDELITY);
  const call = run.steps[subject] as PlannedCall;
  const earlier = given.steps.slice(0, subject).filter(isCall).findLast(isPrecondition);
  const circumstances = [aboutOf(call), earlier && ` after ${callName(earlier.fn)}${aboutOf(earlier)}`];
  const question = `; What does ${callName(call.fn)} do${circumstances.filter(Boolean).join(",")}?`;
  const [number, ...result] = outcomeName(call, run.logs[0].calls.get(subject)!).split(" ");
  return {
    name: slug([number, specOf(call.fn).name, ...result].join(" ")),
    source: [question, '%include "probe.inc"', "", ...layOut(withRoutines(body)), ""].join("\n"),
    extension: "asm",
    ...(given.setup && { options: given.setup }),
  };
}

/** A query leaves nothing behind, unless it follows a call that does more than set up. */
function withAudit(steps: CaseStep[]): CaseStep[] {
  const calls = steps.filter(isCall);
  if (calls.length === 0 || (isQuery(calls.at(-1)!.fn) && calls.every(({ fn }) => isQuery(fn) || ROUTINE.includes(fn))))
    return steps;
  // A search that follows gives the attributes too.
  const checks = audit(steps).filter(({ fn }, at, all) => fn !== GET_ATTRIBUTES || all[at + 1]?.fn !== 0x4e);
  return withoutOrphans([...steps, ...checks.slice(0, MAX_AUDIT_STEPS)]);
}

function scriptOf(run: CaseRun, readings: Map<number, Difference[]>, subject: number): Script {
  const { calls } = run.logs[0];
  const callAt = (index: number): PlannedCall => run.steps[index] as PlannedCall;
  const isRoutine = (index: number): boolean => {
    const [{ fn, args, withCarry, withDirection }, { before, after, handlers }] = [callAt(index), calls.get(index)!];
    const isPlain = !withCarry && !withDirection && !handlers?.criticalErrors && !handlers?.breaks;
    const isWhole = fn !== 0x40 || after.ax === args.CX;
    return (
      index !== subject && ROUTINE.includes(fn) && isPlain && isWhole && outcomeOf(specOf(fn), before, after) === OK
    );
  };
  const told = [...readings.keys()].filter((index) => !isRoutine(index));
  const usesBuffer = (index: number): boolean =>
    [...Object.values(callAt(index).args), callAt(index).dta].some(isBuffer);
  return {
    run,
    shown: [...readings.values()].flat().filter(({ field }) => field.group === "handler"),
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

import { entriesOf, isCall, isText, isVariable, specOf, type FuzzCall, type CaseStep } from "../case.js";
import { caseOf } from "../../../core/target.js";
import { isQuery } from "../../../../calls/conventions.js";
import { isDamage } from "../run/compare.js";
import { optionsToShow, type Sides } from "../run/sides.js";
import { isPrecondition } from "../triage/signature.js";
import { simplerSteps } from "../triage/simplify.js";
import { hasSameSymptom, type CallWitness } from "../triage/witness.js";
import type { Script } from "./body.js";
import { numeral } from "./syntax.js";
import { callName } from "./wording.js";

const MAX_CONTROLS = 6;
const MAX_SHOWN = 4;

interface Control {
  call: FuzzCall;
  /** The index that it takes among the steps. */
  at: number;
  label: string;
}

/** The probe of a witness, with no control. */
export function plainScript({ run, difference }: CallWitness): Script {
  const { index, field, fn } = difference;
  const isAlike = (one: typeof difference): boolean =>
    one !== difference && one.index === index && one.field.group === field.group;
  const shown = [difference, ...run.differences.filter(isAlike)].slice(0, MAX_SHOWN);
  return { run, shown, labels: new Map([[index, specOf(fn).name]]) };
}

/** Gives the probe with a control: a call that differs from the question in one thing, and on which the two sides agree. */
export async function controlledScript(sides: Sides, witness: CallWitness): Promise<Script | undefined> {
  const testCase = caseOf(witness);
  const { group } = witness.difference.field;
  if (group === "handler" || group === "data" || isDamage(witness.difference.field)) return undefined;
  for (const { call, at, label } of controlsFor(testCase.steps).slice(0, MAX_CONTROLS)) {
    const steps = testCase.steps.toSpliced(at, 0, { ...call, saves: undefined });
    const run = await sides.run({ ...testCase, steps }, optionsToShow(group));
    const difference = run?.differences.find(
      (one) => one.index === steps.length - 1 && hasSameSymptom(one, witness.difference),
    );
    if (!run || !difference || !run.compared.includes(at) || run.differences.some(({ index }) => index === at))
      continue;
    const script = plainScript({ run, difference });
    return { ...script, labels: script.labels.set(at, `control, ${label}`) };
  }
  return undefined;
}

function controlsFor(steps: CaseStep[]): Control[] {
  const at = steps.length - 1;
  const question = steps[at] as FuzzCall;
  const variants = [...simplerSteps(question)].filter(isCall).flatMap((call): Control[] => {
    const [register, value] =
      entriesOf(call).find(([name, one]) => JSON.stringify(one) !== JSON.stringify(question.args[name])) ?? [];
    if (call.fn !== question.fn || !register || isVariable(question.args[register])) return [];
    if (typeof value === "number") return [{ call, at, label: `${register}=${numeral(value)}` }];
    return isText(value) ? [{ call, at, label: "a plain name" }] : [];
  });
  const cause = steps.findLastIndex((step, index) => index < at && isCall(step) && isPrecondition(step));
  const earlier =
    cause < 0 ? [] : [{ call: question, at: cause, label: `before ${callName((steps[cause] as FuzzCall).fn)}` }];
  return isQuery(question.fn) ? [...earlier, ...variants] : [...variants, ...earlier];
}

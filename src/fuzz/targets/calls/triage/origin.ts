import { makeCall, type CaseStep } from "../case.js";
import { caseOf, keyOf } from "../../../core/target.js";
import { audit } from "../generate/audit.js";
import { isDamage } from "../run/compare.js";
import type { Sides } from "../run/sides.js";
import { symptomOf } from "./symptom.js";
import { hasSameSymptom, reproduce, type CallWitness } from "./witness.js";

const STATE_GROUPS = ["outcome", "result", "memory", "data"];
const MAX_STEPS = 12;
const BX = { variable: "handle" };
const PLAIN_STEPS: CaseStep[] = [
  makeCall(0x39, { DX: { text: "DIR1" } }),
  makeCall(0x3c, { DX: { text: "DIR1\\FILE1" }, CX: 0 }, { saves: BX.variable }),
  makeCall(0x40, { BX, CX: 10, DX: { buffer: "pattern", from: 0 } }),
];

/**
 * A call that leaves the wrong thing behind shows in every later call that looks at it. The finder audits after each step
 * of a shrunk case, and so comes upon the same first sign whichever of those calls showed the fault.
 */
export function createOriginFinder(sides: Sides): (witness: CallWitness) => Promise<CallWitness | undefined> {
  let constant: Promise<Set<string>> | undefined;
  return async (witness) =>
    isDamage(witness.difference.field)
      ? findFirstDamage(sides, witness)
      : findOrigin(sides, witness, await (constant ??= findConstantSymptoms(sides)));
}

/** Shrinking keeps the last step, which may come long after the one that does the damage. */
async function findFirstDamage(sides: Sides, witness: CallWitness): Promise<CallWitness | undefined> {
  const testCase = caseOf(witness);
  for (let length = 1; length < testCase.steps.length; length++) {
    const earlier = await reproduce(sides, { ...testCase, steps: testCase.steps.slice(0, length) }, witness);
    if (earlier) return earlier;
  }
  return undefined;
}

/** Gives the keys of the symptoms that even the plainest steps have. They say nothing of what other steps have done. */
async function findConstantSymptoms(sides: Sides): Promise<Set<string>> {
  const run = await sides.run({ steps: [...PLAIN_STEPS, ...audit(PLAIN_STEPS)] });
  return new Set(run?.differences.map(symptomOf).map(keyOf));
}

async function findOrigin(sides: Sides, witness: CallWitness, constant: Set<string>): Promise<CallWitness | undefined> {
  const testCase = caseOf(witness);
  if (!STATE_GROUPS.includes(witness.difference.field.group) || testCase.steps.length > MAX_STEPS) return undefined;
  for (let length = 1; length < testCase.steps.length; length++) {
    const steps = testCase.steps.slice(0, length);
    const run = await sides.run({ ...testCase, steps: [...steps, ...audit(steps)] });
    const difference = run?.differences.find(
      (one) => one.index >= length && STATE_GROUPS.includes(one.field.group) && !constant.has(keyOf(symptomOf(one))),
    );
    if (!run || !difference) continue;
    return hasSameSymptom(difference, witness.difference) ? undefined : { run, difference };
  }
  return undefined;
}

import type { FuzzArea } from "../../contract/fuzz.js";
import { refusal } from "../../contract/errors.js";
import type { Feature } from "../core/cover.js";
import type { Explorable, Observation } from "../core/explorable.js";
import type { Ground } from "../core/exploration.js";
import type { Case } from "../core/target.js";
import type { Pace } from "../core/turns.js";
import type { Reference } from "../targets/reference.js";
import { chooseTargets } from "../targets/registry.js";
import { isOutcome, type CodeMap } from "./code-map.js";
import { plainName, withOutcomes } from "./outcome-comment.js";
import { confirmWritten, type Probe } from "./probes.js";

export interface OpenExplorable extends Pace {
  target: Explorable<Case>;
}

export async function openExplorables(
  reference: Reference,
  areas: FuzzArea[] | undefined,
  functions: number[] | undefined,
): Promise<OpenExplorable[]> {
  const opened: OpenExplorable[] = [];
  for (const { kind, areas: own, ...pace } of chooseTargets(areas)) {
    const target = await kind.explore?.(reference, own, functions);
    if (target) opened.push({ ...pace, caseMs: target.caseMs ?? pace.caseMs, target });
    else if (areas) {
      const what = functions ? "has no functions of INT 21h" : "cannot be explored on this reference";
      throw refusal(`The area ${own[0]} ${what}. Leave it out.`);
    }
  }
  return opened;
}

export function groundOf(
  reference: Reference,
  code: CodeMap,
  open: OpenExplorable,
  seeds: Case[],
): Ground<Case, Probe> {
  const { target } = open;
  const featuresOf = async ({ marks, outcomes, setup }: Observation): Promise<Feature[]> => {
    const [ofBoot, ofCase] = [await code.featuresOfBoot(setup), code.featuresOf(marks)];
    return [...(ofBoot.length > 0 ? new Set([...ofBoot, ...ofCase]) : ofCase), ...new Set(outcomes.map(plainName))];
  };
  return {
    ...open,
    seeds,
    measure: async (cases) => Promise.all((await target.observe(cases)).map((one) => one && featuresOf(one))),
    async confirm({ case: testCase, features }) {
      const written = await target.write(testCase);
      const outcomes = features.filter(isOutcome);
      return written && confirmWritten(reference, code, withOutcomes(written, outcomes), outcomes);
    },
  };
}

import { keyOf, type Target } from "../../core/target.js";
import type { TargetKind } from "../kind.js";
import { commandOf, FIRST_STATE_LINE, needsTree, upTo, type ShellCase, type ShellStep } from "./case.js";
import { exploreShell } from "./explore.js";
import { writeFinding } from "./finding.js";
import { generateCase, mutateCase, type Utility } from "./generate/generate.js";
import { LEAD, openStage } from "./run/open.js";
import { Sides, type ShellRun } from "./run/sides.js";
import {
  deedBeside,
  familiesOf,
  formatSymptom,
  hashOfForm,
  isInstanceOf,
  readSignature,
  signatureOf,
  symptomOf,
  traitsOf,
} from "./triage/signature.js";
import type { ShellSignature, ShellWitness } from "./triage/signature.js";
import { simplerCases } from "./triage/simplify.js";

type RunOnce = (testCase: ShellCase) => Promise<ShellRun | undefined>;

/** Asks command lines and batch files. */
export const SHELL: TargetKind<"shell"> = {
  name: "shell",
  areas: ["shell"],
  counts: "shellSteps",
  share: 3,
  caseMs: 30,
  async fuzz(pair) {
    const opened = await openStage(pair);
    if ("unfit" in opened) return opened;
    const sides = new Sides(pair, opened.stage);
    const without = (accepted: ShellSignature[]) => createTarget(sides, opened.utilities, accepted);
    return { target: without([]), without, refusals: sides.refusals, formatSymptom, readSignature };
  },
  explore: async (reference, _, functions) => (functions ? undefined : exploreShell(reference)),
};

function createTarget(
  sides: Sides,
  utilities: Utility[],
  accepted: ShellSignature[],
): Target<ShellRun, ShellSignature> {
  const { lead, hasState } = sides.stage;
  const isLead = ({ lines }: ShellStep): boolean => keyOf(lines) === keyOf(LEAD);
  const withoutOrphans = (steps: ShellStep[]): ShellStep[] =>
    lead.length > 0 ? steps : steps.filter((step, index) => !needsTree(step) || (index === 0 && isLead(step)));
  const askable = (testCase: ShellCase): ShellCase => ({ ...testCase, steps: withoutOrphans(testCase.steps) });
  // It asks about what every other case leaves out or works around.
  const first: ShellCase = { steps: [{ lines: LEAD }, ...(hasState ? [{ lines: [FIRST_STATE_LINE] }] : [])], keys: [] };
  const unaccepted = (run: ShellRun | undefined): ShellRun | undefined =>
    run && {
      ...run,
      differences: run.differences.filter(
        (difference) => !accepted.some((one) => isInstanceOf(one, { run, difference })),
      ),
    };
  const runOnce: RunOnce = (testCase) => sides.runOnce(testCase).then(unaccepted);

  return {
    ...{ withoutOrphans, signatureOf, familiesOf, batchSize: 1, featuresOf: traitsOf },
    simplerCases,
    generate: (seed, number) => askable(number === 0 ? first : generateCase(seed, number, utilities)),
    mutate: (parent, other, random) => askable(mutateCase(parent, other, random, utilities)),
    run: (cases) => Promise.all(cases.map((one) => sides.run(one.case, sides.pair.isGuided).then(unaccepted))),
    reproduce: (testCase, witness) => reproduce(runOnce, testCase, witness),
    isUnspecified: ({ run, difference }) => sides.isUnsteady(upTo(run.case, difference.index + 1)),
    generalize: () => undefined,
    suspectsOf: () => [],
    async findOrigin({ run, difference }) {
      const before = difference.isLeft ? undefined : await sides.run(upTo(run.case, difference.index)).then(unaccepted);
      const left = before?.differences.find(({ isLeft }) => isLeft);
      return before && left ? { run: before, difference: left } : deedBeside({ run, difference });
    },
    writeFinding: (witness) => writeFinding(sides, witness),
    subjectOf: ({ difference }) => commandOf(difference.line),
  };
}

/** The last step may have become another command, as when a line is taken out of its batch file. */
async function reproduce(
  runOnce: RunOnce,
  testCase: ShellCase,
  witness: ShellWitness,
): Promise<ShellWitness | undefined> {
  const { kind, isLeft } = witness.difference;
  const run = await runOnce(testCase);
  const last = testCase.steps.length - 1;
  const symptom = keyOf(symptomOf(witness.difference));
  const difference = run?.differences.findLast((each) => {
    if (kind === "message") return keyOf(symptomOf(each)) === symptom;
    const isUnredirected =
      kind === "files" && each.kind === "output" && hashOfForm(each) === hashOfForm(witness.difference);
    return (
      each.index === last &&
      ((each.kind === kind && each.isLeft === isLeft) || isUnredirected || each.kind === "missing")
    );
  });
  if (!run || !difference) return undefined;
  const shorter = difference.isLeft ? await reproduce(runOnce, upTo(testCase, last), witness) : undefined;
  return shorter ?? { run, difference };
}

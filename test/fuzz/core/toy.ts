import { Random } from "../../../src/fuzz/core/random.js";
import type { Run, Signature, Target, Witness } from "../../../src/fuzz/core/target.js";

/** A toy's steps are words. One in capitals needs the same word in small letters before it. */
export interface ToyCase {
  steps: string[];
}

export interface ToyRun extends Run {
  case: ToyCase;
  differences: { index: number; word: string }[];
}

export type ToySignature = Signature<{ word: string }, string>;

/** The candidate differs at this word, once those of `after` have come. */
export interface ToyBug {
  word: string;
  after?: string[];
  diverges?: boolean;
  isUnspecified?: boolean;
  showsInNoProbe?: boolean;
}

export const WORDS = ["open", "OPEN", "read", "readdir", "readlink", "seek", "lock", "sync", "stat", "time"];
const STEPS = 20;
/** Words with one stem are a family. */
const FAMILY = { letters: 4, most: 2 };

export function withoutOrphans(steps: string[]): string[] {
  return steps.filter((word, index) => steps.slice(0, index + 1).includes(word.toLowerCase()));
}

/** A target with no machine. `ran` gets each case of the campaign. */
export function toyTarget(bugs: ToyBug[], ran: ToyCase[] = []): Target<ToyRun, ToySignature> {
  const bugAt = (steps: string[], index: number): ToyBug | undefined =>
    bugs.find(
      ({ word, after = [] }) => word === steps[index] && after.every((one) => steps.slice(0, index).includes(one)),
    );
  const bugOf = ({ run, difference }: Witness<ToyRun>): ToyBug => bugAt(run.case.steps, difference.index)!;

  function run(testCase: ToyCase): ToyRun {
    const { steps } = testCase;
    const at = steps.findIndex((_, index) => bugAt(steps, index)?.diverges);
    const compared = [...steps.keys()].filter((index) => at < 0 || index <= at);
    const differences = compared
      .filter((index) => bugAt(steps, index))
      .map((index) => ({ index, word: steps[index]! }));
    return { case: testCase, compared, differences, ...(at >= 0 && { divergedAt: at }) };
  }

  return {
    batchSize: 4,
    withoutOrphans,
    simplerCases: () => [],
    featuresOf: (word) => [word],
    familiesOf: ({ word }) => [{ trait: { stem: word.slice(0, FAMILY.letters) }, most: FAMILY.most }],
    generalize: () => undefined,
    generate(seed, number) {
      const random = new Random(seed, number);
      return { steps: withoutOrphans(Array.from({ length: STEPS }, () => random.pick(WORDS))) };
    },
    run: async (cases) => cases.map((one) => (ran.push(one.case), run(one.case))),
    signatureOf: ({ run, difference: { index, word } }) => ({
      symptoms: [{ word }],
      after: [...new Set(run.case.steps.slice(0, index))],
    }),
    async reproduce(testCase, { difference: { word } }) {
      const again = run(testCase);
      const difference = again.differences.find((one) => one.word === word);
      return difference && { run: again, difference };
    },
    isUnspecified: async (witness) => bugOf(witness).isUnspecified ?? false,
    suspectsOf: ({ run, difference }) => run.differences.filter(({ index }) => index < difference.index),
    findOrigin: async () => undefined,
    subjectOf: ({ difference }) => difference.word,
    async writeFinding(witness) {
      const { word, index } = witness.difference;
      const source = witness.run.case.steps.slice(0, index + 1).join(" ");
      if (bugOf(witness).showsInNoProbe) return undefined;
      return { title: word, name: word, cause: "toy", source, reference: "right", candidate: "wrong" };
    },
  };
}

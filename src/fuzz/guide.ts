import type { Marks } from "../contract/marks.js";
import { reachedCodeOf, type ReachedCode } from "../observe/coverage/places.js";
import { SURVEY } from "../suite/coverage-boots.js";
import { marked } from "../suite/marked.js";
import type { Run } from "./core/target.js";
import type { Pair } from "./targets/pair.js";

const WHOLE_BOOT = { from: "boot", withFiles: true } as const;

/** Gives what counts a run's marks, and says whether either side has reached new code. */
export async function openGuide({ oracle, reference: image, candidate, call }: Pair): Promise<(run: Run) => boolean> {
  const request = { ...SURVEY, image };
  const survey = await marked(WHOLE_BOOT, call, (each) => oracle.run(request, each));
  const other = await marked(WHOLE_BOOT, call, (each) =>
    candidate.ask({ request, call: each, transcript: survey.result }),
  );
  const [ofReference, ofCandidate] = [reachedCodeOf(survey.marks), reachedCodeOf(other.marks)];
  const count = (reached: ReachedCode, marks: Marks | undefined): number => (marks ? reached.add(marks) : 0);
  return ({ marks }) => count(ofReference, marks?.reference) + count(ofCandidate, marks?.candidate) > 0;
}

import { agree, findDifferences } from "../../../compare/differences.js";
import { maskAnswers } from "../../../compare/masks.js";
import { makesAnswerWrong } from "../../../contract/caveats.js";
import type { Finding } from "../../../contract/fuzz.js";
import { describeDifference } from "../../../report/patch.js";
import { cutShort } from "../../../support/cut-short.js";
import { caseOf, keyOf } from "../../core/target.js";
import { batchLines, CLOCK_MASKS, requestOf, STATE_LINE } from "./case.js";
import { isAspect, type Answers } from "./run/compare.js";
import type { Difference, Sides } from "./run/sides.js";
import { commentOf, symptomOf, type ShellWitness } from "./triage/signature.js";
import { nameOf, placesFor } from "./written.js";

const SHOWN = { lineCharacters: 60, patchLines: 12 };
const NOT_STEADY = "The reference itself answers them otherwise at another address.";

/** The cause by which findings are grouped, and what their titles say. */
const WORDING: Record<Difference["kind"], [cause: string, says: string]> = {
  message: ["The shell words a message otherwise", "says"],
  output: ["A command prints something else", "prints something else"],
  newline: ["A command prints something else", "ends a line otherwise: one side has CRLF, and the other LF alone"],
  missing: ["The shell does not know a command", "is not recognised"],
  end: ["The shell does not come back to its prompt", "does not come back to the prompt"],
  exit: ["A command has another exit code", "has another exit code"],
  prompt: ["The prompt differs", "leaves another prompt"],
  screen: ["The screen differs", "leaves another screen"],
  files: ["A command leaves other files", "leaves other files"],
  dates: ["A command leaves other files", "gives a file another date"],
  damage: ["A command does damage", "does damage"],
  environment: ["A command leaves another environment", "leaves another environment"],
  directory: ["A command leaves another current directory", "leaves another current directory"],
  settings: ["A command leaves DOS set otherwise", "leaves another date, BREAK or VERIFY"],
};

/** Writes a shrunk case as commands. Gives nothing unless a check of those very lines fails, and a right shell would pass. */
export async function writeFinding(sides: Sides, witness: ShellWitness): Promise<Omit<Finding, "alsoIn"> | undefined> {
  const { difference } = witness;
  const testCase = caseOf(witness);
  const symptom = keyOf(symptomOf(difference));
  const needsState = difference.isLeft === true && (isAspect(difference.kind) || difference.kind === "end");
  for (const place of placesFor(testCase, sides.stage.lead, needsState)) {
    const written = sides.asWritten(place);
    const run = await written.runOnce(testCase);
    if (run?.case !== testCase || !run.differences.some((each) => keyOf(symptomOf(each)) === symptom)) continue;
    const [reference, candidate] = run.answers;
    const masks = CLOCK_MASKS.filter((mask) => new RegExp(mask).test(keyOf([reference.output, reference.effects])));
    const judged = maskAnswers(run.answers, [...sides.stage.masks, ...masks]);
    if (agree(...judged) || reference.caveats.some(makesAnswerWrong)) continue;
    if (await written.isUnsteady(testCase)) {
      sides.refusals.add(NOT_STEADY);
      continue;
    }
    const { commands, ...options } = requestOf(testCase, place);
    const title = titleOf(witness);
    const detail = candidate.detail ?? unprinted(judged as Answers);
    return {
      title,
      name: nameOf(
        difference.kind === "message" ? difference.reference : Object.values(symptomOf(difference)).reverse().join(" "),
      ),
      cause: WORDING[difference.kind][0],
      source: "",
      commands,
      comment: commentOf(`${title}.`, witness),
      ...(Object.keys(options).length > 0 && { options }),
      ...(masks.length > 0 && { masks }),
      reference: reference.output,
      candidate: candidate.output,
      ...(detail && { detail }),
      ...(candidate.postMortem && { postMortem: candidate.postMortem }),
    };
  }
  return undefined;
}

function titleOf({ run, difference }: ShellWitness): string {
  if (difference.line.startsWith(STATE_LINE)) return "The shell starts with another environment";
  const [batch] = Object.values(run.case.steps[difference.index]!.batches ?? {});
  const quoted = (text: string): string => `"${cutShort(text, SHOWN.lineCharacters)}"`;
  const subject =
    batch === undefined ? quoted(difference.line) : `A batch file with ${quoted(batchLines(batch).join(" / "))}`;
  if (difference.kind !== "message") return `${subject} ${WORDING[difference.kind][1]}`;
  const [reference, candidate] = difference.lines.map(quoted);
  return `${subject} ${WORDING.message[1]} ${candidate} for ${reference}`;
}

/** Describes what the outputs alone would not show. */
function unprinted(answers: Answers): string {
  const differences = findDifferences(...answers).filter(({ kind }) => kind !== "output");
  if (differences.length === 0) return "";
  return describeDifference(...answers, ["reference", "candidate"], SHOWN.patchLines, {}, differences).trimEnd();
}

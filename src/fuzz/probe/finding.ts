import type { Answer } from "../../contract/answer.js";
import type { DriveOptions } from "../../contract/drives.js";
import type { Finding } from "../../contract/fuzz.js";
import { agree } from "../../suite/check-candidate.js";
import { asCaseError } from "../../suite/errors.js";
import { decodeCp437 } from "../../support/text.js";
import { isCall, variablesNeeded, type CaseStep } from "../case.js";
import type { Sides } from "../run/sides.js";
import type { Signature } from "../triage/causes.js";
import { caseOf, reproduce, type Witness } from "../triage/witness.js";
import { bodyOf, type Fidelity, type Script } from "./body.js";
import { controlledScript, plainScript } from "./control.js";
import { includeLine } from "./signature.js";
import { layOut } from "./syntax.js";
import { wordingOf } from "./wording.js";

export type Confirmed = Omit<Finding, "alsoIn" | "title" | "name">;

const FAITHFUL: Fidelity = { loadsJunk: true, takesAllMemory: true, storesVariables: true };

/** Writes a shrunk case as a probe. Undefined unless that very source gives different answers on the two sides. */
export async function writeFinding(
  sides: Sides,
  shrunk: Witness,
  signature: Signature,
): Promise<Omit<Finding, "alsoIn"> | undefined> {
  const witness = await withFilesClosed(sides, shrunk);
  const { question, ...names } = wordingOf(witness);
  const head = [`; ${question}`, includeLine(signature), ""];
  for (const script of [await controlledScript(sides, witness), plainScript(witness)]) {
    const confirmed = script && (await confirmLeanest(sides, script, head));
    if (confirmed) return { ...names, ...confirmed };
  }
  return undefined;
}

/** Undefined if the two sides agree, or if either cannot run it. */
export async function confirm(sides: Sides, source: string, drives?: DriveOptions): Promise<Confirmed | undefined> {
  const answers = await sides.runProbe(source, drives).catch(asCaseError);
  if (!Array.isArray(answers)) return undefined;
  const [transcript, reply] = answers;
  if (reply.status !== "answered" || transcript.outcome !== "completed" || agree(transcript, reply.answer))
    return undefined;
  const { outputBase64 } = reply.answer;
  const detail = reply.answer.detail ?? exitContrast(transcript, reply.answer);
  const { postMortem } = reply.transcript ?? {};
  return {
    source,
    ...(drives && { options: { drives } }),
    reference: transcript.output,
    candidate: decodeCp437(Buffer.from(outputBase64, "base64")).replaceAll("\r\n", "\n"),
    ...(detail && { detail }),
    ...(postMortem && { postMortem }),
  };
}

/** The outputs alone would not show this difference. */
function exitContrast(...answers: Answer[]): string | undefined {
  const [reference, candidate] = answers.map(({ steps }) => steps.at(-1));
  if (!reference || !candidate) return undefined;
  if (reference.exitCode !== candidate.exitCode)
    return `The exit code is ${candidate.exitCode}, not ${reference.exitCode}.`;
  if (reference.termination === candidate.termination) return undefined;
  return `The termination is ${candidate.termination}, not ${reference.termination}.`;
}

/** Starts from a probe that does all that the interpreter did, and drops each part that changes neither side's output. */
async function confirmLeanest(sides: Sides, script: Script, head: string[]): Promise<Confirmed | undefined> {
  const sourceOf = (fidelity: Fidelity): string => [...head, ...layOut(bodyOf(script, fidelity)), ""].join("\n");
  const run = (source: string): Promise<Confirmed | undefined> => confirm(sides, source, script.run.case.drives);
  let fidelity = FAITHFUL;
  let best = await run(sourceOf(fidelity));
  if (!best) return undefined;
  const showsRegisters = script.shown.some(({ field }) => field.group === "kept" || field.name === "SI");
  for (const part of Object.keys(FAITHFUL)) {
    const leaner = { ...fidelity, [part]: false };
    const source = sourceOf(leaner);
    const result: Confirmed | undefined = source === best.source ? best : await run(source);
    // A register may hold an address in the probe, which moves as the probe shrinks.
    const isSame = result?.reference === best.reference && result.candidate === best.candidate;
    if (result && (isSame || showsRegisters)) [fidelity, best] = [leaner, result];
  }
  return best;
}

/** Shrinking drops a close that makes no difference. A reader would wonder whether it does. */
async function withFilesClosed(sides: Sides, witness: Witness): Promise<Witness> {
  const testCase = caseOf(witness);
  const steps = [...testCase.steps];
  for (const { fn, saves } of testCase.steps.slice(0, -1).filter(isCall)) {
    if (fn !== 0x3c || saves === undefined) continue;
    const uses = (step: CaseStep): boolean =>
      isCall(step) && (step.saves === saves || variablesNeeded(step).includes(saves));
    const last = steps.findLastIndex(uses);
    const isOpen = !steps.some((step) => uses(step) && isCall(step) && step.fn === 0x3e);
    if (isOpen && last < steps.length - 1)
      steps.splice(last + 1, 0, { kind: "call", fn: 0x3e, args: { BX: { variable: saves } } });
  }
  if (steps.length === testCase.steps.length) return witness;
  const closed = await reproduce(sides, { ...testCase, steps }, witness);
  return closed?.difference.index === steps.length - 1 ? closed : witness;
}

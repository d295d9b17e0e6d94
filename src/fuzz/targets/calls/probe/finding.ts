import type { Finding } from "../../../../contract/fuzz.js";
import type { Request } from "../../../../contract/request.js";
import { isCall, makeCall, variablesNeeded, type CaseStep } from "../case.js";
import { caseOf } from "../../../core/target.js";
import type { Pair } from "../../pair.js";
import { isDamage } from "../run/compare.js";
import { timeLimitOf } from "../run/requests.js";
import type { Sides } from "../run/sides.js";
import { confirm, isPassable, type Confirmed } from "../../confirm.js";
import { signatureOf } from "../triage/signature.js";
import { reproduce, type CallWitness } from "../triage/witness.js";
import { bodyOf, type Fidelity, type Script } from "./body.js";
import { controlledScript, plainScript } from "./control.js";
import { includeLine } from "./signature-comment.js";
import { layOut } from "./syntax.js";
import { wordingOf } from "./wording.js";

/** A candidate's CONFIG.SYS takes the place of the image's, and may leave FILES at MS-DOS's default. */
const DEFAULT_FILES = "FILES=8\n";
const NOT_PASSABLE =
  "The reference itself fails their probes at another address, with FILES=8, or with the candidate's launch.";
const FAITHFUL: Fidelity = { loadsJunk: true, takesAllMemory: true, storesVariables: true };

/** Writes a shrunk case as a probe. Gives nothing unless the candidate fails that very source, and a right one would not. */
export async function writeFinding(
  sides: Sides,
  shrunk: CallWitness,
): Promise<Omit<Finding, "alsoIn"> | "masked" | undefined> {
  const witness = await withFilesClosed(sides, shrunk);
  const { question, ...names } = wordingOf(witness);
  const head = [`; ${question}`, includeLine(signatureOf(shrunk)), ""];
  const pair = { ...sides.pair, hasEffects: isDamage(witness.difference.field) };
  let isUnfair = false;
  for (const script of [await controlledScript(sides, witness), plainScript(witness)]) {
    const confirmed = script && (await confirmLeanest(pair, script, head));
    if (!confirmed) continue;
    if (confirmed === "masked") return confirmed;
    if (await isPassable(pair, confirmed, DEFAULT_FILES)) return { ...names, ...confirmed };
    isUnfair = true;
  }
  if (isUnfair && !sides.pair.call.signal?.aborted) sides.refusals.add(NOT_PASSABLE);
  return undefined;
}

/** Starts from a probe that does all that the interpreter did, and drops each part that changes neither side's output. */
async function confirmLeanest(pair: Pair, script: Script, head: string[]): ReturnType<typeof confirm> {
  const sourceOf = (fidelity: Fidelity): string => [...head, ...layOut(bodyOf(script, fidelity)), ""].join("\n");
  const { setup } = script.run.case;
  // A hang costs its whole time limit, and its post-mortem as much again. Only the final text is given both.
  const hangs = script.shown[0]?.candidate === "timeout";
  const trial = hangs ? { timeLimitMs: timeLimitOf(setup), debug: { postMortem: false } } : {};
  const run = (source: string, more: Request = trial): ReturnType<typeof confirm> =>
    confirm(pair, { source, ...(setup && { options: setup }) }, more);
  let fidelity = FAITHFUL;
  let best = await run(sourceOf(fidelity));
  if (typeof best !== "object") return best;
  const showsRegisters = script.shown.some(({ field }) => field.group === "kept" || field.name === "SI");
  for (const part of Object.keys(FAITHFUL)) {
    const leaner = { ...fidelity, [part]: false };
    const source = sourceOf(leaner);
    const result: Confirmed | "masked" | undefined = source === best.source ? best : await run(source);
    if (typeof result !== "object") continue;
    // A register may hold an address in the probe, which moves as the probe shrinks.
    const failsAlike = hangs ? result.detail !== undefined : result.candidate === best.candidate;
    const isSame = result.reference === best.reference && failsAlike;
    if (isSame || showsRegisters) [fidelity, best] = [leaner, result];
  }
  return hangs ? run(best.source, {}) : best;
}

/** Shrinking drops a close that makes no difference. A reader would wonder whether it does. */
async function withFilesClosed(sides: Sides, witness: CallWitness): Promise<CallWitness> {
  const testCase = caseOf(witness);
  const steps = [...testCase.steps];
  for (const { fn, saves } of testCase.steps.slice(0, -1).filter(isCall)) {
    if (fn !== 0x3c || saves === undefined) continue;
    const uses = (step: CaseStep): boolean =>
      isCall(step) && (step.saves === saves || variablesNeeded(step).includes(saves));
    const last = steps.findLastIndex(uses);
    const isOpen = !steps.some((step) => uses(step) && isCall(step) && step.fn === 0x3e);
    if (isOpen && last < steps.length - 1) steps.splice(last + 1, 0, makeCall(0x3e, { BX: { variable: saves } }));
  }
  if (steps.length === testCase.steps.length) return witness;
  const closed = await reproduce(sides, { ...testCase, steps }, witness);
  return closed?.difference.index === steps.length - 1 ? closed : witness;
}

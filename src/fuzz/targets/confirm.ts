import { agree } from "../../compare/differences.js";
import { newDamage } from "../../compare/effects.js";
import { leavesNothing, maskAnswers } from "../../compare/masks.js";
import { findShortfall, SUCCESS } from "../../compare/requirement.js";
import type { Answer } from "../../contract/answer.js";
import type { BatchEffects } from "../../contract/batch.js";
import { makesAnswerWrong } from "../../contract/caveats.js";
import type { Damage } from "../../contract/effects.js";
import { OracleError } from "../../contract/errors.js";
import type { Finding } from "../../contract/fuzz.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import { describeDamage } from "../../report/effects-text.js";
import type { AnsweredRequest, CandidateReply } from "../../suite/candidates/candidate.js";
import { asCaseError } from "../../suite/errors.js";
import { decodeCp437 } from "../../support/text.js";
import { withDriversMoved } from "./move-drivers.js";
import { unlessStopped, type Pair } from "./pair.js";

export type Confirmed = Omit<Finding, "alsoIn" | "title" | "name" | "cause">;
interface WithEffects {
  effects?: BatchEffects;
}
export type Probe = Pick<Finding, "source" | "options">;

/** MOV DX, 100h; MOV AX, 3100h; INT 21h: it keeps 4 KB, so that the next program is loaded higher. */
const RESIDENT = { "PAD.COM": { base64: Buffer.from("ba0001b80031cd21", "hex").toString("base64") } };

/**
 * Runs a probe on both sides. Gives nothing unless it finishes on the reference, and the candidate answers otherwise. Gives
 * "masked" if the suite's masks cover all that differs, and leave something to compare. `more` is for this run alone.
 */
export async function confirm(pair: Pair, probe: Probe, more?: Request): Promise<Confirmed | "masked" | undefined> {
  const answers = await unlessStopped(pair.call.signal, () => runProbe(pair, probe, more).catch(asCaseError));
  if (!answers || answers instanceof OracleError) return undefined;
  const [transcript, reply] = answers;
  if (reply.status === "does-not-boot" && probe.options && hasFinished(transcript, probe)) {
    const { postMortem } = reply.transcript ?? {};
    return {
      ...probe,
      reference: transcript.output,
      candidate: "",
      detail: reply.reason,
      ...(postMortem && { postMortem }),
    };
  }
  if (reply.status !== "answered" || !hasFinished(transcript, probe) || agree(transcript, reply.answer))
    return undefined;
  const damage = firstNewDamage(transcript, reply.answer);
  if (pair.hasEffects && !damage) return undefined;
  const { masks = [] } = pair;
  if (agree(...maskAnswers([transcript, reply.answer], masks)) && !leavesNothing(transcript, masks)) return "masked";
  const { outputBase64 } = reply.answer;
  const detail = reply.answer.detail ?? exitContrast(transcript, reply.answer) ?? (damage && describeDamage(damage));
  const { postMortem } = reply.transcript ?? {};
  return {
    ...probe,
    reference: transcript.output,
    candidate: decodeCp437(Buffer.from(outputBase64, "base64")).replaceAll("\r\n", "\n"),
    ...(detail && { detail }),
    ...(postMortem && { postMortem }),
  };
}

/** Gives nothing unless both sides were asked for their effects. */
export function firstNewDamage(reference: WithEffects, candidate: WithEffects): Damage | undefined {
  if (!reference.effects || !candidate.effects) return undefined;
  // A case reads its files' times back, so one that is lost is a finding already.
  return newDamage(reference.effects, candidate.effects).find(({ kind }) => kind !== "file-time");
}

/**
 * Whether a right candidate could pass a probe: the reference does, at another address and with the candidate's launch.
 * `configLines` must make no difference either. They come before the probe's own.
 */
export async function isPassable(pair: Pair, probe: Probe, configLines = ""): Promise<boolean> {
  const options = withDriversMoved<Request>(probe.options ?? {});
  const addConfigSys = configLines + (options.addConfigSys ?? "");
  const isSame = await unlessStopped(pair.call.signal, async () => {
    const [asked, moved] = await Promise.all([
      askReference(pair, probe),
      askReference(pair, probe, {
        ...options,
        ...(addConfigSys && { addConfigSys }),
        files: { ...probe.options?.files, ...RESIDENT },
        commands: [...(probe.options?.commands ?? []), ...Object.keys(RESIDENT)],
      }),
    ]);
    if (!hasFinished(moved.transcript, probe) || moved.transcript.outputBase64 !== asked.transcript.outputBase64)
      return false;
    const reply = await pair.control?.ask(asked);
    return !reply || (reply.status === "answered" && agree(asked.transcript, reply.answer));
  });
  return isSame ?? false;
}

export async function runProbe(pair: Pair, probe: Probe, more?: Request): Promise<[Transcript, CandidateReply]> {
  const asked = await askReference(pair, probe, more);
  return [asked.transcript, await pair.candidate.ask(asked)];
}

async function askReference(pair: Pair, { source, options }: Probe, more: Request = {}): Promise<AnsweredRequest> {
  const { oracle, reference, call, hasEffects } = pair;
  const request = { source, ...options, ...more, ...(hasEffects && { debug: { effects: true } }) };
  return { request, call, transcript: await oracle.run({ ...request, image: reference }, call) };
}

/** Whether a suite that requires success would record this answer. */
function hasFinished(transcript: Transcript, { source }: Probe): boolean {
  return !transcript.caveats.some(makesAnswerWrong) && findShortfall(transcript, { source }, SUCCESS) === undefined;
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

import { settingOf } from "../compare/calls.js";
import type { DetailedAnswer } from "../compare/differences.js";
import { DEFAULTS } from "../contract/limits.js";
import { isLocal, type Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import { dosEntry } from "../disk/names.js";
import type { Failed } from "../why/first-cause.js";
import { CANDIDATE, type Rerun, type Variant } from "../why/lab.js";
import type { AnsweredRequest, Candidate } from "./candidates/candidate.js";

/** Hands a case that the candidate has failed to `why/`, with the means to run either side again. */
export function failedCase(
  sides: { oracle: Oracle; candidate?: Candidate },
  asked: AnsweredRequest,
  answer: DetailedAnswer,
  masks: string[],
): Failed {
  const { oracle, candidate } = sides;
  const { trace, ...request } = asked.request;
  const rerun: Rerun = async (side, { experiment, timeLimitMs, other }) => {
    const question = variantOf({ ...request, timeLimitMs }, other);
    const again = { ...question, debug: { calls: true, effects: true, postMortem: false } };
    const call = { ...asked.call, experiment, ...(other && !other.keep && { overlay: undefined }) };
    if (side !== CANDIDATE) return oracle.run(again, call);
    const reply = await candidate?.ask({ ...asked, request: again, call });
    return reply?.status === "answered" ? reply.answer : undefined;
  };
  const { timeLimitMs = DEFAULTS.timeLimitMs } = request;
  return {
    answers: [asked.transcript, answer],
    masks,
    setting: settingOf(request, asked.transcript, answer),
    isProbe: request.source !== undefined,
    ...(isLocal(oracle) && { bench: { rerun, masks, timeLimitMs } }),
  };
}

function variantOf(own: Request, variant?: Variant): Request {
  if (!variant) return own;
  const { request, keep } = variant;
  const { image, program, files, clock } = own;
  if (!keep) return { image, ...request };
  if (keep === "files") {
    const all = { ...files, ...(program && { [program.name]: { base64: program.base64 } }) };
    return { image, clock, files: all, ...request };
  }
  const given = new Map(Object.entries({ ...files, ...request.files }).map(([name, each]) => [dosEntry(name), each]));
  const started = program && given.get(dosEntry(program.name));
  if (program) given.delete(dosEntry(program.name));
  const isReplaced = typeof started === "object" && "base64" in started;
  return { ...own, files: Object.fromEntries(given), ...(isReplaced && { program: { ...program!, ...started } }) };
}

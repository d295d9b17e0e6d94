import { DIFF_LINES, describeDifference } from "../compare/answers.js";
import { OracleError } from "../contract/errors.js";
import { LIMITS } from "../contract/limits.js";
import type { CallOptions, Oracle } from "../contract/oracle.js";
import { parseDiffRequest } from "../contract/parse.js";
import type { DiffRequest } from "../contract/request.js";
import type { DiffResult, Transcript } from "../contract/transcript.js";

/** Puts one question to several images, and compares each answer with the first. */
export async function diffImages(run: Oracle["run"], request: DiffRequest, options?: CallOptions): Promise<DiffResult> {
  const { images, ...question } = parseDiffRequest(request);
  // One at a time: a diff takes one place in a bounded queue, and a failure leaves no call running.
  const transcripts: Transcript[] = [];
  let room: number = LIMITS.diffBytes;
  for (const image of images) {
    const transcript = await run({ ...question, image }, options);
    transcripts.push(transcript);
    room -= JSON.stringify(transcript).length;
    if (room >= 0) continue;
    const message = `The answers together are over the limit of ${LIMITS.diffBytes} bytes. Compare fewer images, or collect less.`;
    throw new OracleError("too-large", message);
  }
  const [first, ...others] = transcripts as [Transcript, ...Transcript[]];
  const patch = others.map((other) => patchOf(first, other)).join("");
  return { agree: others.every(({ digest }) => digest === first.digest), transcripts, patch };
}

function patchOf(first: Transcript, other: Transcript): string {
  return describeDifference(first, other, [first.provenance.image, other.provenance.image], DIFF_LINES.full);
}

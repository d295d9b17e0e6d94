import { DIFF_LINES, describeDifference } from "../compare/answers.js";
import { OracleError } from "../contract/errors.js";
import { LIMITS } from "../contract/limits.js";
import type { CallOptions, Oracle } from "../contract/oracle.js";
import { parseDiffRequest } from "../contract/parse.js";
import type { DiffRequest } from "../contract/request.js";
import type { DiffResult, Transcript } from "../contract/transcript.js";
import { weightOf } from "../workers/slices.js";

type Pair = [first: Transcript, other: Transcript];

/** Puts one question to several images, and compares each answer with the first. */
export async function diffImages(
  run: Oracle["run"],
  request: DiffRequest,
  options?: CallOptions,
  compare: (pair: Pair) => string | Promise<string> = patchOf,
): Promise<DiffResult> {
  const { images, ...question } = parseDiffRequest(request);
  // One at a time: a diff takes one place in a bounded queue, and a failure leaves no call running.
  const transcripts: Transcript[] = [];
  let room: number = LIMITS.diffBytes;
  for (const image of images) {
    const transcript = await run({ ...question, image }, options);
    transcripts.push(transcript);
    room -= weightOf(transcript, room);
    if (room >= 0) continue;
    const message = `The answers together are over the limit of ${LIMITS.diffBytes} bytes. Compare fewer images, or collect less.`;
    throw new OracleError("too-large", message);
  }
  const [first, ...others] = transcripts as [Transcript, ...Transcript[]];
  let patch = "";
  for (const other of others) patch += await compare([first, other]);
  return { agree: others.every(({ digest }) => digest === first.digest), transcripts, patch };
}

export function patchOf([first, other]: Pair): string {
  return describeDifference(first, other, [first.provenance.image, other.provenance.image], DIFF_LINES.full);
}

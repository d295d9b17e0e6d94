import { asAsked, forDiff } from "../compare/calls.js";
import { findMutualDifferences, hasOwnCause } from "../compare/differences.js";
import { tooLarge } from "../contract/errors.js";
import { DIFF_LINES, describeDifference } from "../report/patch.js";
import { LIMITS } from "../contract/limits.js";
import type { CallOptions, Oracle } from "../contract/oracle.js";
import { parseDiffRequest } from "../contract/parse.js";
import type { DiffRequest, Request } from "../contract/request.js";
import type { DiffResult, Transcript } from "../contract/transcript.js";

/** Puts one question to several images, and compares each answer with the first. */
export async function diffImages(run: Oracle["run"], request: DiffRequest, options?: CallOptions): Promise<DiffResult> {
  const { images, ...question } = parseDiffRequest(request);
  const compare = async (effects?: "causes") => {
    const transcripts = await askEach(run, images, forDiff(question, effects), options);
    const [first, ...others] = transcripts as [Transcript, ...Transcript[]];
    return { first, others, differences: others.map((other) => findMutualDifferences(first, other)) };
  };
  const plain = await compare();
  const { first, others, differences } = plain.differences.flat().some(hasOwnCause) ? await compare("causes") : plain;
  const patches = others.map((other, index) => {
    const labels: [string, string] = [first.provenance.image, other.provenance.image];
    return describeDifference(first, other, labels, DIFF_LINES.full, question, differences[index]);
  });
  return {
    agree: differences.flat().length === 0,
    transcripts: [first, ...others].map((each) => asAsked(each, question)),
    patch: patches.join(""),
  };
}

async function askEach(
  run: Oracle["run"],
  images: string[],
  question: Request,
  options?: CallOptions,
): Promise<Transcript[]> {
  // One at a time: a diff takes one place in a bounded queue, and a failure leaves no call running.
  const transcripts: Transcript[] = [];
  let room: number = LIMITS.diffBytes;
  for (const image of images) {
    const transcript = await run({ ...question, image }, options);
    transcripts.push(transcript);
    room -= JSON.stringify(transcript).length;
    if (room >= 0) continue;
    const message = `The answers together are over the limit of ${LIMITS.diffBytes} bytes. Compare fewer images, or collect less.`;
    throw tooLarge(message);
  }
  return transcripts;
}

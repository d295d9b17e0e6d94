import type { Transcript } from "./transcript.js";

export type Answer = Pick<Transcript, "outcome" | "outputBase64" | "files" | "screen" | "checkpoints" | "inspect"> & {
  steps: Pick<Transcript["steps"][number], "exitCode" | "termination">[];
};

/** The part of a transcript that says what the guest did. `digest` is the SHA-256 of its RFC 8785 JSON. */
export function answerOf({ outcome, outputBase64, steps, files, screen, checkpoints, inspect }: Answer): Answer {
  const ends = steps.map(({ exitCode, termination }) => ({ exitCode, termination }));
  return {
    outcome,
    outputBase64,
    steps: ends,
    files,
    ...(screen && { screen }),
    ...(checkpoints && { checkpoints }),
    ...(inspect && { inspect }),
  };
}

import type { MarkOptions, Marks } from "../../contract/marks.js";
import type { CallOptions, Oracle } from "../../contract/oracle.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import { marked } from "../../suite/marked.js";

/** The system that is explored. */
export interface Reference {
  oracle: Pick<Oracle, "run" | "runBatch">;
  image: string;
  call: CallOptions;
  /** No answer may depend on these. The first changes the most. */
  variations: [Variation, ...Variation[]];
}

/** Changes what a right kernel may have otherwise: where programs are loaded, the clock, or the image's own files. */
export type Variation = (request: Request) => Request;

export async function askMarked(
  { oracle, image, call }: Omit<Reference, "variations">,
  request: Request,
  from: MarkOptions["from"] = "shell",
): Promise<{ transcript: Transcript; marks: Marks }> {
  const { result, marks } = await marked({ from }, call, (each) => oracle.run({ ...request, image }, each));
  return { transcript: result, marks };
}

import type { MarkOptions, Marks } from "../../contract/marks.js";
import type { CallOptions, LocalOracle } from "../../contract/oracle.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import { marked } from "../../suite/marked.js";

/** The system that is explored. */
export interface Reference {
  oracle: Pick<LocalOracle, "run" | "runBatch">;
  image: string;
  call: CallOptions;
}

export async function askMarked(
  { oracle, image, call }: Reference,
  request: Request,
  from: MarkOptions["from"] = "shell",
): Promise<{ transcript: Transcript; marks: Marks }> {
  const { result, marks } = await marked({ from }, call, (each) => oracle.run({ ...request, image }, each));
  return { transcript: result, marks };
}

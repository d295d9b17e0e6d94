/** Whom a tool asks: images of the store, or on stdio a suite's candidate. */
import { refusal } from "../contract/errors.js";
import type { Oracle } from "../contract/oracle.js";
import type { DiffRequest, Request } from "../contract/request.js";
import type { DiffResult, Transcript } from "../contract/transcript.js";
import type { View } from "./view.js";

export interface Asked {
  /** What a host file asks, if it means more here than its own content. */
  requestOfFile(path: string, encoding?: string): Promise<Request | undefined>;
  run(request: Request, signal: AbortSignal, saveImage?: string): Promise<Transcript>;
  diff(request: DiffRequest, signal: AbortSignal): Promise<DiffResult>;
}

export function askedImages(oracle: Pick<Oracle, "run" | "diff">): Asked {
  return {
    requestOfFile: async () => undefined,
    run: (request, signal, saveImage) => oracle.run(request, { signal, saveImage }),
    diff: (request, signal) => oracle.diff(request, { signal }),
  };
}

/** `input` has the call's other arguments. */
export async function askedSuite(oracle: Oracle, folder: string, input: object, view: View): Promise<Asked> {
  const rival = ["image", "images"].find((key) => key in input);
  if (rival) throw refusal(`Give "suite" or "${rival}", not both: a suite names its own DOS.`);
  const [{ loadSuite }, { requestOfFile, withMasksOfFile }, { askBoth }, { diffCandidate }] = await Promise.all([
    import("../suite/load.js"),
    import("../suite/case-request.js"),
    import("../suite/ask-both.js"),
    import("../suite/diff-candidate.js"),
  ]);
  const suite = loadSuite(folder);
  const { candidate } = suite.config;
  // These tools show a transcript, and a host program has none.
  if (typeof candidate === "object" && "command" in candidate) {
    throw refusal("The candidate is a command of this host, and this tool runs none. Add a case, and use check_suite.");
  }
  // The text calls each DOS by its image, and a candidate often stands on the reference's.
  const named = (own: Transcript): Transcript =>
    view.json ? own : { ...own, provenance: { ...own.provenance, image: "candidate" } };
  return {
    requestOfFile: (path, encoding) => requestOfFile(suite, path, encoding),
    async run(request, signal) {
      const { reply } = await askBoth(oracle, suite, request, signal);
      // A kernel that was never read has no transcript: the one that there is came from another kernel.
      if (reply.status !== "answered" && (reply.status === "unused" || !reply.transcript)) throw refusal(reply.reason);
      return named(reply.transcript!);
    },
    async diff(request, signal) {
      const pairing = "path" in input && typeof input.path === "string" ? withMasksOfFile(suite, input.path) : suite;
      const result = await diffCandidate(oracle, pairing, request, signal);
      const transcripts = result.transcripts.map((each, index) => (index === 0 ? each : named(each)));
      return { ...result, transcripts };
    },
  };
}

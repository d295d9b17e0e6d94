import { refusal } from "../contract/errors.js";
import type { Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import type { Transcript } from "../contract/transcript.js";
import type { CandidateReply } from "./candidates/candidate.js";
import { openCandidate } from "./candidates/open.js";
import type { SuiteConfig } from "./config.js";
import { withFixtures } from "./fixtures.js";
import { CONFIG_FILE, displayPath } from "./layout.js";

/** A suite, or anything else that sets a candidate against a reference. Its host paths are relative to `folder`. */
export interface Pairing {
  folder: string;
  config: Pick<SuiteConfig, "reference" | "candidate" | "fixtures" | "masks"> & Partial<Pick<SuiteConfig, "build">>;
}

export interface BothAnswers {
  reference: Transcript;
  reply: CandidateReply;
}

/** Puts a request that is no case to a suite's reference and candidate, as a case would be put: with the fixtures on C:. */
export async function askBoth(
  oracle: Oracle,
  suite: Pairing,
  given: Request,
  signal?: AbortSignal,
): Promise<BothAnswers> {
  const candidate = await openCandidate(oracle, suite);
  if (!candidate) {
    throw refusal(`The suite ${displayPath(suite.folder)} has no candidate. Name one in its ${CONFIG_FILE}.`);
  }
  const request = { ...given, image: suite.config.reference };
  // These may name places in the candidate's kernel, which the reference does not have.
  const { debug, symbols, ...others } = request;
  const { calls, effects } = debug ?? {};
  const ofReference = { ...others, ...((calls || effects) && { debug: { calls, effects: Boolean(effects) } }) };
  return withFixtures(suite, async (overlay) => {
    const call = { overlay, signal };
    const reference = await oracle.run(ofReference, call);
    const reply = await candidate.ask({ request, call, transcript: reference });
    const reason = candidate.whyUnused?.({ isWhole: false });
    return { reference, reply: reason ? { status: "unused", reason } : reply };
  });
}

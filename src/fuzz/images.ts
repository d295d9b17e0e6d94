import {
  DEFAULT_FUZZ_SECONDS,
  FUZZ_LIMITS,
  type FuzzReport,
  type FuzzRequest,
  type RunControl,
} from "../contract/fuzz.js";
import type { Oracle } from "../contract/oracle.js";
import { parseServedFuzzRequest } from "../contract/served-fuzz.js";
import { bootFilesOf } from "../suite/candidates/boot-files.js";
import { openBootFilesCandidate } from "../suite/candidates/guest.js";
import { search } from "./search.js";
import type { Pair } from "./targets/pair.js";

/** Leaves room in a server's queue for other callers. */
const SERVED_JOBS = 2;

export function pairOfImages(
  oracle: Pick<Oracle, "run" | "runBatch">,
  { images, bootFiles, configSys }: FuzzRequest,
): Pair {
  const [reference = "", image = ""] = images;
  return {
    oracle,
    reference,
    candidate: openBootFilesCandidate(oracle, bootFilesOf(image, bootFiles, configSys)),
    call: {},
  };
}

/** A run for a caller on the network: it reads no host file, and always has a time limit. */
export async function fuzzForCaller(
  oracle: Pick<Oracle, "run" | "runBatch">,
  body: unknown,
  control: RunControl,
): Promise<FuzzReport> {
  const request = parseServedFuzzRequest(body);
  return search(pairOfImages(oracle, request), {
    ...request,
    seconds: servedSeconds(request),
    ...control,
    jobs: SERVED_JOBS,
  });
}

export function servedSeconds({ seconds, cases }: Pick<FuzzRequest, "seconds" | "cases">): number {
  return seconds ?? (cases === undefined ? DEFAULT_FUZZ_SECONDS : FUZZ_LIMITS.servedSeconds);
}

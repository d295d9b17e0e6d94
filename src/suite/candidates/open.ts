import type { Oracle } from "../../contract/oracle.js";
import type { SuiteConfig } from "../config.js";
import type { Candidate } from "./candidate.js";
import { openDiskCandidate, openImageCandidate } from "./guest.js";
import { openHostCandidate } from "./host.js";
import { withoutShell } from "./one-program.js";

/** A suite, or anything else that names a candidate whose host paths are relative to `folder`. */
export interface CandidateOwner {
  folder: string;
  config: Pick<SuiteConfig, "candidate">;
}

/** Reads the candidate's host files, afresh. Undefined if there is no candidate. */
export async function openCandidate(oracle: Oracle, owner: CandidateOwner): Promise<Candidate | undefined> {
  const { folder } = owner;
  const { candidate } = owner.config;
  if (candidate === undefined) return undefined;
  if (typeof candidate === "string") return openImageCandidate(oracle, folder, { image: candidate, bootFiles: {} });
  if ("command" in candidate) return withoutShell(openHostCandidate(oracle, folder, candidate));
  const guest =
    "disk" in candidate
      ? await openDiskCandidate(oracle, folder, candidate)
      : openImageCandidate(oracle, folder, candidate);
  return (candidate.launch ?? "shell") === "shell" ? guest : withoutShell(guest);
}

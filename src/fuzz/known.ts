import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Oracle } from "../contract/oracle.js";
import { onHost } from "../host/files.js";
import type { AskOptions } from "../suite/ask-reference.js";
import { checkSuite } from "../suite/check.js";
import type { Suite } from "../suite/load.js";
import { readSignature } from "./targets/calls/probe/signature-comment.js";
import type { CallSignature } from "./targets/calls/triage/signature.js";

/** What a check of the suite shows. Only a case that the fuzzer wrote has a signature. */
export interface KnownDifferences {
  /** The files of the cases in which the candidate differs: as a failure, and on purpose. */
  failing: string[];
  accepted: string[];
  agreed: number;
  signatures: CallSignature[];
}

export const NONE_KNOWN: KnownDifferences = { failing: [], accepted: [], agreed: 0, signatures: [] };

export async function findKnownDifferences(
  oracle: Oracle,
  suite: Suite,
  options: AskOptions,
): Promise<KnownDifferences> {
  const { results, passed } = await checkSuite(oracle, suite, options);
  const failing = results.filter(({ failure }) => failure?.kind === "candidate-differs").map(({ file }) => file);
  const accepted = results.filter((result) => result.accepted).map(({ file }) => file);
  const differing = new Set([...failing, ...accepted]);
  const signatures = suite.cases
    .filter(({ file }) => differing.has(file))
    .flatMap(({ file, options }) => {
      const source = onHost("read", file, () => readFileSync(join(suite.folder, file), "latin1"));
      return readSignature(source, options) ?? [];
    });
  return { failing, accepted, agreed: passed - accepted.length, signatures };
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isBroken, type CaseResult } from "../contract/check.js";
import type { Oracle } from "../contract/oracle.js";
import { onHost } from "../host/files.js";
import type { AskOptions } from "../suite/ask-reference.js";
import { checkSuite } from "../suite/check.js";
import type { Suite } from "../suite/load.js";
import { readSignature } from "./targets/calls/probe/signature-comment.js";
import type { CallSignature } from "./targets/calls/triage/signature.js";

/** What a check of the suite shows. Only a case that the fuzzer wrote has a signature. */
export interface KnownDifferences {
  /** The files of the cases that fail, and of those that differ on purpose. */
  failing: string[];
  accepted: string[];
  /** How many of those that fail would do so with any candidate. */
  broken: number;
  agreed: number;
  signatures: { known?: CallSignature[]; accepted?: CallSignature[] };
}

export const NONE_KNOWN: KnownDifferences = { failing: [], accepted: [], broken: 0, agreed: 0, signatures: {} };

export async function findKnownDifferences(
  oracle: Oracle,
  suite: Suite,
  options: AskOptions,
): Promise<KnownDifferences> {
  const { results, passed } = await checkSuite(oracle, suite, options);
  const filesWhere = (test: (result: CaseResult) => unknown): string[] => results.filter(test).map(({ file }) => file);
  const failures = results.flatMap(({ file, failure }) =>
    failure && failure.kind !== "empty-suite" ? [{ file, failure }] : [],
  );
  const differing = filesWhere(({ failure }) => failure?.kind === "candidate-differs");
  const accepted = filesWhere((result) => result.accepted);
  return {
    failing: failures.map(({ file }) => file),
    accepted,
    broken: failures.filter(({ failure }) => isBroken(failure)).length,
    agreed: passed - accepted.length,
    signatures: {
      known: readSignatures(suite, new Set(differing)),
      accepted: readSignatures(suite, new Set(accepted)),
    },
  };
}

function readSignatures({ folder, cases }: Suite, files: Set<string>): CallSignature[] {
  return cases
    .filter(({ file }) => files.has(file))
    .flatMap(({ file, options }) => {
      const source = onHost("read", file, () => readFileSync(join(folder, file), "latin1"));
      return readSignature(source, options) ?? [];
    });
}

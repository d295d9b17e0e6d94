import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isBroken, type CaseResult } from "../contract/check.js";
import type { Oracle } from "../contract/oracle.js";
import type { Request } from "../contract/request.js";
import { onHost } from "../host/files.js";
import type { AskOptions } from "../suite/ask-reference.js";
import { checkSuite } from "../suite/check.js";
import type { Suite } from "../suite/load.js";

/** What a check of the suite shows. Only a case that the fuzzer wrote has a signature. */
export interface KnownDifferences {
  /** The files of the cases that fail, and of those that differ on purpose. */
  failing: string[];
  accepted: string[];
  /** How many of those that fail would do so with any candidate. */
  broken: number;
  agreed: number;
  /** The cases in which the candidate differs, by mistake or on purpose. */
  sources: { known: CaseSource[]; accepted: CaseSource[] };
}

export interface CaseSource {
  source: string;
  /** The fuzzer writes no host path into them. */
  options: Request;
}

export const NONE_KNOWN: KnownDifferences = {
  failing: [],
  accepted: [],
  broken: 0,
  agreed: 0,
  sources: { known: [], accepted: [] },
};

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
    sources: {
      known: readSources(suite, new Set(differing)),
      accepted: readSources(suite, new Set(accepted)),
    },
  };
}

function readSources({ folder, cases }: Suite, files: Set<string>): CaseSource[] {
  return cases
    .filter(({ file }) => files.has(file))
    .map(({ file, options }) => {
      const source = onHost("read", file, () => readFileSync(join(folder, file), "latin1"));
      return { source, options: options as Request };
    });
}

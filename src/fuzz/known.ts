import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Oracle } from "../contract/oracle.js";
import { onHost } from "../host/files.js";
import type { AskOptions } from "../suite/ask-reference.js";
import { checkSuite } from "../suite/check.js";
import type { Suite } from "../suite/load.js";
import { readSignature } from "./targets/calls/probe/signature-comment.js";
import type { CallSignature } from "./targets/calls/triage/signature.js";

/** A case of the suite that the candidate fails. Only one that the fuzzer wrote has a signature. */
export interface KnownDifference {
  file: string;
  signature?: CallSignature;
}

export async function findKnownDifferences(
  oracle: Oracle,
  suite: Suite,
  options: AskOptions,
): Promise<KnownDifference[]> {
  const { results } = await checkSuite(oracle, suite, options);
  const failing = new Set(
    results.filter(({ failure }) => failure?.kind === "candidate-differs").map(({ file }) => file),
  );
  return suite.cases
    .filter(({ file }) => failing.has(file))
    .map(({ file, options }) => {
      const source = onHost("read", file, () => readFileSync(join(suite.folder, file), "latin1"));
      return { file, signature: readSignature(source, options) };
    });
}

import { scoreByFolder } from "../compare/scores.js";
import { BootFileTally, type BootUse } from "../compare/unused-files.js";
import type { CaseResult, CheckReport, Failure } from "../contract/check.js";
import { describeCause } from "../report/cause-text.js";
import { describeFailure } from "../report/failure-text.js";
import { describeUnused } from "../report/unused-text.js";
import type { SuiteConfig } from "./config.js";
import { CONFIG_FILE, displayPath, roleOf } from "./layout.js";
import type { Suite } from "./load.js";

/** A case's result, before the rules over several cases. */
export interface Checked extends CaseResult {
  /** Those that the reference used, and those that the candidate did. */
  drives?: [reference: string[], candidate: string[]];
}

/** What one check has found, or several shards together. */
export interface Findings {
  checked: Checked[];
  bootUses: BootUse[];
  candidate: SuiteConfig["candidate"];
  /** Whether these are all the cases that the candidate has, so that each of its files must have been used. */
  isWhole: boolean;
  partial: boolean;
}

/** Applies the rules that no case can be held to alone, and counts the score. */
export function reportOf(suite: Suite, { checked, bootUses, candidate, isWhole, partial }: Findings): CheckReport {
  const folder = displayPath(suite.folder);
  const tally = bootUses.reduce((sum, use) => sum.add(use), new BootFileTally());
  const launch = typeof candidate === "object" && "launch" in candidate ? candidate.launch : undefined;
  const [ranNothing, unused] = [false, isWhole].map((isWhole) => {
    const files = tally.findUnused({ isWhole });
    return files && describeUnused(files, launch);
  });
  const results = blameDrives(checked).map((result) => withUnused(result, result.failure ? ranNothing : unused));
  for (const file of suite.orphans)
    results.push({ file, failure: describeFailure({ about: "orphan", role: roleOf(file)?.role }, folder) });
  const folders = scoreByFolder(results);
  if (suite.cases.length === 0)
    results.push({ file: CONFIG_FILE, failure: describeFailure({ about: "empty-suite" }, folder) });
  const passed = results.filter(({ failure }) => !failure).length;
  return {
    format: 1,
    suite: folder,
    reference: suite.config.reference,
    candidate: candidate !== undefined,
    ok: passed === results.length,
    passed,
    accepted: results.filter(({ accepted }) => accepted).length,
    total: checked.length + suite.orphans.length,
    notAsked: suite.cases.length - checked.length,
    partial,
    results,
    folders,
  };
}

/**
 * A drive that the candidate has used in no case is what each case on that drive needs first, whichever call fails,
 * unless that call fails in the same way without the drive.
 */
function blameDrives(checked: Checked[]): CaseResult[] {
  const used = new Set(checked.flatMap(({ drives }) => drives?.[1] ?? []));
  // A kernel that buffers more than the reference does may need no sector of its boot drive.
  const missing = (drives: Checked["drives"]): string | undefined =>
    drives?.[0].find((name) => name !== "C" && !used.has(name));
  const elsewhere = new Set(
    checked.flatMap(({ drives, failure }) => (failure?.firstCall && !missing(drives) ? failure.cause : [])),
  );
  return checked.map(({ drives, ...result }) => {
    const drive = missing(drives);
    if (result.failure?.kind !== "candidate-differs" || drive === undefined || elsewhere.has(result.failure.cause))
      return result;
    const { firstCall, ...failure } = result.failure;
    return { ...result, failure: { ...failure, cause: describeCause({ kind: "drive", drive }) } };
  });
}

/** No case passes while a file is unused. A difference still stands if some of the candidate's code ran. */
function withUnused(result: CaseResult, message: string | undefined): CaseResult {
  const { accepted, ...rest } = result;
  const isVerdict = !result.failure || ["candidate-differs", "bad-acceptance"].includes(result.failure.kind);
  if (message === undefined || !isVerdict) return result;
  const failure: Failure = { kind: "candidate-unused", message };
  return { ...rest, failure };
}

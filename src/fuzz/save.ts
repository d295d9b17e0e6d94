import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { SUCCESS } from "../compare/requirement.js";
import type { Requirement } from "../contract/check.js";
import { OracleError } from "../contract/errors.js";
import type { Finding, FuzzReport } from "../contract/fuzz.js";
import type { Oracle } from "../contract/oracle.js";
import { onHost } from "../host/files.js";
import { displayPath, relativePath, roleOf } from "../suite/layout.js";
import { loadSuite, type Suite } from "../suite/load.js";
import { recordSuite } from "../suite/record.js";
import { writeFileAtomic } from "../support/atomic.js";
import { attempt } from "../support/attempt.js";

/** The folder of a suite in which findings are recorded. */
const FINDINGS_FOLDER = "fuzz";

export interface Destinations {
  /** A folder for the probes. */
  out?: string;
  /** A suite in which to record them. */
  suite?: Suite;
}

/** Called before the run too, so that a folder which cannot be made costs no time. */
export function prepareFolder(folder: string): void {
  onHost("write", folder, () => mkdirSync(folder, { recursive: true }));
}

/** Writes and records the findings. If that fails, the report still has them all, and its `error` says why. */
export async function saveFindings(
  oracle: Oracle,
  given: FuzzReport,
  { out, suite }: Destinations,
): Promise<FuzzReport> {
  const report = structuredClone(given);
  const writeAll = (folder: string, ofSuite?: Requirement): void => {
    for (const [index, finding] of given.findings.entries())
      report.findings[index] = writeFinding(folder, finding, requirementOf(finding, ofSuite));
  };
  try {
    if (out !== undefined) writeAll(resolve(out));
    if (suite === undefined) return report;
    writeAll(join(suite.folder, FINDINGS_FOLDER), suite.config.require);
    report.warnings.push(...(await recordFindings(oracle, suite.folder, report.findings)));
    return report;
  } catch (error) {
    return { ...report, error: OracleError.from(error).message };
  }
}

/** Every probe exits with 0 on the reference, and commands come to their end, whatever the suite requires of other cases. */
function requirementOf({ commands }: Finding, ofSuite: Requirement | undefined): Requirement | undefined {
  const met: Requirement = commands ? { outcome: "completed" } : SUCCESS;
  return ofSuite === undefined || isDeepStrictEqual(ofSuite, met) ? undefined : met;
}

/** Writes a probe with its options beside it, or commands. If another case or a file of one has the name, it gets a number. */
function writeFinding(folder: string, finding: Finding, require?: Requirement): Finding {
  const { comment, commands, masks } = finding;
  const keys = { comment, commands, ...finding.options, masks, require };
  const hasKeys = Object.values(keys).some((value) => value !== undefined);
  const fileOf = (name: string): string => `${name}.${commands ? "case.json" : "asm"}`;
  // The options come first, so that no probe is ever there without them.
  const filesOf = (name: string): Map<string, string> =>
    new Map([
      ...(hasKeys ? [[`${name}.case.json`, `${JSON.stringify(keys, undefined, 2)}\n`] as const] : []),
      ...(commands ? [] : [[fileOf(name), finding.source] as const]),
    ]);
  prepareFolder(displayPath(folder));
  const present = onHost("read", displayPath(folder), () => readdirSync(folder));
  const isTaken = (name: string): boolean => {
    const own = filesOf(name);
    const namesakes = present.filter((file) => file.toLowerCase().startsWith(`${name.toLowerCase()}.`));
    const isOwn = (file: string): boolean => own.has(file) && read(join(folder, file)) === own.get(file);
    // Beside the same probe, a recording or an acceptance is that probe's.
    const mayStay = (file: string): boolean =>
      present.includes(fileOf(name)) && roleOf(file)?.role !== "case" && roleOf(file)?.role !== "options";
    return !namesakes.every((file) => isOwn(file) || mayStay(file));
  };
  let { name } = finding;
  for (let number = 2; isTaken(name); number++) name = `${finding.name}-${number}`;
  for (const [file, text] of filesOf(name)) {
    const path = join(folder, file);
    if (!present.includes(file)) onHost("write", displayPath(path), () => writeFileAtomic(path, text));
  }
  return { ...finding, name, file: displayPath(join(folder, fileOf(name))) };
}

/** Git may have checked the file out with CRLF. */
function read(path: string): string | undefined {
  return attempt(() => readFileSync(path, "utf8"))?.replaceAll("\r\n", "\n");
}

/** Records these files of a suite and no others. Gives a warning for each that the reference refuses. */
async function recordFindings(oracle: Oracle, folder: string, findings: Finding[]): Promise<string[]> {
  if (findings.length === 0) return [];
  const suite = loadSuite(folder);
  const files = findings.map(({ file = "" }) => relativePath(suite.folder, file));
  const { results } = await recordSuite(oracle, {
    ...suite,
    cases: suite.cases.filter(({ file }) => files.includes(file)),
  });
  return results
    .filter(({ status }) => status === "refused")
    .map(({ file, reason }) => `${file} has no recording: ${reason?.message}`);
}

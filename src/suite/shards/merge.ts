import type { CaseResult, CheckReport } from "../../contract/check.js";
import { messageOf, refusal } from "../../contract/errors.js";
import type { Oracle } from "../../contract/oracle.js";
import { whyBelowFloor } from "../../report/coverage-text.js";
import { counted } from "../../support/text.js";
import { buildAndReport, type OpenSuite } from "../build-and-check.js";
import { reportOf } from "../check-report.js";
import type { CoverageOptions } from "../coverage.js";
import { CONFIG_FILE } from "../layout.js";
import type { Suite } from "../load.js";
import { casesOfShard, readShard, type SavedShard } from "./file.js";
import { identifyCandidate, identifyCases, identifyRelease } from "./identity.js";

export interface MergeOptions extends CoverageOptions {
  /** Gives each result its `details`, for the report page. */
  details?: boolean;
  /** Gives each result the `seconds` that it took in its shard. */
  timed?: boolean;
}

interface Gathered {
  /** The files that can be merged, by the index of their shard. */
  shards: Map<number, SavedShard & { file: string }>;
  faults: CaseResult[];
}

/** The report that one check of the whole suite would give. It fails unless `files` hold each shard of it once. */
export async function mergeShards(
  oracle: Oracle,
  given: OpenSuite,
  files: string[],
  options: MergeOptions = {},
): Promise<CheckReport> {
  if (files.length === 0) throw refusal("There is no shard to merge. Name the files that the shards wrote.");
  return buildAndReport(given, options, async (suite) => {
    const { shards, faults } = await gather(oracle, suite, files);
    const saved = [...shards.values()];
    const results = new Map(saved.flatMap(({ checked }) => checked).map((result) => [result.file, result]));
    const checked = suite.cases
      .flatMap(({ file }) => results.get(file) ?? [])
      .map(({ details, seconds, ...result }) => ({
        ...result,
        ...(options.details && { details }),
        ...(options.timed && { seconds }),
      }));
    const isWhole = checked.length === suite.cases.length;
    const bootUses = saved.flatMap((shard) => shard.bootUses);
    const partial = !isWhole || faults.length > 0;
    const report = reportOf(suite, { checked, bootUses, candidate: suite.config.candidate, isWhole, partial });
    if (report.ok && !partial) faults.push(...(await checkFloor(oracle, suite, options)));
    return { ...report, ok: report.ok && isWhole && faults.length === 0, results: [...faults, ...report.results] };
  });
}

async function gather(oracle: Oracle, suite: Suite, files: string[]): Promise<Gathered> {
  const { shards, faults }: Gathered = { shards: new Map(), faults: [] };
  const fail = (file: string, message: string): number =>
    faults.push({ file, failure: { kind: "bad-shard", message } });
  const release = identifyRelease();
  const own = await identifyCandidate(oracle, suite);
  const named = new Set<number>();

  async function whyUnfit({ shard, identity, checked }: SavedShard): Promise<string | undefined> {
    if (identity.release !== release) return "It was written by another build of dos-oracle. Use one for all shards.";
    const [first] = shards.values();
    const cases = casesOfShard(suite.cases, shard);
    if (first && first.shard.count !== shard.count)
      return `It is one of ${shard.count} shards, and ${first.file} is one of ${first.shard.count}. Merge those of one run.`;
    if (identity.cases !== (await identifyCases(suite, cases)))
      return "It is of another suite, or of other cases, recordings or options than are here. Run that shard again.";
    const installed = own.installed ?? first?.identity.installed ?? identity.installed;
    if (identity.candidate !== own.candidate || identity.installed !== installed)
      return "It is of another candidate than is here. Run that shard again. If no two builds are alike, build once, and give --no-build.";
    const twin = shards.get(shard.index);
    if (twin) return `It is shard ${shard.index}/${shard.count}, as ${twin.file} is. Give each shard once.`;
    const left = cases.length - checked.length;
    return left > 0 ? `It stopped with ${counted(left, "case")} not asked. Run it without --bail.` : undefined;
  }

  let count = 0;
  for (const file of files) {
    let saved: SavedShard;
    try {
      saved = readShard(file);
    } catch (error) {
      fail(file, messageOf(error));
      continue;
    }
    const fault = await whyUnfit(saved);
    if (fault) fail(file, fault);
    else shards.set(saved.shard.index, { ...saved, file });
    if (!fault) count = saved.shard.count;
    named.add(saved.shard.index);
  }
  for (let index = 1; index <= count; index++) {
    const message = `It is missing. Run check with --shard ${index}/${count} --out FILE, and merge that file too.`;
    if (!named.has(index)) fail(`shard ${index}/${count}`, message);
  }
  return { shards, faults };
}

/** As in the gate, it is measured once every case passes. */
async function checkFloor(oracle: Oracle, suite: Suite, options: CoverageOptions): Promise<CaseResult[]> {
  if (!suite.config.coverage) return [];
  const { measureCoverage } = await import("../coverage.js");
  const diff = whyBelowFloor(await measureCoverage(oracle, suite, { ...options, build: false }), suite.config.coverage);
  const message = "The cases run too little of your code.";
  return diff ? [{ file: CONFIG_FILE, failure: { kind: "below-floor", message, diff } }] : [];
}

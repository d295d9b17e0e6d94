import { MAX_SHARDS, type CheckReport, type Shard } from "../../contract/check.js";
import { refusal } from "../../contract/errors.js";
import type { Oracle } from "../../contract/oracle.js";
import { reportOf, type Findings } from "../check-report.js";
import type { Suite, SuiteCase } from "../load.js";
import { casesOfShard, isShard, writeShard } from "./file.js";
import { identifyCandidate, identifyCases, identifyRelease } from "./identity.js";

interface ShardOptions {
  shard: Shard & { out?: string };
  filter?: string;
  candidateOf?: unknown;
  details?: boolean;
}

/** `ask` checks some cases. Those that are saved need all that any kind of merged report shows. */
export async function checkShard(
  oracle: Oracle,
  suite: Suite,
  { shard: { out, ...shard }, filter, candidateOf, details }: ShardOptions,
  ask: (cases: SuiteCase[], isSaved: boolean) => Promise<Findings>,
): Promise<CheckReport> {
  if (!isShard(shard)) throw refusal(`A shard is I/N, with I from 1 to N, and N at most ${MAX_SHARDS}. Give another.`);
  if (filter !== undefined || candidateOf !== undefined)
    throw refusal("A shard is a part of the whole suite, on its own candidate. Leave out the filter.");
  const cases = casesOfShard(suite.cases, shard);
  const identity = out !== undefined && {
    release: identifyRelease(),
    cases: await identifyCases(suite, cases),
    ...(await identifyCandidate(oracle, suite)),
  };
  const findings = await ask(cases, out !== undefined);
  if (identity) writeShard(out, { shard, identity, checked: findings.checked, bootUses: findings.bootUses });
  const checked = details ? findings.checked : findings.checked.map(({ details, ...result }) => result);
  return { ...reportOf(suite, { ...findings, checked, isWhole: false, partial: true }), shard };
}

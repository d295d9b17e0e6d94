import { runBareInBochs } from "../bochs.js";
import { Random } from "../random.js";
import { batchOf } from "./batch.js";
import { excuseBochs } from "./bochs-errata.js";
import { differencesOf, recordAt } from "./differences.js";
import { ENGINES, runInEngine } from "./engines.js";
import { AT, FIELD } from "./layout.js";

export const SEED = 286;
const BATCHES = 6;
export const CASES_EACH = 50;
const MAX_SHOWN = 10;

interface Tally {
  cases: number;
  vectors: Set<number>;
  differing: string[];
}

/** Runs generated cases of protected mode in each of our engines, and in Bochs. */
export async function compareProtection(): Promise<boolean> {
  const tallies = new Map<string, Tally>();
  for (let seed = SEED; seed < SEED + BATCHES; seed++) {
    const batch = await batchOf(new Random(seed), CASES_EACH);
    const theirs = await runBareInBochs(batch.memory, AT.MONITOR, { address: AT.CASES, length: batch.records.length });
    for (const [index, item] of batch.cases.entries()) {
      if (!item) continue;
      const tally = tallies.get(item.topic) ?? { cases: 0, vectors: new Set(), differing: [] };
      tallies.set(item.topic, tally);
      tally.cases++;
      tally.vectors.add(recordAt(theirs, index)[FIELD.VECTOR]!);
    }
    let first: Buffer | undefined;
    for (const [name, options] of Object.entries(ENGINES)) {
      const ours = runInEngine(batch, options);
      // The first engine answers to Bochs, and the others to the first, in every bit.
      const found = first ? differencesOf(batch, ours, first) : differencesOf(batch, ours, theirs, excuseBochs);
      for (const { item, text } of found) tallies.get(item.topic)?.differing.push(`${name}, seed ${seed}, ${text}`);
      first ??= ours;
    }
  }
  for (const [topic, { cases, vectors, differing }] of tallies) {
    const endings = [...vectors].sort((a, b) => a - b).join(", ");
    const counts = `${cases} cases, of which ${differing.length} differ; they end in the exceptions ${endings}`;
    console.log(`${differing.length > 0 ? "DIFFERS" : "agrees "} with Bochs on ${topic}: ${counts}`);
    for (const difference of differing.slice(0, MAX_SHOWN)) console.log(`  ${difference}`);
  }
  return [...tallies.values()].every(({ differing }) => differing.length === 0);
}

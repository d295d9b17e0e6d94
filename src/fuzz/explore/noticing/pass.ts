import pMap from "p-map";
import type { Feature } from "../../core/cover.js";
import type { Explorable } from "../../core/explorable.js";
import type { Ground } from "../../core/exploration.js";
import { Random } from "../../core/random.js";
import type { Case } from "../../core/target.js";
import { chunks } from "../../core/turns.js";
import type { Reference } from "../../targets/reference.js";
import { noticingOf, type CodeMap } from "../code-map.js";
import type { Probe } from "../probes.js";
import { breedNoticing } from "./breed.js";
import { Witness, type Question } from "./witness.js";

/** For each way: how many cases of each kind are asked, how many batches are bred, and how many finds are written. */
const TRIES = { added: 2, kept: 4, spare: 3, batches: 6, finds: 2 };
const ROUND_WAYS = 64;

export interface NoticingSettings {
  seed: number;
  jobs: number;
  /** The most ways to look at. */
  ways: number;
  isOver(): boolean;
  onProgress?(done: number, total: number): void;
}

export interface MeasuredQuestion extends Question {
  features: readonly Feature[];
}

interface Origin {
  case: Case;
  target: Explorable<Case>;
  confirm: Ground<Case, Probe>["confirm"];
}

/** A case that goes some ways. One of the suite's has no probe. */
interface Holder {
  witness: Witness;
  probe?: Probe;
}

/** The cases that go one way: those that the suite has or gets anyway, probes that it can do without, and new ones. */
type Holders = Record<"kept" | "spare" | "added", Holder[]>;

/**
 * A case may run a branch and print nothing that depends on it. This forces each way that the cases go the other way, in
 * the reference's memory. Where no answer changes, it looks for a probe whose answer does.
 */
export class Noticing {
  /** How many probes it has written. */
  written = 0;
  readonly #origins = new Map<Probe, Origin>();
  readonly #holders = new Map<number, Holders>();
  readonly #cases = new Map<Explorable<Case>, Case[]>();

  constructor(
    private readonly reference: Reference,
    private readonly code: CodeMap,
    private readonly settings: NoticingSettings,
  ) {}

  /** Gives the same ground, and remembers which case each of its probes was made of. */
  watch(ground: Ground<Case, Probe>, target: Explorable<Case>): Ground<Case, Probe> {
    const confirm: Origin["confirm"] = async (measured) => {
      const probe = await ground.confirm(measured);
      if (probe) this.#origins.set(probe, { case: measured.case, target, confirm });
      return probe;
    };
    return { ...ground, confirm };
  }

  /** Gives the probes and some more. Each has a further feature for each way that it is the one to notice. */
  async run(suite: MeasuredQuestion[], probes: Probe[], picked: ReadonlySet<Probe>): Promise<Probe[]> {
    const { jobs, isOver, onProgress } = this.settings;
    if (this.settings.ways === 0 || isOver()) return probes;
    for (const question of suite) this.#add("kept", { witness: this.#witnessOf(question) }, question.features);
    for (const probe of probes) {
      this.#add(picked.has(probe) ? "kept" : "spare", { witness: this.#witnessOf(probe), probe }, probe.features);
      const { target, case: testCase } = this.#origins.get(probe)!;
      if (!this.#cases.get(target)?.push(testCase)) this.#cases.set(target, [testCase]);
    }
    // A way that many cases go is likely to be noticed by one of them.
    const count = ({ kept }: Holders): number => kept.length;
    const rarestFirst = [...this.#holders].sort(([a, ofA], [b, ofB]) => count(ofA) - count(ofB) || a - b);
    const ways = rarestFirst.slice(0, this.settings.ways).map(([way]) => way);

    const noticed = new Map<Probe, Feature[]>(probes.map((probe) => [probe, []]));
    // What a round finds is used from the next one on, so the probes do not depend on how many jobs there are.
    for (const [index, round] of chunks(ways, ROUND_WAYS).entries()) {
      if (isOver()) break;
      onProgress?.(index * ROUND_WAYS, ways.length);
      const found = await pMap(round, (way) => this.#findHolder(way), { concurrency: jobs });
      const fresh: Holder[] = [];
      for (const [at, way] of round.entries()) {
        let holder = found[at];
        if (!holder?.probe) continue;
        // Neighbouring ways often give alike probes.
        if (!noticed.has(holder.probe)) holder = (await this.#firstNoticing(fresh, way)) ?? holder;
        const probe = holder.probe!;
        if (!noticed.has(probe)) {
          fresh.push(holder);
          this.#add("added", holder, probe.features);
        }
        noticed.set(probe, [...(noticed.get(probe) ?? []), noticingOf(way)]);
      }
      this.written += fresh.length;
    }
    return [...noticed].map(([probe, more]) => ({ ...probe, features: [...probe.features, ...more] }));
  }

  async #findHolder(way: number): Promise<Holder | undefined> {
    const { added, kept, spare } = this.#holders.get(way)!;
    const random = new Random(this.settings.seed, way, "noticing");
    const sample = [...spread(kept, TRIES.kept), ...added.slice(-TRIES.added)];
    const known = await this.#firstNoticing(sample, way);
    if (known) return known;
    const other =
      (await this.#firstNoticing(spread(spare, TRIES.spare), way)) ??
      (await this.#breed([...kept, ...spare], way, random));
    if (!other) return undefined;
    // The suite gets no case for what one of its own notices.
    const rest = kept.filter((holder) => !holder.probe && !sample.includes(holder));
    return (await this.#firstNoticing(rest, way)) ?? (this.settings.isOver() ? undefined : other);
  }

  async #firstNoticing(holders: Holder[], way: number): Promise<Holder | undefined> {
    for (const holder of holders) if (!this.settings.isOver() && (await holder.witness.notices(way))) return holder;
    return undefined;
  }

  async #breed(holders: Holder[], way: number, random: Random): Promise<Holder | undefined> {
    const { isOver } = this.settings;
    const parents = holders.filter(({ probe }) => probe && this.#origins.get(probe)!.target.changesWith);
    let finds = 0;
    for (let batch = 0; batch < TRIES.batches && finds < TRIES.finds && parents.length > 0 && !isOver(); batch++) {
      const parent = random.pick(parents);
      const { target, confirm, case: testCase } = this.#origins.get(parent.probe!)!;
      const forced = await parent.witness.jumpAgainst(way);
      const found =
        forced && (await breedNoticing(target, [testCase, this.#cases.get(target)!], forced, random, isOver));
      if (!found || isOver()) continue;
      finds++;
      const probe = await confirm({ case: found, features: [] });
      const holder = probe && { probe, witness: this.#witnessOf(probe) };
      if (await holder?.witness.notices(way)) return holder;
    }
    return undefined;
  }

  #add(kind: keyof Holders, holder: Holder, features: readonly Feature[]): void {
    for (const way of features.filter((feature) => this.code.isWay(feature))) {
      if (!this.#holders.has(way)) this.#holders.set(way, { kept: [], spare: [], added: [] });
      this.#holders.get(way)![kind].push(holder);
    }
  }

  #witnessOf(question: Question): Witness {
    return new Witness(this.reference, this.code, question);
  }
}

/** At most so many items, from all over the list. */
function spread<Item>(items: Item[], most: number): Item[] {
  const length = Math.min(most, items.length);
  return Array.from({ length }, (_, at) => items[Math.floor((at * items.length) / length)]!);
}

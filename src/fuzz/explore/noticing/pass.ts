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
import { findNoticing, mutantsOf } from "./breed.js";
import { Samples } from "./samples.js";
import { Witness, type Question } from "./witness.js";

/** For each way: how many cases of each kind are asked, and how many finds may turn out not to notice it. */
const TRIES = { added: 2, kept: 4, spare: 2, searched: 64, misses: 2 };
/** Each pass asks one more batch about every way that is still unnoticed, so that no hopeless one takes another's time. */
const PASSES = 10;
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
  readonly #searched: Samples<Origin>;
  readonly #misses = new Map<number, number>();

  constructor(
    private readonly reference: Reference,
    private readonly code: CodeMap,
    private readonly settings: NoticingSettings,
  ) {
    this.#searched = new Samples(settings.seed, TRIES.searched);
  }

  /** Gives the same ground, and remembers which case each of its probes was made of, and some cases of its search. */
  watch(ground: Ground<Case, Probe>, target: Explorable<Case>): Ground<Case, Probe> {
    const confirm: Origin["confirm"] = async (measured) => {
      const probe = await ground.confirm(measured);
      if (probe) this.#origins.set(probe, { case: measured.case, target, confirm });
      return probe;
    };
    if (this.settings.ways === 0 || !target.changesWith) return { ...ground, confirm };
    return {
      ...ground,
      confirm,
      onSearched: ({ case: testCase, features }) =>
        this.#searched.add({ case: testCase, target, confirm }, this.#waysOf(features)),
    };
  }

  /** Gives the probes and some more. Each has a further feature for each way that it is the one to notice. */
  async run(suite: MeasuredQuestion[], probes: Probe[], picked: ReadonlySet<Probe>): Promise<Probe[]> {
    const { isOver, onProgress } = this.settings;
    if (this.settings.ways === 0 || isOver()) return probes;
    for (const question of suite) this.#add("kept", { witness: this.#witnessOf(question) }, question.features);
    for (const probe of probes) {
      this.#add(picked.has(probe) ? "kept" : "spare", { witness: this.#witnessOf(probe), probe }, probe.features);
      const { target, case: testCase } = this.#origins.get(probe)!;
      if (!this.#cases.get(target)?.push(testCase)) this.#cases.set(target, [testCase]);
    }
    // A way that many cases go is likely to be noticed by one of them. Nothing is gained where no other case can be tried.
    const count = ({ kept }: Holders): number => kept.length;
    const isHopeful = ([way, holders]: [number, Holders]): boolean =>
      this.#searched.of(way).length > 0 || (holders.spare.length > 0 && count(holders) <= TRIES.kept);
    const rarestFirst = [...this.#holders]
      .filter(isHopeful)
      .sort(([a, ofA], [b, ofB]) => count(ofA) - count(ofB) || a - b);
    const ways = rarestFirst.slice(0, this.settings.ways).map(([way]) => way);

    const noticed = new Map<Probe, Feature[]>(probes.map((probe) => [probe, []]));
    const open = new Set(ways);
    for (let pass = 0; pass < PASSES; pass++) {
      // What a round finds is used from the next one on, so the probes do not depend on how many jobs there are.
      for (const round of chunks([...open], ROUND_WAYS)) {
        if (isOver()) break;
        onProgress?.(ways.length - open.size, ways.length);
        for (const way of await this.#runRound(round, pass, noticed)) open.delete(way);
      }
    }
    return [...noticed].map(([probe, more]) => ({ ...probe, features: [...probe.features, ...more] }));
  }

  /** Gives the ways that are now noticed, and adds each to the features of its probe. */
  async #runRound(ways: number[], pass: number, noticed: Map<Probe, Feature[]>): Promise<number[]> {
    const found = await pMap(ways, (way) => this.#findHolder(way, pass), { concurrency: this.settings.jobs });
    const fresh: Holder[] = [];
    for (const [at, way] of ways.entries()) {
      let holder = found[at];
      if (!holder?.probe) continue;
      // Neighbouring ways often give alike probes.
      if (!noticed.has(holder.probe)) {
        const goingThere = fresh.filter(({ probe }) => probe!.features.includes(way));
        holder = (await this.#firstNoticing(goingThere, way)) ?? holder;
      }
      const probe = holder.probe!;
      if (!noticed.has(probe)) {
        fresh.push(holder);
        this.#add("added", holder, probe.features);
      }
      noticed.set(probe, [...(noticed.get(probe) ?? []), noticingOf(way)]);
    }
    this.written += fresh.length;
    return ways.filter((_, at) => found[at]);
  }

  async #findHolder(way: number, pass: number): Promise<Holder | undefined> {
    const { added, kept, spare } = this.#holders.get(way)!;
    const sample = spread(kept, TRIES.kept);
    const known = pass === 0 && (await this.#firstNoticing([...sample, ...added.slice(-TRIES.added)], way));
    if (known) return known;
    const other =
      (await this.#firstNoticing(pass === 0 ? spread(spare, TRIES.spare) : [], way)) ?? (await this.#search(way, pass));
    if (!other) return undefined;
    // The suite gets no case for what one of its own notices.
    const rest = kept.filter((holder) => !holder.probe && !sample.includes(holder));
    return (await this.#firstNoticing(rest, way)) ?? (this.settings.isOver() ? undefined : other);
  }

  async #firstNoticing(holders: Holder[], way: number): Promise<Holder | undefined> {
    for (const holder of holders) if (!this.settings.isOver() && (await holder.witness.notices(way))) return holder;
    return undefined;
  }

  /** Makes a probe of one of a batch of cases, if any of them notices the way. */
  async #search(way: number, pass: number): Promise<Holder | undefined> {
    const { isOver } = this.settings;
    const misses = this.#misses.get(way) ?? 0;
    const batch = misses < TRIES.misses && this.#batchFor(way, pass);
    if (!batch) return undefined;
    const { target, confirm } = batch.origin;
    const found = await findNoticing(target, batch.cases, (marks) => this.code.jumpsAgainst(marks)(way), isOver);
    if (!found || isOver()) return undefined;
    const probe = await confirm({ case: found, features: [] });
    const holder = probe && { probe, witness: this.#witnessOf(probe) };
    if (await holder?.witness.notices(way)) return holder;
    this.#misses.set(way, misses + 1);
    return undefined;
  }

  /** Cases of the search that go the way come first, since they are long and varied. Then come mutants of a probe. */
  #batchFor(way: number, pass: number): { origin: Origin; cases: Case[] } | undefined {
    const searched = this.#searched.of(way);
    const some = searched[0] && chunks(searched, searched[0].target.batchSize)[pass];
    if (some) {
      const origin = some[0]!;
      return { origin, cases: some.flatMap((one) => (one.target === origin.target ? one.case : [])) };
    }
    const { kept, spare } = this.#holders.get(way)!;
    const parents = [...kept, ...spare]
      .flatMap(({ probe }) => (probe ? this.#origins.get(probe)! : []))
      .filter(({ target }) => target.changesWith);
    if (parents.length === 0) return undefined;
    const random = new Random(this.settings.seed, way, `noticing ${pass}`);
    const origin = random.pick(parents);
    return { origin, cases: mutantsOf(origin.target, origin.case, this.#cases.get(origin.target)!, random) };
  }

  #add(kind: keyof Holders, holder: Holder, features: readonly Feature[]): void {
    for (const way of this.#waysOf(features)) {
      if (!this.#holders.has(way)) this.#holders.set(way, { kept: [], spare: [], added: [] });
      this.#holders.get(way)![kind].push(holder);
    }
  }

  #waysOf(features: readonly Feature[]): number[] {
    return features.filter((feature) => this.code.isWay(feature));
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

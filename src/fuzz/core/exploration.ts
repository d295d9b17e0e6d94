import pMap from "p-map";
import { Corpus } from "./corpus.js";
import type { Covering, Feature } from "./cover.js";
import { isolate, type Measured } from "./isolate.js";
import type { Breeder, Case, Reducer } from "./target.js";
import { Turns, batchesOf, roundSize, type Pace } from "./turns.js";

/** A target, as an exploration needs it. A `Probe` is a case as it is written, with what that very text reaches. */
export interface Ground<C extends Case, Probe extends Covering> extends Pace {
  target: Required<Breeder<C>> & Reducer<C> & { batchSize: number };
  /** Cases to run before any are generated, and to breed from. */
  seeds: C[];
  measure(cases: C[]): Promise<(Feature[] | undefined)[]>;
  /** Gets each case of the search, in an order that does not depend on the jobs. */
  onSearched?(measured: Measured<C>): void;
  /** Gives nothing for a case that is not fit for a suite. */
  confirm(measured: Measured<C>): Promise<Probe | undefined>;
}

export interface ExplorationSettings {
  seed: number;
  cases: number;
  jobs: number;
  /** What needs no new probe, though it may still lead the search on. */
  isSettled(feature: Feature): boolean;
  isOver(): boolean;
  onProgress?(): void;
}

/** A case, and the features for which it is to give probes. No other case is asked for those meanwhile. */
interface Lead<C extends Case> extends Measured<C> {
  claims: Feature[];
}

interface Lane<C extends Case, Probe extends Covering> extends Ground<C, Probe> {
  corpus: Corpus<C>;
  /** What its cases have reached in this run. */
  seen: Set<Feature>;
  leads: Lead<C>[];
  made: number;
}

interface Yield<C extends Case, Probe> {
  isolated: { short: Measured<C>; claims: Feature[]; probe?: Probe }[];
  rest: Lead<C>;
  runs: number;
}

/** Only the generator brings new set-ups, and it has many. */
const MUTATED_PERCENT = 55;
/** A feature is given up once so many cases have reached it whose probes were unfit, or did not reach it. */
const MAX_FAILURES = 3;
/** A case that reaches much gives its probes over several rounds, which keeps rounds short and all jobs busy. */
const PER_ROUND = { leads: 16, probesOfLead: 3 };
/** About what it takes to assemble and confirm a probe. */
const CONFIRMING_MS = 40;

/**
 * Breeds cases, and cuts each that reaches something new down to probes at once, so that it can stop at any time. All that
 * is learnt takes effect between rounds, so the probes do not depend on how many jobs there are.
 */
export class Exploration<C extends Case, Probe extends Covering> {
  /** Every probe that was fit. Later ones make many earlier ones needless. */
  readonly probes: Probe[] = [];
  /** What those reach. */
  readonly covered = new Set<Feature>();
  cases = 0;
  unfit = 0;
  readonly #claimed = new Set<Feature>();
  readonly #failures = new Map<Feature, number>();
  readonly #lanes: Lane<C, Probe>[];

  constructor(
    grounds: Ground<C, Probe>[],
    private readonly settings: ExplorationSettings,
  ) {
    this.#lanes = grounds.map((ground) => {
      const corpus = new Corpus(ground.target, MUTATED_PERCENT);
      return { ...ground, seeds: [...ground.seeds], corpus, seen: new Set(), leads: [], made: 0 };
    });
  }

  /** Gives whether it came to the end of its cases. */
  async run(): Promise<boolean> {
    const { cases, isOver } = this.settings;
    const turns = new Turns(this.#lanes);
    while (!isOver()) {
      const busy = this.#lanes.filter(({ leads }) => this.cases < cases || leads.length > 0);
      if (busy.length === 0) return true;
      const lane = turns.next(busy);
      const mayBreed = this.cases < cases && lane.leads.length < PER_ROUND.leads;
      turns.charge(lane, (mayBreed ? await this.#search(lane) : 0) + (await this.#follow(lane)));
    }
    return false;
  }

  /** Runs a round of new cases. Gives how many. */
  async #search(lane: Lane<C, Probe>): Promise<number> {
    const { seed, cases, jobs, isOver, onProgress } = this.settings;
    const round = Array.from({ length: Math.min(cases - this.cases, roundSize(lane, lane.made)) }, () => {
      const number = lane.made++;
      const given = number % 2 === 1 ? lane.seeds.shift() : undefined;
      return given ? { case: given, seed, number } : lane.corpus.breed(seed, number);
    });
    const measure = async (batch: typeof round): Promise<(Feature[] | undefined)[]> => {
      if (isOver()) return batch.map(() => undefined);
      const results = await lane.measure(batch.map((bred) => bred.case));
      this.cases += batch.length;
      onProgress?.();
      return results;
    };
    const results = (await pMap(batchesOf(round, lane.target.batchSize, jobs), measure, { concurrency: jobs })).flat();
    for (const [index, bred] of round.entries()) {
      const features = results[index] ?? [];
      lane.onSearched?.({ case: bred.case, features });
      const { size } = lane.seen;
      for (const feature of features) lane.seen.add(feature);
      if (lane.seen.size > size) lane.corpus.kept.push(bred);
      const claims = features.filter((feature) => this.#isWanted(feature) && !this.#claimed.has(feature));
      for (const feature of claims) this.#claimed.add(feature);
      if (claims.length > 0) lane.leads.push({ case: bred.case, features, claims });
    }
    return round.length;
  }

  /** Makes probes of the first leads. Gives what that took, as a number of cases. */
  async #follow(lane: Lane<C, Probe>): Promise<number> {
    const { seed, jobs } = this.settings;
    const leads = lane.leads.splice(0, PER_ROUND.leads);
    let cost = 0;
    for (const { isolated, rest, runs } of await pMap(leads, (one) => this.#probe(lane, one), { concurrency: jobs })) {
      cost += runs + (isolated.length * CONFIRMING_MS) / lane.caseMs;
      if (rest.claims.length > 0) lane.leads.push(rest);
      for (const { short, claims, probe } of isolated) {
        lane.corpus.kept.push({ case: short.case, seed, number: lane.made });
        if (probe) this.probes.push(probe);
        else this.unfit++;
        for (const feature of probe?.features ?? []) this.covered.add(feature);
        for (const feature of claims.filter((one) => !this.covered.has(one))) {
          this.#claimed.delete(feature);
          this.#failures.set(feature, (this.#failures.get(feature) ?? 0) + 1);
        }
      }
    }
    return cost;
  }

  async #probe(lane: Lane<C, Probe>, lead: Lead<C>): Promise<Yield<C, Probe>> {
    const { isOver, onProgress } = this.settings;
    const isolated: Yield<C, Probe>["isolated"] = [];
    const wanted = new Set(lead.claims.filter((feature) => this.#isWanted(feature)));
    let runs = 0;
    const measure = async (testCase: C): Promise<Feature[] | undefined> =>
      isOver() ? undefined : (runs++, (await lane.measure([testCase]))[0]);
    while (wanted.size > 0 && isolated.length < PER_ROUND.probesOfLead) {
      // What comes late needs the most steps before it, whose own features it brings along.
      const short = await isolate(lead, [...wanted].at(-1)!, wanted, lane.target, measure);
      if (isOver()) break;
      const probe = await lane.confirm(short);
      isolated.push({ short, probe, claims: short.features.filter((feature) => wanted.delete(feature)) });
      for (const feature of probe?.features ?? []) wanted.delete(feature);
      onProgress?.();
    }
    return { isolated, runs, rest: { ...lead, claims: [...wanted] } };
  }

  #isWanted(feature: Feature): boolean {
    if (this.covered.has(feature) || this.settings.isSettled(feature)) return false;
    return (this.#failures.get(feature) ?? 0) < MAX_FAILURES;
  }
}

/** How a target shares a run with others. */
export interface Pace {
  /** Its part of the time, against the others'. */
  share: number;
  /** About how long one side takes over one case. It is stated and not measured, so that a seed repeats. */
  caseMs: number;
}

/** Early rounds are small, because each changes what is generated next. Later ones keep many workers busy. */
const ROUND = { first: 8, largest: 128, longestMs: 300 };

/** Gives each of several targets its share of the time, a round at a time. */
export class Turns<Lane extends Pace> {
  readonly #spentMs: Map<Lane, number>;

  constructor(lanes: Lane[]) {
    this.#spentMs = new Map(lanes.map((lane) => [lane, 0]));
  }

  /** Gives the lane that is furthest behind its share. */
  next(among: Lane[] = [...this.#spentMs.keys()]): Lane {
    const used = (lane: Lane): number => this.#spentMs.get(lane)! / lane.share;
    return among.reduce((least, lane) => (used(lane) < used(least) ? lane : least));
  }

  charge(lane: Lane, cases: number): void {
    this.#spentMs.set(lane, this.#spentMs.get(lane)! + cases * lane.caseMs);
  }
}

/** How many cases the next round of a target has, once it has had `made`. */
export function roundSize({ caseMs }: Pace, made: number): number {
  return Math.max(ROUND.first, Math.min(made >> 1, ROUND.largest, Math.floor(ROUND.longestMs / caseMs)));
}

/** Divides a round into batches, so that each job has one. */
export function batchesOf<Item>(round: Item[], batchSize: number, jobs: number): Item[][] {
  return chunks(round, Math.max(1, Math.min(batchSize, Math.ceil(round.length / jobs))));
}

export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

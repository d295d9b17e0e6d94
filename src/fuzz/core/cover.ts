/** Something that a case reaches: a number for code, or the name of an outcome. */
export type Feature = number | string;

export interface Covering {
  features: readonly Feature[];
  /** What it costs to have it, against the others. */
  cost: number;
}

/** Picks few and cheap items that have all the features of the given ones, but for those that are `known`. */
export function cover<Item extends Covering>(items: readonly Item[], known: ReadonlySet<Feature> = new Set()): Item[] {
  const holders = new Map<Feature, number>();
  const wanted = new Map(items.map((item) => [item, item.features.filter((feature) => !known.has(feature))]));
  const left = new Map(wanted);
  const worthOf = (item: Item): number => left.get(item)!.length / item.cost;
  const picked: Item[] = [];
  // An item's worth only falls, so the best is found once the first in the queue has kept its own.
  const queue = items.toSorted((a, b) => worthOf(b) - worthOf(a));
  for (let item; (item = queue.shift());) {
    const fresh = left.get(item)!.filter((feature) => !holders.has(feature));
    if (fresh.length === 0) continue;
    left.set(item, fresh);
    const worth = worthOf(item);
    const place = queue.findIndex((other) => worthOf(other) <= worth);
    if (place !== 0 && queue.length > 0) {
      queue.splice(place < 0 ? queue.length : place, 0, item);
      continue;
    }
    picked.push(item);
    for (const feature of wanted.get(item)!) holders.set(feature, (holders.get(feature) ?? 0) + 1);
  }
  // Later picks may have made an earlier one needless.
  const kept = new Set(picked);
  for (const item of picked) {
    const features = wanted.get(item)!;
    if (features.some((feature) => holders.get(feature) === 1)) continue;
    for (const feature of features) holders.set(feature, holders.get(feature)! - 1);
    kept.delete(item);
  }
  return items.filter((item) => kept.has(item));
}

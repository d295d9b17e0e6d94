import { expect, test } from "vitest";
import { Lane, runCampaign } from "../../../src/fuzz/core/campaign.js";
import type { Recipe } from "../../../src/fuzz/core/corpus.js";
import { cover, type Feature } from "../../../src/fuzz/core/cover.js";
import { Exploration, type ExplorationSettings, type Ground } from "../../../src/fuzz/core/exploration.js";
import { Random } from "../../../src/fuzz/core/random.js";
import { Triage } from "../../../src/fuzz/core/triage.js";
import { WORDS, toyTarget, withoutOrphans, type ToyCase } from "./toy.js";

/** The generator knows none of these, and each is reached only after those before it. */
const HIDDEN = ["a", "b", "c", "d"];

function featuresOf({ steps }: ToyCase): string[] {
  let depth = 0;
  const reached = steps.flatMap((word) =>
    word === HIDDEN[depth] ? `depth ${++depth}` : WORDS.includes(word) ? word : [],
  );
  return [...new Set(reached)];
}

function mutate({ steps }: ToyCase, _other: ToyCase, random: Random): ToyCase {
  return { steps: steps.toSpliced(random.below(steps.length + 1), 0, random.pick(HIDDEN)) };
}

type ToyProbe = { text: string; features: Feature[]; cost: number };

async function explore(settings: Partial<ExplorationSettings> = {}, changes: Partial<Ground<ToyCase, ToyProbe>> = {}) {
  const delays = new Random(settings.jobs ?? 0, 0);
  const ground: Ground<ToyCase, ToyProbe> = {
    ...{ share: 1, caseMs: 1, seeds: [] },
    target: { ...toyTarget([]), mutate, withoutOrphans },
    async measure(cases) {
      for (let left = delays.below(20); left > 0; left--) await Promise.resolve();
      return cases.map(featuresOf);
    },
    confirm: async ({ case: { steps }, features }) => ({ text: steps.join(" "), features, cost: steps.length }),
    ...changes,
  };
  const defaults = { seed: 1, cases: 2000, jobs: 2, isSettled: () => false, isOver: () => false };
  const exploration = new Exploration([ground], { ...defaults, ...settings });
  const isWhole = await exploration.run();
  return { exploration, isWhole, texts: cover(exploration.probes).map(({ text }) => text) };
}

test("mutation reaches what the generator cannot, and each probe has only the steps that it needs", async () => {
  const { texts, exploration } = await explore();
  const alone = WORDS.filter((word) => word.toLowerCase() !== "open");
  expect(texts.toSorted()).toEqual([...alone, "open OPEN", "a b c d"].sort());
  expect(exploration.cases).toBe(2000);
});

test("the probes do not depend on the number of jobs", async () => {
  const [one, many] = [await explore({ jobs: 1 }), await explore({ jobs: 7 })];
  expect(many.exploration.probes).toEqual(one.exploration.probes);
});

test("what is settled gets no probe, and still leads the search on", async () => {
  const { exploration } = await explore({ isSettled: (feature) => feature !== "depth 4" });
  expect(exploration.probes.map(({ text }) => text)).toEqual(["a b c d"]);
});

test("a seed is run, and bred from", async () => {
  const { texts } = await explore({ cases: 8 }, { seeds: [{ steps: HIDDEN }] });
  expect(texts).toContain("a b c d");
});

test("a feature whose probes are unfit is tried three times, and then given up", async () => {
  const { exploration } = await explore(
    { isSettled: (feature) => feature !== "time" },
    { confirm: async () => undefined },
  );
  expect([exploration.probes, exploration.unfit]).toEqual([[], 3]);
});

test("a run that is stopped has the probes that it has made so far", async () => {
  let left = 10;
  const { texts, isWhole } = await explore({ onProgress: () => left--, isOver: () => left <= 0 });
  expect([isWhole, texts.length > 0]).toEqual([false, true]);
});

test("a cover has every feature that is not known, and no item that it could do without", () => {
  for (let round = 0; round < 50; round++) {
    const random = new Random(1, round);
    const items = Array.from({ length: 30 }, () => ({
      features: [...new Set(Array.from({ length: random.below(8) }, () => random.below(40)))],
      cost: random.between(1, 9),
    }));
    const known = new Set([0, 1, 2]);
    const reachOf = (some: typeof items) => new Set([...known, ...some.flatMap(({ features }) => features)]);
    const picked = cover(items, known);
    expect(reachOf(picked)).toEqual(reachOf(items));
    for (const at of picked.keys()) expect(reachOf(picked.toSpliced(at, 1)).size).toBeLessThan(reachOf(items).size);
  }
});

test("a cover takes two cheap items before one that costs more than both", () => {
  const items = [[1, 2], [1], [2]].map((features) => ({ features, cost: features.length ** 2 }));
  expect(cover(items)).toEqual(items.slice(1));
});

test("a guided campaign finds a fault that only mutation reaches, and a later one finds it at once in the corpus", async () => {
  async function campaign(seed: number, cases: number, recipes?: Recipe[]) {
    const target = { ...toyTarget([{ word: "d", after: ["a", "b", "c"] }]), mutate };
    const lane = new Lane(target, new Triage(target), { share: 1, caseMs: 1 }, recipes);
    const seen = new Set<string>();
    const isNew = (run: { case: unknown }) => {
      const { size } = seen;
      for (const feature of featuresOf(run.case as ToyCase)) seen.add(feature);
      return seen.size > size;
    };
    await runCampaign([lane], { seed, cases, jobs: 2, isNew, isOver: () => false, onProgress: () => {} });
    return { findings: lane.triage.count, recipes: JSON.parse(JSON.stringify(lane.recipes())) as Recipe[] };
  }
  const first = await campaign(1, 3000);
  expect([first.findings, (await campaign(2, 30)).findings]).toEqual([1, 0]);
  expect((await campaign(2, 30, first.recipes)).findings).toBe(1);
  // A short run loses nothing that it has not come to.
  expect((await campaign(4, 30, (await campaign(3, 2, first.recipes)).recipes)).findings).toBe(1);
});

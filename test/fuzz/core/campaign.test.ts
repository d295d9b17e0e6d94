import { expect, test } from "vitest";
import { Lane, runCampaign, type CampaignSettings } from "../../../src/fuzz/core/campaign.js";
import { Causes } from "../../../src/fuzz/core/causes.js";
import { Triage, type TriageOptions } from "../../../src/fuzz/core/triage.js";
import { toyTarget, type ToyBug, type ToyCase, type ToySignature } from "./toy.js";

async function campaign(bugs: ToyBug[], given: Partial<CampaignSettings> & TriageOptions<ToySignature> = {}) {
  const ran: ToyCase[] = [];
  const target = toyTarget(bugs, ran);
  const triage = new Triage(target, given);
  const settings = { seed: 1, cases: 40, jobs: 2, isOver: () => false, onProgress: () => {}, ...given };
  const stoppedBy = await runCampaign([new Lane(target, triage, { share: 1, caseMs: 1 })], settings);
  return { stoppedBy, triage, ran, sources: triage.findings().map(({ source }) => source) };
}

test("each bug is one finding, with the steps that it needs, whatever the number of jobs", async () => {
  const bugs = [{ word: "seek", after: ["lock"] }, { word: "OPEN" }];
  const { sources, stoppedBy } = await campaign(bugs);
  expect([sources.toSorted(), stoppedBy]).toEqual([["lock seek", "open OPEN"], "cases"]);
  expect((await campaign(bugs, { jobs: 7 })).sources).toEqual(sources);
});

test("symptoms beyond a family's limit are put down to its last finding", async () => {
  const findings = (await campaign([{ word: "read" }, { word: "readdir" }, { word: "readlink" }])).triage.findings();
  expect(findings.map(({ alsoIn }) => alsoIn.length)).toEqual([0, 1]);
  expect(findings.flatMap(({ name, alsoIn }) => [name, ...alsoIn]).sort()).toEqual(["read", "readdir", "readlink"]);
});

test("a difference that needs a step which is already wrong is put down to that", async () => {
  const { triage } = await campaign([{ word: "lock" }, { word: "sync", after: ["lock"] }]);
  expect(triage.findings()).toMatchObject([{ source: "lock", alsoIn: ["sync"] }]);
});

test("a known signature hides its own finding, and no other with that symptom", async () => {
  const known: ToySignature[] = [{ symptoms: [{ word: "seek" }], after: ["lock"] }];
  expect((await campaign([{ word: "seek", after: ["lock"] }, { word: "stat" }], { known })).sources).toEqual(["stat"]);
  expect((await campaign([{ word: "seek" }], { known })).sources).toEqual(["seek"]);
  expect((await campaign([{ word: "seek", after: ["sync"] }], { known })).sources).toEqual(["sync seek"]);
});

test("accepted findings hide no other of their family, nor one that needs fewer steps", async () => {
  const accepted: ToySignature[] = ["read", "readdir", "readlink"].map((word) => ({ symptoms: [{ word }], after: [] }));
  const bugs = accepted.map(({ symptoms: [symptom] }) => symptom);
  for (const { word } of bugs) {
    const others = accepted.filter(({ symptoms }) => symptoms[0].word !== word);
    expect((await campaign(bugs, { accepted: others })).sources).toEqual([word]);
  }
  const causes = new Causes(toyTarget([]));
  const seek = (...after: string[]): ToySignature => ({ symptoms: [{ word: "seek" }], after });
  const [, , cause] = ["open", "sync", "lock"].map((word) => causes.add(seek(word), { isAllowed: true }));
  expect([causes.find(seek("lock", "stat")), causes.find(seek())]).toEqual([cause, undefined]);
});

test("a cause that needs a setup explains nothing without it", () => {
  const causes = new Causes(toyTarget([]));
  const signature = (word: string, ...setup: string[]): ToySignature => ({ symptoms: [{ word }], after: [], setup });
  const [cause] = ["read", "readdir"].map((word) => causes.add(signature(word, "floppy")));
  expect(causes.explain(signature("read", "floppy", "SHARE"))).toBe(cause);
  expect(causes.explain(signature("read", "hard disk"))).toBeUndefined();
  expect(["read", "readlink"].map((word) => causes.explain(signature(word)))).toEqual([undefined, undefined]);
});

test("an unspecified difference is dropped, and one that no probe shows is named", async () => {
  const { sources, triage } = await campaign([
    { word: "time", isUnspecified: true },
    { word: "stat", showsInNoProbe: true },
  ]);
  expect([sources, triage.unconfirmed()]).toEqual([[], [{ word: "stat" }]]);
});

test("a step at which the sides diverge is left out of later cases, but for one in twenty", async () => {
  const { ran } = await campaign([{ word: "lock", diverges: true }], { cases: 200 });
  const share = (cases: ToyCase[]): number => cases.filter(({ steps }) => steps.includes("lock")).length / cases.length;
  expect(share(ran.slice(0, 8))).toBeGreaterThan(0.5);
  expect(share(ran.slice(-100))).toBeGreaterThan(0);
  expect(share(ran.slice(-100))).toBeLessThan(0.2);
});

test("a case is run again without the step at which the sides diverged", async () => {
  const { steps } = toyTarget([]).generate(1, 0);
  const { ran } = await campaign([{ word: steps[0]!, diverges: true }], { cases: 1 });
  expect(ran[1]).toEqual({ steps: steps.slice(1) });
});

test("a run whose time is up gives its first finding, and says that it has left others", async () => {
  let isOver = false;
  const { sources, stoppedBy, triage } = await campaign([{ word: "seek" }, { word: "stat" }], {
    isOver: () => isOver,
    onProgress: () => (isOver = true),
  });
  expect([sources.length, stoppedBy, triage.hasWorkLeft]).toEqual([1, "seconds", true]);
});

test("a run that is stopped returns, and takes no difference for settled", async () => {
  const { sources, triage } = await campaign([{ word: "seek" }], { signal: AbortSignal.abort() });
  expect([sources, triage.unconfirmed(), triage.hasWorkLeft]).toEqual([[], [], true]);
});

test("targets share the time as their shares and their costs say", async () => {
  const paces = [
    { share: 1, caseMs: 10 },
    { share: 1, caseMs: 40 },
    { share: 3, caseMs: 40 },
  ];
  const ran = paces.map((): ToyCase[] => []);
  const lanes = paces.map((pace, index) => {
    const target = toyTarget([], ran[index]);
    return new Lane(target, new Triage(target), pace);
  });
  await runCampaign(lanes, { seed: 1, cases: 1600, jobs: 2, isOver: () => false, onProgress: () => {} });
  expect(ran.map(({ length }) => Math.round(length / 100))).toEqual([8, 2, 6]);
});

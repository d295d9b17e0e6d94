import fc from "fast-check";
import { expect, test } from "vitest";
import { shrink, type Predicate } from "../../../src/fuzz/core/shrink.js";
import { withoutOrphans, type ToyCase } from "./toy.js";

const reducer = { withoutOrphans, simplerCases: () => [] };

const failsIf =
  (isFailing: (steps: string[]) => boolean): Predicate<ToyCase> =>
  async (testCase) =>
    isFailing(testCase.steps) ? testCase : undefined;

test("exactly the steps that the failure needs are left, in their order", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.boolean(), { maxLength: 40 }), async (marks) => {
      const steps = [...marks.keys(), "last"].map(String);
      const needed = steps.filter((_, index) => marks[index] ?? true);
      const stillFails = failsIf((some) => needed.every((step) => some.includes(step)));
      expect(await shrink({ steps }, reducer, stillFails)).toEqual({ steps: needed });
    }),
    { seed: 1 },
  );
});

test("a step that fails by itself takes one try, with the step that it needs", async () => {
  const tried: string[][] = [];
  const stillFails = failsIf((steps) => tried.push(steps) > 0 && steps.includes("OPEN"));
  const { steps } = await shrink({ steps: ["seek", "open", "read", "lock", "OPEN"] }, reducer, stillFails);
  expect([steps, tried]).toEqual([["open", "OPEN"], [["open", "OPEN"]]]);
});

test("steps are made simpler for as long as the case still fails", async () => {
  const simplerCases = ({ steps }: ToyCase): ToyCase[] => [{ steps: steps.map((word) => word.slice(0, -1)) }];
  const stillFails = failsIf((steps) => steps.some((word) => word.startsWith("read")));
  expect(await shrink({ steps: ["readlink"] }, { withoutOrphans, simplerCases }, stillFails)).toEqual({
    steps: ["read"],
  });
});

test("a case that can always be made simpler is given up after 400 tries", async () => {
  const simplerCases = ({ steps }: ToyCase): ToyCase[] => [{ steps: [String(Number(steps[0]) + 1)] }];
  const stillFails = failsIf(() => true);
  expect(await shrink({ steps: ["0"] }, { withoutOrphans, simplerCases }, stillFails)).toEqual({ steps: ["400"] });
});

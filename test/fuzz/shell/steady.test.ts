import { afterAll, expect, test } from "vitest";
import { pairOfImages } from "../../../src/fuzz/images.js";
import { openStage } from "../../../src/fuzz/targets/shell/run/open.js";
import { Sides } from "../../../src/fuzz/targets/shell/run/sides.js";
import { placesFor } from "../../../src/fuzz/targets/shell/written.js";
import { createOracle } from "../../../src/oracle/create.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

test("a case whose answer changes when the reference loads a driver is unsteady", async () => {
  const pair = pairOfImages(oracle, { images: ["freedos", "freedos"] });
  const { stage } = await openStage(pair);
  const isUnsteady = (prompt: string) => {
    const lines = [
      ...["REN NONE\\A.TXT ..\\AB.TXT", "TYPE Z.DAT", "SET PROMPT=$Talpha$U", "COPY SUB\\..\\Z.DAT"],
      ...["FOR %F in ( *.DOC N.TXT ) do A=%F", "DEL", `SET PROMPT=${prompt}`, "%F"],
    ];
    const testCase = { steps: lines.map((line) => ({ lines: [line] })), keys: [] };
    return new Sides(pair, stage).asWritten(placesFor(testCase, stage.lead, false).at(-2)).isUnsteady(testCase);
  };
  // After a last $, FreeCOM prints what lies behind its prompt in memory.
  expect([await isUnsteady("alpha$"), await isUnsteady("alpha$G")]).toEqual([true, false]);
});

import { expect, onTestFinished, test } from "vitest";
import { findJumps } from "../../scripts/forced-jumps/draw.js";
import { measureJumps } from "../../scripts/forced-jumps/measure.js";
import { createOracle } from "../../src/oracle/create.js";
import { loadSuite } from "../../src/suite/load.js";
import { com } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";

/** With a tail it exits with 1, and without one with 0. It has four jumps. */
const PROGRAM = com(
  [
    "mov ax, 4C00h / cmp byte [80h], 0 / jz plain / inc al",
    "plain: cmp al, 1 / jz same / inc dx",
    "same: cmp al, 2 / jb done",
    "cmp al, 3 / jz done / inc al",
    "done: int 21h",
  ].join(" / "),
);

test("each forced jump gets its fate, whether or not every case is asked", async () => {
  const oracle = await createOracle({ workers: 0, home: scratchFolder() });
  onTestFinished(() => oracle.close());
  const files = { "JUMPS.COM": { source: PROGRAM }, "AUTOEXEC.BAT": "@JUMPS\r\n" };
  await oracle.run({ files, commands: ["VER"] }, { saveImage: "jumping" });
  const suite = loadSuite(
    scratchFolder({
      "oracle.json": JSON.stringify({ format: 1, reference: "jumping" }),
      "plain.case.json": JSON.stringify({ commands: ["JUMPS"] }),
      "tail.case.json": JSON.stringify({ commands: ["JUMPS A"], require: { exitCode: 1 } }),
    }),
  );
  const file = await findJumps(oracle, "jumping", "JUMPS.COM");
  const jumps = file.jumps.map((offset) => ({ offset, way: "taken" as const }));
  for (const exhaustive of [false, true]) {
    const results = await measureJumps(oracle, suite, file, jumps, { exhaustive });
    expect(results.map(({ fate, noticedBy }) => [fate, noticedBy])).toEqual([
      ["noticed", "tail.case.json"],
      ["reached and not observed", undefined],
      ["reached only that way", undefined],
      ["never reached", undefined],
    ]);
  }
  await expect(findJumps(oracle, "jumping", "NONE.COM")).rejects.toThrow(/does not read NONE.COM.*JUMPS.COM/);
});

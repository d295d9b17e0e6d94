import { execa } from "execa";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/scratch.js";

test("the lint step names a circle of imports, also one of types or of lazy imports", async () => {
  const folder = scratchFolder({
    "a.ts": 'import type { B } from "./b.js";',
    "b.ts": 'export * from "./c.js";',
    "c.ts": 'await import("./a.js");',
    "d.ts": 'import "./a.js";\nimport "./b.js";',
  });
  const { exitCode, stderr } = await execa("tsx", ["scripts/import-cycles.ts", folder], {
    preferLocal: true,
    reject: false,
  });
  expect([exitCode, stderr.replaceAll(`${folder}/`, "")]).toEqual([1, "Import cycle: a.ts -> b.ts -> c.ts -> a.ts"]);
});

import { expect, test } from "vitest";
import type { FuzzArea } from "../../src/contract/fuzz.js";
import { fuzz } from "../../src/fuzz/index.js";
import { testOracle } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";
import { plantBugs } from "./planted.js";

const oracle = await testOracle();

test.each<[bug: string, area: FuzzArea, cases: number, title: RegExp]>([
  ["edges/close-disables-interrupts", "searches", 2, /^3Eh .*: IF is clear, not set$/],
  ["edges/seek-masks-irq", "handles", 2, /^42.*: irq masks is changed, not kept$/],
  ["edges/create-writes-bios-data", "searches", 2, /^3Ch .*: bios data is changed, not kept$/],
  ["edges/error-output-goes-to-output", "devices", 8, /^40h .*: output is /],
  ["edges/delete-touches-other-file", "directories", 8, /after AH=41h .*: (DX|date) is 0021/],
  ["edges/rename-leaks-system-block", "directories", 8, /^48h .*after AH=56h/],
  ["internals-development/free-space-writes-at-si", "sectors", 2, /^36h .*: memory is changed, not kept$/],
  ["internals-development/read-clears-upper-esi", "handles", 2, /^3Fh .*: ESI is changed, not kept$/],
  ["internals-development/fcb-open-clears-record", "fcbs", 4, /^0Fh .*: record is 00, not EE$/],
  ["internals-development/sft-lacks-sharing-mode", "tables", 16, /: sft mode is /],
  ["internals-development/remote-drive-is-local", "multiplex", 16, /^4409h .*after a redirector/],
  ["internals-development/in-dos-is-another-byte", "sectors", 8, /: idle in dos is 00, not 01$/],
  ["internals-development/absolute-read-short", "sectors", 4, /^INT 25h .*: other data$/],
])("%s is found among %s", async (bug, area, cases, title) => {
  const suite = await plantBugs(oracle, scratchFolder(), "freedos", [bug]);
  const { findings } = await fuzz(oracle, { suite, areas: [area], seed: 1, cases });
  expect(findings.map((finding) => finding.title)).toContainEqual(expect.stringMatching(title));
  expect(findings.length).toBeLessThanOrEqual(5);
});

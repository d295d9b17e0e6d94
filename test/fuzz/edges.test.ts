import { afterAll, expect, test } from "vitest";
import type { FuzzArea } from "../../src/contract/fuzz.js";
import { fuzz } from "../../src/fuzz/index.js";
import { createOracle } from "../../src/oracle/create.js";
import { scratchFolder } from "../support/scratch.js";
import { plantBugs } from "./planted.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const plant = (bug: string) => plantBugs(oracle, scratchFolder(), "freedos", [`edges/${bug}`]);

test.each<[bug: string, area: FuzzArea, cases: number, title: RegExp]>([
  ["random-record-is-a-word", "fcbs", 24, /^24h /],
  ["fcb-size-is-a-word", "fcbs", 24, /^0Fh /],
  ["hidden-mask-finds-system", "searches", 8, /^4Eh /],
  ["read-key-ignores-ctrl-c", "processes", 24, /^4B00h /],
  ["scan-code-lost", "devices", 24, /^07h /],
  ["console-line-rest-lost", "devices", 24, /^3Fh /],
  ["set-time-drops-seconds", "system", 8, /^2Ch /],
  ["current-drive-is-always-c", "floppy", 16, /^36h /],
  ["delete-wipes-its-path", "directories", 8, /^41h .*: input at DX is changed, not kept$/],
  ["write-spoils-its-buffer", "handles", 8, /^40h .*: input at DX is changed, not kept$/],
  ["verify-follows-the-disk", "system", 8, /^54h /],
  ["flush-is-never-done", "drivers", 1, /^new driver for MYDEVICE: done bit of output flush is 0000/],
  ["child-psp-lacks-call-five", "tables", 16, /^55h /],
  ["load-only-refused", "processes", 16, /^4B01h /],
])("%s is found among %s", async (bug, area, cases, title) => {
  const { findings } = await fuzz(oracle, { suite: await plant(bug), areas: [area], seed: 1, cases });
  expect(findings.map((finding) => finding.title)).toContainEqual(expect.stringMatching(title));
  expect(findings.length).toBeLessThanOrEqual(5);
});

test("damage that no call shows is one finding, of the call that does it, and a check fails that", async () => {
  const suite = await plant("delete-changes-vector");
  const run = () => fuzz(oracle, { suite, areas: ["directories"], seed: 1, cases: 17, record: true });
  expect((await run()).findings).toMatchObject([
    {
      title: expect.stringMatching(/^41h .*damage/),
      detail: expect.stringContaining("Vector 62h changed"),
      alsoIn: [],
    },
  ]);
  expect(await run()).toMatchObject({ findings: [], known: [expect.stringContaining("41h")], warnings: [] });
});

test("a run whose only difference shows in no probe is an error", async () => {
  const suite = await plant("read-fails-at-one-address");
  await expect(fuzz(oracle, { suite, areas: ["handles"], seed: 1, cases: 1 })).rejects.toThrow(
    "The candidate differs, but there is no finding. A difference showed in cases and in no probe: 3Fh outcome ok>0005.",
  );
});

test("cases that the candidate never starts fail the run, even if no probe shows that", async () => {
  const suite = await plant("floppy-stops-programs");
  await expect(fuzz(oracle, { suite, areas: ["floppy"], seed: 1, cases: 4 })).rejects.toThrow(
    /^The candidate differs, .*: the program does not get as far as its first call\./,
  );
});

test("a finding in which every call returns says that the exit differs, and how", async () => {
  const suite = await plant("verify-spoils-exit-code");
  const { findings } = await fuzz(oracle, { suite, areas: ["system"], seed: 1, cases: 17 });
  expect(findings[0]?.title).toMatch(/: returns, but the program does not end normally \(terminated\)$/);
  expect(findings[0]?.detail).toBe("The exit code is 9, not 0.");
});

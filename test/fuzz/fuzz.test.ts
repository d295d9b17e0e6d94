import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { fuzz, type FuzzOptions } from "../../src/fuzz/index.js";
import { sourceFromFile } from "../../src/host/question.js";
import { createOracle } from "../../src/oracle/create.js";
import { askBoth } from "../../src/suite/ask-both.js";
import { checkSuite, loadSuite } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { scratchFolder } from "../support/scratch.js";
import { plantBugs } from "./planted.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const plant = (...bugs: string[]) =>
  plantBugs(
    oracle,
    scratchFolder(),
    "freedos",
    bugs.map((bug) => (bug === "nothing" ? bug : `development/${bug}`)),
  );
const handles: FuzzOptions = { areas: ["handles"], seed: 1, cases: 8 };
const linesOf = (source: string) => source.trimEnd().split("\n");

test("a kernel with a driver that does nothing gives no finding in any area", async () => {
  const report = await fuzz(oracle, { suite: await plant("nothing"), seed: 1, cases: 24 });
  expect(report).toMatchObject({ seed: 1, cases: 24, stoppedBy: "cases", findings: [], warnings: [] });
  expect(report.calls).toBeGreaterThan(17 * 40);
});

test("a finding is a short probe with a question and a control, which prints what the report says", async () => {
  const suite = await plant("seek-drops-high-word");
  const { findings } = await fuzz(oracle, { suite, ...handles });
  expect(findings).toHaveLength(1);
  const { source, reference, candidate } = findings[0]!;
  expect(source).toMatch(/^; .*AX=4200h.*\?\n%include "probe.inc"[^]*"control, /);
  expect(linesOf(source).length).toBeLessThan(12);
  const both = await askBoth(oracle, loadSuite(suite), { source });
  expect([both.reference.output, both.reply.transcript?.output]).toEqual([reference, candidate]);
  expect(candidate).not.toBe(reference);
});

test("a lost side effect is one finding, whichever calls come upon it", async () => {
  const { findings } = await fuzz(oracle, {
    suite: await plant("set-time-lost"),
    areas: ["attributes"],
    seed: 1,
    cases: 4,
  });
  expect(findings.map(({ title }) => title)).toEqual([expect.stringMatching(/^5700h .* after AX=5701h/)]);
  expect(findings[0]!.alsoIn).toContain("4Eh");
});

test("two bugs are two findings, the same with any number of workers", async () => {
  const options: FuzzOptions = {
    suite: await plant("fcb-size-clobbers-bp", "parse-ignores-keep-extension"),
    areas: ["fcbs"],
    seed: 1,
    cases: 8,
  };
  const alone = await fuzz(oracle, { ...options, jobs: 1 });
  expect(alone.findings.map(({ name }) => name).sort()).toEqual([
    "23h-fcb-file-size-keeps-bp",
    "29h-parse-file-name-name",
  ]);
  const pool = await createOracle({ workers: 2 });
  expect(await fuzz(pool, { ...options, jobs: 7 }).finally(() => pool.close())).toEqual(alone);
});

test("a hang is a finding, with its post-mortem", async () => {
  const { findings } = await fuzz(oracle, { suite: await plant("redirect-to-itself-hangs"), ...handles, cases: 3 });
  expect(findings).toMatchObject([
    { name: "46h-redirect-handle-returns", postMortem: { address: expect.any(String) } },
  ]);
});

test("a case that hangs is not replayed for a post-mortem, as its probe is", async () => {
  const request = { source: "jmp $", timeLimitMs: 50 };
  expect(await oracle.run(request)).toHaveProperty("postMortem");
  const { postMortem, stops, outcome } = await oracle.run({ ...request, debug: { postMortem: false } });
  expect([outcome, postMortem, stops]).toEqual([(await oracle.run(request)).outcome, undefined, undefined]);
});

test("recorded findings fail the check, and are not found again", async () => {
  const suite = await plant("close-keeps-carry");
  const { findings } = await fuzz(oracle, { suite, ...handles, cases: 2, record: true });
  expect(findings.length).toBeGreaterThan(0);
  expect(findings.map(({ file }) => readFileSync(file!, "utf8"))).toEqual(findings.map(({ source }) => source));
  const { results } = await checkSuite(oracle, loadSuite(suite));
  expect(results.map(({ failure }) => failure?.kind)).toEqual(findings.map(() => "candidate-differs"));
  expect(await fuzz(oracle, { suite, ...handles, cases: 2 })).toMatchObject({
    findings: [],
    known: results.map(({ file }) => file),
  });
});

test("a cancelled run gives what it has found", async () => {
  const stopping = new AbortController();
  const onProgress: FuzzOptions["onProgress"] = ({ findings }) => findings > 0 && stopping.abort();
  const suite = await plant("fcb-size-clobbers-bp");
  const report = await fuzz(oracle, {
    suite,
    areas: ["fcbs"],
    seed: 1,
    seconds: 600,
    signal: stopping.signal,
    onProgress,
  });
  expect(report).toMatchObject({ stoppedBy: "cancel", findings: [{ name: "23h-fcb-file-size-keeps-bp" }] });
});

test("a kernel with no shell and no files can be fuzzed", async () => {
  const path = packagePath("examples", "kernel", "src", "step2.asm");
  const { source = "", includes } = await sourceFromFile(path);
  const suite = scratchFolder({
    "boot.img": Buffer.from((await oracle.assemble({ source, includes })).base64, "base64"),
    "oracle.json": JSON.stringify({
      format: 1,
      reference: "freedos",
      candidate: { disk: "boot.img", launch: "direct" },
    }),
  });
  const { findings } = await fuzz(oracle, { suite, areas: ["memory"], seed: 1, cases: 1 });
  expect(findings.map(({ title }) => title)).toContainEqual(expect.stringMatching(/^48h allocate/));
  await expect(fuzz(oracle, { suite, areas: ["volumes"], seed: 1, cases: 1 })).rejects.toThrow(
    /boots as a floppy, so it is in drive A\. Put the candidate on a hard disk/,
  );
});

test.each<[FuzzOptions, string]>([
  [{}, "Give either a suite, or two images"],
  [{ images: ["freedos"] }, "must be two: the reference, then the candidate"],
  [{ images: ["freedos", "none"] }, '"none"'],
  [{ images: ["freedos", "freedos"], record: true }, "Only a suite can record findings."],
  [{ images: ["freedos", "freedos"], cases: 0 }, '"cases"'],
  [{ images: ["freedos", "freedos"], bootFiles: { "IBMDOS.COM": "junk" } }, "IBMDOS.COM was never read"],
  [{ images: ["freedos", "freedos"], bootFiles: { "KERNEL.SYS": { base64: "+vQ=" } } }, "The candidate does not boot"],
  [{ suite: packagePath("probes") }, "has no candidate"],
])("%j is refused", async (options, message) => {
  await expect(fuzz(oracle, options)).rejects.toThrow(message);
});

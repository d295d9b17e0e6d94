import fc from "fast-check";
import { expect, test } from "vitest";
import type { CheckReport } from "../../src/contract/check.js";
import { formatCheck } from "../../src/report/check-text.js";
import { formatJunit } from "../../src/report/junit.js";

function reportOf(failures: { file: string; cause: string; diff?: string }[]): CheckReport {
  const results = failures.map(({ file, ...rest }) => ({
    file,
    failure: { kind: "candidate-differs" as const, message: "Differs.", ...rest },
  }));
  const counts = { passed: 0, total: results.length, notAsked: 0 };
  return { format: 1, suite: "s", reference: "r", candidate: true, ok: false, partial: false, ...counts, results };
}

test("causes are ranked by their cases, after those of lost cases, each with its shortest example", () => {
  const report = reportOf([
    { file: "a", cause: "one" },
    { file: "b", cause: "two", diff: "-long\n+longer" },
    { file: "c", cause: "two", diff: "-short" },
    { file: "d", cause: "three" },
  ]);
  expect(formatCheck(report, { progress: { gained: [], lost: ["d"] } }).match(/^\S.*/gm)).toEqual([
    ...["0 of 4 cases pass on r and the candidate.", "Lost 1: d"],
    ...["1 case needs three (d)", "FAIL d", "2 cases need two (c, b)", "FAIL c", "1 case needs one (a)", "FAIL a"],
    "See every failure in full: dos-oracle check s --verbose",
  ]);
  expect(formatCheck(report, { verbose: true })).toContain("FAIL b\n  Differs.\n    -long\n    +longer");
});

test("any report fits in 4 KB, and has an example of its first cause", () => {
  const text = (most: number) =>
    fc.tuple(fc.constantFrom("x", "═"), fc.nat(most)).map(([unit, count]) => unit.repeat(count + 1));
  const diff = fc.array(text(400), { maxLength: 60 }).map((lines) => lines.join("\n"));
  const failures = fc.array(fc.record({ file: text(200), cause: text(100), diff }), {
    minLength: 1,
    maxLength: 60,
    size: "max",
  });
  const property = fc.property(failures, (list) => {
    const files = list.map(({ file }) => file);
    const report = {
      ...reportOf(list),
      folders: files.map((folder) => ({ folder, passed: 0, total: 1 })),
    };
    const shown = formatCheck(report, { progress: { gained: files, lost: files } });
    expect(Buffer.byteLength(shown)).toBeLessThan(4000);
    expect(shown).toMatch(/^FAIL /m);
  });
  fc.assert(property, { seed: 1992, numRuns: 200 });
});

test("in JUnit, a failure's text stays text", () => {
  const xml = formatJunit(reportOf([{ file: 'a"<\x01', cause: "c", diff: "]]>]]></failure>&amp;" }]));
  expect(xml).toContain('name="a&quot;&lt;\uFFFD"');
  expect(xml).toContain(">]]&gt;]]&gt;&lt;/failure&gt;&amp;amp;</failure>");
});

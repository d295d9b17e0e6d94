import { expect, test } from "vitest";
import { formatFuzz, type Finding, type FuzzReport } from "../../src/fuzz/index.js";

function findingOf(number: number, cause: string): Finding {
  const source = `; question ${number}\n${"        nop\n".repeat(12)}`;
  return { title: `title ${number}.`, name: "name", cause, source, reference: "é\n", candidate: "ü\n", alsoIn: [] };
}

function reportOf(findings: Finding[], more: Partial<FuzzReport> = {}): FuzzReport {
  return { seed: 7, cases: 90, calls: 500, stoppedBy: "cases", findings, known: [], warnings: [], ...more };
}

const many = Array.from({ length: 500 }, (_, number) =>
  findingOf(number, `cause ${Math.floor(Math.sqrt(number / 2))}`),
);
const probesIn = (text: string): number => text.split("; question").length - 1;

test("a long report has its summary first, then each cause with one example, the commonest first, in 4 KB", () => {
  const text = formatFuzz(reportOf(many, { known: many.map(({ title }) => title), warnings: ["é".repeat(9000)] }));
  expect(Buffer.byteLength(text)).toBeLessThan(4000);
  expect(text).toMatch(/^500 new findings in 90 cases and 500 compared DOS calls, with seed 7\.\n.* fails 500 cases/);
  expect(text).toContain("--verbose");
  const counts = [...text.matchAll(/^cause \d+ \((\d+) findings\)\n-- title/gm)].map(([, count]) => Number(count));
  expect([counts.length, text.match(/^-- /gm)?.length]).toEqual([16, 16]);
  expect(counts).toEqual(counts.toSorted((a, b) => b - a));
  expect(probesIn(text)).toBeGreaterThan(3);
});

test("every finding is given in full if that fits, if it is asked for, or if the findings could not be saved", () => {
  expect(probesIn(formatFuzz(reportOf(many.slice(0, 8))))).toBe(8);
  expect(probesIn(formatFuzz(reportOf(many), { verbose: true }))).toBe(500);
  expect(probesIn(formatFuzz(reportOf(many, { error: "The disk is full." })))).toBe(500);
});

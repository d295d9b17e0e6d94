import { createRequire } from "node:module";
import type * as XmlBuilder from "xmlbuilder";
import type { CaseResult, CheckReport } from "../contract/check.js";
import { formatScore } from "./check-text.js";

/** A case that differs on purpose passes, with its reason. It is not skipped: both sides were asked. */
export function formatJunit(report: CheckReport): string {
  const { suite, reference, results, partial, seed, accepted } = report;
  // It is loaded on first use, so that importing the library stays quick.
  const { create } = createRequire(import.meta.url)("xmlbuilder") as typeof XmlBuilder;
  const failures = results.filter(({ failure }) => failure).length;
  const totals = { tests: results.length, failures, errors: 0, ...timeOf(results) };
  const root = create("testsuites", { encoding: "UTF-8", invalidCharReplacement: "\uFFFD" }).att(totals);
  const testSuite = root.ele("testsuite", { name: partial ? `${suite} (partial)` : suite, ...totals });
  const properties = testSuite.ele("properties");
  const facts = { reference, partial, ...(seed !== undefined && { seed }), ...(accepted > 0 && { accepted }) };
  for (const [name, value] of Object.entries(facts)) properties.ele("property", { name, value });
  for (const result of results) {
    const { file, failure } = result;
    const testCase = testSuite.ele("testcase", { classname: suite, name: file, ...timeOf([result]) });
    if (failure)
      testCase.ele("failure", { type: failure.kind, message: failure.message }).txt(failure.diff ?? failure.message);
    if (result.accepted) testCase.ele("system-out").txt(`It differs on purpose: ${result.accepted.why}`);
  }
  if (accepted > 0) testSuite.ele("system-out").txt(formatScore(report));
  return `${root.end({ pretty: true })}\n`;
}

function timeOf(results: CaseResult[]): { time: string } {
  return { time: results.reduce((sum, { seconds = 0 }) => sum + seconds, 0).toFixed(3) };
}

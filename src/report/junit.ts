import { createRequire } from "node:module";
import type * as XmlBuilder from "xmlbuilder";
import type { CaseResult, CheckReport } from "../contract/check.js";

export function formatJunit({ suite, reference, results, partial, seed, warnings = [] }: CheckReport): string {
  // It is loaded on first use, so that importing the library stays quick.
  const { create } = createRequire(import.meta.url)("xmlbuilder") as typeof XmlBuilder;
  const failures = results.filter(({ failure }) => failure).length;
  const totals = { tests: results.length, failures, errors: 0, ...timeOf(results) };
  const root = create("testsuites", { encoding: "UTF-8", invalidCharReplacement: "\uFFFD" }).att(totals);
  const testSuite = root.ele("testsuite", { name: partial ? `${suite} (partial)` : suite, ...totals });
  const properties = testSuite.ele("properties");
  for (const [name, value] of Object.entries({ reference, partial, ...(seed !== undefined && { seed }) }))
    properties.ele("property", { name, value });
  for (const result of results) {
    const { file, failure } = result;
    const testCase = testSuite.ele("testcase", { classname: suite, name: file, ...timeOf([result]) });
    if (failure)
      testCase.ele("failure", { type: failure.kind, message: failure.message }).txt(failure.diff ?? failure.message);
  }
  if (warnings.length > 0) testSuite.ele("system-err").txt(warnings.join("\n"));
  return `${root.end({ pretty: true })}\n`;
}

function timeOf(results: CaseResult[]): { time: string } {
  return { time: results.reduce((sum, { seconds = 0 }) => sum + seconds, 0).toFixed(3) };
}

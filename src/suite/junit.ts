import type { CheckReport } from "./check.js";
import type { CaseResult } from "./progress.js";

const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export function formatJunit({ suite, reference, results, partial, seed, warnings = [] }: CheckReport): string {
  const counts = { tests: results.length, failures: results.filter(({ failure }) => failure).length, errors: 0 };
  const properties = Object.entries({ reference, partial, ...(seed !== undefined && { seed }) });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes(counts)}>`,
    `  <testsuite${attributes({ name: partial ? `${suite} (partial)` : suite, ...counts })}>`,
    "    <properties>",
    ...properties.map(([name, value]) => `      <property${attributes({ name, value })}/>`),
    "    </properties>",
    ...results.map((result) => formatCase(suite, result)),
    ...(warnings.length > 0 ? [`    <system-err>${escape(warnings.join("\n"))}</system-err>`] : []),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function formatCase(suite: string, { file, failure }: CaseResult): string {
  const start = `    <testcase${attributes({ classname: suite, name: file })}`;
  if (!failure) return `${start}/>`;
  const { kind, message, diff = message } = failure;
  return `${start}>\n      <failure${attributes({ type: kind, message })}>${escape(diff)}</failure>\n    </testcase>`;
}

function attributes(values: Record<string, string | number | boolean>): string {
  const quote = (value: string): string => escape(value).replace(/["\t\n]/g, reference);
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${quote(String(value))}"`)
    .join("");
}

function escape(text: string): string {
  return text.replace(NOT_XML, "\uFFFD").replace(/[&<>\r]/g, reference);
}

function reference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}
